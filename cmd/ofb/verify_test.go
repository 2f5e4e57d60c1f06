package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"github.com/ofb-project/ofb/agents/model/modeltest"
	"github.com/ofb-project/ofb/tasks"
	"github.com/ofb-project/ofb/tasks/openfront/archive"
	"github.com/ofb-project/ofb/tasks/openfront/arena"
	"github.com/ofb-project/ofb/tasks/openfront/gametest"
)

func saved(t *testing.T, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "match.json")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

type forgery struct {
	path       string
	value      any
	difference string
}

// wantForgeriesFound verifies a copy of original for each change, all in one command.
func wantForgeriesFound(t *testing.T, env []string, original string, forgeries []forgery) {
	t.Helper()
	args := []string{"verify", "--json"}
	for _, f := range forgeries {
		forged, err := sjson.Set(original, f.path, f.value)
		if err != nil || !gjson.Get(original, f.path).Exists() {
			t.Fatalf("%s: %v", f.path, err)
		}
		args = append(args, saved(t, forged))
	}
	out, _ := wantExit(t, exitRejected, env, args...)
	reports := slices.Collect(strings.Lines(out))
	for i, f := range forgeries {
		if report := gjson.Parse(reports[i]); report.Get("ok").Bool() || !strings.Contains(report.Get("first_difference").Str, f.difference) {
			t.Errorf("with %s changed: %s", f.path, report)
		}
	}
}

func TestVerifyNamesTheFirstDifference(t *testing.T) {
	t.Parallel()
	env := []string{"OFB_DATA=" + t.TempDir()}
	wantExit(t, exitOK, env, "run", "--view", "off", "--scenario", "smoke")
	export, _ := wantExit(t, exitOK, env, "export", "last")
	game := gjson.Get(export, "game_record").Raw
	out, _ := wantExit(t, exitOK, env, "verify", "--json", "last", saved(t, export), saved(t, game))
	decisions := gjson.Get(export, "steps.#").Raw
	if got, want := gjson.Get(out, "..#.menus_matched").Raw, "["+decisions+","+decisions+",0]"; got != want {
		t.Errorf("menus matched: %s, want %s", got, want)
	}
	wantForgeriesFound(t, env, export, []forgery{
		{"steps.2.outcome.hashes.0.value", 7, "turn 300: the hash is recorded as 7"},
		{"steps.1.offer.observation.self.troops", 1, "decision 1: observation.self.troops"},
		{"steps.1.offer.menu.2.id", "x", "decision 1: menu entry 3"},
		{"steps.1.plan.actions.0.intent.troops", 99999, "decision 1: the plan's actions"},
		{"steps.0.outcome.verdicts.0.state", "failed", "decision 0: the verdicts"},
		{"run.result.match.placement", 0, "the placement is recorded as 0"},
		{"run.result.success", false, "success is recorded as false"},
		{"run.result.match.board.standings.0.gold", 1, "the last board is recorded"},
		{"game_record.turns.0.hash", 7, "turn 0: the hash"},
		{"game_record.turns.1.intents.0.troops", 1, "from turn 3 on"},
	})
	wantForgeriesFound(t, env, game, []forgery{
		{"turns.0.hash", 7, "turn 0: the hash"},
		{"turns.1.intents.0.troops", 1, "turn 100: the hash"},
		{"info.winner.1", "Nobody", "the winner is recorded"},
	})
	theirs := []string{"OFB_DATA=" + t.TempDir()}
	boast, _ := sjson.Set(export, "run.result.summary", "won in a minute")
	wantExit(t, exitOK, theirs, "import", saved(t, boast))
	wantExit(t, exitOK, theirs, "verify", "last")
	if stored, _ := wantExit(t, exitOK, theirs, "export", "last"); gjson.Get(stored, "run.result.summary").Str != gjson.Get(export, "run.result.summary").Str {
		t.Errorf("a verified run is summed up as %s", gjson.Get(stored, "run.result.summary"))
	}
	multiplayer, _ := sjson.Set(game, "info.config.gameType", "Public")
	if _, log := wantExit(t, exitInput, env, "verify", saved(t, multiplayer)); !strings.Contains(log, "single-player games only") {
		t.Error(log)
	}
}

func TestAClientThatDropsAnIntentEndsTheRunWithExit1(t *testing.T) {
	t.Parallel()
	game := t.TempDir()
	if err := os.CopyFS(game, arena.Site()); err != nil {
		t.Fatal(err)
	}
	page := filepath.Join(game, "index.html")
	html, _ := os.ReadFile(page)
	if err := os.WriteFile(page, append(html, "<script>"+gametest.Tamper(gametest.AfterReceipt, "intents => []")+"</script>"...), 0o600); err != nil {
		t.Fatal(err)
	}
	out, _ := wantExit(t, exitRejected, []string{"OFB_DATA=" + t.TempDir()}, "run", "--game", game, "--scenario", "practice", "--json")
	if got := gjson.Get(out, "[status,game,decisions]").Raw; got != `["failed","practice",1]` || !strings.Contains(out, "effects") {
		t.Error(out)
	}
}

// CI takes three runs, and OFB_TEST_LONG all twenty.
func TestPublishedRunsVerifyOnTheRealClient(t *testing.T) {
	t.Parallel()
	env := []string{"OFB_DATA=" + t.TempDir(), "OFB_GAME=" + gametest.Real(t)}
	paths := slices.Concat(gametest.Published(t, "a4dfbed1"), gametest.Published(t, "90c57d50"), gametest.Published(t, "1bc4116a"))
	menus, boats := int64(51+75+103), 1
	if gametest.IsLong() {
		paths, menus, boats = gametest.Published(t, ""), 2099, 6
	}
	out, _ := wantExit(t, exitOK, env, append([]string{"verify", "--json"}, paths...)...)
	for line := range strings.Lines(out) {
		report := gjson.Parse(line)
		menus -= min(report.Get("menus_matched").Int(), report.Get("observations_matched").Int())
		for _, c := range report.Get("contradicted").Array() {
			if boats--; !strings.Contains(c.Get("evidence").Str, "never sailed") {
				t.Errorf("contradicted: %s", c)
			}
		}
	}
	if menus != 0 || boats != 0 {
		t.Errorf("%d menus and %d boats are unaccounted for in %s", menus, boats, out)
	}
}

func TestAPublishedRunIsReplayedAndCannotBeForged(t *testing.T) {
	t.Parallel()
	env := []string{"OFB_DATA=" + t.TempDir(), "OFB_GAME=" + gametest.Real(t)}
	path := gametest.Published(t, "a4dfbed1")[0]
	run, err := archive.Load(path)
	if err != nil {
		t.Fatal(err)
	}
	out, _ := wantExit(t, exitOK, env, "run", "--agent", "replay:"+path, "--view", "off", "--json")
	if got, want := gjson.Get(out, "final_hash").Num, gjson.GetBytes(run, "outcome.finalHash").Num; got != want {
		t.Errorf("the replay agent ended on %.0f, and the run on %.0f", got, want)
	}
	wantForgeriesFound(t, env, string(run), []forgery{{"replay.turns.2.hash", 7, "turn 100: the hash"}})
	wantExit(t, exitOK, env, "verify", saved(t, gjson.GetBytes(run, "replay").Raw))
	wantExit(t, exitOK, env, "import", path)
	wantExit(t, exitOK, env, "verify", "a4dfbed1")
	stored, _ := wantExit(t, exitOK, env, "export", "a4dfbed1")
	if got := gjson.Get(stored, "[run.verified,run.contradicted.#.decision,steps.9.offer.board.frame.cell]").Raw; got != "[true,[25],6]" {
		t.Errorf("finding and frames: %s", got)
	}
	wantForgeriesFound(t, env, stored, []forgery{{"run.result.match.board.standings.1.territory_percent", 1, "the last board"}})
	if _, log := wantExit(t, exitInput, env[:1], "verify", path); !strings.Contains(log, "pass --game") {
		t.Error(log)
	}
}

func TestAModelPlaysTheRealClientOverHTTP(t *testing.T) {
	t.Parallel()
	env := []string{"OFB_DATA=" + t.TempDir(), "OFB_GAME=" + gametest.Real(t)}
	server := modeltest.New(t, func(r modeltest.Request) modeltest.Reply {
		last := r.Get("response_format.json_schema.schema.properties.action1.enum|@reverse|0").Str
		return modeltest.JSON(tasks.Pick{Action1: last, Action2: "hold:2"})
	})
	out, _ := wantExit(t, exitOK, env, "run", "--model", server.Model().Name, "--base-url", server.URL(), "--view", "off", "--json")
	if run := gjson.Parse(out); run.Get("game").Str != "openfront" || run.Get("model_calls").Int() != run.Get("decisions").Int() || run.Get("fallbacks").Int() != 0 {
		t.Error(out)
	}
}

func TestBenchMeasuresEachPartOnThePracticeArena(t *testing.T) {
	t.Parallel()
	out, err := exec.CommandContext(t.Context(), "ofb", "bench", "--game", "practice", "--scenario", "smoke", "--rounds", "1", "--parts", "match,view,visual,seats", "--json").Output()
	if err != nil {
		t.Fatal(err)
	}
	for _, path := range []string{"matches.0.bare_engine_s", "matches.0.view_off.menus_s", "matches.0.whole_process_s", "matches.0.view_on.play_s", "visual.frame_s", "seats.instant_agents.play_s", "seats.slow_models_decision_s"} {
		if gjson.GetBytes(out, path).Num <= 0 {
			t.Errorf("no %s in %s", path, out)
		}
	}
}
