package main

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/ofb-project/ofb/browser"
	"github.com/ofb-project/ofb/harness"
	"github.com/ofb-project/ofb/internal/console"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks"
	"github.com/ofb-project/ofb/tasks/openfront/stage"
)

// spectator is the person in front of a run: it paces the window for them, and waits for them.
type spectator struct {
	*app
	audience
	stop context.CancelCauseFunc
	// lingering is set while the window is only being kept open. Closing it
	// then ends the wait, and does not interrupt the run.
	lingering atomic.Bool
	closed    chan struct{}
}

// spectate returns a context that ends if the window is closed. The caller calls stop.
func (a *app) spectate(ctx context.Context) (context.Context, *spectator, error) {
	b := &a.job.Browsers.Options
	switch {
	case !(a.speed >= stage.MinSpeed && a.speed <= stage.MaxSpeed):
		return nil, nil, record.BadInput("--speed must be between %g and %g", stage.MinSpeed, stage.MaxSpeed)
	case a.speed != stage.DefaultSpeed && !b.Headed:
		return nil, nil, record.BadInput("--speed needs --headed: with no window a match runs as fast as it can")
	case b.Headed:
		if err := browser.CheckDisplay(); err != nil {
			return nil, nil, err
		}
	}
	s := &spectator{app: a, closed: make(chan struct{}, 1)}
	ctx, s.stop = context.WithCancelCause(ctx)
	b.WindowClosed = s.windowClosed
	return ctx, s, nil
}

func (s *spectator) windowClosed() {
	if !s.lingering.Load() {
		s.stop(record.Errorf(record.ErrInterrupted, "%w", browser.ErrClosed))
	}
	select {
	case s.closed <- struct{}{}:
	default:
	}
}

// hooks adds the spectator's own to those that report progress.
func (s *spectator) hooks(h harness.Hooks) harness.Hooks {
	progress := h.AfterVerify
	h.BeforeCommit = s.before
	h.AfterVerify = func(ctx context.Context, session tasks.Session, run record.Run, step record.Step) error {
		if progress != nil {
			_ = progress(ctx, session, run, step) // it only prints
		}
		if window := windowOf(session); window != nil && run.Place().Index == s.seat {
			if err := window.Report(ctx, step); err != nil {
				return err
			}
		}
		if i := slices.IndexFunc(step.Outcome.Checks, func(c record.Check) bool { return !c.OK }); i >= 0 && s.job.Browsers.Options.Headed && !s.lingering.Load() {
			s.Notef("Decision %d failed the check %q: %s", step.Index, step.Outcome.Checks[i].Name, console.OneLine(step.Outcome.Checks[i].Detail))
			s.linger(ctx)
		}
		return nil
	}
	return h
}

func windowOf(session tasks.Session) *stage.Window {
	if match, ok := session.(interface{ Window() *stage.Window }); ok {
		return match.Window()
	}
	return nil
}

// before shows a step's plan and, with --step, waits.
func (s *spectator) before(ctx context.Context, session tasks.Session, run record.Run, step record.Step) error {
	seat := run.Place()
	if window := windowOf(session); window != nil && seat.Index == s.seat {
		if err := window.Announce(ctx, step, s.speed); err != nil {
			return err
		}
	}
	if !s.step || !s.sees(seat) {
		return nil
	}
	picks := seat.Label() + console.OneLine(cmp.Or(strings.Join(step.Plan.IDs(), " "), "no orders"))
	if !s.last(seat) {
		s.Notef("Decision %d: %s.", step.Index, picks)
		return nil
	}
	s.Notef("Decision %d: %s. Press Enter to play it, or c and Enter to stop stepping.", step.Index, picks)
	line, err := s.ReadLine(ctx)
	s.step = !strings.EqualFold(strings.TrimSpace(line), "c")
	return err
}

// linger keeps the window open until the person has seen enough.
func (s *spectator) linger(ctx context.Context) {
	s.lingering.Store(true)
	s.Note("The window stays open: close it, or press Enter, to end.")
	for lines := s.Lines(); ; lines = nil { // with no more input, only the window is left to wait for
		select {
		case _, typed := <-lines:
			if typed {
				return
			}
		case <-s.closed:
			return
		case <-ctx.Done():
			return
		}
	}
}
