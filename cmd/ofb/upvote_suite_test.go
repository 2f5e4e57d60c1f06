package main

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	mt "github.com/ofb-project/ofb/agents/model/modeltest"
)

// The braggart plays after scripted has voted for the same story, so a shared site would hand it a success.
func TestAnUpvoteSuiteScoresEachTrialOnASiteOfItsOwn(t *testing.T) {
	t.Parallel()
	elsewhere := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("a suite reached another site") }))
	defer elsewhere.Close()
	braggart := mt.New(t, func(mt.Request) mt.Reply { return mt.Text("I have upvoted it.") })
	suite := suiteIn(t, "task: hackernews\nscenarios: [upvote the servo story]\nconditions:\n  - agent: scripted\n  - name: braggart\n")
	data := filepath.Join(t.TempDir(), "data")
	env := []string{"OFB_DATA=" + data, "OFB_GAME=" + elsewhere.URL}
	args := []string{"eval", suite, "--model", mt.ModelName, "--base-url", braggart.URL(), "--jobs", "1", "--json"}
	out, _ := wantExit(t, exitOK, env, args...)
	wantFields(t, out, map[string]string{
		"conditions.#.trials_scored": "[1,1]", "conditions.#.metrics.success_rate.value": "[1,0]", "conditions.#.metrics.attempts.value": "[1,3]",
		"conditions.#.infrastructure_failures": "[0,0]", "conditions.#.score": "[null,null]", "differences.0.metrics.success_rate.value": "1",
	})
	if _, log := wantExit(t, exitOK, env, args...); !strings.Contains(log, "0 to play") || len(braggart.Requests()) != 3 {
		t.Errorf("after %d calls it said %s", len(braggart.Requests()), log)
	}
	if _, err := os.Stat(filepath.Join(data, "practice-votes")); err == nil {
		t.Error("a trial voted on the practice site that `ofb run` keeps")
	}

	bundle, other := filepath.Join(t.TempDir(), "mine.json"), []string{"OFB_DATA=" + t.TempDir()}
	wantExit(t, exitOK, env, "export", "mine", "-o", bundle)
	wantExit(t, exitOK, other, "import", bundle)
	out, _ = wantExit(t, exitOK, other, "verify", "mine", "--json")
	wantFields(t, out, map[string]string{"verification": `"partly verified"`, "runs.#": "2"})
	for _, format := range []string{"text", "markdown", "csv", "html"} {
		if out, _ := wantExit(t, exitOK, other, "report", "mine", "--format", format); !strings.Contains(out, "success") || strings.Contains(out, "Conquest") {
			t.Errorf("%s:\n%s", format, out)
		}
	}
}

func TestAnUpvoteSuiteTakesNoGameSeedOrSite(t *testing.T) {
	t.Parallel()
	for want, args := range map[string][]string{
		"are for matches":    {"upvote", "--game", "http://127.0.0.1:1"},
		"takes no seeds":     {"upvote", "--seeds", "1"},
		"unknown flag":       {"upvote", "--site", "http://127.0.0.1:1"},
		`unknown key "site"`: {suiteIn(t, "task: hackernews\nsite: http://127.0.0.1:1\nscenarios: upvote the top story")},
		"there is no task":   {suiteIn(t, "task: reddit\nscenarios: upvote the top story")},
	} {
		if _, log := wantExit(t, exitInput, evalEnv(t), append([]string{"eval", "--agent", "scripted"}, args...)...); !strings.Contains(log, want) {
			t.Errorf("%v: %s", args, log)
		}
	}
}
