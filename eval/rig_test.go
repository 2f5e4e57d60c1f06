package eval_test

import (
	"context"
	"encoding/json"
	"strconv"
	"sync/atomic"
	"testing"
	"time"

	"github.com/ofb-project/ofb/agents/model"
	"github.com/ofb-project/ofb/agents/model/modeltest"
	"github.com/ofb-project/ofb/browser"
	"github.com/ofb-project/ofb/browser/browsertest"
	"github.com/ofb-project/ofb/eval"
	"github.com/ofb-project/ofb/eval/report"
	"github.com/ofb-project/ofb/guard"
	"github.com/ofb-project/ofb/harness"
	"github.com/ofb-project/ofb/internal/secret"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/record/store"
	"github.com/ofb-project/ofb/record/trial"
	"github.com/ofb-project/ofb/tasks"
)

func TestMain(m *testing.M) { browsertest.Main(m) }

const raceSteps = 3

// race is the smallest match: the agent wins by saying "go" at every step.
type race struct {
	// mishap may fail a step's verification.
	mishap func() error
	step   int
	gone   int
	// result replaces the match.
	result *record.Result
}

func (r *race) Open(context.Context, *browser.Browser) (tasks.Session, error) {
	return &race{mishap: r.mishap, result: r.result}, nil
}
func (r *race) Setup() record.Setup { return record.Setup{Game: record.Practice, Seed: "S"} }
func (r *race) Close() error        { return nil }

func (r *race) Next(context.Context) ([]tasks.Turn, error) {
	return []tasks.Turn{{Offer: record.Offer{Tick: r.step}, Decide: func(_ context.Context, ask tasks.Ask) (record.Plan, error) {
		q := &tasks.Question{Prompt: record.Prompt{Messages: []record.Message{{Role: "user", Text: "Go?"}}}}
		if accepted, err := ask(q, func(reply record.Reply) error {
			if reply.Text != "go" {
				return guard.Refuse(record.UnknownAction, "say go")
			}
			return nil
		}); !accepted {
			return record.Plan{Fallback: true}, err
		}
		return record.Plan{Actions: []record.Action{{ID: "go"}}}, nil
	}}}, nil
}

func (r *race) Play(_ context.Context, plans []record.Plan) ([]record.Outcome, error) {
	r.gone += len(plans[0].Actions)
	outcome := record.Outcome{Next: record.Continue}
	if r.step++; r.step == raceSteps {
		outcome.Next = record.Done
	}
	return []record.Outcome{outcome}, r.mishap()
}

func (r *race) Result(context.Context) ([]record.Result, error) {
	if r.result != nil {
		return []record.Result{*r.result}, nil
	}
	return []record.Result{{Success: true, Match: &record.Match{Won: r.gone == raceSteps, Placement: 1 + raceSteps - r.gone, Players: 4}}}, nil
}

// rig is a runner with a real store, the real loop and a mock model.
type rig struct {
	eval.Runner
	t      *testing.T
	server *modeltest.Server
	// mishap is given the number of each verification, from 1.
	mishap   func(n int64) error
	verified atomic.Int64
}

func newRig(t *testing.T, script modeltest.Script) *rig {
	t.Helper()
	db, err := store.Open(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = db.Close() })
	r := &rig{t: t, server: modeltest.New(t, script), mishap: func(int64) error { return nil }}
	r.Runner = eval.Runner{Jobs: 4, Pause: time.Microsecond, Job: harness.Job{
		Store: db, Registry: registry(func() error { return r.mishap(r.verified.Add(1)) }),
		Browsers: &harness.Pool{Launch: func(context.Context) (*browser.Browser, error) { return browsertest.Browser(t), nil }},
	}}
	return r
}

// registry gives each run a client of its own, as separate commands have.
func registry(mishap func() error) harness.Registry {
	agent := model.Kind(nil)
	agent.New = func(ctx context.Context, spec record.Spec, _ tasks.Kind) (tasks.Agent, error) {
		client, err := model.New(*spec.Model, secret.Value{}, model.Needs{})
		if err == nil {
			err = client.Check(ctx)
		}
		return client, err
	}
	return harness.Registry{Agents: []harness.AgentKind{agent}, Tasks: []tasks.Kind{{
		New: func(context.Context, record.Spec) (tasks.Task, error) { return &race{mishap: mishap}, nil },
	}}}
}

func cell(condition, scenario string, seeds, trials int, m record.Model, limits record.Limits) eval.Cell {
	spec := record.Spec{Agent: "model", Model: &m, Limits: limits, Settings: json.RawMessage(`{"map":"` + scenario + `"}`)}
	c := eval.Cell{Condition: condition, Scenario: scenario, Trials: trials, Definition: trial.Define(spec), Likely: eval.Estimate{Decisions: raceSteps}}
	c.Definition.AddSetup(spec, registry(nil).Setup(spec, new(race).Setup()))
	for i := range seeds {
		spec.Settings = json.RawMessage(`{"map":"` + scenario + `","seed":"` + strconv.Itoa(i) + `"}`)
		c.Seeds = append(c.Seeds, eval.Seed{ID: strconv.Itoa(i), Spec: spec})
	}
	return c
}

func mustPlan(t *testing.T, cells ...eval.Cell) eval.Plan {
	t.Helper()
	plan, err := eval.NewPlan("e", cells)
	if err != nil {
		t.Fatal(err)
	}
	return plan
}

func (r *rig) plan(trials int) eval.Plan {
	return mustPlan(r.t, cell("m", "s", 1, trials, r.server.OpenRouter(), record.Limits{}))
}

// row reports on the plan's first condition, and checks how many runs are stored.
func (r *rig) row(plan eval.Plan, stored int) report.Row {
	r.t.Helper()
	runs, err := r.Store.Summaries(store.Filter{})
	if err != nil || len(runs) != stored {
		r.t.Fatalf("%d runs are stored, want %d (%v)", len(runs), stored, err)
	}
	return report.Build(plan.Evaluation, runs).Rows[0]
}

func (r *rig) calls() int { return len(r.server.Requests()) }
