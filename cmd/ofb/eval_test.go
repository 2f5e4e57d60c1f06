package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/tidwall/gjson"

	mt "github.com/ofb-project/ofb/agents/model/modeltest"

	"github.com/ofb-project/ofb/tasks/openfront/gametest"
)

// briefMatch has three decisions.
const briefMatch = "map: Practice\nminutes: 1\ninterval: 200\n"

// suiteIn writes a suite beside the scenario brief.yaml, and returns its path.
func suiteIn(t *testing.T, text string) string {
	t.Helper()
	dir := t.TempDir()
	for name, text := range map[string]string{"mine.yaml": text, "brief.yaml": briefMatch, "bold.txt": "Be bold."} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return filepath.Join(dir, "mine.yaml")
}

func evalEnv(t *testing.T) []string {
	return []string{"OFB_DATA=" + filepath.Join(t.TempDir(), "data"), "OFB_GAME=practice", "OFB_PROVIDER=" + mt.ProviderSlug}
}

func wantFields(t *testing.T, text string, fields map[string]string) {
	t.Helper()
	for path, want := range fields {
		if got := gjson.Get(text, path).Raw; got != want {
			t.Errorf("%s = %s, want %s", path, got, want)
		}
	}
}

func TestEvalKilledTwicePlaysEachTrialOnce(t *testing.T) {
	t.Parallel()
	var victim atomic.Pointer[os.Process]
	server := mt.New(t, func(r mt.Request) mt.Reply {
		if r.N == 4 || r.N == 9 {
			_ = victim.Load().Kill()
		}
		return mt.JSON(holdBoth)
	})
	env := evalEnv(t)
	args := viaOpenRouter(server, "eval", suiteIn(t, "scenarios: brief.yaml\nseeds: 1\ntrials: 2"), "--jobs", "2", "--json")
	for range 2 {
		cmd := exec.CommandContext(t.Context(), "ofb", args...)
		cmd.Env = append(os.Environ(), env...)
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		victim.Store(cmd.Process)
		if err := cmd.Wait(); err == nil {
			t.Fatal("the evaluation ended before it was killed")
		}
	}
	first, _ := wantExit(t, exitOK, env, args...)
	wantFields(t, first, map[string]string{
		"conditions.#.[trials_planned,trials_scored,seeds,infrastructure_failures]": "[[4,4,2,0]]",
		"conditions.0.matches.#": "4",
	})
	// Twelve are answered, and each kill cuts off at most one call for each job. Those stay on record.
	calls := len(server.Requests())
	if recorded := int(gjson.Get(first, "conditions.0.spent.model_calls").Int()); recorded < calls || recorded > 12+4 {
		t.Errorf("%d calls are on record, and %d were made", recorded, calls)
	}
	if again, _ := wantExit(t, exitOK, env, args...); again != first || len(server.Requests()) != calls {
		t.Errorf("a repeat made %d calls, and reported\n%s", len(server.Requests())-calls, again)
	}
}

func TestEvalFromSuiteToSomeoneElsesTable(t *testing.T) {
	t.Parallel()
	const key = "sk-canary-eval-key"
	server := mt.New(t, mt.Replies(mt.JSON(holdBoth)))
	server.Key = key
	env := append(evalEnv(t), "OFB_API_KEY="+key)
	suite := suiteIn(t, "scenarios: [brief.yaml]\nconditions:\n  - agent: greedy\n  - {name: bold, prompt: bold.txt, temperature: 0.5}\n")
	args := viaOpenRouter(server, "eval", suite)

	plan, _ := wantExit(t, exitOK, env, append(args, "--dry-run", "--json")...)
	wantFields(t, plan, map[string]string{"conditions.#.[name,to_play,likely.decisions]": `[["greedy",1,3],["bold",1,3]]`})
	if _, err := os.Stat(strings.TrimPrefix(env[0], "OFB_DATA=")); err == nil || len(server.Requests()) > 0 || gjson.Get(plan, "likely.usage.cost_usd").Num <= 0 {
		t.Fatalf("a dry run stored or sent something, or has no cost: %s", plan)
	}
	wantExit(t, exitOK, env, args...)
	if sent := server.Requests()[0]; sent.Prompt.Instructions != "Be bold." || sent.Get("temperature").Num != 0.5 {
		t.Errorf("the suite's settings are not in %s", sent.Body)
	}

	if err := os.WriteFile(filepath.Join(filepath.Dir(suite), "bold.txt"), []byte("Be bolder."), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, log := wantExit(t, exitInput, env, args...); !strings.Contains(log, "bold has changed: game.prompt was") || len(server.Requests()) != 3 {
		t.Errorf("after %d calls, a changed prompt gave\n%s", len(server.Requests()), log)
	}
	if out, _ := wantExit(t, exitOK, env, append(args, "--yes")...); !strings.Contains(out, "Left out: 1 run") || len(server.Requests()) != 6 {
		t.Errorf("after %d calls, the report is\n%s", len(server.Requests()), out)
	}

	exported, _ := wantExit(t, exitOK, env, "export", "mine")
	if strings.Contains(exported, key) || strings.Contains(exported, os.TempDir()) || gjson.Get(exported, "runs.#").Int() != 3 {
		t.Error("the bundle holds a key or a path, or lacks a run")
	}
	file := filepath.Join(t.TempDir(), "mine.json")
	if err := os.WriteFile(file, []byte(exported), 0o600); err != nil {
		t.Fatal(err)
	}
	theirs := evalEnv(t)
	merged, _ := wantExit(t, exitOK, theirs, "import", file, strings.TrimPrefix(env[0], "OFB_DATA="), "--json")
	wantFields(t, merged, map[string]string{"[imported,duplicates]": "[3,3]"})
	if out, _ := wantExit(t, exitOK, theirs, "report", "mine"); !strings.Contains(out, "imported and unverified") {
		t.Errorf("imported runs are not marked:\n%s", out)
	}
	pruned, _ := wantExit(t, exitOK, theirs, "prune", "mine", "--json")
	verified, _ := wantExit(t, exitOK, theirs, "verify", "mine", "--json")
	wantFields(t, verified, map[string]string{"[ok,runs.#,menus_matched]": "[true,3,9]"})
	want, _ := wantExit(t, exitOK, env, "report", "mine", "--format", "csv")
	if got, _ := wantExit(t, exitOK, theirs, "report", "mine", "--format", "csv"); got != want || gjson.Get(pruned, "frames").Int() == 0 {
		t.Errorf("after pruning %s their table is\n%s\nand ours\n%s", pruned, got, want)
	}

	site := t.TempDir()
	written, _ := wantExit(t, exitOK, env, "export", "mine", "--site", site, "--json")
	wantFields(t, written, map[string]string{"matches": "3"})
	merged, _ = wantExit(t, exitOK, evalEnv(t), "import", filepath.Join(site, "bundle.json.gz"), "--json")
	wantFields(t, merged, map[string]string{"imported": "3"})

	wantExit(t, exitOK, env, "prune", "last")
	wantExit(t, exitOK, env, "verify", "last")
	if again, _ := wantExit(t, exitOK, env, "prune", "last", "--json"); gjson.Get(again, "frames").Int() == 0 {
		t.Errorf("verify brought no map back to a run that was played here: %s", again)
	}
}

func TestEvalRefusesBeforeItSpends(t *testing.T) {
	t.Parallel()
	server := mt.New(t, nil)
	env := evalEnv(t)
	if _, log := wantExit(t, exitInput, env[:1:1], "eval", "smoke", "--agent", "hold"); !strings.Contains(log, "needs an explicit game") {
		t.Errorf("without a game: %s", log)
	}
	for want, args := range map[string][]string{
		"say who plays":               {"smoke"},
		`did you mean "twelve"`:       {"twelv", "--agent", "hold"},
		"unknown agent":               {"smoke", "--agent", "gready"},
		"pass --max-match-cost 0.25":  viaOpenRouter(server, "twelve", "--max-match-cost", "0.01"),
		"pass --max-tokens 220000":    viaOpenRouter(server, "twelve", "--max-tokens", "5000"),
		"more than 100000 trials":     {"twelve", "--agent", "hold", "--seeds", "9999"},
		"cannot name an evaluation":   {"smoke", "--agent", "hold", "--name", "../x"},
		"line 3: no scenario or file": {suiteIn(t, "scenarios:\n  - japan\n  - japn"), "--agent", "hold"},
		`line 3: openfront has no mode "vsual"; did you mean "visual"`: {suiteIn(t, "scenarios: smoke\nconditions:\n  - mode: vsual")},
		"line 3: --manual needs":   {suiteIn(t, "scenarios: smoke\nconditions:\n  - {agent: hold, manual: yes}")},
		"--temperature has no use": {suiteIn(t, "scenarios: smoke\nconditions:\n  - agent: hold"), "--temperature", "1"},
	} {
		if _, log := wantExit(t, exitInput, env, append([]string{"eval"}, args...)...); !strings.Contains(log, want) {
			t.Errorf("%q printed %q, want %q", args, log, want)
		}
	}
	if _, err := os.Stat(strings.TrimPrefix(env[0], "OFB_DATA=")); err == nil || len(server.Requests()) > 0 {
		t.Error("a refused evaluation stored or sent something")
	}
}

func TestEvalPlansBuiltinSuitesAndSingleScenarios(t *testing.T) {
	t.Parallel()
	server := mt.New(t, nil)
	scenarioFile := filepath.Join(filepath.Dir(suiteIn(t, "")), "brief.yaml")
	for name, want := range map[string]string{"write-up": "[10,10,10]", "twelve": "[12]", "smoke": "[2]", "japan": "[1]", scenarioFile: "[1]"} {
		plan, _ := wantExit(t, exitOK, evalEnv(t), viaOpenRouter(server, "eval", name, "--dry-run", "--json", "--max-match-cost", "5")...)
		wantFields(t, plan, map[string]string{"conditions.#.trials": want})
	}
}

func TestReportGivesThePublishedFigures(t *testing.T) {
	t.Parallel()
	published := filepath.Join(gametest.Published(t, "")[0], "../..")
	env := evalEnv(t)
	wantExit(t, exitOK, env, "import", published)
	out, _ := wantExit(t, exitOK, env, "report", "--json")
	wantFields(t, out, map[string]string{
		"conditions.#.tally.[wins,matches,combat_slots,slots]":                       "[[10,10,620,1970],[5,5,289,1062],[2,5,34,1166]]",
		"total.[decisions,conflicts,rate_limits,fallbacks,conquest_wins,timer_wins]": "[2099,12,23,11,7,10]",
		"conditions.#.unverified": "[10,5,5]",
		// Until they are verified, only their conquests have a score.
		"conditions.#.score.score": "[null,null,null]", "conditions.#.matches.#.result.score|@flatten|#(>80)#|#": "7",
	})
}
