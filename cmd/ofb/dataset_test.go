package main

import (
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	mt "github.com/ofb-project/ofb/agents/model/modeltest"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/record/store"
	"github.com/ofb-project/ofb/tasks/memory"
	"github.com/ofb-project/ofb/tasks/openfront/gametest"
	"github.com/ofb-project/ofb/train"
)

func exportLines(t *testing.T, env []string, refs ...string) (lines []gjson.Result, log string) {
	t.Helper()
	out, log := wantExit(t, exitOK, env, append([]string{"export", "--format", "jsonl"}, refs...)...)
	for line := range strings.Lines(out) {
		if lines = append(lines, gjson.Parse(line)); !gjson.Valid(line) || gjson.Get(line, "@keys").Raw != lines[0].Get("@keys").Raw {
			t.Fatalf("a line is %s", line)
		}
	}
	return lines, log
}

func messagesOf(line gjson.Result) (messages []train.Message) {
	for _, m := range line.Get("messages").Array() {
		messages = append(messages, train.Message{Role: m.Get("role").Str, Content: m.Get("content").Str})
	}
	return messages
}

// With OFB_TEST_LONG it plays the real client.
func TestADataSetHasWhatTheModelWasSent(t *testing.T) {
	t.Parallel()
	game, scenario := "practice", briefScenario(t)
	if gametest.IsLong() {
		game, scenario = gametest.Real(t), "smoke"
	}
	for _, kind := range []string{memory.Recent, memory.Notes, memory.History} {
		server, env := mt.New(t, forgetful), []string{"OFB_DATA=" + t.TempDir(), "OFB_GAME=" + game}
		out, _ := wantExit(t, exitOK, env, "run", "--scenario", scenario, "--model", mt.ModelName, "--base-url", server.URL(), "--memory", kind, "--view", "off", "--driver", "cdp", "--json")
		lines, _ := exportLines(t, env, "last")
		sent, sum := server.Requests()[1:], 0.0 // the first reply is refused
		if len(lines) != len(sent) || lines[0].Get("refusals").Int() != 1 {
			t.Fatalf("%s: %d lines for %d decisions; the first is %s", kind, len(lines), len(sent), lines[0])
		}
		for i, line := range lines {
			if got, want := messagesOf(line), train.Messages(sent[i].Prompt); !slices.Equal(got, want) {
				t.Fatalf("%s: decision %d has\n%q\nand the model was sent\n%q", kind, i, got, want)
			}
			if line.Get("reply|@fromstr|action1").Str != line.Get("picks.0").Str || line.Get("verdicts.1.state").Str != "completed" {
				t.Errorf("%s: decision %d is %s", kind, i, line.Get("[reply,picks,verdicts]"))
			}
			sum += line.Get("reward").Num
		}
		if score := gjson.Get(out, "score").Num; math.Abs(sum-score) > 1e-9 || lines[0].Get("final_score").Num != score {
			t.Errorf("%s: rewards add up to %v, and the score is %v", kind, sum, score)
		}
	}
}

func TestADataSetOfScriptedRunsHasPromptsAndLosses(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	env, scenario := []string{"OFB_DATA=" + dir, "OFB_GAME=practice"}, briefScenario(t)
	out, _ := wantExit(t, exitOK, env, "run", "--scenario", scenario, "--agent", "greedy", "--view", "off", "--driver", "cdp", "--json")
	parent := gjson.Get(out, "run_id").Str
	server := mt.New(t, fickle)
	wantExit(t, exitLimit, env, "fork", parent, "--at", "4", "--max-decisions", "1", "--model", mt.ModelName, "--base-url", server.URL(), "--view", "off", "--driver", "cdp")
	db, err := store.Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	if err := db.PutReviewed(parent, record.Reviewed{Decision: 2, Picks: []record.Valued{{}}, Judgement: record.Judgement{Loss: 3}}); err != nil {
		t.Fatal(err)
	}

	lines, _ := exportLines(t, env, "last", parent, parent)
	var got []string
	for _, line := range lines {
		got = append(got, line.Get("[decision,loss]").Raw)
	}
	if want := "[0,null] [1,null] [2,3.0] [3,null] [4,null] [5,null] [4,null]"; strings.Join(got, " ") != want {
		t.Fatalf("the lines are %s, want %s", got, want)
	}
	if got, want := messagesOf(lines[4]), train.Messages(server.Requests()[0].Prompt); !slices.Equal(got, want) {
		t.Errorf("greedy's decision has\n%q\nand a model in its place was sent\n%q", got, want)
	}
	file := filepath.Join(t.TempDir(), "decisions.jsonl")
	wantExit(t, exitOK, env, "export", parent, "-o", file)
	if text, _ := os.ReadFile(file); strings.Count(string(text), "\n") != 6 {
		t.Errorf("the file has %.200s", text)
	}
	wantExit(t, exitInput, env, "export", parent, "--format", "jsonl", "--json")
	wantExit(t, exitInput, env, "export", parent, "last")
}

func TestTheBuiltInPositionsAreMarkedAsTheTest(t *testing.T) {
	env := []string{"OFB_DATA=" + t.TempDir()}
	wantExit(t, exitOK, env, "eval", "positions", "--agent", "random")
	lines, log := exportLines(t, env, "positions")
	if len(lines) == 0 || !strings.Contains(log, "do not train") {
		t.Fatalf("%d lines, with %q", len(lines), log)
	}
	for _, line := range lines {
		if !line.Get("test").Bool() || !strings.Contains(line.Get("messages.1.content").Str, "one pick") || line.Get("reward").Type != gjson.Number {
			t.Fatalf("a line is %s", line)
		}
	}
}

func TestTheReleasedVersionsRunsGiveADataSet(t *testing.T) {
	env := releasedStore(t)
	runs, _ := wantExit(t, exitOK, env, "runs", "--json", "-n", "1000")
	var ids []string
	for _, id := range gjson.Get(runs, "#.run_id").Array() {
		ids = append(ids, id.Str)
	}
	lines, log := exportLines(t, env, ids...)
	worded := slices.IndexFunc(lines, func(l gjson.Result) bool { return l.Get("rules").Str == "full-1" && l.Get("messages.#").Int() > 1 })
	if worded < 0 || lines[worded].Get("messages.0.role").Str != "system" || !strings.Contains(log, "without messages") || !strings.Contains(log, "left out") {
		t.Errorf("%d lines, of which number %d has an older request, with %q", len(lines), worded, log)
	}
}
