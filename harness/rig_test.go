package harness_test

import (
	"context"
	"errors"
	"testing"
	"time"

	"github.com/ofb-project/ofb/agents/model"
	"github.com/ofb-project/ofb/agents/model/modeltest"
	"github.com/ofb-project/ofb/browser"
	"github.com/ofb-project/ofb/browser/browsertest"
	"github.com/ofb-project/ofb/harness"
	"github.com/ofb-project/ofb/internal/secret"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/record/store"
)

func TestMain(m *testing.M) { browsertest.Main(m) }

// rig is a job with a real store, a real page and a mock model.
type rig struct {
	harness.Job
	t      *testing.T
	task   *counter
	server *modeltest.Server
	spec   record.Spec
}

func newRig(t *testing.T, steps int, script modeltest.Script) *rig {
	t.Helper()
	r := &rig{t: t, task: &counter{steps: steps}, server: modeltest.New(t, script)}
	m := r.server.OpenRouter()
	m.MaxOutputTokens = 512
	client, err := model.New(m, secret.Value{}, model.Needs{})
	if err == nil {
		err = client.Check(t.Context())
	}
	if err == nil {
		r.Store, err = store.Open(t.TempDir())
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = r.Store.Close() })
	r.Task, r.Agent, r.Backoff = r.task, client, &harness.Backoff{First: time.Microsecond}
	r.Browsers = &harness.Pool{Launch: func(context.Context) (*browser.Browser, error) { return browsertest.Browser(t), nil }}
	return r
}

// says is a model that gives each text in turn, and then repeats the last.
func says(texts ...string) modeltest.Script {
	return func(r modeltest.Request) modeltest.Reply { return modeltest.Text(texts[min(r.N, len(texts)-1)]) }
}

func (r *rig) run() (record.Run, error) {
	return harness.Run(r.t.Context(), r.Job, record.Run{Spec: r.spec})
}

func (r *rig) resume() (record.Run, error) {
	return harness.Resume(r.t.Context(), r.Job, "last", r.spec)
}

func (r *rig) stored() record.Bundle {
	r.t.Helper()
	b, err := r.Store.Bundle("last")
	if err != nil {
		r.t.Fatal(err)
	}
	return b
}

// ends checks how a run ended, as returned and as stored, and how often the model has been called in all.
func (r *rig) ends(kind error, summary string, calls int) func(record.Run, error) {
	return func(run record.Run, err error) {
		r.t.Helper()
		want := record.StatusAfter(kind)
		if stored := r.stored().Run; run.Status != want || stored.Status != want || !errors.Is(kind, errFault) && !errors.Is(err, kind) {
			r.t.Fatalf("ended %s, stored as %s, with %v; want %s with %v", run.Status, stored.Status, err, want, kind)
		}
		if summary != "" && (run.Result == nil || run.Result.Summary != summary) {
			r.t.Errorf("result %+v, want %s", run.Result, summary)
		}
		if got := len(r.server.Requests()); got != calls {
			r.t.Errorf("%d model calls, want %d", got, calls)
		}
	}
}

// errFault stands for an error of no kind.
var errFault = errors.New("a fault")
