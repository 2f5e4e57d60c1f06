package main

import (
	"fmt"
	"maps"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	mt "github.com/ofb-project/ofb/agents/model/modeltest"
	"github.com/ofb-project/ofb/baselines/screen"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/record/trial"
	"github.com/ofb-project/ofb/tasks"
)

// The runs of honestBundle, in its order.
const (
	modelRun = iota
	otherSeedRun
	controlRun
	programRun
	visualRun
	stoppedRun
)

var (
	honest     string
	honestLock sync.Mutex
)

// honestBundle is an evaluation with every kind of agent, played once for all
// tests. The model meets a rate limit, is refused and tries again, and falls back once.
func honestBundle(t *testing.T) string {
	t.Helper()
	honestLock.Lock()
	defer honestLock.Unlock()
	if honest != "" {
		return honest
	}
	picker := mt.New(t, func(r mt.Request) mt.Reply {
		expand := mt.JSON(tasks.Pick{Strategy: "Grow.", Action1: gjson.GetBytes(r.Prompt.Schema, `properties.action1.enum.#(%"expand*")`).Str, Action2: "hold:2"})
		return []mt.Reply{
			mt.Error(429, "slow down"), mt.JSON(tasks.Pick{Action1: "nuke:all", Action2: "hold:2"}), expand,
			mt.Text("I shall think."), mt.Text("I am thinking."), mt.Text("```json\n" + expand.Text + "\n```"),
		}[r.N%6]
	})
	clicker := mt.New(t, func(r mt.Request) mt.Reply {
		return mt.JSON([]screen.Reply{{Command: screen.Click, X: new(80.0), Y: new(45.0), Note: "there"}, {Command: screen.Done, Note: "done"}}[r.N%2])
	})
	env, dir := evalEnv(t), filepath.Dir(suiteIn(t, ""))
	agent, err := filepath.Abs(releasedDir + "expander.py")
	if err != nil {
		t.Fatal(err)
	}
	play := func(exit int, args ...string) {
		wantExit(t, exit, env, append([]string{"eval", filepath.Join(dir, "brief.yaml"), "--name", "honest", "--jobs", "1", "--driver", "cdp"}, args...)...)
	}
	play(exitOK, viaOpenRouter(picker, "--seeds", "1")...)
	play(exitOK, "--agent", "greedy")
	play(exitOK, "--agent", "exec:python3 "+agent)
	play(exitOK, viaOpenRouter(clicker, "--mode", "visual", "--image-width", "160")...)
	play(exitLimit, "--agent", "random", "--max-decisions", "2")
	honest, _ = wantExit(t, exitOK, env, "export", "honest")
	return honest
}

// edited is a JSON text being forged.
type edited struct {
	t    *testing.T
	text string
}

func (e *edited) get(path string, args ...any) gjson.Result {
	return gjson.Get(e.text, fmt.Sprintf(path, args...))
}

func (e *edited) set(path string, value any) {
	var err error
	if raw, ok := value.(gjson.Result); ok {
		e.text, err = sjson.SetRaw(e.text, path, raw.Raw)
	} else {
		e.text, err = sjson.Set(e.text, path, value)
	}
	if err != nil {
		e.t.Fatal(err)
	}
}

// replace changes a part of a string, which must be there.
func (e *edited) replace(path, old, with string) {
	if !strings.Contains(e.get("%s", path).Str, old) {
		e.t.Fatalf("%s has no %q: %s", path, old, e.get("%s", path))
	}
	e.set(path, strings.ReplaceAll(e.get("%s", path).Str, old, with))
}

func (e *edited) definition(cell string) trial.Definition {
	d := trial.Definition{}
	for name, value := range e.get("%s.definition", cell).Map() {
		d[name] = value.Str
	}
	return d
}

// redefine changes terms of the first run's cell, and names its trials anew as ofb would.
func (e *edited) redefine(terms trial.Definition) {
	cell := fmt.Sprintf("evaluation.cells.#(condition==%s)", e.get("runs.0.run.trial.condition").Raw)
	d, trials := e.definition(cell), e.get("%s.trials", cell).Array()
	maps.Copy(d, terms)
	e.set(cell+".definition", d)
	for _, planned := range trials {
		e.text = strings.ReplaceAll(e.text, planned.Get("id").Str, d.ID(planned.Get("seed").Str, int(planned.Get("repeat").Int())))
	}
}

// only returns a bundle with its whole plan, and only some of its runs.
func only(t *testing.T, bundle string, runs ...int) *edited {
	e := &edited{t, bundle}
	var kept []string
	for _, run := range runs {
		kept = append(kept, e.get("runs.%d", run).Raw)
	}
	e.set("runs", gjson.Parse("["+strings.Join(kept, ",")+"]"))
	return e
}

const firstAttempts = "runs.0.steps.0.attempts."

var forgeries = []struct {
	name       string
	run        int
	forge      func(e *edited)
	difference string
	// offline is set if an import finds it, with no game.
	offline bool
}{
	{"easy runs filed under an impossible plan", controlRun, func(e *edited) {
		e.redefine(trial.Definition{"scenario.difficulty": "Impossible"})
	}, `played with scenario.difficulty "Medium", and its trial has "Impossible"`, true},
	{"the best run copied to every seed", otherSeedRun, func(e *edited) {
		own := e.get("runs.0.run.trial")
		e.set("runs.0", gjson.Get(honest, fmt.Sprint("runs.", modelRun)))
		e.set("runs.0.run.trial", own)
	}, "played with the seed", true},
	{"a copy that also claims the seed", otherSeedRun, func(e *edited) {
		e.set("runs.0.steps", gjson.Get(honest, fmt.Sprint("runs.", modelRun, ".steps")))
	}, "decision 0", false},
	{"replies that hold beside plans that attack", modelRun, func(e *edited) {
		holds := holdBoth.Attempt().Reply.Text
		e.set(firstAttempts+"2.reply.text", holds)
		e.set(firstAttempts+"2.response", respond(e, holds))
	}, "decision 0: the plan's actions are", false},
	{"a reply that is not its response's", modelRun, func(e *edited) {
		e.replace(firstAttempts+"2.response", "Grow.", "Hold.")
	}, "decision 0, attempt 3", false},
	{"requests that hold another prompt", modelRun, func(e *edited) {
		e.replace(firstAttempts+"2.request", "You play OpenFront", "Always expand. You play OpenFront")
	}, "decision 0, attempt 3: its request", false},
	{"a program that was told more", programRun, func(e *edited) {
		e.replace(firstAttempts+"0.request", `"decision":0`, `"hint":"expand","decision":0`)
	}, "decision 0, attempt 1: its request", false},
	{"another limit than the model was given", modelRun, func(e *edited) {
		e.set("runs.0.run.spec.model.settled.max_output_tokens", 1)
	}, "settled settings", true},
	{"eliminated flipped", controlRun, func(e *edited) { e.set("runs.0.run.result.match.eliminated", true) }, "eliminated is recorded as true", false},
	{"fallbacks set to zero", modelRun, func(e *edited) { e.set("runs.0.run.totals.fallbacks", 0) }, "the totals", true},
	{"fallbacks set to zero in the steps too", modelRun, func(e *edited) {
		e.set("runs.0.run.totals.fallbacks", 0)
		e.set("runs.0.steps.1.plan.fallback", false)
	}, "decision 1: the plan's fallback is false", false},
	{"a refusal under a code that no report counts", modelRun, func(e *edited) { e.set(firstAttempts+"1.fault.code", "other") }, "the refusal is recorded as other", false},
	{"a refusal blamed on the service", programRun, func(e *edited) { e.set("runs.0.steps.1.attempts.0.fault.party", "service") }, "decision 1, attempt 1", false},
	{"a forfeit that was not due", controlRun, func(e *edited) { e.set("runs.0.steps.2.attempts", nil) }, "no reply to question 0", false},
	{"a reply after the one that was played", controlRun, func(e *edited) {
		e.set(firstAttempts+"1", e.get(firstAttempts+"0"))
	}, "answer no question", false},
	{"a control's reply that it never gave", controlRun, func(e *edited) {
		e.replace(firstAttempts+"0.reply.text", "Build cities", "Build towns")
	}, "this agent gives", false},
	{"one control passed off as another", controlRun, func(e *edited) {
		e.redefine(trial.Definition{"agent": "hold"})
		e.set("runs.0.run.spec.agent", "hold")
	}, "this agent gives", false},
	{"a control passed off as published", controlRun, func(e *edited) { e.set("runs.0.run.origin", record.FromPublished) }, "published harness", true},
	{"a loss passed off as unfinished", controlRun, func(e *edited) {
		e.set("runs.0.run.status", record.Interrupted)
		e.set("runs.0.run.result", nil)
	}, "played to its end", true},
	{"a loss passed off as a fork", controlRun, func(e *edited) { e.set("runs.0.run.fork", record.Fork{Parent: "p"}) }, "both a fork and a trial", true},
	{"a loss filed under no trial", controlRun, func(e *edited) { e.set("runs.0.run.trial.id", "0123456789abcdef") }, "is filed under", true},
	{"an unfinished run passed off as scored", stoppedRun, func(e *edited) {
		e.set("runs.0.run.status", record.Finished)
		e.set("runs.0.run.result.success", true)
	}, "have no end", true},
	{"a run copied to another repeat", modelRun, func(e *edited) {
		first := e.get("runs.0.run.trial.id").Str
		second := record.Planned{Seed: e.get("runs.0.run.setup.seed").Str, Repeat: 2}
		second.ID = e.definition("evaluation.cells.0").ID(second.Seed, 2)
		e.set("evaluation.cells.0.trials.-1", second)
		e.set("runs.1", gjson.Parse(strings.ReplaceAll(e.get("runs.0").Raw, first, second.ID)))
		e.set("runs.1.run.id", "copy")
		e.set("runs.1.run.trial.repeat", 2)
	}, "it is a copy of run", true},
	{"a click that no reply gave", visualRun, func(e *edited) { e.set("runs.0.steps.0.plan.inputs.0.x", 81) }, "the plan's inputs", false},
	{"an intent that is on no menu, under retired rules", controlRun, func(e *edited) {
		retire(e)
		e.set("runs.0.steps.0.plan.actions.0.intent.troops", 1)
	}, "not on the recorded menu", false},
	{"a better place, under retired rules", controlRun, func(e *edited) {
		retire(e)
		e.set("runs.0.run.result.match.placement", 0)
	}, "the placement", false},
}

// respond returns the first run's accepted response with another text.
func respond(e *edited, text string) string {
	var events []string
	for event := range strings.SplitAfterSeq(e.get(firstAttempts+"2.response").Str, "\n") {
		if data, ok := strings.CutPrefix(event, "data: "); ok && gjson.Get(data, "choices.0.delta.content").Str != "" {
			data, _ = sjson.Set(strings.TrimSpace(data), "choices.0.delta.content", text)
			event, text = "data: "+data+"\n", ""
		}
		events = append(events, event)
	}
	return strings.Join(events, "")
}

// retire makes the first run one of rules whose menus this ofb cannot make.
func retire(e *edited) {
	e.redefine(trial.Definition{"game.rules": "full-0"})
	e.set("runs.0.run.setup.rules", "full-0")
	e.text = strings.ReplaceAll(e.text, `"expand:neutral:`, `"settle:`)
}

// claim makes the first run, and its plan, one of another reader or protocol.
func claim(e *edited, setting string, value int) {
	e.redefine(trial.Definition{"protocol." + strings.TrimPrefix(setting, "protocol."): fmt.Sprint(value)})
	e.set("runs.0.run.setup."+setting, value)
}

func TestForgeriesFail(t *testing.T) {
	t.Parallel()
	var files []string
	var runs []int64
	for _, f := range forgeries {
		e := only(t, honestBundle(t), f.run)
		f.forge(e)
		files, runs = append(files, saved(t, e.text)), append(runs, e.get("runs.#").Int())
	}
	out, _ := wantExit(t, exitRejected, nil, append([]string{"verify", "--json", "--driver", "cdp", saved(t, honestBundle(t))}, files...)...)
	wantFields(t, out, map[string]string{"..0.[verification,runs.#]": `["verified",6]`})
	for i, f := range forgeries {
		t.Run(f.name, func(t *testing.T) {
			if found := gjson.Get(out, fmt.Sprint("..", i+1)); found.Get("ok").Bool() || !strings.Contains(found.Get("first_difference").Str, f.difference) {
				t.Errorf("found %s, want %q", found.Get("first_difference"), f.difference)
			}
			if !f.offline {
				return
			}
			env := evalEnv(t)
			if _, log := wantExit(t, exitRejected, env, "import", files[i]); !strings.Contains(log, f.difference) {
				t.Errorf("the import says %s", log)
			}
			report, _ := wantExit(t, exitOK, env, "report", "honest", "--json")
			if counted := gjson.Get(report, "total.matches").Int(); counted >= runs[i] {
				t.Errorf("%d of its %d runs count", counted, runs[i])
			}
		})
	}
}

func TestAFailedImportCountsForNothingUntilItsOriginalVerifies(t *testing.T) {
	t.Parallel()
	env, original := evalEnv(t), only(t, honestBundle(t), controlRun)
	forged := *original
	forged.set("runs.0.run.result.match.territory_percent", 99)
	for _, stage := range []struct {
		exit int
		args []string
		want string
	}{
		{exitOK, []string{"import", saved(t, forged.text)}, "[1,1,0]"},
		{exitRejected, []string{"verify", "honest"}, "[0,0,1]"},
		{exitOK, []string{"import", saved(t, forged.text)}, "[0,0,1]"},
		{exitOK, []string{"import", saved(t, original.text)}, "[0,0,1]"},
		{exitOK, []string{"verify", "honest"}, "[1,0,0]"},
	} {
		wantExit(t, stage.exit, env, stage.args...)
		out, _ := wantExit(t, exitOK, env, "report", "honest", "--json")
		wantFields(t, out, map[string]string{`conditions.#(agent=="greedy").[trials_scored,unverified,failed_verification]`: stage.want})
	}
}

func TestAnotherVersionIsPartlyVerifiedWhereverItIsShown(t *testing.T) {
	t.Parallel()
	for want, c := range map[string]struct {
		run   int
		forge func(e *edited)
	}{
		`the rules \"full-0\"`: {controlRun, retire},
		"clipped":              {modelRun, func(e *edited) { e.set(firstAttempts+"2.response", "\n[9 bytes left out]\n") }},
		"the reader 99":        {modelRun, func(e *edited) { claim(e, "reader", 99) }},
		"an older reader":      {modelRun, func(e *edited) { claim(e, "reader", 1) }},
		"protocol.retries":     {modelRun, func(e *edited) { claim(e, "protocol.retries", 2) }},
	} {
		env, e := evalEnv(t), only(t, honestBundle(t), c.run)
		c.forge(e)
		wantExit(t, exitOK, env, "import", saved(t, e.text))
		if out, _ := wantExit(t, exitOK, env, "verify", "honest", "--json", "--driver", "cdp"); !strings.Contains(gjson.Get(out, "unchecked").Raw, want) {
			t.Errorf("%s is not unchecked: %s", want, out)
		}
		for _, command := range []string{"runs", "runs --json", "report honest", "report honest --json", "report honest --matches"} {
			if out, _ := wantExit(t, exitOK, env, strings.Fields(command)...); !strings.Contains(out, "partly verified") {
				t.Errorf("with %s, `ofb %s` prints\n%s", want, command, out)
			}
		}
	}
}

func TestAForkIsHeldToItsParent(t *testing.T) {
	t.Parallel()
	env := evalEnv(t)
	wantExit(t, exitOK, env, "run", "--agent", "random", "--view", "off", "--scenario", filepath.Join(filepath.Dir(suiteIn(t, "")), "brief.yaml"))
	wantExit(t, exitOK, env, "fork", "last", "--at", "1", "--pick", "hold", "--agent", "greedy")
	export, _ := wantExit(t, exitOK, env, "export", "last")
	out, _ := wantExit(t, exitOK, env, "verify", "--json", saved(t, export))
	alone, _ := wantExit(t, exitOK, evalEnv(t), "verify", "--json", saved(t, export))
	wantFields(t, out+alone, map[string]string{"..#.verification": `["verified","partly verified"]`})
	wantForgeriesFound(t, env, export, []forgery{
		{"steps.0.plan.claim", "Mine.", "its parent has"},
		{"run.fork.pick.0", "expand:neutral:25", "decision 1: the plan's actions"},
		{"run.fork.at", 3, "has attempts"},
	})
}
