package harness

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"strings"

	"github.com/ofb-project/ofb/browser"
	"github.com/ofb-project/ofb/guard"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/record/store"
	"github.com/ofb-project/ofb/tasks"
)

// MaxRestarts is how often one process restarts a run's crashed browser.
const MaxRestarts = 3

// Run plays a new run. The caller fills in its Spec, and Trial or Fork if they apply.
//
// The run is returned however it ends, with no ID if it never began. The error is nil only if it
// finished: it matches record.ErrLimit for a stopped run, record.ErrInterrupted for an
// interrupted one, and record.ErrRejected if the verifier said no.
func Run(ctx context.Context, job Job, run record.Run) (record.Run, error) {
	job, free, err := job.Wire(ctx, run.Spec)
	if err != nil {
		return record.Run{}, err
	}
	defer free()
	run.Version = Version()
	w, err := job.Store.Create(run)
	if err != nil {
		return record.Run{}, err
	}
	return drive(ctx, job, w, nil)
}

// Version is ofb's, which Go derives from the commit.
func Version() string {
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, module := range append(info.Deps, &info.Main) {
			if module.Path == "github.com/ofb-project/ofb" && module.Version != "" {
				return strings.Trim(module.Version, "()")
			}
		}
	}
	return "devel"
}

// Resume continues a stored run from its last committed part, under spec,
// which may differ from the stored one in its limits and its Machine.
func Resume(ctx context.Context, job Job, ref string, spec record.Spec) (record.Run, error) {
	if job.Store == nil {
		return record.Run{}, record.BadInput("only a stored run can be resumed: set Store")
	}
	job, free, err := job.Wire(ctx, spec)
	if err != nil {
		return record.Run{}, err
	}
	defer free()
	w, err := job.Store.Continue(ref)
	if err != nil {
		return record.Run{}, err
	}
	if err := cmp.Or(Resumable(w.Run), job.repeatable(w)); err != nil {
		w.Release()
		return record.Run{}, err
	}
	before := w.Run
	w.Run.Spec, w.Run.Status, w.Run.Reason, w.Run.Result = spec, record.Running, "", nil
	w.Run.Verified, w.Run.Unchecked = nil, nil
	return drive(ctx, job, w, &before)
}

// Resumable says why a run cannot be resumed, or returns nil. Ask it before
// building an agent from the run's Spec.
func Resumable(run record.Run) error {
	switch {
	case run.Origin != "":
		// Its Spec was written by someone else, and may name any command or endpoint.
		return record.BadInput("run %s was imported: play on from it with `ofb fork`", run.ID)
	case run.Status == record.Finished:
		return record.BadInput("run %s has finished: there is nothing to resume", run.ID)
	}
	return nil
}

// player plays one run for as long as this process has it.
type player struct {
	Job
	w *store.Writer
	// budgets are the run's own, then the shared one.
	budgets []*guard.Budget
	// before is a resumed run as it was stored, until the replay has caught up with it.
	before *record.Run
}

func drive(ctx context.Context, job Job, w *store.Writer, before *record.Run) (record.Run, error) {
	job.Backoff = cmp.Or(job.Backoff, new(Backoff))
	own := guard.NewBudget(w.Run.Spec.Limits, nil)
	own.Charge(w.Run.Totals.Usage)
	p := &player{Job: job, w: w, before: before, budgets: []*guard.Budget{own, guard.NewBudget(record.Limits{}, job.Budget)}}

	err := w.Save()
	if err == nil {
		err = p.playThroughCrashes(ctx)
	}
	err = p.end(ctx, err)
	if follower, ok := job.Agent.(tasks.Follower); ok {
		follower.Ended(w.Run)
	}
	return w.Run, err
}

func (p *player) playThroughCrashes(ctx context.Context) error {
	for restarts := 0; ; restarts++ {
		err := p.Browsers.Use(ctx, func(b *browser.Browser) error { return p.playSession(ctx, b) })
		if !errors.Is(err, browser.ErrCrashed) || ctx.Err() != nil || p.repeatable(p.w) != nil {
			return err
		}
		if restarts == MaxRestarts {
			return fmt.Errorf("gave up after %d restarts: %w", restarts, err)
		}
		p.notify("%v; restarting it (%d of %d)", err, restarts+1, MaxRestarts)
	}
}

func (job Job) repeatable(w *store.Writer) error {
	if kind, _ := job.Registry.Task(w.Run.Spec); kind.Once && len(w.Steps) > 0 && len(w.Steps[0].Attempts) > 0 {
		return tasks.NotReplayable("a %s run cannot be replayed, since the site has moved on: start a new run", w.Run.Spec.Task)
	}
	return nil
}

// end stores how the run ended, and returns the error that says so.
func (p *player) end(ctx context.Context, err error) error {
	switch {
	case err == nil:
	case errors.Is(ctx.Err(), context.Canceled):
		err = record.Errorf(record.ErrInterrupted, "%w", context.Cause(ctx))
	case ctx.Err() != nil:
		err = context.Cause(ctx)
	case errors.Is(err, browser.ErrClosed):
		err = record.Errorf(record.ErrInterrupted, "%w", err)
	}
	run := &p.w.Run
	run.Status = record.StatusAfter(err)
	if err != nil {
		run.Reason = err.Error()
	} else {
		run.Reason = run.Result.Summary
	}
	if was := p.before; was != nil {
		// Nothing was played, so nothing that was known of the run is given up.
		run.Spec, run.Result, run.Verified, run.Unchecked = was.Spec, was.Result, was.Verified, was.Unchecked
	}
	if endErr := p.w.End(); endErr != nil && err == nil {
		run.Status, run.Reason = record.Failed, endErr.Error()
		return endErr
	}
	return err
}

func (p *player) notify(format string, args ...any) {
	if p.Hooks.Notify != nil {
		p.Hooks.Notify(fmt.Sprintf(format, args...))
	}
}
