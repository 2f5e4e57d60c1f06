package harness

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/ofb-project/ofb/browser"
	"github.com/ofb-project/ofb/guard"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/record/store"
	"github.com/ofb-project/ofb/tasks"
)

// MaxRestarts is how often one process restarts a run's crashed browser.
const MaxRestarts = 3

// match plays the runs of one seat or several, for as long as this process has them.
type match struct {
	Job
	ws      store.Writers
	players []*player
	// before has resumed runs as they were stored, until the replay has caught up with them.
	before []record.Run
	// notifying keeps seats from calling Hooks.Notify at once.
	notifying sync.Mutex
}

// player is one seat of a match.
type player struct {
	match *match
	agent tasks.Agent
	w     *store.Writer
	// budgets are the run's own, then the shared one.
	budgets []*guard.Budget
}

func drive(ctx context.Context, job Job, ws store.Writers, before []record.Run) ([]record.Run, error) {
	job.Backoff = cmp.Or(job.Backoff, new(Backoff))
	m := &match{Job: job, ws: ws, before: before}
	for i, w := range ws {
		own := guard.NewBudget(w.Run.Spec.Limits, nil)
		own.Charge(w.Run.Totals.Usage)
		m.players = append(m.players, &player{m, job.Agents()[i], w, []*guard.Budget{own, guard.NewBudget(record.Limits{}, job.Budget)}})
	}
	err := ws.Save()
	if seer, sees := job.Agent.(Seer); err == nil && sees {
		err = m.playForeseeing(ctx, seer)
	} else if err == nil {
		err = m.playThroughCrashes(ctx)
	}
	err = m.end(ctx, err)
	for _, p := range m.players {
		if follower, ok := p.agent.(tasks.Follower); ok {
			run := p.w.Run
			if run.Seat != nil && err != nil {
				run.Reason = "the match is paused" // the cause may name a rival's model
			}
			follower.Ended(run)
		}
	}
	return ws.Runs(), err
}

func (m *match) playThroughCrashes(ctx context.Context) error {
	if m.from != nil {
		return m.playIn(ctx, m.from.session)
	}
	for restarts := 0; ; restarts++ {
		err := m.useBrowser(ctx, m.ws[0].Run.Spec, func(b *browser.Browser) error { return m.playSession(ctx, b) })
		if !errors.Is(err, browser.ErrCrashed) || ctx.Err() != nil || m.repeatable(m.ws[0]) != nil {
			return err
		}
		if restarts == MaxRestarts {
			return fmt.Errorf("gave up after %d restarts: %w", restarts, err)
		}
		m.notify(fmt.Sprintf("%v; restarting it (%d of %d)", err, restarts+1, MaxRestarts))
	}
}

func (job Job) repeatable(w *store.Writer) error {
	if kind, _ := job.Registry.Task(w.Run.Spec); kind.Once && len(w.Steps) > 0 && len(w.Steps[0].Attempts) > 0 {
		return tasks.NotReplayable("a %s run cannot be replayed, since the site has moved on: start a new run", w.Run.Spec.Task)
	}
	return nil
}

// end stores how the match ended, which is the same for every seat, and returns the error that says so.
func (m *match) end(ctx context.Context, err error) error {
	switch {
	case err == nil:
	case errors.Is(ctx.Err(), context.Canceled):
		err = record.Errorf(record.ErrInterrupted, "%w", context.Cause(ctx))
	case ctx.Err() != nil:
		err = context.Cause(ctx)
	case errors.Is(err, browser.ErrClosed):
		err = record.Errorf(record.ErrInterrupted, "%w", err)
	}
	for i, w := range m.ws {
		run := &w.Run
		if run.Status = record.StatusAfter(err); err != nil {
			run.Reason = err.Error()
		} else {
			run.Reason = run.Result.Summary
		}
		if m.before != nil {
			// Nothing was played, so nothing that was known of the run is given up.
			was := m.before[i]
			run.Spec, run.Result, run.Verified, run.Unchecked = was.Spec, was.Result, was.Verified, was.Unchecked
		}
	}
	if endErr := m.ws.End(); endErr != nil && err == nil {
		for _, w := range m.ws {
			w.Run.Status, w.Run.Reason = record.Failed, endErr.Error()
		}
		return endErr
	}
	return err
}

func (m *match) notify(message string) {
	if m.Hooks.Notify != nil {
		m.notifying.Lock()
		defer m.notifying.Unlock()
		m.Hooks.Notify(message)
	}
}

func (p *player) notify(format string, args ...any) {
	p.match.notify(p.w.Run.Place().Label() + fmt.Sprintf(format, args...))
}
