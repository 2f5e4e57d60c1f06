package eval_test

import (
	"encoding/json"
	"math"
	"testing"

	"github.com/ofb-project/ofb/agents/model/modeltest"
	"github.com/ofb-project/ofb/eval"
	"github.com/ofb-project/ofb/eval/suite"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks"
)

func TestAChangedProtocolIsAnotherTrialAndIsNotPlayedUnasked(t *testing.T) {
	r := newRig(t, modeltest.Replies(modeltest.Text("go")))
	r.Registry.Agents[0].Prepare, r.Registry.Agents[0].CheckCap = nil, nil
	r.Registry.Tasks[0].Scenario = func(name, _ string, _ record.Machine) (tasks.Scenario, error) {
		return tasks.Scenario{Name: name, Settings: func(string) (json.RawMessage, error) { return json.RawMessage(`{}`), nil }}, nil
	}
	evaluate := func() error {
		plan, err := r.Plan(t.Context(), suite.Suite{Name: "e", Scenarios: []string{"s"}}, suite.Condition{Model: modeltest.ModelName, BaseURL: r.server.URL()})
		if err != nil {
			t.Fatal(err)
		}
		return r.Run(t.Context(), plan)
	}
	for range 2 {
		if err := evaluate(); err != nil || r.calls() != raceSteps {
			t.Fatalf("%v after %d calls", err, r.calls())
		}
	}
	r.Registry.Agents[0].Protocol["retries"] = 2
	wantError(t, evaluate(), record.ErrInput, "protocol.retries was 1, now 2")
	if r.calls() != raceSteps {
		t.Errorf("%d calls", r.calls())
	}
}

func TestAMistakeInATaskIsNamed(t *testing.T) {
	for want, result := range map[string]record.Result{
		"has no Metrics":          {Success: true},
		`"hits" cannot be NaN`:    {Success: true, Metrics: record.Metrics{"hits": math.NaN()}},
		`"hit_rate" cannot be 40`: {Success: true, Metrics: record.Metrics{"hit_rate": 40}},
	} {
		r := newRig(t, modeltest.Replies(modeltest.Text("go")))
		r.Task = &race{mishap: func() error { return nil }, result: &result}
		wantError(t, r.Run(t.Context(), r.plan(1)), record.ErrInput, want)
	}
	wantError(t, eval.Runner{}.Run(t.Context(), eval.Plan{}), record.ErrInput, "set Store")
}
