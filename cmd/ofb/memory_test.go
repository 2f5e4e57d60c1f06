package main

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/ofb-project/ofb/browser"
	"github.com/ofb-project/ofb/eval/suite"
	"github.com/ofb-project/ofb/eval/verifier"
	"github.com/ofb-project/ofb/harness"

	mt "github.com/ofb-project/ofb/agents/model/modeltest"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks/memory"
	"github.com/ofb-project/ofb/tasks/openfront/gametest"
)

// forgetful is a model whose every word depends on every byte of the request. Its first reply of all is refused.
func forgetful(r mt.Request) mt.Reply {
	mark := record.Digest([]byte(r.Body))[:8]
	reply := map[string]any{"strategy": "plan " + mark, "action1": "hold:1", "action2": "hold:2"}
	if strings.Contains(r.Last().Text, "expand:neutral:") {
		reply["action1"] = "expand:neutral:100"
	}
	if strings.Contains(string(r.Prompt.Schema), "command") {
		reply = map[string]any{"note": "plan " + mark, "command": "move", "x": 333, "y": 500}
		if r.N%2 == 0 {
			reply["command"] = "done"
		}
	}
	if strings.Contains(string(r.Prompt.Schema), `"notes"`) {
		reply["notes"] = "pad " + mark + "\n<é>"
	}
	if r.N == 0 {
		return mt.Text("I would rather not")
	}
	return mt.JSON(reply)
}

// With OFB_TEST_LONG it plays the real client.
func TestAResumeAndAForkAskAsAnUnbrokenRunDoes(t *testing.T) {
	t.Parallel()
	a := newApp(system{lend: browsers.lend})
	a.data.Dir, a.job.Browsers.Options.Driver = t.TempDir(), browser.CDP
	defer a.data.Close()
	var err error
	if a.job.Store, err = a.data.Open(); err != nil {
		t.Fatal(err)
	}
	spec := gametest.Spec("", gametest.Scenario(t, "practice"))
	if gametest.IsLong() {
		spec = gametest.Spec(gametest.Real(t), gametest.Scenario(t, "smoke"))
	}
	for _, c := range []suite.Condition{{Mode: record.HarnessMode}, {Mode: record.VisualMode, ImageWidth: 160, Grid: "1000"}} {
		for _, c.Memory = range memory.Kinds {
			t.Run(c.Mode+"/"+c.Memory, func(t *testing.T) { replayMemory(t, a, c, spec) })
		}
	}
}

// replayMemory plays three decisions unbroken. It then forks them at 1, stops the fork after one more, and resumes it.
func replayMemory(t *testing.T, a *app, c suite.Condition, spec record.Spec) {
	server := mt.New(t, forgetful)
	c.Model, c.BaseURL, c.MaxDecisions = mt.ModelName, server.URL(), new(3)
	if err := c.Apply(a.job.Registry, &spec); err != nil {
		t.Fatal(err)
	}
	stopped := func(run record.Run, err error) record.Run {
		if !errors.Is(err, record.ErrLimit) {
			t.Fatal(err)
		}
		return run
	}
	parent := stopped(harness.Run(t.Context(), a.job, record.Run{Spec: spec}))
	unbroken := server.Requests()[1:]
	spec.Limits.MaxDecisions = 1
	fork := stopped(harness.Run(t.Context(), a.job, record.Run{Spec: spec, Fork: &record.Fork{Parent: parent.ID, At: 1}}))
	fork.Spec.Limits.MaxDecisions = 2
	stopped(harness.Resume(t.Context(), a.job, fork.ID, fork.Spec))

	bodies := func(requests []mt.Request) (all []string) {
		for _, r := range requests {
			all = append(all, r.Body)
		}
		return all
	}
	if again, due := bodies(server.Requests()[1+len(unbroken):]), bodies(unbroken[len(unbroken)/3:]); !slices.Equal(again, due) {
		t.Fatalf("the fork and its resume sent\n%q\nand the unbroken run\n%q", again, due)
	}
	wantRemembered(t, c.Memory, unbroken)
	if c.Memory == memory.Notes || c.Memory == memory.History {
		report, err := verifier.Verifier{Job: a.job, Data: &a.data, Machine: spec.Machine}.Run(t.Context(), fork.ID)
		if err != nil || !report.OK || len(report.Unchecked) > 0 {
			t.Errorf("verify found %+v, %v", report, err)
		}
	}
}

// wantRemembered looks in the last request for the replies to those before it.
func wantRemembered(t *testing.T, kind string, requests []mt.Request) {
	last, before := requests[len(requests)-1], requests[:len(requests)-1]
	var plans, pads []string
	for _, r := range before {
		mark := record.Digest([]byte(r.Body))[:8]
		plans, pads = append(plans, "plan "+mark), append(pads, "pad "+mark)
	}
	recent := plans[max(0, len(plans)-3):]
	want := map[string][]string{memory.Recent: recent, memory.Notes: slices.Concat(pads[len(pads)-1:], recent), memory.History: plans}[kind]
	got := regexp.MustCompile(`(plan|pad) [0-9a-f]{8}`).FindAllString(last.Body, -1)
	if slices.Sort(got); !slices.Equal(slices.Compact(got), slices.Sorted(slices.Values(want))) {
		t.Errorf("the last request recalls %q, want %q", got, want)
	}
	if kind != memory.History {
		return
	}
	words := func(messages []record.Message) (text string) {
		for _, m := range messages {
			text += fmt.Sprintln(m.Role, m.Text)
		}
		return text
	}
	all := words(last.Prompt.Messages)
	for _, r := range before[1:] { // the first is a retry
		if string(r.Prompt.Schema) != string(last.Prompt.Schema) || !strings.HasPrefix(all, words(r.Prompt.Messages)) {
			t.Errorf("request %d is not how the last begins", r.N)
		}
	}
	if strings.Contains(all, "rather not") || strings.Count(last.Body, "data:image") > 1 {
		t.Errorf("the conversation keeps a refused reply or an old screenshot:\n%s", all)
	}
}

func TestMemoryIsAConditionOfThoseWhoReadPrompts(t *testing.T) {
	t.Parallel()
	server, env := mt.New(t, nil), evalEnv(t)
	file := suiteIn(t, "scenarios: brief.yaml\nconditions:\n  - agent: hold\n  - memory: recent\n  - memory: history\n  - model: "+mt.ModelName)
	out, _ := wantExit(t, exitOK, env, viaOpenRouter(server, "eval", file, "--memory", "notes", "--dry-run", "--json")...)
	const label = mt.ModelName + " @" + mt.ProviderSlug
	wantFields(t, out, map[string]string{
		"conditions.#.name":                       `["hold","` + label + `","` + label + ` memory:history","` + label + ` memory:notes"]`,
		"conditions.#.likely.usage.prompt_tokens": "[0,3900,6300,4650]",
	})
	for want, args := range map[string][]string{
		"greedy reads no prompt":   {"run", "--agent", "greedy", "--memory", "notes"},
		"line 3: hold reads no":    {"eval", suiteIn(t, "scenarios: smoke\nconditions:\n  - {agent: hold, memory: none}")},
		`notes, history, not "no"`: viaOpenRouter(server, "eval", suiteIn(t, "scenarios: smoke\nconditions:\n  - memory: \"no\"")),
		"hackernews":               viaOpenRouter(server, "run", "--task", "hackernews", "--memory", "notes", servoRequest),
		"none or recent or notes":  {"mcp", "--memory", "history"},
	} {
		if _, log := wantExit(t, exitInput, env, args...); !strings.Contains(log, want) {
			t.Errorf("%q printed %q, want %q", args, log, want)
		}
	}
}
