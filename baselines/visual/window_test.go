package visual

import (
	"bytes"
	"encoding/json"
	"os"
	"strings"
	"testing"

	"github.com/ofb-project/ofb/browser"
	"github.com/ofb-project/ofb/browser/displaytest"
	"github.com/ofb-project/ofb/record"
)

func TestTheOverlayIsForThePersonAlone(t *testing.T) {
	displaytest.Use(t)
	ctx := t.Context()
	b, err := browser.Launch(ctx, browser.Options{Driver: browser.CDP, Path: os.Getenv("OFB_BROWSER"), Headed: true})
	check(t, err)
	defer b.Close()
	s, err := newTask(t, practice(t)).open(ctx, b)
	check(t, err)
	bare, err := s.look(ctx)
	check(t, err)

	const claim = `<img src=x onerror="document.body.remove()">`
	check(t, s.Window().Report(ctx, record.Step{
		Plan:    &record.Plan{Claim: claim, Actions: []record.Action{{ID: "attack", Intent: json.RawMessage(`{}`)}}},
		Outcome: &record.Outcome{Verdicts: []record.Verdict{{Action: "attack", State: record.Unsuccessful, Evidence: "no border"}}},
	}))
	shot, err := s.look(ctx)
	check(t, err)
	window, err := s.input.still.Yardstick(ctx, false)
	check(t, err)
	if !bytes.Equal(shot, bare) || bytes.Equal(window, bare) {
		t.Errorf("the overlay is in the agent's screenshot: %v; in the window: %v", !bytes.Equal(shot, bare), !bytes.Equal(window, bare))
	}
	var text string
	check(t, s.Client.Page.Call(ctx, `() => document.querySelector("#ofb-overlay").innerText`, nil, &text))
	if !strings.Contains(text, claim) || !strings.Contains(text, "attack failed: no border") {
		t.Errorf("the overlay says %q", text)
	}
}
