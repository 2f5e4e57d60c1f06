package openfront_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/ofb-project/ofb/browser/browsertest"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks/openfront"
	"github.com/ofb-project/ofb/tasks/openfront/gametest"
)

func practice(t *testing.T) record.Spec {
	spec := gametest.Spec("", gametest.Scenario(t, "practice"))
	spec.View = true
	return spec
}

func TestPracticeMatchIsTheSameWithTheViewOnOrOff(t *testing.T) {
	spec := practice(t)
	shown := open(t, spec)
	spec.View = false
	hidden := open(t, spec)
	if setup := shown.Setup(); setup.Game != record.Practice || !strings.HasPrefix(setup.Notice, "practice, not OpenFront") {
		t.Errorf("setup = %+v", setup)
	}
	with, without := play(t, shown, control("greedy"), honest(t)), play(t, hidden, control("greedy"), honest(t))
	for _, step := range with {
		step.Outcome.Checks = slices.DeleteFunc(step.Outcome.Checks, func(c record.Check) bool { return c.Name == "view" })
	}
	if diff := cmp.Diff(with, without); diff != "" {
		t.Error(diff)
	}
	if score := result(t, shown); !score.Won || score.Placement != 1 {
		t.Errorf("greedy scored %+v", score)
	}
}

func TestHoldingLosesThePracticeMatch(t *testing.T) {
	session := open(t, practice(t))
	play(t, session, control("hold"), honest(t))
	if score := result(t, session); score.Won || score.Winner == "" || score.Placement != score.Players {
		t.Errorf("hold scored %+v", score)
	}
}

func TestPracticeArenaCarriesOutWhatItOffers(t *testing.T) {
	used := map[string]int{}
	play(t, open(t, practice(t)), seeker("arena", used), honest(t))
	for _, kind := range []string{"expand", "attack", "boat:neutral", "build:City", "upgrade", "embargo:start", "embargo:stop"} {
		if used[kind] == 0 {
			t.Errorf("%s was never on offer: %v", kind, used)
		}
	}
}

func TestAClientThatChangesIntentsFailsACheck(t *testing.T) {
	changes := map[string]string{
		"dropped":      "intents => intents.slice(1)",
		"fewer troops": "intents => intents.map(i => ({...i, troops: i.troops - 500}))",
		"more troops":  "intents => intents.map(i => ({...i, troops: i.troops + 500}))",
		"other target": "intents => intents.map(i => ({...i, targetID: 'arena002'}))",
		"extra":        "(intents, turn) => turn === 3 ? [...intents, {type: 'embargo', targetID: 'arena002', action: 'start'}] : intents",
		"extra, later": "(intents, turn) => turn === 50 ? [{type: 'attack', targetID: null, troops: 900}] : intents",
	}
	for where, check := range map[string]string{gametest.BeforeReceipt: "intents", gametest.AfterReceipt: "effects"} {
		for name, change := range changes {
			t.Run(where+"/"+name, func(t *testing.T) {
				spec := practice(t)
				spec.View = false
				steps := play(t, open(t, spec, gametest.Tamper(where, change)), control("greedy"), func(record.Step) bool { return false })
				if got := failed(steps[0]); !slices.Contains(got, check) {
					t.Errorf("failed checks = %v, want %s among them", got, check)
				}
			})
		}
	}
}

func TestAPageThatDisagreesWithTheEngineFailsACheck(t *testing.T) {
	const stale = `{ const view = ofb.view; ofb.view = () => view() && {...view(), players: () => view().players().map(p => ({...p, gold: () => 7}))} }`
	steps := play(t, open(t, practice(t), stale), control("hold"), func(record.Step) bool { return false })
	if got := failed(steps[0]); !slices.Equal(got, []string{"view"}) {
		t.Errorf("failed checks = %v", got)
	}
}

func TestAPageThatPartsFromTheEngineInTheLastIntervalFailsACheck(t *testing.T) {
	const late = `{ const view = ofb.view; ofb.view = () => view()?.ticks() > 603 ? {...view(), players: () => []} : view() }`
	s := gametest.Scenario(t, "practice")
	s.Minutes = 1
	spec := gametest.Spec("", s)
	spec.View = true
	for _, step := range play(t, open(t, spec, late), control("hold"), nil) {
		if got, last := failed(step), step.Outcome.Next == record.Done; slices.Equal(got, []string{"view"}) != last {
			t.Errorf("decision %d failed %v", step.Index, got)
		}
	}
}

func TestADriftedRosterIsRefused(t *testing.T) {
	s := gametest.Scenario(t, "practice")
	s.Opponents = []string{"Alder", "Birch", "Oak"}
	task, err := openfront.New(t.Context(), gametest.Spec("", s))
	if err != nil {
		t.Fatal(err)
	}
	defer task.Close()
	if _, err = task.Open(t.Context(), browsertest.Browser(t)); err == nil || !strings.Contains(err.Error(), "gives Alder, Birch, Cedar") {
		t.Errorf("error = %v", err)
	}
}
