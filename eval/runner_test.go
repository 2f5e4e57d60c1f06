package eval_test

import (
	"context"
	"errors"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/ofb-project/ofb/agents/model/modeltest"
	"github.com/ofb-project/ofb/browser"
	"github.com/ofb-project/ofb/eval"
	"github.com/ofb-project/ofb/harness"
	"github.com/ofb-project/ofb/record"
)

var goes = modeltest.Replies(modeltest.Text("go"))

func (r *rig) mustRun(plan eval.Plan) {
	r.t.Helper()
	if err := r.Run(r.t.Context(), plan); err != nil {
		r.t.Fatal(err)
	}
}

func wantError(t *testing.T, err, kind error, parts ...string) {
	t.Helper()
	if err == nil || kind != nil && !errors.Is(err, kind) {
		t.Fatalf("got %v, want %v", err, kind)
	}
	for _, part := range parts {
		if !strings.Contains(err.Error(), part) {
			t.Errorf("%q does not say %q", err, part)
		}
	}
}

func TestOnlyMissingTrialsArePlayed(t *testing.T) {
	r := newRig(t, goes)
	var last eval.Event
	r.Watch = func(e eval.Event) { last = e }
	for _, c := range []struct{ trials, stored int }{{2, 2}, {2, 2}, {5, 5}, {1, 5}} {
		r.mustRun(r.plan(c.trials))
		if row := r.row(r.plan(c.trials), c.stored); row.Tally.Wins != c.trials || r.calls() != c.stored*raceSteps {
			t.Errorf("%d trials: %d wins after %d calls", c.trials, row.Tally.Wins, r.calls())
		}
	}
	if last.Done != 5 || last.Total != 5 || len(last.Playing) != 0 || last.Left != 0 || last.Spent.PromptTokens != 15*modeltest.PromptTokens {
		t.Errorf("the last event is %+v", last)
	}
}

func TestJobsAreInFlightTogether(t *testing.T) {
	var arrived sync.WaitGroup
	arrived.Add(4)
	r := newRig(t, func(q modeltest.Request) modeltest.Reply {
		if q.N < 4 {
			arrived.Done()
			arrived.Wait()
		}
		return modeltest.Text("go")
	})
	most := 0
	r.Watch = func(e eval.Event) { most = max(most, len(e.Playing)) }
	r.mustRun(r.plan(9))
	if most != 4 {
		t.Errorf("%d matches at once, want 4", most)
	}
}

func TestAnInterruptedEvaluationGoesOnWhereItStopped(t *testing.T) {
	r := newRig(t, goes)
	r.Jobs = 1
	ctx, cancel := context.WithCancel(t.Context())
	r.mishap = func(n int64) error {
		if n == raceSteps+1 {
			cancel()
		}
		return nil
	}
	wantError(t, r.Run(ctx, r.plan(3)), record.ErrInterrupted, "1 of 3 trials are scored")
	r.mustRun(r.plan(3))
	if row := r.row(r.plan(3), 3); row.Scored != 3 || row.Setbacks != 0 || r.calls() != 3*raceSteps {
		t.Errorf("%d scored with %d setbacks after %d calls", row.Scored, row.Setbacks, r.calls())
	}
}

func TestABrowserThatIsMissingCostsNoHalfPlayedMatch(t *testing.T) {
	r := newRig(t, goes)
	ctx, cancel := context.WithCancel(t.Context())
	r.mishap = func(n int64) error {
		if n == 1 {
			cancel()
		}
		return nil
	}
	wantError(t, r.Run(ctx, r.plan(1)), record.ErrInterrupted)
	browsers := r.Browsers
	r.Browsers = &harness.Pool{Launch: func(context.Context) (*browser.Browser, error) {
		return nil, record.BadInput("the browser cannot be run")
	}}
	wantError(t, r.Run(t.Context(), r.plan(1)), record.ErrInput, "cannot be run")
	r.Browsers = browsers
	r.mustRun(r.plan(1))
	if row := r.row(r.plan(1), 1); row.Scored != 1 || r.calls() != raceSteps {
		t.Errorf("%d scored after %d calls", row.Scored, r.calls())
	}
}

func TestAFaultIsRetriedAndKeptOnRecord(t *testing.T) {
	for _, c := range []struct {
		name          string
		fault         error
		stored, calls int
	}{
		{"by resuming", errors.New("the game's server is gone"), 3, 3 * raceSteps},
		{"anew after the verifier's no", record.Errorf(record.ErrRejected, "the hashes differ"), 4, 3*raceSteps + 2},
	} {
		t.Run(c.name, func(t *testing.T) {
			r := newRig(t, goes)
			r.Jobs = 1
			r.mishap = func(n int64) error { return map[int64]error{2: c.fault}[n] }
			r.mustRun(r.plan(3))
			if row := r.row(r.plan(3), c.stored); row.Tally.Wins != 3 || row.Tally.Matches != 3 || row.Setbacks != 1 || r.calls() != c.calls {
				t.Errorf("%+v with %d setbacks after %d calls", row.Tally, row.Setbacks, r.calls())
			}
		})
	}
}

func TestALastingFaultIsNoLossAndHaltsOnlyItsCondition(t *testing.T) {
	r := newRig(t, goes)
	r.Jobs = 1
	var mended atomic.Bool
	down := modeltest.New(t, func(modeltest.Request) modeltest.Reply {
		if mended.Load() {
			return modeltest.Text("go")
		}
		return modeltest.Error(503, "overloaded")
	})
	plan := mustPlan(t, cell("down", "s", 1, 5, down.OpenRouter(), record.Limits{}), cell("up", "s", 1, 5, r.server.OpenRouter(), record.Limits{}))
	wantError(t, r.Run(t.Context(), plan), nil, "overloaded", "5 of 10 trials are scored")
	if row := r.row(plan, 5+eval.FailedTrialsToHalt); row.Score != nil || row.Setbacks != eval.FailedTrialsToHalt*eval.TrialTries {
		t.Errorf("score %v with %d setbacks", row.Score, row.Setbacks)
	}
	mended.Store(true)
	r.mustRun(plan)
	if row := r.row(plan, 10); row.Tally.Wins != 5 || row.Setbacks != eval.FailedTrialsToHalt*eval.TrialTries {
		t.Errorf("%d wins with %d setbacks", row.Tally.Wins, row.Setbacks)
	}
}

func TestSpentCreditStopsAtOnce(t *testing.T) {
	r := newRig(t, modeltest.Replies(modeltest.Error(402, "Insufficient credits")))
	r.Jobs = 1
	wantError(t, r.Run(t.Context(), r.plan(5)), nil, "Insufficient credits", "0 of 5")
	if r.calls() != 1 {
		t.Errorf("%d calls", r.calls())
	}
}

func TestAnAgentsOwnFailureIsALossAndIsNotPlayedAgain(t *testing.T) {
	r := newRig(t, modeltest.Replies(modeltest.Text("nonsense")))
	r.mustRun(r.plan(2))
	r.mustRun(r.plan(2))
	if row := r.row(r.plan(2), 2); row.Scored != 2 || row.Tally.Wins != 0 || row.Tally.Fallbacks != 2*raceSteps || r.calls() != 4*raceSteps {
		t.Errorf("%+v after %d calls", row.Tally, r.calls())
	}
}

func TestOneCapHoldsOverWorkersAndCommands(t *testing.T) {
	r := newRig(t, goes)
	r.Jobs, r.MaxCostUSD = 8, 20*modeltest.Cost
	for range 2 {
		wantError(t, r.Run(t.Context(), r.plan(12)), record.ErrLimit, "evaluation's cost limit", "of 12 trials are scored")
		if r.calls() > 20 || r.calls() < 12 {
			t.Fatalf("%d calls under a cap that pays for 20", r.calls())
		}
	}
	r.MaxCostUSD = 1
	r.mustRun(r.plan(12))
	if row := r.row(r.plan(12), 12); row.Tally.Wins != 12 || r.calls() != 12*raceSteps {
		t.Errorf("%d wins after %d calls", row.Tally.Wins, r.calls())
	}
}

func TestAMatchThatReachesItsOwnLimitStaysUnscored(t *testing.T) {
	r := newRig(t, goes)
	plan := mustPlan(t, cell("m", "s", 1, 2, r.server.OpenRouter(), record.Limits{MaxDecisions: 1}))
	for range 2 {
		wantError(t, r.Run(t.Context(), plan), record.ErrLimit, "0 of 2 trials are scored; the rest reached")
	}
	if row := r.row(plan, 2); row.Score != nil || r.verified.Load() != 2 {
		t.Errorf("score %v after %d steps", row.Score, r.verified.Load())
	}
}

func TestARateLimitSlowsEveryWorker(t *testing.T) {
	both, known := make(chan struct{}), make(chan struct{})
	var limitedAt atomic.Pointer[time.Time]
	r := newRig(t, func(q modeltest.Request) modeltest.Reply {
		switch q.N {
		case 0:
			<-both
			limitedAt.Store(new(time.Now()))
			return modeltest.Error(429, "slow down", "Retry-After", "1")
		case 1:
			close(both)
			<-known
		default:
			if waited := time.Since(*limitedAt.Load()); waited < time.Second {
				t.Errorf("request %d came %s after the limit", q.N, waited)
			}
		}
		return modeltest.Text("go")
	})
	r.Watch = func(e eval.Event) {
		if e.Note != "" {
			close(known)
		}
	}
	r.mustRun(r.plan(2))
}
