package harness_test

import (
	"context"
	"math"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/ofb-project/ofb/agents/model/modeltest"
	"github.com/ofb-project/ofb/guard"
	"github.com/ofb-project/ofb/harness"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks"
)

func TestAPlanIsStoredBeforeItIsSent(t *testing.T) {
	r := newRig(t, 3, says("4", "2", "7"))
	hooked := 0
	r.Hooks.BeforeCommit = func(_ context.Context, session tasks.Session, _ record.Run, step record.Step) error {
		stored := r.stored().Steps[step.Index]
		if stored.Plan == nil || stored.Outcome != nil || len(stored.Attempts) != 1 || session.(*counting).index != step.Index {
			t.Errorf("before the commit the store has %+v", stored)
		}
		hooked++
		return nil
	}
	r.ends(nil, "427", 3)(r.run())
	if totals := r.stored().Run.Totals; hooked != 3 || totals.Decisions != 3 || math.Abs(totals.Usage.CostUSD-3*modeltest.Cost) > 1e-9 {
		t.Errorf("%d hooks, totals %+v", hooked, totals)
	}
}

func TestTheAgentGetsOneRetryWithItsError(t *testing.T) {
	r := newRig(t, 3, says("ten", "5", "no", "never", "6"))
	r.ends(nil, "506", 5)(r.run())
	messages := r.server.Requests()[1].Prompt.Messages
	if len(messages) != 3 || messages[1].Text != "ten" || !strings.Contains(messages[2].Text, `"ten" is no digit`) {
		t.Errorf("the retry was %+v", messages)
	}
	if fresh := r.server.Requests()[4].Prompt.Messages; len(fresh) != 1 {
		t.Errorf("a refusal leaked into the next step: %+v", fresh)
	}
	b := r.stored()
	if fault := b.Steps[0].Attempts[0].Fault; fault == nil || fault.Code != record.UnknownAction || b.Run.Totals.Fallbacks != 1 {
		t.Errorf("fault %+v, totals %+v", fault, b.Run.Totals)
	}
}

func TestARefusedToolCallIsAnsweredAsOne(t *testing.T) {
	r := newRig(t, 2, modeltest.Replies(modeltest.Call("f", `{}`), modeltest.Text("1"), modeltest.Call("f", `{"cut`), modeltest.Text("2")))
	r.ends(nil, "12", 4)(r.run())
	requests := r.server.Requests()
	if m := requests[1].Prompt.Messages; len(m) != 3 || m[2].Role != "tool" || m[2].CallID != m[1].Calls[0].ID {
		t.Errorf("after a call: %+v", m)
	}
	if m := requests[3].Prompt.Messages; len(m) != 3 || len(m[1].Calls) > 0 || m[2].Role != "user" {
		t.Errorf("after a broken call: %+v", m)
	}
}

func TestAFailingAgentForfeitsAndIsScored(t *testing.T) {
	r := newRig(t, 9, says("x", "x", "3", "x"))
	r.spec.Limits.MaxDecisions = 8
	calls := 3 + 2*harness.FailedStepsToForfeit
	r.ends(record.ErrLimit, "3000000", calls)(r.run())
	r.spec.Limits.MaxDecisions = 0
	r.ends(nil, "30000000", calls)(r.resume()) // it stays forfeited
}

func TestTheServiceNeverCostsATurn(t *testing.T) {
	busy := modeltest.Error(http.StatusServiceUnavailable, "overloaded")
	r := newRig(t, 1, modeltest.Replies(busy, modeltest.Text("x"), busy, busy, modeltest.Text("8")))
	r.ends(nil, "8", 5)(r.run())
	if m := r.server.Requests()[1].Prompt.Messages; len(m) != 1 {
		t.Errorf("the model was told of the service's fault: %+v", m)
	}
}

func TestALongOutageFailsTheRunReadyToResume(t *testing.T) {
	r := newRig(t, 2, func(r modeltest.Request) modeltest.Reply {
		if r.N >= 1 && r.N <= harness.ServiceTries {
			return modeltest.Error(http.StatusBadGateway, "down")
		}
		return modeltest.Text("9")
	})
	r.ends(errFault, "9", 1+harness.ServiceTries)(r.run())
	r.ends(nil, "99", 2+harness.ServiceTries)(r.resume())
}

func TestSetupFaultsAndEndlessWaitsStopAtOnce(t *testing.T) {
	for _, reply := range []modeltest.Reply{
		modeltest.Error(http.StatusUnauthorized, "bad key"),
		modeltest.Error(http.StatusTooManyRequests, "slow down", "Retry-After", "86400"),
	} {
		r := newRig(t, 2, modeltest.Replies(reply))
		r.ends(errFault, "0", 1)(r.run())
	}
}

func TestARateLimitHoldsBackOtherRuns(t *testing.T) {
	var limited time.Time
	first := newRig(t, 1, func(r modeltest.Request) modeltest.Reply {
		if r.N == 0 {
			limited = time.Now()
			return modeltest.Error(http.StatusTooManyRequests, "slow down", "Retry-After", "1")
		}
		return modeltest.Text("1")
	})
	var asked time.Time
	second := newRig(t, 1, func(modeltest.Request) modeltest.Reply {
		asked = time.Now()
		return modeltest.Text("2")
	})
	second.Backoff = first.Backoff
	var group sync.WaitGroup
	first.Hooks.Notify = func(string) { group.Go(func() { _, _ = second.run() }) }
	first.ends(nil, "1", 2)(first.run())
	group.Wait()
	if asked.Sub(limited) < time.Second {
		t.Errorf("the second run asked %s after the limit", asked.Sub(limited))
	}
}

func TestBudgetsStopARunBeforeItOverspends(t *testing.T) {
	r := newRig(t, 12, says("1"))
	r.spec.Limits.MaxCostUSD = 6 * modeltest.Cost
	r.Budget = guard.NewBudget(record.Limits{}, nil)
	run, err := r.run()
	calls := run.Totals.ModelCalls
	r.ends(record.ErrLimit, "", calls)(run, err)
	if calls == 0 || calls > 6 {
		t.Fatalf("%d calls under a cap of 6", calls)
	}
	r.ends(record.ErrLimit, "", calls)(r.resume()) // what was spent still counts
	r.spec.Limits.MaxCostUSD = 1
	r.ends(nil, "111111111111", 12)(r.resume())
	if spent := r.Budget.Spent().CostUSD; math.Abs(spent-12*modeltest.Cost) > 1e-9 {
		t.Errorf("the shared budget counts $%g", spent)
	}

	r.Budget = guard.NewBudget(record.Limits{MaxCostUSD: 1e-6}, nil)
	r.ends(record.ErrLimit, "0", 12)(r.run())
}

func TestTheVerifierHasTheLastWord(t *testing.T) {
	r := newRig(t, 3, says("5"))
	r.task.sabotage = func(step int) string { return map[int]string{1: `() => { n = 666 }`}[step] }
	r.ends(record.ErrRejected, "666", 2)(r.run())
	r.ends(record.ErrRejected, "666", 2)(r.resume()) // a failed check is not resumed away

	r = newRig(t, 1, says("5"))
	r.task.goal = 6
	r.ends(record.ErrRejected, "5", 1)(r.run())
}
