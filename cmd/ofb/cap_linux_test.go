package main

import (
	"flag"
	"math/rand/v2"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	mt "github.com/ofb-project/ofb/agents/model/modeltest"
	"github.com/ofb-project/ofb/record"
)

var capFaults = flag.Int("cap-faults", 8, "how many seeded kills, interrupts and timeouts TestCapHoldsThroughFaults makes")

// The mock bills every request that reaches it, whether or not its reply is waited for.
func TestCapHoldsThroughFaults(t *testing.T) {
	t.Parallel()
	const capUSD, eachUSD = 0.06, 0.002
	var mu sync.Mutex
	var faultIn int // requests from now
	reached := make(chan struct{}, 1)
	server := mt.New(t, func(mt.Request) mt.Reply {
		mu.Lock()
		defer mu.Unlock()
		if faultIn--; faultIn == -1 {
			reached <- struct{}{}
			return mt.KeepAlive()
		}
		return mt.Reply{Text: holdBoth.Attempt().Reply.Text, Usage: `{"prompt_tokens":1000,"completion_tokens":250}`}
	})
	suite, random := suiteIn(t, "scenarios: brief.yaml\ntrials: 30"), rand.New(rand.NewPCG(3, 4))
	var data string
	var before, capped int
	for faults := 0; faults < *capFaults || capped == 0; {
		if data == "" {
			data, before = t.TempDir(), len(server.Requests())
		}
		mu.Lock()
		faultIn = random.IntN(6)
		mu.Unlock()
		command := speaking(server, record.OpenAI, "eval", suite, "--game", "practice", "--jobs", "2", "--max-cost", "0.06", "--input-price", "1", "--output-price", "4")
		runs, _ := wantExit(t, exitOK, nil, "runs", "--json", "--data", data)
		if open := gjson.Get(runs, `#(status!="finished").run_id`); open.Exists() && random.IntN(3) == 0 {
			command = []string{"resume", open.Str}
		}
		p := startOFB(t, append(command, "--data", data, "--timeout", "1s")...)
		select {
		case <-reached:
			faults++
			if signal := []syscall.Signal{syscall.SIGKILL, syscall.SIGINT, 0}[random.IntN(3)]; signal != 0 {
				time.Sleep(time.Duration(random.Int64N(int64(20 * time.Millisecond))))
				p.signal(signal)
			}
		case <-p.exited:
		}
		<-p.exited

		bill, known, most := eachUSD*float64(len(server.Requests())-before), 0.0, 0.0
		runs, _ = wantExit(t, exitOK, nil, "runs", "--json", "--data", data)
		for _, run := range gjson.Parse(runs).Array() {
			known, most = known+run.Get("cost_usd").Num, most+run.Get("cost_usd").Num+run.Get("cost_at_most_usd").Num
		}
		if bill > capUSD || most < bill-1e-9 || known > bill+1e-9 {
			t.Fatalf("after %d faults the bill is $%v of $%v; ofb knows of $%v, and of at most $%v\n%s", faults, bill, capUSD, known, most, &p.log)
		}
		if command[0] == "eval" && p.ProcessState.ExitCode() == exitLimit {
			t.Logf("after %d faults: billed $%.3f, at most $%.3f by ofb's count, under a cap of $%v", faults, bill, most, capUSD)
			data, capped = "", capped+1
		}
	}
}

func TestCtrlCDuringACallIsNoFaultOfTheProvider(t *testing.T) {
	t.Parallel()
	r := newFaultRig(t)
	p, _ := r.playUntil(1)
	p.signal(syscall.SIGINT)
	p.ends(exitInterrupted)
	r.release <- struct{}{}
	r.play().ends(exitOK)
	if faults := record.Summarize(r.stored().Steps).Faults; len(faults[record.ByService]) > 0 || faults[record.ByNobody]["interrupted"] != 1 {
		t.Errorf("faults %v", faults)
	}
}
