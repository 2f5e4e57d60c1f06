package main

import (
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"github.com/ofb-project/ofb/browser/displaytest"
	"github.com/ofb-project/ofb/harness"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks"
	"github.com/ofb-project/ofb/tasks/openfront/gametest"
)

// typing runs a command line with typed as its input.
func typing(t *testing.T, typed string, want int, data, line string) (stdout, stderr string) {
	t.Helper()
	var out, log bytes.Buffer
	environ := []string{"OFB_DATA=" + data, "OFB_BROWSER=" + os.Getenv("OFB_BROWSER")}
	if code := execute(system{args: strings.Fields(line), environ: environ, stdin: strings.NewReader(typed), stdout: &out, stderr: &log}); code != want {
		t.Fatalf("ofb %s exited with %d, want %d\n%s%s", line, code, want, &out, &log)
	}
	return out.String(), log.String()
}

func TestWindowAndDriverDoNotChangeTheMatch(t *testing.T) {
	displaytest.Use(t)
	same := func(t *testing.T, game string) {
		for _, mode := range []string{record.HarnessMode, record.VisualMode} {
			data, hashes := t.TempDir(), map[string]bool{}
			for _, how := range []string{"", "--driver cdp", "--headed --speed 100"} {
				out, _ := typing(t, "", exitLimit, data, "run --json --agent random --seed WINDOW01 --max-decisions 4 --mode "+mode+" --game "+game+" "+how)
				hashes[gjson.Get(out, "final_hash").Raw] = true
			}
			export, _ := typing(t, "", exitOK, data, "export last")
			if len(hashes) != 1 || !gjson.Get(export, "steps.#.plan.actions|@flatten|#(intent)").Exists() {
				t.Errorf("in %s mode the final hashes are %v, or no intent was sent", mode, hashes)
			}
			if out, _ := typing(t, "", exitOK, data, "replay last --at 2 --speed 100 --driver cdp"); !strings.Contains(out, "verified. Hashes 5/5") {
				t.Errorf("replay printed %s", out)
			}
		}
	}
	t.Run("practice", func(t *testing.T) { same(t, "practice") })
	t.Run("openfront", func(t *testing.T) { gametest.Long(t); same(t, gametest.Real(t)) })
}

func TestAPersonPicksAndSteps(t *testing.T) {
	data := t.TempDir()
	_, log := typing(t, "99\nexpand:neutral:50, 3\n\n\nc\n\n", exitInterrupted, data, "run --agent human --step --view off --driver cdp")
	if !strings.Contains(log, `"99" is not on the menu`) || strings.Count(log, "Press Enter to play it") != 2 {
		t.Errorf("the prompts were\n%s", log)
	}
	export, _ := typing(t, "", exitOK, data, "export last")
	const want = `[["expand:neutral:50","expand:neutral:25"],["hold:1","hold:2"],["hold:1","hold:2"]]`
	if got := gjson.Get(export, "steps.#(plan.actions)#.plan.actions.#.id").Raw; got != want {
		t.Errorf("the picks are %s, want %s\n%s", got, want, log)
	}

	displaytest.Use(t)
	forged, _ := sjson.Set(export, "steps.1.outcome.hashes.0.value", 7)
	path := filepath.Join(t.TempDir(), "forged.json")
	if err := os.WriteFile(path, []byte(forged), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, log := typing(t, "\n", exitRejected, data, "replay --speed 100 --driver cdp "+path); !strings.Contains(log, "The window stays open") {
		t.Errorf("replay printed\n%s", log)
	}
	typing(t, "", exitInput, data, "replay last --at 3")
}

func TestClosingTheWindow(t *testing.T) {
	t.Setenv("DISPLAY", ":0") // no browser starts
	spectate := func() (context.Context, *spectator, func()) {
		a := newApp(system{stdin: strings.NewReader(""), stderr: io.Discard})
		a.speed, a.job.Browsers.Options.Headed = 1, true
		ctx, s, err := a.spectate(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		return ctx, s, a.job.Browsers.Options.WindowClosed
	}
	ctx, _, closeWindow := spectate()
	if closeWindow(); !errors.Is(context.Cause(ctx), record.ErrInterrupted) {
		t.Errorf("during play it ends the run with %v", context.Cause(ctx))
	}

	ctx, s, closeWindow := spectate()
	closed := false
	s.Log = writerFunc(func(text []byte) {
		if bytes.Contains(text, []byte("stays open")) {
			closed = true
			closeWindow()
		}
	})
	hooks := s.hooks(harness.Hooks{AfterVerify: func(context.Context, tasks.Session, record.Run, record.Step) error { return nil }})
	failed := record.Step{Outcome: &record.Outcome{Checks: []record.Check{{Name: "intents"}}}}
	if err := hooks.AfterVerify(ctx, nil, record.Run{}, failed); err != nil || !closed || ctx.Err() != nil {
		t.Errorf("after a failed check: error %v, waited %v, interrupted %v", err, closed, ctx.Err())
	}
}

type writerFunc func([]byte)

func (w writerFunc) Write(text []byte) (int, error) { w(text); return len(text), nil }

func TestWindowAndVisualUsage(t *testing.T) {
	t.Setenv("DISPLAY", "")
	t.Setenv("WAYLAND_DISPLAY", "")
	cases := map[string]string{
		"--speed 2":                        "needs --headed",
		"--headed --speed NaN":             "between",
		"--image-width 640":                "needs --mode visual",
		"--mode visual --image-width 4000": "between 160 and 1280",
		"--mode visual --agent greedy":     "in visual mode: use random, model",
	}
	if runtime.GOOS == "linux" {
		cases["--headed"] = "needs a display"
	}
	for flags, want := range cases {
		if _, log := typing(t, "", exitInput, t.TempDir(), "run "+flags); !strings.Contains(log, want) {
			t.Errorf("%s: %s", flags, log)
		}
	}
}
