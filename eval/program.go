package eval

import (
	"context"
	"slices"
	"time"

	"github.com/ofb-project/ofb/agents/external"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/record/store"
)

// identifyProgram decides whether a condition's program is the one that has already played in the
// evaluation. If so it takes that one's identity, and with it the stored scores.
func (r Runner) identifyProgram(ctx context.Context, evaluation, condition string, spec record.Spec) error {
	p := spec.Program
	if p == nil || r.Store == nil {
		return nil
	}
	runs, err := r.Store.Runs(store.Filter{Eval: evaluation})
	if runs = slices.DeleteFunc(runs, func(run record.Run) bool {
		return run.Totals.Decisions == 0 || !external.Same(run.Spec, spec)
	}); err != nil || len(runs) == 0 {
		return err
	}
	last := runs[max(0, slices.IndexFunc(runs, func(run record.Run) bool { return run.Trial.Condition == condition }))].Spec.Program
	next, since := *p, time.Now()
	for _, run := range runs {
		next.Revision = max(next.Revision, run.Spec.Program.Revision+1)
		if run.Spec.Program.Revision == last.Revision && run.Started.Before(since) {
			since = run.Started
		}
	}
	p.Args, p.Contents, p.Files, p.Revision = last.Args, last.Contents, last.Files, last.Revision
	if p.Version != "" {
		return nil
	}
	doubt := external.Doubt(spec, since)
	same := doubt == ""
	if r.SameAgent != nil {
		same, err = r.SameAgent(ctx, condition, doubt)
	}
	if !same {
		*p = next
	}
	return err
}
