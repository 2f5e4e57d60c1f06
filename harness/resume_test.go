package harness_test

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/ofb-project/ofb/agents/model/modeltest"
	"github.com/ofb-project/ofb/browser"
	"github.com/ofb-project/ofb/harness"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks"
)

// cutShort stores the first parts of a run, as a kill at that moment leaves it.
// It reports whether any part was left out, and how many attempts were kept.
func cutShort(t *testing.T, r *rig, whole record.Bundle, parts int) (cut bool, attempts int) {
	w, err := r.Store.Create(record.Run{Setup: whole.Run.Setup})
	if err != nil {
		t.Fatal(err)
	}
	defer w.Release()
	var writes []func() error
	for _, step := range whole.Steps {
		writes = append(writes, func() error { return w.Offer(step.Offer) })
		for _, attempt := range step.Attempts {
			fault := attempt.Fault
			attempt.Fault = nil
			writes = append(writes, func() error { attempts++; return w.Attempt(attempt) })
			if fault != nil {
				writes = append(writes, func() error { return w.Refusal(*fault) })
			}
		}
		writes = append(writes, func() error { return w.Plan(*step.Plan) }, func() error { return w.Outcome(*step.Outcome) })
	}
	for _, write := range writes[:parts] {
		if err := write(); err != nil {
			t.Fatal(err)
		}
	}
	return parts < len(writes), attempts
}

func TestResumeFromEveryPartPaysForNoReplyTwice(t *testing.T) {
	replies := []string{"1", "x", "2", "3", "x", "x"}
	r := newRig(t, 2, says(replies...))
	r.task.exchanges = 2
	r.ends(nil, "120", len(replies))(r.run())
	whole := r.stored()

	for parts, cut := 0, true; cut; parts++ {
		kept := 0
		r := newRig(t, 2, func(q modeltest.Request) modeltest.Reply { return modeltest.Text(replies[kept+q.N]) })
		r.task.exchanges = 2
		cut, kept = cutShort(t, r, whole, parts)
		r.ends(nil, "120", len(replies)-kept)(r.resume())
		if got := r.stored(); got.Run.Totals != whole.Run.Totals || record.Summarize(got.Steps).Retries != 2 {
			t.Errorf("after %d parts: totals %+v, want %+v", parts, got.Run.Totals, whole.Run.Totals)
		}
	}
}

func TestAnInterruptedCallIsKeptButNotHeldAgainstTheAgent(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	r := newRig(t, 2, func(q modeltest.Request) modeltest.Reply {
		if q.N == 1 {
			cancel()
			return modeltest.KeepAlive()
		}
		return modeltest.Text([]string{"1", "", "x", "2"}[q.N])
	})
	r.ends(record.ErrInterrupted, "1", 2)(harness.Run(ctx, r.Job, record.Run{}))
	r.ends(nil, "12", 4)(r.resume())
	if calls := r.stored().Run.Totals.ModelCalls; calls != 4 {
		t.Errorf("%d calls on record", calls)
	}
}

func TestResumeRefusesWhatWouldNotBeTheSameRun(t *testing.T) {
	r := newRig(t, 3, says("1"))
	r.spec.Limits.MaxDecisions = 2
	r.ends(record.ErrLimit, "11", 2)(r.run())
	r.spec.Limits.MaxDecisions = 0

	r.task.engine = "another"
	r.spec.Where = "the wrong game"
	r.ends(record.ErrInput, "11", 2)(r.resume())
	r.task.engine, r.task.start = "", 7
	r.ends(record.ErrRejected, "11", 2)(r.resume())
	r.task.start, r.Registry.Tasks = 0, []tasks.Kind{{Once: true}}
	before := r.stored().Run
	if _, err := r.resume(); !errors.Is(err, record.ErrInput) || r.stored().Run.Reason != before.Reason || before.Spec.Where != "" {
		t.Errorf("a task that cannot be replayed: %v, and the run is now %+v", err, r.stored().Run)
	}
	r.Registry.Tasks = nil
	r.ends(nil, "111", 3)(r.resume())

	if _, err := r.resume(); !errors.Is(err, record.ErrInput) || r.stored().Run.Status != record.Finished {
		t.Errorf("resuming a finished run: %v", err)
	}
	imported := r.stored()
	imported.Run.ID, imported.Run.Status = "other", record.Stopped
	if _, err := r.Store.Import(imported); err != nil {
		t.Fatal(err)
	}
	if _, err := r.resume(); err == nil || !strings.Contains(err.Error(), "imported") {
		t.Errorf("resuming an import: %v", err)
	}
}

func TestAPageThatSpinsIsRestartedABoundedNumberOfTimes(t *testing.T) {
	r := newRig(t, 3, says("1", "2", "3"))
	launches, spins := 0, harness.MaxRestarts+2
	r.Browsers = &harness.Pool{Launch: func(ctx context.Context) (*browser.Browser, error) {
		launches++
		return browser.Launch(ctx, browser.Options{Driver: browser.CDP})
	}}
	defer r.Browsers.Close()
	r.task.sabotage = func(step int) string {
		if step != 1 || spins == 0 {
			return ""
		}
		spins--
		return spin
	}
	r.ends(browser.ErrCrashed, "", 2)(r.run())
	if launches != 1+harness.MaxRestarts {
		t.Errorf("%d launches", launches)
	}
	r.ends(nil, "123", 3)(r.resume()) // which meets the last spin, and recovers by itself
}

func TestAForkInheritsItsParentsDecisions(t *testing.T) {
	r := newRig(t, 4, says("1", "2", "3", "4", "9"))
	parent, err := r.run()
	r.ends(nil, "1234", 4)(parent, err)
	fork := record.Run{Fork: &record.Fork{Parent: parent.ID, At: 2}}
	r.ends(nil, "1299", 6)(harness.Run(t.Context(), r.Job, fork))
	if totals := r.stored().Run.Totals; totals.Decisions != 4 || totals.ModelCalls != 2 {
		t.Errorf("totals %+v", totals)
	}

	// A fork that fails while it inherits still takes the rest from its parent.
	r.task.sabotage = func(step int) string { return map[int]string{1: `() => { throw new Error("no") }`}[step] }
	r.ends(errFault, "", 6)(harness.Run(t.Context(), r.Job, fork))
	r.task.sabotage = nil
	r.ends(nil, "1299", 8)(r.resume())
}
