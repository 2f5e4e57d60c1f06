//go:build unix

package queue

import (
	"context"
	"errors"
	"math"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/ofb-project/ofb/agents/model/modeltest"
	"github.com/ofb-project/ofb/eval"
	"github.com/ofb-project/ofb/eval/queue/queuetest"
	"github.com/ofb-project/ofb/eval/suite"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/record/store"
)

var says = modeltest.Replies(modeltest.Text("go"))

func TestQueue(t *testing.T) {
	server := queuetest.New(t)
	for name, test := range map[string]func(*testing.T, queuetest.Database){
		"a stale worker neither writes nor pays nor ends the job": staleWorker,
		"one cap holds over workers, and a higher one goes on":    oneCap,
		"a match moves between the store and the queue":           moves,
		"another engine takes no match":                           otherEngine,
		"a result that contradicts its plan does not count":       forged,
		"faults are tried again, and halt a condition":            faults,
		"a worker with no credit leaves the match to another":     noCredit,
		"scripted decisions that a crash loses are played again":  lostCommit,
		"one data folder at a time runs an evaluation":            oneCoordinator,
	} {
		db := server.Database()
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, db)
		})
	}
}

func staleWorker(t *testing.T, db queuetest.Database) {
	g := newGate(1, 2)
	r := newRig(t, db, g.script)
	stopStale := r.worker(walk{}, 1)
	wait := r.start(t.Context(), r.plan(1))
	stale := <-g.reached
	r.worker(walk{}, 1)
	r.until("both workers", func() bool { return db.SQL(`SELECT count(*) FROM ofb.workers WHERE stands <> '{}'`) == "2" })
	db.SQL(`UPDATE ofb.river_job SET state = 'available'`) // as a rescue leaves it
	successor := <-g.reached
	const all = `SELECT j.state::text, j.attempt, commits, used_usd FROM ofb.river_job j, ofb.matches, ofb.evaluations`
	before := db.SQL(all)
	close(stale)
	r.untilSaid("another worker has taken the match over")
	stopStale() // River has then recorded all that it will
	if after := db.SQL(all); after != before || !strings.HasPrefix(after, "running 2 ") {
		t.Errorf("the stale worker changed %q to %q", before, after)
	}
	close(successor)
	run := r.want(wait(), 1, walkSteps+1)[0]
	if u := run.Totals.Usage; math.Abs(u.CostUSD-walkSteps*modeltest.Cost) > 1e-9 || u.HeldUSD < modeltest.Cost {
		t.Errorf("the lost call is not held: %+v", u)
	}
}

func oneCap(t *testing.T, db queuetest.Database) {
	const trials, each = 8, 0.002
	r := newRig(t, db, modeltest.Replies(modeltest.Reply{Text: "go", Usage: `{"prompt_tokens":1000,"completion_tokens":250}`, Delay: 20 * time.Millisecond}))
	r.want(r.Run(t.Context(), r.plan(1)), 1, walkSteps) // what was spent here counts too
	for range 3 {
		r.worker(walk{}, 2)
	}
	r.MaxCostUSD = 0.03
	err := r.evaluate(r.plan(trials))
	bill, known := each*float64(r.calls()), must(eval.ReadStanding(r.Store, "e")).SpentBy(eval.Shard{})
	// A call holds twice the costliest so far, so no more than that is left.
	if !errors.Is(err, record.ErrLimit) || bill > r.MaxCostUSD || bill < r.MaxCostUSD-2*each-1e-9 || math.Abs(known.CostUSD-bill) > 1e-9 {
		t.Fatalf("billed $%v, and the store has %+v: %v\n%s", bill, known, err, r.log())
	}
	r.MaxCostUSD = 1
	r.want(r.evaluate(r.plan(trials)), trials, trials*walkSteps)
}

func moves(t *testing.T, db queuetest.Database) {
	g := newGate(1)
	r := newRig(t, db, g.script)
	plan := r.plan(1)
	here := r.Runner
	interrupted, stop := context.WithCancel(t.Context())
	here.Registry.Tasks = registry(walk{mishap: func() error { stop(); return nil }}, nil).Tasks
	if err := here.Run(interrupted, plan); !errors.Is(err, record.ErrInterrupted) {
		t.Fatal(err)
	}

	r.worker(walk{}, 1)
	interrupted, stop = context.WithCancel(t.Context())
	wait := r.start(interrupted, plan)
	inFlight := <-g.reached
	if !r.Store.Queued("e") {
		t.Error("a command without the queue would not be warned")
	}
	stop()
	if err := wait(); !errors.Is(err, record.ErrInterrupted) {
		t.Fatal(err)
	}
	close(inFlight)
	r.untilSaid("the queue has taken the match back")
	if run := r.want(nil, 1, 2)[0]; run.Totals.Decisions != 1 || run.Totals.Usage.HeldUSD == 0 || r.Store.Queued("e") {
		t.Errorf("after an interruption the store has %+v", run.Totals)
	}
	if run := r.want(r.evaluate(plan), 1, walkSteps)[0]; run.Origin != "" || run.Totals.Usage.HeldUSD != 0 {
		t.Errorf("the run is %+v", run)
	}
}

func otherEngine(t *testing.T, db queuetest.Database) {
	r := newRig(t, db, says)
	r.worker(walk{engine: "newer"}, 1)
	wait := r.start(t.Context(), r.plan(2))
	r.untilSaid("takes no match of acme/mock-1: it has another game or ofb: its game.engine is newer")
	if tried := db.SQL(`SELECT count(*) FROM ofb.river_job WHERE attempted_by IS NOT NULL`); tried != "0" {
		t.Errorf("it took %s jobs", tried)
	}
	r.worker(walk{}, 1)
	r.want(wait(), 2, 2*walkSteps)
}

func forged(t *testing.T, db queuetest.Database) {
	r := newRig(t, db, says)
	r.worker(walk{}, 1)
	plan := r.plan(1)
	r.want(r.evaluate(plan), 1, walkSteps)
	for i, forgery := range []string{`"temperature":2,"api"`, `"api`} {
		db.SQL(`UPDATE ofb.commits SET body = replace(convert_from(body, 'UTF8'), '"api"', $1)::text::bytea WHERE get_byte(body, 0) = ascii('{') AND position('\' in encode(body, 'escape')) = 0`, forgery)
		other := newRig(t, db, says)
		if err := other.evaluate(plan); err != nil || r.calls() != (i+2)*walkSteps {
			t.Fatalf("%d calls: %v\n%s", r.calls(), err, other.log())
		}
		runs := must(other.Store.Runs(store.Filter{}))
		if i == 0 && (len(runs) != 2 || runs[1].Verification() != record.NotVerified || !strings.Contains(other.log(), "model.temperature")) ||
			i == 1 && (len(runs) != 1 || !strings.Contains(other.log(), "damaged")) {
			t.Errorf("%s: %+v\n%s", forgery, runs, other.log())
		}
	}
}

func faults(t *testing.T, db queuetest.Database) {
	r := newRig(t, db, says)
	var steps atomic.Int64
	var broken atomic.Bool
	r.worker(walk{mishap: func() error {
		if steps.Add(1) == 2 || broken.Load() {
			return errors.New("the page broke")
		}
		return nil
	}}, 1)
	if run := r.want(r.evaluate(r.plan(1)), 1, walkSteps)[0]; len(run.Trial.Setbacks) != 1 {
		t.Errorf("setbacks %q", run.Trial.Setbacks)
	}
	broken.Store(true)
	before := steps.Load()
	err := r.evaluate(r.plan(50, suite.Condition{Agent: "walker"}))
	if tries := steps.Load() - before; err == nil || !strings.Contains(err.Error(), "the page broke") || tries != eval.TrialTries*eval.FailedTrialsToHalt {
		t.Errorf("after %d tries: %v", tries, err)
	}
}

func noCredit(t *testing.T, db queuetest.Database) {
	r := newRig(t, db, modeltest.Replies(modeltest.Error(402, "no credit"), modeltest.Error(402, "no credit"), modeltest.Text("go")))
	r.worker(walk{}, 1)
	if err := r.evaluate(r.plan(2)); err == nil || !strings.Contains(err.Error(), "credit") || r.calls() != 1 {
		t.Fatalf("%d calls: %v", r.calls(), err)
	}
	r.worker(walk{}, 1)
	r.until("both workers", func() bool { return db.SQL(`SELECT count(*) FROM ofb.workers`) == "2" })
	r.want(r.evaluate(r.plan(2)), 2, 2+2*walkSteps)
}

func lostCommit(t *testing.T, db queuetest.Database) {
	r := newRig(t, db, says)
	var steps atomic.Int64
	r.worker(walk{mishap: func() error {
		if steps.Add(1) == 2 {
			db.SQL(`WITH m AS (UPDATE ofb.matches SET commits = commits - 1 RETURNING commits) DELETE FROM ofb.commits WHERE number > (SELECT commits FROM m)`)
		}
		return nil
	}}, 1)
	if run := r.want(r.evaluate(r.plan(1, suite.Condition{Agent: "walker"})), 1, 0)[0]; run.Totals.Decisions != walkSteps || steps.Load() != 2+walkSteps {
		t.Errorf("%d steps were played, and the run has %+v", steps.Load(), run.Totals)
	}
}

func oneCoordinator(t *testing.T, db queuetest.Database) {
	r, other := newRig(t, db, says), newRig(t, db, says)
	plan := r.plan(1)
	r.start(t.Context(), plan)
	r.until("the job", func() bool { return db.SQL(`SELECT count(*) FROM ofb.river_job`) == "1" })
	if err := other.evaluate(plan); !errors.Is(err, record.ErrInput) {
		t.Error(err)
	}
}

func TestNoErrorQuotesAPassword(t *testing.T) {
	for _, url := range []string{"sesame", "mysql://u:sesame@h/d", "postgres://u:12/sesame@h/d", "postgres://u:%sesame@h/d", "postgres://u:sesame@h/d?sslmode=x"} {
		if _, err := Parse(url, ""); !errors.Is(err, record.ErrInput) || strings.Contains(err.Error(), "sesame") {
			t.Errorf("%s: %v", url, err)
		}
	}
}
