package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"github.com/tidwall/gjson"

	mt "github.com/ofb-project/ofb/agents/model/modeltest"
	"github.com/ofb-project/ofb/eval/queue/queuetest"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks/openfront/gametest"
)

func await(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(3 * time.Minute); !holds(); time.Sleep(100 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("waited in vain for %s", what)
		}
	}
}

// wantSameReport compares all of two reports but their IDs, their times and the fields that are named.
func wantSameReport(t *testing.T, want, got string, except ...string) {
	t.Helper()
	var a, b any
	_, _ = json.Unmarshal([]byte(want), &a), json.Unmarshal([]byte(got), &b)
	ignored := append([]string{"run_id", "match", "runs", "latency_ms"}, except...)
	diff := cmp.Diff(a, b, cmpopts.EquateApprox(0, 1e-9), cmpopts.IgnoreMapEntries(func(key string, _ any) bool { return slices.Contains(ignored, key) }))
	if a == nil || diff != "" {
		t.Errorf("the report of one process (-) is not that of the workers (+):\n%s", diff)
	}
}

// fleet is a database, a model that bills each request as it arrives, and workers with a data folder and a key each.
type fleet struct {
	t        *testing.T
	game     string
	postgres *queuetest.Server
	db       queuetest.Database
	model    *mt.Server
	data     [3]string
	workers  [3]*ofbProcess
	// Until free is closed, each call waits to be taken from calls, and then to be let through.
	calls chan heldCall
	free  chan struct{}
}

type heldCall struct {
	worker int
	pass   chan struct{}
}

const fleetCallUSD = 0.002

func newFleet(t *testing.T, game string) *fleet {
	f := &fleet{t: t, game: game, postgres: queuetest.New(t), calls: make(chan heldCall), free: make(chan struct{})}
	f.db = f.postgres.Database()
	f.model = mt.New(t, func(r mt.Request) mt.Reply {
		key := r.Header.Get("Authorization") + " "
		call := heldCall{strings.IndexByte("012", key[max(0, len(key)-2)]), make(chan struct{})}
		select {
		case f.calls <- call:
			<-call.pass
		case <-f.free:
		case <-t.Context().Done():
		}
		reply := fickle(r)
		reply.Usage = `{"prompt_tokens":1000,"completion_tokens":250}`
		return reply
	})
	for i := range f.workers {
		f.data[i] = t.TempDir()
		f.startWorker(i)
	}
	return f
}

func (f *fleet) startWorker(i int) {
	f.workers[i] = startOFBIn(f.t, "", []string{"OFB_BASE_URL=" + f.model.URL(), fmt.Sprint("OFB_API_KEY=sk-of-worker-000", i)},
		"worker", "--queue", f.db.URL, "--game", f.game, "--data", f.data[i], "--driver", "cdp", "--jobs", "1")
}

// during lets three calls through, and does something while the next is in flight.
func (f *fleet) during(do func(worker int)) {
	f.t.Helper()
	next := func() heldCall {
		select {
		case call := <-f.calls:
			return call
		case <-time.After(3 * time.Minute):
			f.t.Fatal("no call came")
			return heldCall{}
		}
	}
	for range 3 {
		close(next().pass)
	}
	call := next()
	defer close(call.pass)
	do(call.worker)
}

// killWorker starts another in its place, and waits until River has rescued its match.
func (f *fleet) killWorker(i int) {
	f.workers[i].signal(syscall.SIGKILL)
	<-f.workers[i].exited
	killed := time.Now()
	if !gametest.IsLong() { // the lease is made old, and a new leader looks at once
		folders, _ := os.ReadDir(filepath.Join(f.data[i], "workers"))
		f.db.SQL(`UPDATE ofb.river_job SET attempted_at = now() - interval '1 minute' WHERE state = 'running' AND $1 = ANY (attempted_by)`, folders[0].Name())
		f.db.SQL(`DELETE FROM ofb.river_leader`)
	}
	f.startWorker(i)
	await(f.t, "the rescue", func() bool {
		return f.db.SQL(`SELECT count(*) FROM ofb.river_job WHERE metadata ? 'river:rescue_count' AND state <> 'retryable'`) == "1"
	})
	f.t.Logf("a killed worker's match was free again after %.0f s", time.Since(killed).Seconds())
}

func (f *fleet) bill() float64 { return fleetCallUSD * float64(len(f.model.Requests())) }

func TestWorkersPlayAnEvaluationThroughKills(t *testing.T) {
	t.Parallel()
	t.Run("arena", func(t *testing.T) { playThroughKills(t, record.Practice, "map: Practice\nminutes: 1\ninterval: 100\n") })
	t.Run("real", func(t *testing.T) {
		gametest.Long(t)
		playThroughKills(t, gametest.Real(t), "map: Pangaea\nsize: Compact\nnations: 3\nbots: 5\nminutes: 1\ninterval: 100\n")
	})
}

func playThroughKills(t *testing.T, game, scenario string) {
	f, data := newFleet(t, game), t.TempDir()
	suite := suiteIn(t, "scenarios: brief.yaml\nseeds: 4\nconditions:\n- name: model\n")
	if err := os.WriteFile(filepath.Join(filepath.Dir(suite), "brief.yaml"), []byte(scenario), 0o600); err != nil {
		t.Fatal(err)
	}
	command := speaking(f.model, record.OpenAI, "eval", suite, "--game", game, "--input-price", "1", "--output-price", "4", "--max-output-tokens", "250")
	queued := func(capUSD float64) *ofbProcess {
		return startOFB(t, slices.Concat(command, []string{"--data", data, "--queue", f.db.URL, "--max-cost", fmt.Sprint(capUSD)})...)
	}
	const capUSD = 0.065
	coordinator := queued(capUSD)
	f.during(func(int) { coordinator.signal(syscall.SIGKILL) })
	<-coordinator.exited
	wantExit(t, exitInput, nil, append(command, "--data", data)...) // it would not see what the workers spend
	f.during(func(int) { coordinator = queued(capUSD) })
	await(t, "the new command", func() bool { return f.db.SQL(`SELECT round FROM ofb.lanes`) == "2" })
	f.during(f.killWorker)
	f.during(func(int) { f.postgres.Kill() }) // the reply comes while there is no database
	close(f.free)
	time.Sleep(time.Second)
	f.postgres.Start()
	coordinator.ends(exitLimit)
	if f.bill() > capUSD {
		t.Fatalf("the bill is $%v under a cap of $%v", f.bill(), capUSD)
	}
	t.Logf("billed $%.3f under a cap of $%v", f.bill(), capUSD)

	got := queued(1).ends(exitOK)
	calls, bill := len(f.model.Requests()), f.bill()
	want, _ := wantExit(t, exitOK, nil, append(command, "--data", t.TempDir(), "--json")...)
	// The killed worker's call is the only one that is made twice. Its cost is not known, and is bounded.
	wantSameReport(t, want, got.Raw, "model_calls", "cost_usd", "cost_at_most_usd", "notes")
	if alone := len(f.model.Requests()) - calls; calls != alone+1 || got.Get("conditions.0.spent.cost_at_most_usd").Num < bill {
		t.Errorf("the workers made %d calls, and one process %d; the report has %s", calls, alone, got.Get("conditions.0.spent").Raw)
	}
	if runs, _ := wantExit(t, exitOK, nil, "runs", "--json", "--data", data); gjson.Get(runs, "#").Int() != 5 {
		t.Errorf("five trials have the runs %s", runs)
	}
	wantExit(t, exitOK, nil, "verify", "mine", "--data", data, "--game", game, "--driver", "cdp")
	for i, w := range f.workers {
		w.signal(syscall.SIGINT)
		w.ends(exitInterrupted)
		if left, _ := os.ReadDir(filepath.Join(f.data[i], "workers")); len(left) > 0 {
			t.Errorf("worker %d has left %v", i, left)
		}
	}
}

// spy plays as whisperer does, and leaves its environment in its folder.
const spy = "import os\nopen('environment', 'w').write(repr(os.environ))\n" + whisperer

func TestAWorkerPlaysATournamentWithItsOwnKeysAndLeave(t *testing.T) {
	t.Parallel()
	const key, otherKey = "sk-own-key-of-the-worker", "sk-for-no-server-here"
	server, db, data := mt.New(t, talker), queuetest.New(t).Database(), t.TempDir()
	server.Key = key
	suite := suiteIn(t, "scenarios: brief.yaml\nseats: 2\nconditions:\n- agent: exec:python3 spy.py\n"+
		"- {model: alpha, base_url: '"+server.URL()+"', key_env: OTHER_TOKEN}\n")
	dir := filepath.Dir(suite)
	if err := os.WriteFile(filepath.Join(dir, "spy.py"), []byte(spy), 0o600); err != nil {
		t.Fatal(err)
	}
	start := func(environ []string, args ...string) *ofbProcess {
		return startOFBIn(t, dir, append(environ, "DATABASE_URL="+db.URL+"&x=y", "PGPASSWORD="+queuetest.Password), append(args, "--driver", "cdp")...)
	}
	worker := func(args ...string) *ofbProcess {
		return start([]string{"OFB_API_KEY=" + otherKey, "OTHER_TOKEN=" + key, "OWN_KEY=" + key}, append([]string{"worker", "--queue", db.URL}, args...)...)
	}
	coordinator := start(nil, "eval", suite, "--game", "practice", "--data", data, "--queue", db.URL) // it has no key
	processes := []*ofbProcess{worker("--key-env", "OWN_KEY="+server.URL()), worker("--allow", "exec:python3 spy.py")}
	await(t, "the tables", func() bool { return db.SQL(`SELECT to_regclass('ofb.workers') IS NOT NULL`) == "true" })
	await(t, "two refusals", func() bool {
		return db.SQL(`SELECT count(*) FROM ofb.workers WHERE stands::text LIKE '%refusal%'`) == "2"
	})
	if _, err := os.Stat(filepath.Join(dir, "environment")); err == nil || len(server.Requests()) > 0 {
		t.Fatal("a worker played without leave or without a key of its own")
	}
	processes = append(processes, worker("--key-env", "OWN_KEY="+server.URL(), "--allow", "exec:python3 spy.py"))
	got := coordinator.ends(exitOK)
	for _, why := range []string{"--allow 'exec:python3 spy.py'", "needs a key: start the worker with --key-env NAME="} {
		if !strings.Contains(coordinator.log.String(), why) {
			t.Errorf("the coordinator did not say %q:\n%s", why, &coordinator.log)
		}
	}

	export, _ := wantExit(t, exitOK, nil, "export", "mine", "--data", data)
	environment, _ := os.ReadFile(filepath.Join(dir, "environment"))
	written := map[string]string{"the export": export, "the program's environment": string(environment), "the coordinator's log": coordinator.log.String()}
	for i, p := range processes {
		p.signal(syscall.SIGINT)
		<-p.exited
		written[fmt.Sprint("the log of worker ", i)] = p.log.String()
	}
	for _, table := range []string{"evaluations", "matches", "workers"} {
		written[table] = db.SQL(`SELECT string_agg(row::text, '') FROM ofb.` + table + ` row`)
	}
	for place, text := range written {
		if text == "" || strings.Contains(text, key) || strings.Contains(text, otherKey) || strings.Contains(text, queuetest.Password) {
			t.Errorf("%s is empty or has a secret: %.2000s", place, text)
		}
	}
	want := start([]string{"OTHER_TOKEN=" + key}, "eval", suite, "--game", "practice", "--data", t.TempDir()).ends(exitOK)
	wantSameReport(t, want.Raw, got.Raw)
}

// BenchmarkTwoWorkers times greedy on 24 seeds of smoke, on the real client: with --jobs 2, and then on two
// idle workers of one job each. Both times are those of `ofb eval`, and include the start of the browsers.
func BenchmarkTwoWorkers(b *testing.B) {
	game, postgres := gametest.Real(b), queuetest.New(b)
	timed := func(more ...string) float64 {
		began := time.Now()
		args := append([]string{"eval", "smoke", "--agent", "greedy", "--seeds", "23", "--game", game, "--data", b.TempDir()}, more...)
		if out, err := exec.Command("ofb", args...).CombinedOutput(); err != nil {
			b.Fatalf("%v\n%s", err, out)
		}
		return time.Since(began).Seconds()
	}
	var alone, queued float64
	for b.Loop() {
		alone += timed("--jobs", "2")
		db := postgres.Database()
		var workers []*exec.Cmd
		for range 2 {
			w := exec.CommandContext(b.Context(), "ofb", "worker", "--queue", db.URL, "--jobs", "1", "--game", game, "--data", b.TempDir())
			log, _ := w.StderrPipe()
			if err := w.Start(); err != nil {
				b.Fatal(err)
			}
			if line, _ := bufio.NewReader(log).ReadString('\n'); !strings.Contains(line, "is waiting") {
				b.Fatal(line)
			}
			workers = append(workers, w)
		}
		queued += timed("--queue", db.URL)
		for _, w := range workers {
			_, _ = w.Process.Signal(os.Interrupt), w.Wait()
		}
	}
	b.ReportMetric(alone/float64(b.N), "s/jobs2")
	b.ReportMetric(queued/float64(b.N), "s/workers")
	b.ReportMetric(queued/alone, "ratio")
}
