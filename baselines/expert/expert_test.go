package expert_test

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/ofb-project/ofb/baselines/expert"
	"github.com/ofb-project/ofb/tasks"
	"github.com/ofb-project/ofb/tasks/openfront/engine"
	"github.com/ofb-project/ofb/tasks/openfront/menu"
	"github.com/ofb-project/ofb/tasks/openfront/scenario"
)

// position is a state, and what the engine would answer about it.
type position struct {
	engine.State
	// empty is the empty tiles in reach by land, and island those that a boat reaches.
	empty, island int
}

// player has the capacity that the game gives its land, filled to a share.
func player(number, tiles, contact int, full float64) engine.Player {
	capacity := 100_000 + 2000*math.Pow(float64(tiles), 0.6)
	return engine.Player{
		Number: number, ID: fmt.Sprint("p", number), Type: engine.NationType, Tiles: tiles, Troops: full * capacity, MaxTroops: capacity,
		Units: map[string]int{}, Contact: contact, Attackable: true, Attitude: 2, Relation: 2,
	}
}

// quiet has the agent at 40% of capacity beside two smaller nations, with nothing to do.
func quiet() *position {
	prices := map[string]int64{}
	for _, unit := range slices.Concat(engine.Structures, engine.Nukes, []string{engine.Warship}) {
		prices[unit] = 125_000
	}
	p := &position{State: engine.State{
		Tick: 3001, Width: 1000, LandTiles: 210_000, Border: engine.Border{Tiles: 900, Shore: 100}, Own: engine.Moment{Prices: prices},
		Players: []engine.Player{player(1, 100_000, 0, 0.4), player(2, 40_000, 150, 0.4), player(3, 70_000, 300, 0.4)},
	}}
	p.Players[0].Type, p.Players[0].Attackable = engine.HumanType, false
	return p
}

func (p *position) fill(player int, share float64) {
	p.Players[player].Troops = share * p.Players[player].MaxTroops
}

func (p *position) ally(player int) {
	p.Players[player].Attackable, p.Players[player].CanRequest = false, false
	p.Own.Alliances = append(p.Own.Alliances, engine.Alliance{With: p.Players[player].ID, Ends: p.Tick + 2000})
}

func (p *position) attackedBy(player int, troops float64) {
	p.Own.Attackers = append(p.Own.Attackers, p.Players[player].ID)
	p.Players[0].Incoming = append(p.Players[0].Incoming, engine.Attack{From: p.Players[player].ID, Troops: troops})
}

// menu has a landing, a site, a post and an aim wherever it asks for one.
func (p position) menu(rules string) *menu.Menu {
	p.LandTiles += p.empty + p.island
	p.Border.Empty = min(p.empty, 50)
	m := menu.Draft(scenario.Defaults().Under(rules), &p.State)
	q := m.Query()
	a := engine.Answers{EmptyReachable: p.empty, Landings: map[string][]engine.Landing{}, Posts: map[string]int{}, Sites: map[string][]engine.Site{}}
	for i, landing := range q.Landings {
		if p.Player(landing.Target) != nil {
			a.Landings[landing.Target] = []engine.Landing{{Tile: i, Ticks: 200}}
		} else if p.island > 0 {
			a.Landings[landing.Target] = []engine.Landing{{Tile: i, Ticks: 200, Tiles: p.island}}
		}
	}
	for _, id := range q.Posts {
		a.Posts[id] = 505
	}
	if q.Sites != nil {
		for _, unit := range q.Sites.Types {
			a.Sites[unit] = []engine.Site{{Anchor: 500, Tile: 500, Depth: 9}}
		}
	}
	for _, aim := range q.Aims {
		a.Aims = append(a.Aims, engine.Aim{Unit: aim.Unit, Target: aim.Target, Structures: 1})
	}
	m.Complete(a)
	return m
}

func question(tb testing.TB, m *menu.Menu, scale float64) *tasks.Question {
	tb.Helper()
	seen, err := json.Marshal(m.Observe(menu.History{}, scale))
	if err != nil {
		tb.Fatal(err)
	}
	return &tasks.Question{Observation: seen, Menu: m.Offered(), Allows: func(a, b string) bool {
		_, err := m.Approve(a, b)
		return err == nil
	}}
}

// pick returns the pair of a variation, which the guard must approve.
func pick(t *testing.T, variation uint64, m *menu.Menu, scale float64) string {
	t.Helper()
	attempt, err := expert.New(variation).Answer(t.Context(), question(t, m, scale))
	if err != nil {
		t.Fatal(err)
	}
	var p tasks.Pick
	if err := json.Unmarshal([]byte(attempt.Reply.Text), &p); err != nil {
		t.Fatal(err)
	}
	if _, err := m.Approve(p.Action1, p.Action2); err != nil {
		t.Fatal(err)
	}
	return p.Action1 + " " + p.Action2
}

// menus draws positions with up to eight opponents.
func menus(rules string) (all []*menu.Menu) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 80 {
		p := quiet()
		p.Tick, p.Own.Gold, p.Own.Ships = r.IntN(12_000), r.Int64N(400_000), r.IntN(4)
		p.empty, p.island = r.IntN(2)*r.IntN(30_000), r.IntN(2)*r.IntN(30_000)
		p.Players, p.LandTiles = p.Players[:1], p.Players[0].Tiles
		p.fill(0, r.Float64())
		for i := range r.IntN(9) {
			rival := player(i+2, 1+r.IntN(120_000), r.IntN(2)*r.IntN(500), r.Float64())
			rival.Type = []string{engine.NationType, engine.BotType}[r.IntN(2)]
			rival.CanRequest, rival.Units[engine.Port] = r.IntN(2) == 0, r.IntN(2)
			p.Players, p.LandTiles = append(p.Players, rival), p.LandTiles+rival.Tiles
			switch r.IntN(6) {
			case 0, 1:
				p.ally(i + 1)
			case 2:
				p.attackedBy(i+1, r.Float64()*rival.MaxTroops/2)
			}
		}
		all = append(all, p.menu(rules))
	}
	return all
}

func TestEachRuleFiresWhereItShould(t *testing.T) {
	for _, c := range []struct {
		name, want string
		change     func(p *position)
	}{
		{"saves", "hold:1 hold:2", func(*position) {}},
		{"settles", "expand:neutral:100 expand:neutral:100", func(p *position) { p.empty = 90_000 }},
		{"leaves fallout", "hold:1 hold:2", func(p *position) { p.empty, p.FalloutTiles = 9000, 9000 }},
		{"sails", "boat:neutral:100 hold:2", func(p *position) { p.island = 50_000 }},
		{"leaves an islet", "hold:1 hold:2", func(p *position) { p.island = 120 }},
		{"builds a City", "build:City hold:2", func(p *position) { p.Own.Gold = 125_000 }},
		{"builds a Port for a partner", "build:Port hold:2", func(p *position) { p.Own.Gold, p.Players[2].Units[engine.Port] = 125_000, 1 }},
		{"attacks the weaker", "attack:p2:100 attack:p2:100", func(p *position) { p.fill(0, 0.7) }},
		{"attacks whoever has spent its troops", "attack:p3:100 attack:p3:100", func(p *position) { p.fill(0, 0.7); p.fill(2, 0.1) }},
		{"avoids Defense Posts", "attack:p3:100 attack:p3:100", func(p *position) { p.fill(0, 0.7); p.Players[1].Fortified = 0.9 }},
		{"waits out full armies", "hold:1 hold:2", func(p *position) { p.fill(0, 0.6); p.fill(1, 0.9); p.fill(2, 0.9) }},
		{"spends all at the end", "attack:p2:100 attack:p2:100", func(p *position) { p.fill(0, 0.6); p.fill(1, 0.9); p.fill(2, 0.9); p.Tick = 11_901 }},
		{"invades", "boat:p2:100 hold:2", func(p *position) { p.fill(0, 0.8); p.Players[1].Contact = 0; p.ally(2) }},
		{"counters", "counter:p3:100 hold:2", func(p *position) { p.attackedBy(2, 280_000) }},
		{"ignores a token attack", "hold:1 hold:2", func(p *position) { p.attackedBy(2, 20_000) }},
		{"fortifies a short front", "build:Defense Post:p2 counter:p2:100", func(p *position) { p.attackedBy(1, 280_000); p.Own.Gold = 125_000 }},
		{"allies with all but the prey", "alliance:request:p3 hold:2", func(p *position) { p.Players[1].CanRequest, p.Players[2].CanRequest = true, true }},
		{"betrays the last rival", "alliance:break:p2 hold:2", func(p *position) { p.fill(0, 0.9); p.Players[2].Tiles = 0; p.ally(1) }},
		{"bombs at the end", "nuke:Atom Bomb:p2 hold:2", func(p *position) {
			p.Tick, p.Own.Gold, p.Own.Prices[engine.AtomBomb], p.Players[0].Units[engine.MissileSilo] = 11_001, 1000, 1000, 1
		}},
		{"keeps faith beside a strong ally", "hold:1 hold:2", func(p *position) { p.fill(0, 0.9); p.ally(1); p.ally(2) }},
	} {
		p := quiet()
		c.change(p)
		if got := pick(t, 0, p.menu(scenario.Full), engine.TroopScale); got != c.want {
			t.Errorf("%s: picked %s, want %s", c.name, got, c.want)
		}
	}
}

func TestVariationsAreLegalRepeatableAndDistinct(t *testing.T) {
	for _, rules := range []string{scenario.Full, scenario.Published} {
		all, seen := menus(rules), map[string]uint64{}
		for variation := range uint64(4) {
			var picks strings.Builder
			for i, m := range all {
				pair := pick(t, variation, m, engine.TroopScale)
				if again := pick(t, variation, m, engine.TroopScale); again != pair {
					t.Errorf("%s, position %d: variation %d picked %s, then %s", rules, i, variation, pair, again)
				}
				picks.WriteString(pair)
			}
			if other, same := seen[picks.String()]; same {
				t.Errorf("%s: variations %d and %d always pick alike", rules, other, variation)
			}
			seen[picks.String()] = variation
		}
	}
}

func TestTheUnitsOfAnImportedRunChangeNoPick(t *testing.T) {
	for i, m := range menus(scenario.Published) {
		if shown, raw := pick(t, 0, m, engine.TroopScale), pick(t, 0, m, 1); shown != raw {
			t.Errorf("position %d: picked %s, but %s in the engine's units", i, shown, raw)
		}
	}
}

func BenchmarkAnswer(b *testing.B) {
	var questions []*tasks.Question
	for _, m := range menus(scenario.Full) {
		questions = append(questions, question(b, m, engine.TroopScale))
	}
	agent := expert.New(1)
	for i := 0; b.Loop(); i++ {
		if _, err := agent.Answer(b.Context(), questions[i%len(questions)]); err != nil {
			b.Fatal(err)
		}
	}
}
