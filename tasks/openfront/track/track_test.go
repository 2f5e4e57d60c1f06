package track

import (
	"fmt"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks/openfront/engine"
)

// match feeds a Tracker one decision at a time.
type match struct {
	Tracker
	t    *testing.T
	now  engine.Moment
	step int
}

func newMatch(t *testing.T) *match {
	return &match{t: t, now: engine.Moment{Tick: 3, Alive: true, Troops: 9000}}
}

// play submits intents, applies each change as the next tick, and compares the verdicts.
func (m *match) play(intents []engine.Intent, changes []func(*engine.Moment), want ...string) {
	m.t.Helper()
	state := &engine.State{Width: 100, Own: m.now, Players: []engine.Player{{ID: "me"}}}
	var actions []record.Action
	for _, intent := range intents {
		actions = append(actions, record.Action{ID: intent.Type, Intent: intent.JSON()})
	}
	m.Submit(m.step, actions, state)
	m.step++
	for _, change := range changes {
		m.now.Tick++
		change(&m.now)
		state.Journal.Moments = append(state.Journal.Moments, m.now)
	}
	var got []string
	report := m.Follow(state)
	for _, v := range report.Verdicts {
		got = append(got, fmt.Sprintf("%d.%d %s: %s", v.Step, v.Slot, v.State, v.Evidence))
	}
	if diff := cmp.Diff(want, append(got, report.Unordered...)); diff != "" {
		m.t.Error(diff)
	}
}

type changes = []func(*engine.Moment)

func attack(target string) engine.Intent {
	return engine.Intent{Type: engine.IntentAttack, TargetID: engine.Target(target), Troops: 1000}
}

func TestMergedAttacksStayOpenAndCountOnlyTheirTargetsLand(t *testing.T) {
	m := newMatch(t)
	m.play([]engine.Intent{attack("a"), attack("b")}, changes{func(now *engine.Moment) {
		now.Sent, now.Attacks = 2000, []engine.Attack{{ID: "one", Target: "a"}, {ID: "two", Target: "b"}}
	}}, "0.0 started: attack one", "0.1 started: attack two")
	m.play([]engine.Intent{attack("a")}, changes{func(now *engine.Moment) {
		now.Sent, now.Gained, now.Attacks = 3000, map[string]int{"a": 30}, []engine.Attack{{ID: "three", Target: "a"}}
	}, func(now *engine.Moment) {
		now.Gained, now.Attacks = map[string]int{"a": 50, "": 900}, nil
	}}, "0.0 started: merged into attack three", "0.1 destroyed: ended with no land taken", "1.0 started: attack three",
		"0.0 completed: took 50 tiles", "1.0 completed: took 50 tiles")
}

func TestACounterThatIsSwallowedStillCounts(t *testing.T) {
	newMatch(t).play([]engine.Intent{attack("a")}, changes{func(now *engine.Moment) {
		now.Sent, now.Attackers = 1000, []string{"a"}
	}}, "0.0 completed: cancelled 100 attacking troops")
}

func TestOneOfTwoEqualAttacksIsMissed(t *testing.T) {
	newMatch(t).play([]engine.Intent{attack("a"), attack("a")}, changes{func(now *engine.Moment) {
		now.Sent, now.Attacks = 1000, []engine.Attack{{ID: "one", Target: "a"}}
	}}, "0.0 started: attack one", "0.1 failed: the game's state shows neither the action nor a reason against it")
}

func TestTwoBoatsAreTwoShips(t *testing.T) {
	shore := 42
	boat := engine.Intent{Type: engine.IntentBoat, Dst: &shore, Troops: 1000}
	ship := func(id int, fate string) engine.Unit {
		return engine.Unit{ID: id, Type: engine.Transport, Target: shore, TargetOwner: "a", Troops: 1000, New: fate == "", Fate: fate}
	}
	m := newMatch(t)
	m.play([]engine.Intent{boat, boat}, changes{
		func(now *engine.Moment) { now.Units = []engine.Unit{ship(1, ""), ship(2, "")} },
		func(now *engine.Moment) {
			now.Units = []engine.Unit{ship(1, engine.Sunk), ship(2, engine.Ended)}
			now.Sent, now.Attacks = 1000, []engine.Attack{{ID: "raid", Target: "a", Source: &shore}}
		},
		func(now *engine.Moment) { now.Units, now.Attacks, now.Gained = nil, nil, map[string]int{"a": 7} },
	}, "0.0 started: boat 1 sailed", "0.1 started: boat 2 sailed", "0.0 destroyed: boat 1 was lost at sea",
		"0.1 started: landed, attack raid", "0.1 completed: took 7 tiles")
	m.play([]engine.Intent{boat, boat}, changes{func(now *engine.Moment) { now.Ships, now.Units = 3, []engine.Unit{ship(3, "")} }},
		"1.0 started: boat 3 sailed", "1.1 failed: never sailed: 3 boats were afloat")
}

func TestBoatsThatLandTogetherHaveAnInvasionEach(t *testing.T) {
	shore := 42
	boat := engine.Intent{Type: engine.IntentBoat, Dst: &shore, Troops: 1000}
	ships := func(fate string) (units []engine.Unit) {
		for id := 1; id <= 2; id++ {
			units = append(units, engine.Unit{ID: id, Type: engine.Transport, Target: shore, Troops: 1000, New: fate == "", Fate: fate})
		}
		return units
	}
	newMatch(t).play([]engine.Intent{boat, boat}, changes{
		func(now *engine.Moment) { now.Units = ships("") },
		func(now *engine.Moment) {
			now.Units, now.Attacks = ships(engine.Ended), []engine.Attack{{ID: "one", Source: &shore}, {ID: "two", Source: &shore}}
		},
	}, "0.0 started: boat 1 sailed", "0.1 started: boat 2 sailed", "0.0 started: landed, attack one", "0.1 started: landed, attack two")
}

func TestAStructureLostUnfinishedIsDestroyed(t *testing.T) {
	site := 505
	newMatch(t).play([]engine.Intent{{Type: engine.IntentBuild, Unit: engine.City, Tile: &site}}, changes{
		func(*engine.Moment) {},
		func(now *engine.Moment) {
			now.Units = []engine.Unit{{ID: 1, Type: engine.City, Tile: 507, New: true, Building: true}, {ID: 2, Type: engine.Port, New: true}}
		},
		func(now *engine.Moment) { now.Units = []engine.Unit{{ID: 1, Fate: engine.Captured}} },
	}, "0.0 started: under construction", "0.0 destroyed: lost before it was finished", "tick 5: a Port appeared")
}

func TestAnOrderThatFailsDoesNotTakeItsNeighboursUnit(t *testing.T) {
	lost, held := 505, 521
	newMatch(t).play([]engine.Intent{
		{Type: engine.IntentBuild, Unit: engine.DefensePost, Tile: &lost}, {Type: engine.IntentBuild, Unit: engine.DefensePost, Tile: &held},
	}, changes{func(*engine.Moment) {}, func(now *engine.Moment) {
		now.Units = []engine.Unit{{ID: 1, Type: engine.DefensePost, Tile: held, New: true, Building: true}}
		now.Unmet = []engine.Unmet{{Unit: engine.DefensePost, Tile: lost, Owner: "a"}, {Unit: engine.DefensePost, Tile: held, Owner: "me", Legal: true}}
	}}, "0.0 failed: the site had been lost", "0.1 started: under construction")

	newMatch(t).play([]engine.Intent{
		{Type: engine.IntentBoat, Dst: &lost, Troops: 1000}, {Type: engine.IntentBoat, Dst: &held, Troops: 1000},
	}, changes{func(now *engine.Moment) {
		now.Units = []engine.Unit{{ID: 1, Type: engine.Transport, Target: held, Troops: 1000, New: true}}
		now.Unmet = []engine.Unmet{{Unit: engine.Transport, Tile: lost, Owner: "me"}, {Unit: engine.Transport, Tile: held, Legal: true}}
	}}, "0.0 failed: never sailed: the shore had become yours", "0.1 started: boat 1 sailed")
}

func TestACounterCountsThoughTheAttackThatSwallowedItIsGone(t *testing.T) {
	m := newMatch(t)
	m.now.Attackers = []string{"a"}
	m.play([]engine.Intent{attack("a")}, changes{func(now *engine.Moment) { now.Sent, now.Attackers = 1000, nil }},
		"0.0 completed: cancelled 100 attacking troops")
}

func TestAnAllyEliminatedInThatTickExplainsAnExtensionThatDidNothing(t *testing.T) {
	for canExtend, want := range map[bool]string{
		false: "0.0 failed: the ally had been eliminated",
		true:  "0.0 failed: the game's state shows neither the action nor a reason against it",
	} {
		m := newMatch(t)
		m.now.Alliances = []engine.Alliance{{With: "a", CanExtend: true}}
		m.play([]engine.Intent{{Type: engine.IntentExtend, Recipient: "a"}}, changes{func(now *engine.Moment) {
			now.Alliances = []engine.Alliance{{With: "a", CanExtend: canExtend}}
		}}, want)
	}
}
