package menu

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/ofb-project/ofb/guard"
	"github.com/ofb-project/ofb/tasks/openfront/engine"
	"github.com/ofb-project/ofb/tasks/openfront/scenario"
)

// game has the agent at 80% of capacity, a weak neighbour and a weak rival overseas.
func game() *engine.State {
	rival := func(n int, id string, contact int) engine.Player {
		return engine.Player{Number: n, ID: id, Name: id, Tiles: 1000, Troops: 100_000, MaxTroops: 500_000, Contact: contact, Attackable: true, CanRequest: true}
	}
	prices := map[string]int64{}
	for _, unit := range slices.Concat(engine.Structures, engine.Nukes, []string{engine.Warship}) {
		prices[unit] = 125_000
	}
	return &engine.State{
		Tick: 1003, Width: 100, LandTiles: 10_000, Border: engine.Border{Tiles: 100, Shore: 10, Empty: 5}, Own: engine.Moment{Prices: prices},
		Players: []engine.Player{{Number: 1, ID: "me", Tiles: 2000, Troops: 800_000, MaxTroops: 1_000_000}, rival(2, "near", 30), rival(3, "far", 0)},
	}
}

func attacked(state *engine.State, by string, troops float64) *engine.State {
	state.Own.Attackers = append(state.Own.Attackers, by)
	state.Players[0].Incoming = append(state.Players[0].Incoming, engine.Attack{From: by, Troops: troops})
	return state
}

// build answers every question about a landing, a site, a post or an aim with yes.
func build(rules string, state *engine.State, change ...func(*scenario.Scenario)) *Menu {
	s := scenario.Defaults().Under(rules)
	for _, c := range change {
		c(&s)
	}
	m := Draft(s, state)
	q := m.Query()
	a := engine.Answers{Landings: map[string][]engine.Landing{}, Posts: map[string]int{}, Sites: map[string][]engine.Site{}}
	for _, landing := range q.Landings {
		a.Landings[landing.Target] = []engine.Landing{{Tile: 7, Tiles: 500}}
	}
	for _, id := range q.Posts {
		a.Posts[id] = 505
	}
	if q.Sites != nil {
		for _, unit := range q.Sites.Types {
			a.Sites[unit] = []engine.Site{{Anchor: 1, Tile: 1, Depth: 3}, {Anchor: 500, Tile: 501, Depth: 9}, {Anchor: 2, Tile: 2, Depth: 9}}
		}
	}
	for _, aim := range q.Aims {
		a.Aims = append(a.Aims, engine.Aim{Unit: aim.Unit, Target: aim.Target, Structures: 1})
	}
	m.Complete(a)
	return m
}

func ids(m *Menu, kinds ...string) string {
	var list []string
	for _, e := range m.Entries {
		if e.is(kinds...) {
			list = append(list, e.ID)
		}
	}
	return strings.Join(list, " ")
}

func expect(t *testing.T, got, want any) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestPolicySplitsWhatIsAboveTheReserve(t *testing.T) {
	expect(t, build(scenario.Published, game()).Policy, Policy{Combat, 0.35, 350_000, 450_000, 225_000})
	expect(t, build(scenario.Published, attacked(game(), "near", 1)).Policy, Policy{Emergency, 0.15, 150_000, 650_000, 325_000})
}

func TestAnAttackEndsOffenceOnlyUnderThePublishedRules(t *testing.T) {
	troopKinds := []string{"expand", "attack", "counter", "boat", "counter-boat"}
	published := build(scenario.Published, attacked(game(), "near", 9000))
	expect(t, ids(published, troopKinds...), "counter:near:25")
	expect(t, string(published.Entries[2].Intent), `{"type":"attack","targetID":"near","troops":4500}`)

	full := build(scenario.Full, attacked(game(), "near", 900_000))
	expect(t, full.Policy.Mode, Emergency)
	expect(t, ids(full, troopKinds...), "expand:neutral:25 expand:neutral:50 expand:neutral:100 "+
		"counter:p2:25 counter:p2:50 counter:p2:100 boat:neutral:25 boat:neutral:100 "+
		"counter-boat:p2:25 counter-boat:p2:100 boat:p3:25 boat:p3:100")
}

func TestEachRuleThatWithholdsSaysSo(t *testing.T) {
	why := func(state *engine.State, change ...func(*scenario.Scenario)) string {
		return fmt.Sprint(build(scenario.Full, state, change...).Observe(History{}, 10).Withheld)
	}
	with := func(change func(*engine.State)) *engine.State {
		state := game()
		change(state)
		return state
	}
	tired := with(func(s *engine.State) { s.Players[0].Troops = 540_000 })
	outnumbered := with(func(s *engine.State) { s.Players[1].Troops = 800_000 })
	expect(t, why(game()), "[]")
	expect(t, why(tired)+why(outnumbered)+why(attacked(game(), "near", 80_000)), "[][][]")
	expect(t, why(tired, func(s *scenario.Scenario) { s.Troops.MinCapacity = 0.55 }), "[{attack, boat troops under 55% of capacity [p2 p3]}]")
	expect(t, why(outnumbered, func(s *scenario.Scenario) { s.Troops.WeakerOnly = true }), "[{attack, boat target has as many troops or more [p2]}]")
	expect(t, why(game(), func(s *scenario.Scenario) { s.Troops.CombatReserve, s.Troops.MinForce = 0.79, 0.2 }),
		"[{attack, boat slot budget under 20% of the target's troops [p2 p3]}]")
	expect(t, why(with(func(s *engine.State) { s.Players[0].Troops = 1 })), "[{expand, attack, boat no troops above the reserve []}]")
	expect(t, why(with(func(s *engine.State) { s.Own.Ships = 3 })), "[{boat 3 are afloat []}]")
	expect(t, why(attacked(game(), "near", 80_000), func(s *scenario.Scenario) { s.Troops.DefendOnly = true }),
		"[{expand, attack, boat emergency: incoming troops are 10% of yours or more []}]")
}

func TestPairRules(t *testing.T) {
	state := game()
	state.Own.Ships, state.Own.Gold, state.Own.Attacks = 2, 300_000, []engine.Attack{{ID: "x", Target: "near"}}
	state.Own.Units = []engine.Unit{{ID: 4, Type: engine.City, Upgradable: true}}
	state.Players[0].Units = map[string]int{engine.MissileSilo: 1}
	menus := map[string]*Menu{scenario.Full: build(scenario.Full, state), scenario.Published: build(scenario.Published, state)}
	for _, c := range []struct{ rules, first, second, refusal string }{
		{scenario.Published, "attack:near:100", "boat:far:100", "only one player"},
		{scenario.Full, "attack:p2:100", "boat:p3:100", ""},
		{scenario.Published, "boat:far:100", "boat:far:100", ""},
		{scenario.Full, "boat:p3:100", "boat:p2:100", "2 boats are afloat"},
		{scenario.Published, "attack:near:25", "alliance:request:near", "one cooperates"},
		{scenario.Full, "alliance:request:p2", "nuke:Atom Bomb:p2", "one cooperates"},
		{scenario.Full, "alliance:request:p2", "attack:p2:25", "one cooperates"},
		{scenario.Full, "alliance:request:p3", "attack:p2:25", ""},
		{scenario.Full, "embargo:start:p2", "embargo:start:p2", "only once"},
		{scenario.Published, "retreat:x", "attack:near:25", ""},
		{scenario.Full, "retreat:x", "attack:p2:25", "would absorb"},
		{scenario.Full, "build:City", "upgrade:City", "may cost 375000 gold"},
		{scenario.Full, "build:Factory", "upgrade:City", ""},
		{scenario.Full, "build:City", "build:Defense Post:p2", "one site"},
		{scenario.Full, "nuke:Atom Bomb:p2", "nuke:MIRV:p3", "only one nuke"},
		{scenario.Published, "build:City:500", "hold:2", ""},
		{scenario.Published, "hold:1", "build:City:500", "only action1"},
		{scenario.Full, "hold:1", "attack:near:25", "not on the menu"},
	} {
		_, err := menus[c.rules].Approve(c.first, c.second)
		refusal, _ := errors.AsType[*guard.Refusal](err)
		if (err == nil) != (c.refusal == "") || err != nil && !strings.Contains(refusal.Message, c.refusal) {
			t.Errorf("%+v: %v", c, err)
		}
	}
}

func TestTwoBoatsNeedTwoLandingSites(t *testing.T) {
	if _, err := build(scenario.Full, game()).Approve("boat:p3:25", "boat:p3:100"); err == nil || !strings.Contains(err.Error(), "shore taken") {
		t.Errorf("error = %v", err)
	}
}

func TestNoNukeIsOfferedAgainstAnAlly(t *testing.T) {
	state := game()
	state.Own.Gold, state.Own.Alliances = 125_000, []engine.Alliance{{With: "near"}}
	state.Players[0].Units = map[string]int{engine.MissileSilo: 1}
	expect(t, ids(build(scenario.Full, state), "nuke"), "nuke:Atom Bomb:p3 nuke:Hydrogen Bomb:p3 nuke:MIRV:p3")
}

func crowd(n int) *engine.State {
	state := game()
	for i := len(state.Players); i < n; i++ {
		state.Players = append(state.Players, engine.Player{Number: i + 1, ID: fmt.Sprint("bot", i), Tiles: 10, MaxTroops: 1, Center: i, Attackable: true, CanRequest: true})
	}
	return state
}

func TestOverTheCapCategoriesTakeTurns(t *testing.T) {
	m := build(scenario.Published, crowd(40))
	var head []string
	for _, e := range m.Entries[:8] {
		head = append(head, e.Category)
	}
	expect(t, len(m.Entries), 64)
	expect(t, head, []string{"hold", "hold", "expand", "attack", "boat", "diplomacy", "expand", "attack"})
}

func TestAFullMenuDropsVariantsBeforeAnyTarget(t *testing.T) {
	state := crowd(7)
	state.Own.Gold, state.Players[0].Units = 1e9, map[string]int{engine.MissileSilo: 1}
	for i := range state.Players[1:] {
		state.Players[1+i].Contact = 1
	}
	m := build(scenario.Full, state)
	expect(t, len(m.Entries), 64)
	for _, p := range m.rivals {
		for _, id := range []string{"attack:%s:100", "boat:%s:100", "alliance:request:%s", "nuke:MIRV:%s"} {
			if _, err := m.Approve(fmt.Sprintf(id, m.ref(p)), "hold:2"); err != nil {
				t.Error(err)
			}
		}
	}
}

func TestTheObservationHoldsWhatAPlayerSees(t *testing.T) {
	state := game()
	state.FalloutTiles = 7500
	near := &state.Players[1]
	near.Type, near.Attitude, near.Relation, near.Units, near.Building = engine.NationType, 0, 3, map[string]int{engine.AtomBomb: 1, engine.City: 3}, map[string]int{engine.City: 1}
	near.Outgoing = []engine.Attack{{From: "near", Target: "far", Troops: 500}, {From: "near", Target: "me", Troops: 70}}
	state.Players[2].Incoming = near.Outgoing[:1]
	seen := build(scenario.Full, state).Observe(History{}, 10)
	rival := seen.Opponents[0]
	expect(t, seen.Self.TerritoryPercent, 80.0)
	expect(t, []any{rival.Relation, rival.Units, rival.TotalOutgoingTroops, len(rival.OutgoingAttacks)}, []any{"hostile", map[string]int{engine.City: 2}, int64(57), 1})
	expect(t, []any{seen.Opponents[1].TotalIncomingTroops, len(seen.Opponents[1].IncomingAttacks)}, []any{int64(0), 0})
}

func TestACrowdedMapKeepsTheRivalsThatMatter(t *testing.T) {
	state := attacked(crowd(400), "bot399", 10)
	state.Own.Requesters, state.Players[200].Tiles = []string{"bot300"}, 3000
	seen := build(scenario.Full, state).Observe(History{}, 10)
	var shown []string
	for _, p := range seen.Opponents {
		shown = append(shown, p.ID)
	}
	expect(t, shown, []string{"p2", "p3", "p101", "p201", "p301", "p400"})
	expect(t, seen.OpponentsLeftOut, 393)
}

func TestPeopleSeeATenthOfTheEnginesTroops(t *testing.T) {
	m := build(scenario.Full, game())
	e := m.Entries[slices.IndexFunc(m.Entries, func(e Entry) bool { return e.ID == "attack:p2:100" })]
	expect(t, e.Label, "Attack near by land with 22,500 troops (100% of the slot's budget; 35% reserve)")
	expect(t, string(e.Intent), `{"type":"attack","targetID":"near","troops":225000}`)
	expect(t, m.Observe(History{}, engine.TroopScale).Self.Troops, int64(80_000))
}

func TestGiftsGoToAlliedSeatsAndNeverOverspend(t *testing.T) {
	state := game()
	state.Own.Gold, state.Own.Alliances = 200_000, []engine.Alliance{{With: "near"}, {With: "far"}}
	state.Players[1].TakesGifts, state.Players[1].Troops = true, 400_000
	shared := func(s *scenario.Scenario) { s.Seats = 3 }
	gifts := func(m *Menu) (list []string) {
		for _, e := range m.Offered() {
			if strings.HasPrefix(e.ID, "give-") {
				list = append(list, fmt.Sprintf("%s %s %d %d %q %s", e.ID, e.Target, e.Troops, e.Gold, e.Note, e.Intent))
			}
		}
		return list
	}
	expect(t, gifts(build(scenario.Full, state)), []string(nil))
	expect(t, gifts(build(scenario.Full, state, shared)), []string{
		`give-troops:p2:25 p2 5625 0 "" {"type":"donate_troops","recipient":"near","troops":56250}`,
		`give-troops:p2:100 p2 10000 0 "they have room for 10000" {"type":"donate_troops","recipient":"near","troops":100000}`,
		`give-gold:p2:25 p2 0 50000 "" {"type":"donate_gold","recipient":"near","gold":50000}`,
		`give-gold:p2:100 p2 0 200000 "" {"type":"donate_gold","recipient":"near","gold":200000}`,
	})

	state.Players[2].TakesGifts = true
	m := build(scenario.Full, state, shared)
	for pair, refusal := range map[[2]string]string{
		{"give-gold:p2:25", "give-gold:p3:25"}:       "",
		{"give-troops:p2:100", "expand:neutral:100"}: "",
		{"give-gold:p2:100", "give-gold:p3:25"}:      "may cost 250000 gold",
		{"build:City", "give-gold:p2:100"}:           "may cost 325000 gold",
		{"give-gold:p2:25", "give-troops:p2:25"}:     "one gift to a player",
		{"give-troops:p2:25", "alliance:break:p2"}:   "one cooperates",
	} {
		if _, err := m.Approve(pair[0], pair[1]); (err == nil) != (refusal == "") || err != nil && !strings.Contains(err.Error(), refusal) {
			t.Errorf("%v: %v", pair, err)
		}
	}

	state.Own.Gold, state.Players[1].Troops, state.Players[2].TakesGifts = 0, state.Players[1].MaxTroops, false
	expect(t, gifts(build(scenario.Full, state, shared)), []string(nil))
}
