package viewer

import (
	"encoding/json"
	"fmt"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/ofb-project/ofb/record"
)

func fail429(s *record.Step) {
	s.Attempts = append(s.Attempts, record.Attempt{Fault: &record.Fault{Party: record.ByService, Code: record.RateLimited}})
}

func failJSON(s *record.Step) {
	s.Attempts = append(s.Attempts, record.Attempt{Fault: &record.Fault{Party: record.ByAgent, Code: record.InvalidJSON}})
}

func fullHold(s *record.Step) {
	s.Offer.Board.Standings[0].Troops = 900
	s.Plan.Actions, s.Outcome.Verdicts = []record.Action{hold, hold}, nil
}

func heldWith(offered ...string) func(*record.Step) {
	return func(s *record.Step) {
		fullHold(s)
		s.Offer.Menu = menuOf(hold)
		for _, id := range offered {
			s.Offer.Menu = append(s.Offer.Menu, record.Entry{ID: id})
		}
	}
}

// marks turns one letter of a script into a decision.
var marks = map[rune]func(*record.Step){
	'.': func(*record.Step) {},
	'M': fullHold,
	'H': heldWith("embargo:start:p2", "alliance:request:p2"),
	'A': heldWith("build:City:7", "alliance:break:p2"),
	'G': heldWith("build:City:7"),
	'V': func(s *record.Step) { fullHold(s); s.Offer.Menu, s.Plan.Actions = nil, nil },
	'r': func(s *record.Step) { fullHold(s); s.Offer.Board.Standings[0].Troops = 899 },
	'P': func(s *record.Step) { fullHold(s); fail429(s); fail429(s); s.Plan.Fallback = true },
	'J': func(s *record.Step) { fail429(s); failJSON(s); s.Plan.Fallback = true },
	'f': func(s *record.Step) { s.Attempts, s.Plan.Fallback = nil, true },
	'x': func(s *record.Step) {
		s.Outcome.Verdicts[0].State, s.Outcome.Verdicts[0].Code = record.Unsuccessful, "no_gold"
	},
	'c': func(s *record.Step) { s.Outcome.Checks = []record.Check{{Name: "fine", OK: true}, {Name: "clock"}} },
	'd': func(s *record.Step) { s.Plan.Dropped = []json.RawMessage{[]byte("{}")} },
}

func scripted(id, script string) record.Bundle {
	b := sampleMatch(id, len(script))
	for i, letter := range script {
		marks[letter](&b.Steps[i])
	}
	return b
}

func brief(flags []flag) (lines []string) {
	for _, f := range flags {
		lines = append(lines, fmt.Sprintf("%d-%d %s: %s", f.From, f.To, f.Party, f.Title))
	}
	return lines
}

func TestFlagsSayWhoseFaultItWas(t *testing.T) {
	for script, want := range map[string][]string{
		"....":    nil,
		"MMHH.":   nil,
		"rrrrrrr": nil,
		".HHHMM.H": {
			"1-3 harness: Forced to hold by the menu", "4-5 model: Chose to hold at full capacity", "7-7 harness: Forced to hold by the menu",
		},
		"AAGMM": {"0-1 model: Held behind its own alliances", "2-2 model: Held with gold to spend", "3-4 model: Chose to hold at full capacity"},
		"VVVVV": {"0-4 model: Chose to hold at full capacity"},
		"MMMMP": {"4-4 provider: Fallback: rate limited", "4-4 provider: Call failed: rate limited"},
		"Jf": {
			"0-0 model: Fallback: invalid JSON", "0-0 provider: Call failed: rate limited", "0-0 model: Reply refused: invalid JSON",
			"1-1 model: Fallback: invalid JSON",
		},
		"xxx.x": {
			"0-0 game: Action failed: no gold", "1-1 game: Action failed: no gold", "2-2 model: Repeats a failing action",
			"4-4 game: Action failed: no gold",
		},
		"dc": {"0-0 model: Intents dropped", "1-1 harness: Check failed: clock"},
	} {
		if diff := cmp.Diff(want, brief(newTimeline(scripted("a", script), nil).Flags)); diff != "" {
			t.Errorf("%s: %s", script, diff)
		}
	}
}

func TestAnotherAmountIsTheSameActionAndAnotherTargetIsNot(t *testing.T) {
	b := scripted("a", "xxxx")
	for i, id := range []string{"boat:p2:25", "boat:p2:100", "boat:p3:100", "boat:p2:50"} {
		b.Steps[i].Plan.Actions[0].ID = id
	}
	var got []party
	for _, f := range newTimeline(b, nil).Flags {
		got = append(got, f.Party)
	}
	if diff := cmp.Diff([]party{byGame, byGame, byGame, byModel}, got); diff != "" {
		t.Error(diff)
	}
}

func TestAFailedRunIsFlaggedOnce(t *testing.T) {
	for script, want := range map[string]string{"..": "1-1 harness: Run failed", ".c": "1-1 harness: Check failed: clock"} {
		b := scripted("a", script)
		b.Run.Status = record.Failed
		if diff := cmp.Diff([]string{want}, brief(newTimeline(b, nil).Flags)); diff != "" {
			t.Errorf("%s: %s", script, diff)
		}
	}
}

func TestALaterVerdictReachesItsAction(t *testing.T) {
	b := sampleMatch("a", 3)
	b.Steps[0].Outcome.Verdicts[0].State = record.Started
	b.Steps[2].Outcome.Verdicts = []record.Verdict{{Step: 0, State: record.Destroyed}, {Step: 9}, {Step: 1, Slot: -1}}
	d := newTimeline(b, nil).Decisions
	if first := d[0].Actions[0]; len(first.Verdicts) != 2 || first.last().State != record.Destroyed || d[2].Actions[0].last().State != record.Pending {
		t.Errorf("first %+v, last %+v", first, d[2].Actions[0])
	}
}

func TestTargetsComeFromIntents(t *testing.T) {
	for intent, want := range map[string]target{
		`{"type":"attack","targetID":"rival"}`:          {Player: new(1)},
		`{"type":"attack","targetID":null}`:             {},
		`{"type":"allianceReject","requestor":"rival"}`: {Player: new(1)},
		`{"type":"breakAlliance","recipient":"gone"}`:   {},
		`{"type":"boat","dst":0}`:                       {Tile: new(0)},
		`{"type":"build_unit","tile":77}`:               {Tile: new(77)},
		``:                                              {},
	} {
		if diff := cmp.Diff(want, targetOf(json.RawMessage(intent), samplePlayers)); diff != "" {
			t.Errorf("%s: %s", intent, diff)
		}
	}
}

func TestRunsPartWhereTheirIntentsDo(t *testing.T) {
	a, b := sampleMatch("a", 5), sampleMatch("b", 4)
	b.Run.Setup.Rules, a.Run.Setup.Rules = "full-1", "published-1"
	renamed := record.Action{ID: "other-name", Intent: json.RawMessage(`{"troops":90,"targetID":null,"type":"attack"}`)}
	b.Steps[0].Plan.Actions = []record.Action{hold, renamed}
	b.Steps[2].Plan.Actions = []record.Action{attack, hold}
	b.Steps[3].Plan = nil
	c := compare(a, b)
	if !cmp.Equal(c.Differ, []int{203}) || !cmp.Equal(c.Unlike, []string{"rules"}) {
		t.Errorf("differ at %v, unlike in %v", c.Differ, c.Unlike)
	}
}

func TestADisprovedOutcomeIsTheHarnesssFault(t *testing.T) {
	b := scripted("a", "...")
	b.Run.Contradicted = []record.Contradiction{{Decision: 1, Action: "boat", Recorded: record.Completed, Found: record.Unsuccessful, Evidence: "never sailed"}}
	want := []flag{flagAt(1, byHarness, "Outcome disproved", "boat is recorded as completed, but the engine shows failed: never sailed.")}
	got, _ := findFlags(b, nil)
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}
