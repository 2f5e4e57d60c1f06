//go:build unix

package queue

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/ofb-project/ofb/agents/model"
	"github.com/ofb-project/ofb/agents/model/modeltest"
	"github.com/ofb-project/ofb/browser"
	"github.com/ofb-project/ofb/eval"
	"github.com/ofb-project/ofb/eval/queue/queuetest"
	"github.com/ofb-project/ofb/eval/suite"
	"github.com/ofb-project/ofb/harness"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/record/store"
	"github.com/ofb-project/ofb/tasks"
)

const walkSteps = 3

// walk is the smallest task: it asks three times, and takes any answer.
type walk struct {
	engine string
	// mishap may fail a step.
	mishap func() error
	step   int
}

func (w walk) Open(context.Context, *browser.Browser) (tasks.Session, error) { return &w, nil }
func (w walk) Setup() record.Setup                                           { return record.Setup{Game: record.Practice, Engine: w.engine} }
func (walk) Close() error                                                    { return nil }

func (w *walk) Next(context.Context) ([]tasks.Turn, error) {
	return []tasks.Turn{{Offer: record.Offer{Tick: w.step}, Decide: func(_ context.Context, ask tasks.Ask) (record.Plan, error) {
		_, err := ask(&tasks.Question{Prompt: record.Prompt{Messages: []record.Message{{Role: "user", Text: "Go?"}}}}, func(record.Reply) error { return nil })
		return record.Plan{Actions: []record.Action{{ID: "go"}}}, err
	}}}, nil
}

func (w *walk) Play(context.Context, []record.Plan) (_ []record.Outcome, err error) {
	outcome := record.Outcome{Next: record.Continue}
	if w.step++; w.step == walkSteps {
		outcome.Next = record.Done
	}
	if w.mishap != nil {
		err = w.mishap()
	}
	return []record.Outcome{outcome}, err
}

func (w *walk) Result(context.Context) ([]record.Result, error) {
	return []record.Result{{Success: true, Metrics: record.Metrics{"steps": float64(w.step)}}}, nil
}

func registry(task walk, keys *model.Keys) harness.Registry {
	return harness.Registry{
		Tasks: []tasks.Kind{{
			Name: "walk", NoBrowser: true, New: func(context.Context, record.Spec) (tasks.Task, error) { return task, nil },
			Scenario: func(string, string, record.Machine) (tasks.Scenario, error) {
				return tasks.Scenario{Settings: func(string) (json.RawMessage, error) { return json.RawMessage(`{}`), nil }}, nil
			},
		}},
		Agents: []harness.AgentKind{model.Kind(keys), {Name: "walker", Scripted: true, New: func(context.Context, record.Spec, tasks.Kind) (tasks.Agent, error) {
			return tasks.AgentFunc(func(context.Context, *tasks.Question) (record.Attempt, error) { return record.Attempt{}, nil }), nil
		}}},
	}
}

func noEnv(string) string { return "" }

// rig is a data folder, a database and a mock model.
type rig struct {
	eval.Runner
	t      testing.TB
	db     queuetest.Database
	q      *Queue
	server *modeltest.Server

	mu    sync.Mutex
	notes []string
}

func newRig(t testing.TB, db queuetest.Database, script modeltest.Script) *rig {
	t.Helper()
	r := &rig{t: t, db: db, server: modeltest.New(t, script)}
	r.Registry, r.Pause, r.Store = registry(walk{}, &model.Keys{Getenv: noEnv}), time.Millisecond, must(store.Open(t.TempDir()))
	t.Cleanup(func() { _ = r.Store.Close() })
	r.q = r.open()
	return r
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func (r *rig) open() *Queue {
	q := must(Open(context.Background(), must(Parse(r.db.URL, "")), func(message string) {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.notes = append(r.notes, message)
	}))
	r.t.Cleanup(q.Close)
	return q
}

// plan is for the mock model, unless conditions say otherwise.
func (r *rig) plan(trials int, conditions ...suite.Condition) eval.Plan {
	if conditions == nil {
		conditions = []suite.Condition{r.model()}
	}
	return must(r.Plan(context.Background(), suite.Suite{Name: "e", Scenarios: []string{"s"}, Trials: trials, Conditions: conditions}, suite.Condition{}))
}

func (r *rig) model() suite.Condition {
	return suite.Condition{Model: modeltest.ModelName, BaseURL: r.server.URL(), InputPrice: new(1.0), OutputPrice: new(4.0)}
}

// worker runs one until stop is called or the test ends.
func (r *rig) worker(task walk, jobs int) (stop func()) {
	keys := &model.Keys{Getenv: noEnv}
	_ = keys.Confine(nil)
	w, q := &Worker{Dir: r.t.TempDir()}, r.open()
	w.Registry, w.Jobs, w.Pause = registry(task, keys), jobs, time.Millisecond
	ctx, cancel := context.WithCancel(context.Background())
	var running sync.WaitGroup
	running.Go(func() { _ = w.Run(ctx, q) })
	stop = func() {
		cancel()
		running.Wait()
	}
	r.t.Cleanup(stop)
	return stop
}

// start evaluates beside the test.
func (r *rig) start(ctx context.Context, plan eval.Plan) (wait func() error) {
	ctx, cancel := context.WithTimeout(ctx, 2*time.Minute)
	done := make(chan error, 1)
	go func() { done <- r.q.Evaluate(ctx, r.Runner, plan) }()
	wait = sync.OnceValue(func() error { return <-done })
	r.t.Cleanup(func() {
		cancel()
		_ = wait()
	})
	return wait
}

func (r *rig) evaluate(plan eval.Plan) error { return r.start(context.Background(), plan)() }

func (r *rig) log() string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return strings.Join(r.notes, "\n")
}

func (r *rig) until(what string, holds func() bool) {
	r.t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			r.t.Fatalf("waited in vain for %s\n%s", what, r.log())
		}
	}
}

func (r *rig) untilSaid(text string) {
	r.t.Helper()
	r.until(fmt.Sprintf("%q", text), func() bool { return strings.Contains(r.log(), text) })
}

func (r *rig) calls() int { return len(r.server.Requests()) }

// want checks how an evaluation ended, the number of stored runs, and the calls that the model got.
func (r *rig) want(err error, runs, calls int) []record.Run {
	r.t.Helper()
	stored := must(r.Store.Runs(store.Filter{}))
	if err != nil || len(stored) != runs || r.calls() != calls {
		r.t.Fatalf("%d runs and %d calls, want %d and %d: %v\n%s", len(stored), r.calls(), runs, calls, err, r.log())
	}
	return stored
}

// gate is a model whose nth replies wait until they are let through.
type gate struct {
	at      []int
	reached chan chan struct{}
}

func newGate(at ...int) gate { return gate{at, make(chan chan struct{}, len(at))} }

func (g gate) script(r modeltest.Request) modeltest.Reply {
	for _, n := range g.at {
		if r.N == n {
			pass := make(chan struct{})
			g.reached <- pass
			select {
			case <-pass:
			case <-time.After(time.Minute):
			}
		}
	}
	return modeltest.Text("go")
}
