package main

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/spf13/pflag"

	"github.com/ofb-project/ofb/browser"
	"github.com/ofb-project/ofb/harness"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks"
	"github.com/ofb-project/ofb/tasks/openfront/stage"
)

// watchFlags say how a person follows a run.
type watchFlags struct {
	speed float64
	step  bool
}

func (f *watchFlags) add(fs *pflag.FlagSet) {
	fs.Float64Var(&f.speed, "speed", stage.DefaultSpeed, "in the window, play `N` game seconds a second")
	fs.BoolVar(&f.step, "step", false, "wait for Enter before each action")
}

// spectator is the person in front of a run: it paces the window for them, and waits for them.
type spectator struct {
	*app
	watchFlags
	headed bool
	stop   context.CancelCauseFunc
	// lingering is set while the window is only being kept open. Closing it
	// then ends the wait, and does not interrupt the run.
	lingering atomic.Bool
	closed    chan struct{}
}

// spectate returns a context that ends if the window is closed. The caller calls leave.
func (a *app) spectate(ctx context.Context, f watchFlags, b *browserFlags) (context.Context, *spectator, error) {
	switch {
	case !(f.speed >= stage.MinSpeed && f.speed <= stage.MaxSpeed):
		return nil, nil, record.Errorf(record.ErrInput, "--speed must be between %g and %g", stage.MinSpeed, stage.MaxSpeed)
	case f.speed != stage.DefaultSpeed && !b.headed:
		return nil, nil, record.Errorf(record.ErrInput, "--speed needs --headed: with no window a match runs as fast as it can")
	case b.headed:
		if err := browser.CheckDisplay(); err != nil {
			return nil, nil, err
		}
	}
	s := &spectator{app: a, watchFlags: f, headed: b.headed, closed: make(chan struct{}, 1)}
	ctx, s.stop = context.WithCancelCause(ctx)
	b.windowClosed = s.windowClosed
	return ctx, s, nil
}

func (s *spectator) leave() { s.stop(nil) }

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
	h.BeforeCommit = func(ctx context.Context, session tasks.Session, _ record.Run, step record.Step) error {
		return s.before(ctx, session, step)
	}
	h.AfterVerify = func(ctx context.Context, session tasks.Session, run record.Run, step record.Step) error {
		if err := progress(ctx, session, run, step); err != nil {
			return err
		}
		if err := s.after(ctx, session, step); err != nil {
			return err
		}
		if i := slices.IndexFunc(step.Outcome.Checks, func(c record.Check) bool { return !c.OK }); i >= 0 && s.headed {
			s.notef("Decision %d failed the check %q: %s", step.Index, step.Outcome.Checks[i].Name, oneLine(step.Outcome.Checks[i].Detail))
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
func (s *spectator) before(ctx context.Context, session tasks.Session, step record.Step) error {
	if window := windowOf(session); window != nil {
		if err := window.Announce(ctx, step, s.speed); err != nil {
			return err
		}
	}
	if !s.step {
		return nil
	}
	var ids []string
	for _, action := range step.Plan.Actions {
		ids = append(ids, action.ID)
	}
	s.notef("Decision %d: %s. Press Enter to play it, or c and Enter to stop stepping.", step.Index, oneLine(cmp.Or(strings.Join(ids, " "), "no orders")))
	line, err := s.readLine(ctx)
	s.step = !strings.EqualFold(strings.TrimSpace(line), "c")
	return err
}

// after shows a step's outcome.
func (s *spectator) after(ctx context.Context, session tasks.Session, step record.Step) error {
	if window := windowOf(session); window != nil {
		return window.Report(ctx, step)
	}
	return nil
}

// linger keeps the window open until the person has seen enough.
func (s *spectator) linger(ctx context.Context) {
	s.lingering.Store(true)
	s.note("The window stays open: close it, or press Enter, to end.")
	for lines := s.lines(); ; lines = nil { // with no more input, only the window is left to wait for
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
