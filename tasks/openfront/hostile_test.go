package openfront

import (
	"encoding/json"
	"flag"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/ofb-project/ofb/guard"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks"
	"github.com/ofb-project/ofb/tasks/openfront/engine"
	"github.com/ofb-project/ofb/tasks/openfront/menu"
	"github.com/ofb-project/ofb/tasks/openfront/scenario"
)

func randomState(t *rapid.T) *engine.State {
	troops, tile, sometimes := rapid.Float64Range(0, 3e6), rapid.IntRange(0, 9999), rapid.Bool()
	state := &engine.State{Tick: 503, Width: 100, Height: 100, LandTiles: 100_000}
	state.Border = engine.Border{Tiles: 50, Shore: rapid.IntRange(0, 2).Draw(t, "shore"), Empty: rapid.IntRange(0, 1).Draw(t, "empty")}
	own := &state.Own
	own.Gold, own.Ships, own.Prices = rapid.Int64Range(0, 3e6).Draw(t, "gold"), rapid.IntRange(0, 3).Draw(t, "ships"), map[string]int64{}
	units := map[string]int{}
	for i, unit := range slices.Concat(engine.Structures, engine.Nukes, []string{engine.Warship}) {
		own.Prices[unit], units[unit] = rapid.Int64Range(1, 2e6).Draw(t, "price"), rapid.IntRange(0, 1).Draw(t, "units")
		own.Units = append(own.Units, engine.Unit{ID: i + 1, Type: unit, Upgradable: i < len(engine.Structures) && own.Prices[unit] <= own.Gold})
	}
	for n := range rapid.IntRange(2, 14).Draw(t, "players") {
		p := engine.Player{
			Number: n + 1, ID: fmt.Sprint("player", n), Name: "name", Tiles: 1 + tile.Draw(t, "tiles")/2, Units: units,
			Troops: math.Floor(troops.Draw(t, "troops")), MaxTroops: 1 + troops.Draw(t, "capacity"),
			Contact: rapid.IntRange(0, 1).Draw(t, "contact"), Attackable: true, CanRequest: sometimes.Draw(t, "request"),
		}
		switch role := rapid.IntRange(0, 7).Draw(t, "role"); {
		case n == 0:
		case role == 1:
			p.Attackable, p.CanRequest, own.Alliances = false, false, append(own.Alliances, engine.Alliance{With: p.ID, CanExtend: true})
		case role == 2:
			own.Attackers = append(own.Attackers, p.ID)
			state.Players[0].Incoming = append(state.Players[0].Incoming, engine.Attack{From: p.ID, Troops: troops.Draw(t, "incoming") / 5})
		case role == 3:
			own.Requesters, own.Attacks = append(own.Requesters, p.ID), append(own.Attacks, engine.Attack{ID: p.ID, Target: p.ID})
		}
		state.Players = append(state.Players, p)
	}
	return state
}

// randomAnswers says yes to most questions.
func randomAnswers(t *rapid.T, q engine.Query) engine.Answers {
	tile := rapid.IntRange(0, 9999)
	a := engine.Answers{Landings: map[string][]engine.Landing{}, Sites: map[string][]engine.Site{}, Posts: map[string]int{}, Stations: map[string]engine.Station{}}
	for _, landing := range q.Landings {
		a.Landings[landing.Target] = []engine.Landing{{Tile: tile.Draw(t, "landing"), Tiles: tile.Draw(t, "island")}, {Tile: tile.Draw(t, "other")}}
	}
	if q.Sites != nil {
		for _, unit := range q.Sites.Types {
			site := tile.Draw(t, "site")
			a.Sites[unit] = []engine.Site{{Anchor: site, Tile: site}}
		}
	}
	for _, id := range q.Posts {
		a.Posts[id] = tile.Draw(t, "post")
	}
	for _, id := range q.Stations {
		a.Stations[id] = engine.Station{Ship: 10}
	}
	for _, aim := range q.Aims {
		a.Aims = append(a.Aims, engine.Aim{Unit: aim.Unit, Target: aim.Target, Structures: 1})
	}
	return a
}

func hostileReply(t *rapid.T, entries []record.Entry) string {
	id := rapid.Custom(func(t *rapid.T) string {
		id := rapid.SampledFrom(entries).Draw(t, "entry").ID
		return rapid.SampledFrom([]string{id, id, id, id, id, id, id + "0", strings.ToUpper(id), id + " ", "attack:player1:900", ""}).Draw(t, "id")
	})
	reply := tasks.Pick{Action1: id.Draw(t, "first"), Action2: id.Draw(t, "second")}.Attempt().Reply.Text
	open := strings.TrimSuffix(reply, "}")
	return rapid.SampledFrom([]string{
		reply, reply, reply, reply, reply, reply, open, reply + reply, "[" + reply + "]", "null", rapid.String().Draw(t, "junk"),
		open + `,"action3":"hold:1"}`, open + `,"intent":{"type":"attack","troops":1e9}}`, open + `,"action1":{"type":"spawn"}}`,
	}).Draw(t, "reply")
}

// Play sends the plan's intents and nothing else, so the plan is what reaches the page.
func TestNothingOffTheMenuOrOverBudgetIsPlanned(t *testing.T) {
	if f := flag.Lookup("rapid.seed"); f.Value.String() == "0" {
		_ = f.Value.Set("1")
		_ = flag.Set("rapid.checks", "600")
	}
	accepted, refused, fallbacks := 0, 0, 0
	rapid.Check(t, func(t *rapid.T) {
		s := scenario.Defaults().Under(rapid.SampledFrom([]string{scenario.Full, scenario.Published}).Draw(t, "rules"))
		state := randomState(t)
		m := menu.Draft(s, state)
		m.Complete(randomAnswers(t, m.Query()))
		entries := m.Offered()
		if len(entries) > 64 {
			t.Fatalf("%d entries", len(entries))
		}
		for range 20 {
			plan, _ := (&seat{menu: m}).pick(new(tasks.Question), func(_ *tasks.Question, accept func(record.Reply) error) (bool, error) {
				err := accept(record.Reply{Text: hostileReply(t, entries)})
				if _, isRefusal := err.(*guard.Refusal); isRefusal { //nolint:errorlint // it must not be wrapped
					refused++
				} else if accepted++; err != nil {
					t.Fatal(err)
				}
				return err == nil, nil
			})
			if plan.Fallback {
				fallbacks++
			}
			checkPlan(t, s, state, entries, plan.Actions)
		}
	})
	if accepted < 1000 || refused < 1000 || fallbacks != refused {
		t.Errorf("only %d replies were accepted and %d refused, with %d fallbacks", accepted, refused, fallbacks)
	}
}

// checkPlan works the limits out afresh from the state and the intents.
func checkPlan(t *rapid.T, s scenario.Scenario, state *engine.State, entries []record.Entry, actions []record.Action) {
	var troops float64
	var gold int64
	var sites []int
	ships := state.Own.Ships
	for slot, action := range actions {
		if !slices.ContainsFunc(entries, func(e record.Entry) bool {
			return e.ID == action.ID && slices.Contains(e.Slots, slot+1) && string(e.Intent) == string(action.Intent)
		}) {
			t.Fatalf("slot %d holds %+v, which is not on the menu", slot+1, action)
		}
		var intent engine.Intent
		_ = json.Unmarshal(action.Intent, &intent)
		troops, gold = troops+intent.Troops, gold+state.Own.Prices[intent.Unit]
		if intent.Type == engine.IntentBoat {
			ships++
		}
		if intent.Type == engine.IntentBuild && slices.Contains(engine.Structures, intent.Unit) {
			sites = append(sites, *intent.Tile)
		}
		if intent.Type == engine.IntentAttack && state.Own.Alliance(intent.TargetID.ID) != nil {
			t.Fatalf("%s attacks an ally", action.ID)
		}
		if slot == 1 && action.ID == actions[0].ID && intent.Troops == 0 {
			t.Fatalf("%s is used twice", action.ID)
		}
	}
	self := state.Self()
	switch {
	case len(actions) != 2:
		t.Fatalf("%d actions", len(actions))
	case troops > 0 && self.Troops-troops < 0.15*self.MaxTroops:
		t.Fatalf("%v of %v troops break the reserve", troops, self.Troops)
	case gold > state.Own.Gold:
		t.Fatalf("%d of %d gold", gold, state.Own.Gold)
	case ships > engine.MaxShips && s.Rules == scenario.Full:
		t.Fatalf("%d ships", ships)
	case len(sites) == 2 && state.Distance(sites[0], sites[1]) < engine.StructureGap:
		t.Fatalf("two structures at %v", sites)
	}
}
