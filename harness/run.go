package harness

import (
	"cmp"
	"context"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/ofb-project/ofb/record"
)

// Run plays a new run. The caller fills in its Spec, and Trial or Fork if they apply.
//
// The run is returned however it ends, with no ID if it never began. The error is nil only if it
// finished: it matches record.ErrLimit for a stopped run, record.ErrInterrupted for an
// interrupted one, and record.ErrRejected if the verifier said no.
func Run(ctx context.Context, job Job, run record.Run) (record.Run, error) {
	return first(RunSeats(ctx, job, []record.Run{run}))
}

// RunSeats is Run for a match with a run for each seat, all with the Settings that the task's Seated gave.
// The seats end alike. One that spends its own budget holds from then on, where a solo run stops.
// No runs are returned if the match never began.
func RunSeats(ctx context.Context, job Job, runs []record.Run) ([]record.Run, error) {
	job, free, err := job.Wire(ctx, record.Specs(runs)...)
	if err != nil {
		return nil, err
	}
	defer free()
	runs = slices.Clone(runs)
	for i := range runs {
		runs[i].Version = Version()
	}
	ws, err := job.Store.CreateSeats(runs)
	if err != nil {
		return nil, err
	}
	return drive(ctx, job, ws, nil)
}

func first(runs []record.Run, err error) (record.Run, error) {
	if len(runs) == 0 {
		return record.Run{}, err
	}
	return runs[0], err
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
	return first(ResumeSeats(ctx, job, ref, []record.Spec{spec}))
}

// ResumeSeats is Resume for the match that ref is in, with a spec for each seat. A seat that has spent its budget keeps its limits on it.
func ResumeSeats(ctx context.Context, job Job, ref string, specs []record.Spec) ([]record.Run, error) {
	if job.Store == nil {
		return nil, record.BadInput("only a stored run can be resumed: set Store")
	}
	job, free, err := job.Wire(ctx, specs...)
	if err != nil {
		return nil, err
	}
	defer free()
	ws, err := job.Store.ContinueSeats(ref)
	if err != nil {
		return nil, err
	}
	if len(ws) != len(specs) {
		err = record.BadInput("run %s has %d seats, not %d", ws[0].Run.ID, len(ws), len(specs))
	}
	if err := cmp.Or(err, Resumable(ws[0].Run), job.repeatable(ws[0])); err != nil {
		ws.Release()
		return nil, err
	}
	before := ws.Runs()
	for i, spec := range specs {
		w := ws[i]
		if overBudget(w.Run, w.Steps) != nil {
			spec.Limits.MaxCostUSD, spec.Limits.MaxTokens = w.Run.Spec.Limits.MaxCostUSD, w.Run.Spec.Limits.MaxTokens
		}
		w.Run.Spec, w.Run.Status, w.Run.Reason, w.Run.Result = spec, record.Running, "", nil
		w.Run.Verified, w.Run.Unchecked = nil, nil
	}
	return drive(ctx, job, ws, before)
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
