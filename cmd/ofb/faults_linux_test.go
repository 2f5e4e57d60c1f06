package main

import (
	"flag"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/tidwall/gjson"
	"golang.org/x/sys/unix"

	"github.com/ofb-project/ofb/agents/model/modeltest"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/record/store"
)

var (
	faultKills = flag.Int("kills", 4, "how many seeded kills TestFaults makes, and twice as many as a match of four seats gets")
	faultGame  = flag.String("game", "practice", "the game that TestFaults plays")
	faultsSlow = flag.Bool("slow", false, "also try the faults that take a whole timeout to show")
)

// faultRig plays one match with the mock model, in a data folder of its own.
type faultRig struct {
	t      *testing.T
	data   string
	server *modeltest.Server
	// The request numbered holdAt is announced on held, and answered after release.
	holdAt        atomic.Int64
	held, release chan struct{}
}

func newFaultRig(t *testing.T) *faultRig {
	r := &faultRig{t: t, data: t.TempDir(), held: make(chan struct{}, 1), release: make(chan struct{}, 1)}
	r.holdAt.Store(-1)
	r.server = modeltest.New(t, func(q modeltest.Request) modeltest.Reply {
		if int64(q.N) == r.holdAt.Load() {
			r.held <- struct{}{}
			select {
			case <-r.release:
			case <-t.Context().Done():
			}
		}
		return fickle(q)
	})
	return r
}

// play starts the match, or resumes it if it is stored.
func (r *faultRig) play() *ofbProcess {
	if r.stored().Run.ID != "" {
		return startOFB(r.t, "resume", "last", "--data", r.data)
	}
	return startOFB(r.t, "run", "--data", r.data, "--game", *faultGame, "--model", modeltest.ModelName, "--base-url", r.server.URL())
}

// playUntil returns while the model is being asked for the nth time from now, or once ofb has exited.
func (r *faultRig) playUntil(n int) (p *ofbProcess, asking bool) {
	r.holdAt.Store(int64(len(r.server.Requests()) + n))
	p = r.play()
	select {
	case <-r.held:
		return p, true
	case <-p.exited:
		return p, false
	}
}

// stored checks the store, and returns the match as it has it.
func (r *faultRig) stored() record.Bundle {
	r.t.Helper()
	db, err := store.Open(r.data)
	if err != nil {
		r.t.Fatal(err)
	}
	defer db.Close()
	if err := db.Check(); err != nil {
		r.t.Fatal(err)
	}
	b, _ := db.Bundle("last") // none, if ofb was killed early enough
	return b
}

// endsLike wants the stored match to be the uninterrupted one, with at most lost calls that never reached the store.
func (r *faultRig) endsLike(whole record.Bundle, lost int) {
	r.t.Helper()
	got := r.stored()
	if got.Run.Status != record.Finished || got.Run.Result.Match.FinalHash != whole.Run.Result.Match.FinalHash || len(got.Steps) != len(whole.Steps) {
		r.t.Fatalf("the match is %s after %d steps, with %+v", got.Run.Status, len(got.Steps), got.Run.Result)
	}
	replies := len(record.Summarize(got.Steps).LatenciesMS)
	if calls := len(r.server.Requests()); replies != whole.Run.Totals.ModelCalls || calls > replies+lost {
		r.t.Errorf("%d calls and %d stored replies, where the whole match has %d", calls, replies, whole.Run.Totals.ModelCalls)
	}
}

// TestFaults wants each fault to end in the uninterrupted match, or in a clear error with the store intact.
func TestFaults(t *testing.T) {
	r := newFaultRig(t)
	p, _ := r.playUntil(0)
	r.release <- struct{}{}
	p.ends(exitOK)
	whole := r.stored()

	for name, try := range map[string]func(*testing.T, record.Bundle){
		"kills": tryKills, "Ctrl-C": tryCtrlC, "crashes": tryCrashes, "frozen": tryFrozen, "full disk": tryFullDisk, "two processes": tryTwoProcesses,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			try(t, whole)
		})
	}
}

// tryKills sends SIGKILL during start-up and replay, or some milliseconds after a reply, and resumes each time.
func tryKills(t *testing.T, whole record.Bundle) {
	random := rand.New(rand.NewPCG(1, 2))
	for kills := 0; kills < *faultKills; {
		r, before := newFaultRig(t), kills
		for ; kills < *faultKills && r.stored().Run.Status != record.Finished; kills++ {
			var p *ofbProcess
			var asking bool
			if random.IntN(4) == 0 {
				p = r.play()
				time.Sleep(time.Duration(random.Int64N(int64(2 * time.Second))))
			} else if p, asking = r.playUntil(random.IntN(whole.Run.Totals.ModelCalls/4 + 1)); asking {
				r.release <- struct{}{}
				time.Sleep(time.Duration(random.Int64N(int64(20 * time.Millisecond))))
			}
			p.signal(syscall.SIGKILL)
			<-p.exited
			if p.ProcessState.Exited() {
				p.ends(exitOK)
				break // it finished first, so this was no kill
			}
			p.leavesNothing()
			if status := r.stored().Run.Status; status == record.Running || status == record.Failed {
				t.Fatalf("after kill %d the run is %s", kills, status)
			}
		}
		if r.stored().Run.Status != record.Finished {
			r.play().ends(exitOK)
		}
		r.endsLike(whole, kills-before)
		t.Logf("a match ended on its hash after %d kills", kills-before)
	}
}

func tryCtrlC(t *testing.T, whole record.Bundle) {
	r := newFaultRig(t)
	for _, frozen := range []bool{false, true} {
		p, _ := r.playUntil(2)
		if frozen {
			p.signalBrowser("--user-data-dir", syscall.SIGSTOP)
		}
		p.signal(syscall.SIGINT)
		if out := p.ends(exitInterrupted); !frozen && out.Get("status").Str != "interrupted" || r.stored().Run.Status != record.Interrupted {
			t.Errorf("printed %s, and stored %s", out, r.stored().Run.Status)
		}
		r.release <- struct{}{}
	}
	r.play().ends(exitOK)
	r.endsLike(whole, 2)
}

func tryCrashes(t *testing.T, whole record.Bundle) {
	r := newFaultRig(t)
	p, _ := r.playUntil(2)
	victims := []string{"--type=renderer", "--user-data-dir", "run-driver"}
	for i, victim := range victims {
		p.signalBrowser(victim, syscall.SIGKILL)
		r.holdAt.Add(2)
		r.release <- struct{}{}
		select {
		case <-r.held:
		case <-p.exited:
			t.Fatalf("ofb did not survive the death of %s (%d): %s", victim, i, &p.log)
		}
	}
	r.release <- struct{}{}
	p.ends(exitOK)
	if restarts := strings.Count(p.log.String(), "restarting"); restarts != len(victims) {
		t.Errorf("%d restarts: %s", restarts, &p.log)
	}
	r.endsLike(whole, 0)
}

func tryFrozen(t *testing.T, whole record.Bundle) {
	if !*faultsSlow {
		t.Skip("a frozen browser shows only when a call's deadline passes: run with -slow")
	}
	r := newFaultRig(t)
	p, _ := r.playUntil(3)
	p.signalBrowser("--user-data-dir", syscall.SIGSTOP)
	r.release <- struct{}{}
	p.ends(exitOK)
	r.endsLike(whole, 0)
}

// tryFullDisk lets ofb's files grow no further.
func tryFullDisk(t *testing.T, whole record.Bundle) {
	r := newFaultRig(t)
	p, _ := r.playUntil(3)
	log, err := os.Stat(filepath.Join(r.data, "ofb.db-wal"))
	if err == nil {
		err = unix.Prlimit(p.Process.Pid, unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: uint64(log.Size() + 50_000), Max: unix.RLIM_INFINITY}, nil)
	}
	if err != nil {
		t.Fatal(err)
	}
	r.release <- struct{}{}
	if reason := p.ends(exitFault).Get("reason").Str; !strings.Contains(reason, "write to the store") {
		t.Errorf("the reason is %q", reason)
	}
	r.play().ends(exitOK)
	r.endsLike(whole, 1)
}

func tryTwoProcesses(t *testing.T, whole record.Bundle) {
	r := newFaultRig(t)
	first, _ := r.playUntil(1)
	if reason := r.play().ends(exitInput).Get("reason").Str; !strings.Contains(reason, "another ofb process") {
		t.Errorf("a second resume: %q", reason)
	}
	second := startOFB(t, "run", "--data", r.data, "--game", *faultGame, "--model", modeltest.ModelName, "--base-url", r.server.URL())
	for deadline := time.Now().Add(time.Minute); len(r.server.Requests()) < 3 && time.Now().Before(deadline); {
		time.Sleep(10 * time.Millisecond) // until the second is under way
	}
	r.release <- struct{}{}
	for _, out := range []gjson.Result{first.ends(exitOK), second.ends(exitOK)} {
		if out.Get("final_hash").Num != whole.Run.Result.Match.FinalHash {
			t.Errorf("got %s", out)
		}
	}
}

func TestAReadOnlyDataFolderIsNamed(t *testing.T) {
	data := t.TempDir()
	if err := os.Chmod(data, 0o500); err != nil {
		t.Fatal(err)
	}
	if os.Geteuid() == 0 {
		data = "/proc/self/ofb-data" // root may write to any ordinary folder
	}
	if _, log := wantExit(t, exitInput, nil, "run", "--data", data); !strings.Contains(log, "cannot use the data folder "+data) {
		t.Errorf("printed %s", log)
	}
}
