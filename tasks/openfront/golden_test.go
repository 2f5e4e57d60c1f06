package openfront_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks"
	"github.com/ofb-project/ofb/tasks/openfront"
	"github.com/ofb-project/ofb/tasks/openfront/scenario"
)

var (
	recordFlag = flag.Bool("record", false, "record the facts in testdata/rules again on the real client")
	updateFlag = flag.Bool("update", false, "write the goldens of a version of the rules that has none")
)

const rulesDir = "../../testdata/rules"

// goldenMatch is a match in which some kinds of action come up.
type goldenMatch struct {
	name     string
	scenario scenario.Scenario
	kinds    []string
}

func without(kinds []string, others ...string) []string {
	return slices.DeleteFunc(slices.Clone(kinds), func(kind string) bool { return slices.Contains(others, kind) })
}

// kindsUnder lists what a rule set offers. Under the published rules a counter-boat needs an
// attacker that does not touch the agent, which no published run and none of these matches has.
func kindsUnder(rules string) []string {
	if rules == scenario.Full {
		return everyKind
	}
	return without(everyKind, "boat:neutral", "boat:neutral-largest", "boat:mainland", "boat:structures", "build:front", "recall", "move", "alliance:accept", "alliance:reject", "embargo:stop", "counter-boat")
}

func goldenMatches(rules string) []goldenMatch {
	wealthy := rich(rules)
	wealthy.Interval, wealthy.Bots = 40, 6
	allied := wealthy
	allied.Interval = 100
	treaties := []string{"alliance:extend", "alliance:break"}
	if rules == scenario.Published {
		return []goldenMatch{{"rich", wealthy, without(kindsUnder(rules), treaties...)}, {"allied", allied, treaties}}
	}
	attacked := wealthy
	attacked.Difficulty, attacked.Bots, attacked.StartingGold = "Hard", 0, 0
	counters, answers := []string{"counter", "counter-boat", "boat:mainland"}, []string{"alliance:accept", "alliance:reject"}
	return []goldenMatch{
		{"rich", wealthy, without(everyKind, slices.Concat(treaties, counters, answers)...)},
		{"allied", allied, treaties}, {"attacked", attacked, counters}, {"courted", neighbourly(), answers},
	}
}

// TestMenusPromptsAndVerdictsChangeOnlyWithTheirVersion needs no game: it plays from recorded facts.
func TestMenusPromptsAndVerdictsChangeOnlyWithTheirVersion(t *testing.T) {
	for _, rules := range []string{scenario.Full, scenario.Published} {
		started := map[string]int{}
		for _, m := range goldenMatches(rules) {
			t.Run(rules+"/"+m.name, func(t *testing.T) {
				path := filepath.Join(rulesDir, "facts", rules+"-"+m.name+".json.gz")
				if *recordFlag {
					recordFacts(t, m.scenario, m.kinds, path)
				}
				text, steps := transcribe(t, m, readFacts(t, path))
				countStarts(steps, started, map[string]int{})
				if err := holdToGolden(rulesDir, m.scenario.RuleSet().Version+"/"+m.name+".txt", text, *updateFlag); err != nil {
					t.Error(err)
				}
			})
		}
		for _, kind := range kindsUnder(rules) {
			if started[kind] == 0 {
				t.Errorf("under the rules %s, no %s is shown to start", rules, kind)
			}
		}
	}
}

// transcribe plays a match from its facts. It gives a decision in full where a kind of action is first picked, and any other by its digest.
func transcribe(t *testing.T, m goldenMatch, f *facts) (string, []record.Step) {
	var text strings.Builder
	var asked record.Prompt
	wanted := m.kinds
	steps := play(t, openfront.SessionAt(m.scenario, f.Spawned, f), agentFunc(func(q *tasks.Question) tasks.Pick {
		asked = q.Prompt
		return f.Picks[q.Step]
	}), func(step record.Step) bool {
		if step.Index == 0 {
			fmt.Fprintf(&text, "INSTRUCTIONS\n%s\n", asked.Instructions)
		}
		entries := slices.Clone(step.Offer.Menu)
		for i, e := range entries {
			if m.scenario.Rules == scenario.Published { // its goldens are older than an entry's figures, which its label repeats
				entries[i] = record.Entry{ID: e.ID, Category: e.Category, Label: e.Label, Slots: e.Slots, Repeatable: e.Repeatable, Intent: e.Intent}
			}
		}
		all, err := json.Marshal([]any{asked, step.Offer.Observation, entries})
		check(t, err)
		fmt.Fprintf(&text, "\nDECISION %d at tick %d, digest %.16s\n", step.Index, step.Offer.Tick, record.Digest(all))
		if kind := kindOf(step.Plan.Actions[0].ID); slices.Contains(wanted, kind) {
			wanted = without(wanted, kind)
			fmt.Fprintf(&text, "PROMPT\n%s\nSCHEMA %s\nMENU\n", asked.Messages[0].Text, asked.Schema)
			for _, e := range step.Offer.Menu {
				fmt.Fprintf(&text, "%s %v %s %s\n", e.ID, e.Slots, e.Label, e.Intent)
			}
		}
		fmt.Fprintf(&text, "PICKED %s, %s\n", step.Plan.Actions[0].ID, step.Plan.Actions[1].ID)
		for _, v := range step.Outcome.Verdicts {
			fmt.Fprintf(&text, "VERDICT %d.%d %s: %s [%s] at tick %d, %s\n", v.Step, v.Slot, v.Action, v.State, v.Code, v.Tick, v.Evidence)
		}
		return honest(t)(step) && step.Index+1 < len(f.Picks)
	})
	return text.String(), steps
}

// holdToGolden compares text with the golden of that name. A golden is written
// once: its digest goes into a list, which outlives an edit or a removal of the file.
func holdToGolden(dir, name, text string, update bool) error {
	path, list := filepath.Join(dir, name), filepath.Join(dir, "SHA256SUMS")
	sums, _ := os.ReadFile(list) // there is none before the first golden
	golden, _ := os.ReadFile(path)
	sum := record.Digest([]byte(text)) + "  " + name + "\n"
	switch known := strings.Contains(string(sums), "  "+name+"\n"); {
	case !known && !update:
		return fmt.Errorf("%s has no golden: write it with -update", name)
	case !known:
		if err := os.MkdirAll(filepath.Dir(path), 0o750); err != nil {
			return err
		}
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			return err
		}
		return os.WriteFile(list, append(sums, sum...), 0o600)
	case !strings.Contains(string(sums), sum) || string(golden) != text:
		return fmt.Errorf("%s has changed, and its version has not. Undo the change, or raise Version in scenario/rules.go and run -update (-was +now):\n%.4000s",
			name, cmp.Diff(strings.Split(string(golden), "\n"), strings.Split(text, "\n")))
	}
	return nil
}

func TestAGoldenIsNeverWrittenTwice(t *testing.T) {
	dir := t.TempDir()
	check(t, holdToGolden(dir, "full-1/a.txt", "first", true), holdToGolden(dir, "full-1/a.txt", "first", false))
	check(t, os.WriteFile(filepath.Join(dir, "full-1/a.txt"), []byte("second"), 0o600))
	if holdToGolden(dir, "full-1/a.txt", "second", true) == nil || holdToGolden(dir, "full-2/a.txt", "second", false) == nil {
		t.Error("a changed prompt passed under its old version, or with no golden")
	}
	check(t, holdToGolden(dir, "full-2/a.txt", "second", true))
}
