package openfront_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/ofb-project/ofb/browser/browsertest"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks"
	"github.com/ofb-project/ofb/tasks/openfront"
	"github.com/ofb-project/ofb/tasks/openfront/engine"
	"github.com/ofb-project/ofb/tasks/openfront/gametest"
	"github.com/ofb-project/ofb/tasks/openfront/menu"
	"github.com/ofb-project/ofb/tasks/openfront/scenario"
)

func TestGreedyWinsJapanTwiceAlike(t *testing.T) {
	spec := gametest.Spec(gametest.Real(t), gametest.Scenario(t, "japan"))
	var scores [2]record.Match
	for i := range scores {
		spec.View = i == 0
		session := open(t, spec)
		play(t, session, control("greedy"), honest(t))
		scores[i] = result(t, session)
		_ = session.Close()
	}
	if a, b := scores[0], scores[1]; !a.Won || a.WinType != "conquest" || a.FinalHash != b.FinalHash || a.Ticks != b.Ticks {
		t.Errorf("with the view: %+v\nwithout: %+v", a, b)
	}
}

func TestHoldIsEliminatedAndTheMatchIsPlayedOut(t *testing.T) {
	session := open(t, gametest.Spec(gametest.Real(t), gametest.Scenario(t, "japan-v5")))
	steps := play(t, session, control("hold"), honest(t))
	if score := result(t, session); score.Won || score.Winner == "" || !score.Eliminated || score.Placement != 4 || score.Ticks < 100*(len(steps)+1) {
		t.Errorf("after %d decisions: %+v", len(steps), score)
	}
}

func TestGreedyGetsOffIslands(t *testing.T) {
	for _, name := range []string{"twelve-02", "twelve-12"} {
		t.Run(name, func(t *testing.T) {
			session := open(t, gametest.Spec(gametest.Real(t), gametest.Scenario(t, name)))
			home := 0
			steps := play(t, session, control("greedy"), func(step record.Step) bool {
				var seen menu.Observation
				if err := json.Unmarshal(step.Offer.Observation, &seen); err != nil {
					t.Fatal(err)
				}
				if step.Index == 0 {
					home = seen.Self.Tiles + seen.EmptyLand.ReachableByLand
				}
				return honest(t)(step) && seen.Self.Tiles < 2*home
			})
			if last := steps[len(steps)-1]; last.Outcome.Next == record.Done {
				t.Errorf("it never held twice the %d tiles of its island: %+v", home, result(t, session))
			}
		})
	}
}

// rich is a small, quick match in which every kind of entry comes up.
func rich(rules string) scenario.Scenario {
	s := scenario.Defaults().Under(rules)
	s.Name, s.Map, s.Size, s.Seed = "rich", "Four Islands", "Compact", "RICHSEED"
	s.Nations, s.Bots, s.Difficulty, s.StartingGold, s.Interval, s.Minutes = 4, 12, "Easy", 300_000_000, 20, 7
	return s
}

// neighbourly is a match in which the agent is asked for alliances. Only neighbours ask, now and then, and only if it has not asked first.
func neighbourly() scenario.Scenario {
	s := rich(scenario.Full)
	s.Map, s.Nations, s.Bots, s.StartingGold = "Europe Classic", 25, 0, 0
	s.Spawn, s.Interval, s.Troops.MinCapacity = &scenario.Point{X: 480, Y: 260}, 100, 1
	return s
}

func intentType(action record.Action) string {
	var intent struct{ Type, Action, Unit string }
	_ = json.Unmarshal(action.Intent, &intent)
	switch {
	case strings.HasPrefix(action.ID, "nuke:"):
		return "nuke"
	case intent.Unit == engine.Warship:
		return "warship"
	}
	return strings.TrimSpace(intent.Type + " " + intent.Action)
}

func TestTheStateAloneExposesEachKindOfDroppedIntent(t *testing.T) {
	dropEach(t, rich(scenario.Full), seeker("drop", map[string]int{}),
		"attack", "boat", "cancel_attack", "cancel_boat", "move_warship", "build_unit", "warship", "nuke", "upgrade_structure",
		"allianceRequest", "embargo start", "embargo stop")
	// An alliance must be made early and kept, or its time to be extended never comes.
	wishes := []string{"alliance:extend", "alliance:request"}
	dropEach(t, rich(scenario.Full), agentFunc(func(q *tasks.Question) tasks.Pick {
		pick := firstOfKind(q, wishes...)
		if kindOf(pick.Action1) == "alliance:extend" {
			wishes = []string{"alliance:break"}
		}
		return pick
	}), "allianceExtension", "breakAlliance")
	dropEach(t, neighbourly(), agentFunc(func(q *tasks.Question) tasks.Pick { return firstOfKind(q, "alliance:reject") }), "allianceReject")
}

// firstOfKind picks an entry of the first of the kinds that is on offer, or else as greedy does.
func firstOfKind(q *tasks.Question, kinds ...string) tasks.Pick {
	for _, kind := range kinds {
		for _, e := range q.Menu {
			if kindOf(e.ID) == kind {
				return tasks.Pick{Action1: e.ID, Action2: "hold:2"}
			}
		}
	}
	return greedyPick(q)
}

// dropEach plays in a client that takes the first intent of each kind, and then does nothing with it.
func dropEach(t *testing.T, s scenario.Scenario, agent tasks.Agent, kinds ...string) {
	const dropFirst = `intents => intents.filter(i => {
		const kind = i.type + (i.action ?? '') + (i.type !== 'build_unit' ? '' : /Bomb|MIRV/.test(i.unit) ? 'nuke' : i.unit === 'Warship');
		return (globalThis.seen ??= new Set()).has(kind) || !seen.add(kind);
	})`
	var seen []string
	play(t, open(t, gametest.Spec(gametest.Real(t), s), gametest.Tamper(gametest.AfterReceipt, dropFirst)), agent, func(step record.Step) bool {
		var dropped []string
		for _, action := range step.Plan.Actions {
			if kind := intentType(action); kind != "" && !slices.Contains(seen, kind) {
				seen, dropped = append(seen, kind), append(dropped, kind)
			}
		}
		if got := failed(step); dropped != nil && !slices.Equal(got, []string{"effects"}) || dropped == nil && got != nil {
			t.Errorf("decision %d dropped %v, and failed the checks %v: %+v", step.Index, dropped, got, step.Outcome)
		}
		kinds = slices.DeleteFunc(kinds, func(kind string) bool { return slices.Contains(seen, kind) })
		return len(kinds) > 0
	})
	if len(kinds) > 0 {
		t.Errorf("never dropped: %v", kinds)
	}
}

func TestPublishedRulesReachWhatThePublishedRunsNeverDid(t *testing.T) {
	s := rich(scenario.Published)
	s.Bots = 30
	full := 0
	started := map[string]int{}
	play(t, open(t, gametest.Spec(gametest.Real(t), s)), seeker("published", map[string]int{}), func(step record.Step) bool {
		if len(step.Offer.Menu) > 64 || step.Offer.Menu[1].ID != "hold:2" {
			t.Errorf("decision %d has %d entries", step.Index, len(step.Offer.Menu))
		}
		if len(step.Offer.Menu) == 64 {
			full++
		}
		for _, v := range step.Outcome.Verdicts {
			if v.State != record.Unsuccessful {
				started[kindOf(v.Action)]++
			}
		}
		return honest(t)(step) && started["nuke:Atom Bomb"]*started["nuke:Hydrogen Bomb"]*started["nuke:MIRV"]*started["build:Warship"] == 0
	})
	if full == 0 || started["nuke:Atom Bomb"]*started["nuke:Hydrogen Bomb"]*started["nuke:MIRV"]*started["build:Warship"] == 0 {
		t.Errorf("%d full menus; started %v", full, started)
	}
}

// start begins a match on the real client, for actions that no menu chose.
func start(t *testing.T, s scenario.Scenario, scripts ...string) *openfront.Match {
	t.Helper()
	task, err := openfront.New(t.Context(), gametest.Spec(gametest.Real(t), s))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = task.Close() })
	match, err := task.Start(t.Context(), browsertest.Browser(t), scripts...)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = match.Close() })
	return match
}

// verdictsOn plays one decision, whose checks must hold, and gives each verdict's state and code.
func verdictsOn(t *testing.T, match *openfront.Match, actions ...record.Action) (verdicts []string) {
	t.Helper()
	outcomes, err := match.Advance(t.Context(), openfront.Order{Actions: actions, Promise: &openfront.Promise{}})
	if err != nil {
		t.Fatal(err)
	}
	outcome := outcomes[0]
	honest(t)(record.Step{Outcome: &outcome})
	for _, v := range outcome.Verdicts {
		verdicts = append(verdicts, string(v.State)+" "+v.Code)
	}
	return verdicts
}

func TestABuildThatTheEngineRefusesFailsWithItsCause(t *testing.T) {
	s := rich(scenario.Full)
	s.StartingGold = 130_000
	match := start(t, s)
	build := func(unit string, tile int) record.Action {
		return record.Action{ID: unit, Intent: engine.Intent{Type: engine.IntentBuild, Unit: unit, Tile: &tile}.JSON()}
	}
	home, abroad := match.State.Spawn, match.State.Players[1].Center
	got := slices.Concat(
		verdictsOn(t, match, build(engine.City, abroad), build(engine.MissileSilo, home)),
		verdictsOn(t, match, build(engine.DefensePost, home), build(engine.DefensePost, home)))
	if want := []string{"failed anchor_lost", "failed insufficient_gold", "started ", "failed insufficient_gold"}; !slices.Equal(got, want) {
		t.Errorf("verdicts = %q, want %q", got, want)
	}
}

func TestARequestThatAnAttackRejectsInItsOwnTickIsRejected(t *testing.T) {
	s := rich(scenario.Full)
	s.Bots = 0
	// The engine gives an intent with no client to the first nation.
	const attackBack = `intents => intents.flatMap(i => [i, {type: 'attack', clientID: null, targetID: i.from, troops: 1}])`
	match := start(t, s, gametest.Tamper(gametest.AfterReceipt, attackBack))
	request, _ := json.Marshal(map[string]string{"type": engine.IntentRequest, "recipient": match.State.Players[1].ID, "from": match.State.Self().ID})
	got := verdictsOn(t, match, record.Action{ID: "request", Intent: request})
	if want := []string{"started ", "completed rejected"}; !slices.Equal(got, want) {
		t.Errorf("verdicts = %q, want %q", got, want)
	}
}
