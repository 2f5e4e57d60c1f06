package main

import (
	"math/rand/v2"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	mt "github.com/ofb-project/ofb/agents/model/modeltest"
	"github.com/ofb-project/ofb/tasks/openfront/gametest"
)

// It makes half as many kills as TestFaults: pass -kills for more.
func TestFourSeatsOnTheRealClientSurviveKills(t *testing.T) {
	t.Parallel()
	game := gametest.Real(t)
	var killAt atomic.Int64
	killAt.Store(-1)
	asked, release := make(chan struct{}, 1), make(chan struct{}, 1)
	server := mt.New(t, func(r mt.Request) mt.Reply {
		if int64(r.N) == killAt.Load() {
			asked <- struct{}{}
			select {
			case <-release:
			case <-t.Context().Done():
			}
		}
		return talker(r)
	})
	flags := fourSeats(t, server, game)
	read := func(data string, args ...string) string {
		out, _ := wantExit(t, exitOK, []string{"OFB_DATA=" + data, "OFB_GAME=" + game}, args...)
		return out
	}
	play := func(data string) *ofbProcess {
		if gjson.Get(read(data, "runs", "--json"), "#").Int() > 0 {
			return startOFB(t, "resume", "last", "--data", data)
		}
		return startOFB(t, append([]string{"run", "--data", data}, flags...)...)
	}
	finished := func(data string) bool { return gjson.Get(read(data, "runs", "--json"), "0.status").Str == "finished" }

	data := t.TempDir()
	whole, calls := play(data).ends(exitOK), len(server.Requests())
	wantFields(t, whole.Raw, map[string]string{"[game,seats.#.fallbacks]": `["openfront",[0,0,0,0]]`})
	wantNoLeak(t, server, read(data, "export", "last"))

	random := rand.New(rand.NewPCG(1, 2))
	for kills := 0; kills < *faultKills/2; {
		data, before := t.TempDir(), len(server.Requests())
		for ; kills < *faultKills/2 && !finished(data); kills++ {
			killAt.Store(int64(len(server.Requests()) + random.IntN(calls/2)))
			p := play(data)
			// Every other kill comes while one seat's call is under way, and the others may have stored their plans.
			killWhenAsked(p, asked, release, kills%2 == 0, time.Duration(random.Int64N(int64(200*time.Millisecond))))
			p.leavesNothing()
		}
		if killAt.Store(-1); !finished(data) {
			play(data).ends(exitOK)
		}
		const ending = "seats.#.[final_hash,score,decisions]"
		wantFields(t, read(data, "runs", "--json"), map[string]string{"0." + ending: whole.Get(ending).Raw})
		wantFields(t, read(data, "verify", "last", "--json", "--driver", "cdp"), map[string]string{"verification": `"verified"`})

		// Every call is on record: as one of the whole match's replies, or as one that a kill cut off.
		replies, cutOff := countCalls(read(data, "export", "last"))
		if made := len(server.Requests()) - before; replies != calls || made > replies+cutOff {
			t.Errorf("%d calls, %d stored replies and %d cut off, where the whole match has %d", made, replies, cutOff, calls)
		}
		t.Logf("a match ended on its hash with %d calls cut off, after %d kills in all", cutOff, kills)
	}
}

// killWhenAsked kills ofb some time after the model is asked. The reply is released before that, or if it is held, after.
func killWhenAsked(p *ofbProcess, asked, release chan struct{}, hold bool, after time.Duration) {
	select {
	case <-asked:
		if hold {
			defer func() { release <- struct{}{} }()
		} else {
			release <- struct{}{}
		}
		time.Sleep(after)
	case <-p.exited:
	}
	p.signal(syscall.SIGKILL)
	<-p.exited
}

// countCalls sorts the attempts of an export's first two seats.
func countCalls(export string) (replies, cutOff int) {
	for _, attempt := range gjson.Get(export, `[steps,other_seats.0.steps]|@flatten|#.attempts|@flatten`).Array() {
		if attempt.Get("fault.party").Str == "nobody" {
			cutOff++
		} else {
			replies++
		}
	}
	return replies, cutOff
}
