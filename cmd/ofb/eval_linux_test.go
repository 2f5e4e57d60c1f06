package main

import (
	"syscall"
	"testing"

	"github.com/ofb-project/ofb/agents/model/modeltest"
)

func TestEvalOutlivesTheBrowserThatItsMatchesShare(t *testing.T) {
	r := newFaultRig(t)
	r.holdAt.Store(2)
	p := startOFB(t, "eval", suiteIn(t, "scenarios: brief.yaml\ntrials: 3"), "--jobs", "2", "--game", "practice",
		"--data", r.data, "--model", modeltest.ModelName, "--base-url", r.server.URL())
	select {
	case <-r.held:
		p.signalBrowser("--user-data-dir", syscall.SIGKILL)
		r.release <- struct{}{}
	case <-p.exited:
	}
	row := p.ends(exitOK).Get("conditions.0")
	wantFields(t, row.Raw, map[string]string{"[trials_scored,matches.#,spent.model_calls]": "[3,3,9]"})
	if hashes := row.Get("matches.#.result.final_hash").Array(); hashes[0].Raw != hashes[1].Raw || hashes[0].Raw != hashes[2].Raw {
		t.Errorf("the crash changed a match: %v", hashes)
	}
}
