package position

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks/openfront/action"
	"github.com/ofb-project/ofb/tasks/openfront/engine"
	"github.com/ofb-project/ofb/tasks/openfront/menu"
)

// Kind is that of the best move, or "wait" where a hold is nearly as good.
func (p Position) Kind() string {
	const nearly = 75
	if p.Metrics(0)[record.Score] >= nearly {
		return KindOf(action.Hold1)
	}
	return KindOf(p.Menu[p.Best()].ID)
}

// KindOf names the kind of a move.
func KindOf(id string) string {
	switch kind := action.Kind(id); {
	case action.IsHold(id):
		return "wait"
	case kind == "counter" || kind == "retreat" || kind == "recall" || strings.HasPrefix(id, "build:"+engine.DefensePost):
		return "defend"
	case action.Means(id) == "sea":
		return "sail"
	case kind == "expand":
		return kind
	case kind == "attack" || kind == "nuke" || kind == "move":
		return "attack"
	}
	return strings.ToLower(action.Use(id))
}

// Phases are the thirds of a match's time.
var Phases = []string{"early", "middle", "late"}

// Phase is one of Phases.
func (p Position) Phase() string { return Phases[len(Phases)*len(p.Picks)/p.Scenario.Decisions()] }

// situation is a decision as the agent sees it.
type situation struct {
	menu.Observation
	entries []record.Entry
}

// families are the situations of the ten probes in Fahim Ahmed's benchmark. They say what is asked, never what is right.
var families = []struct {
	name string
	is   func(situation) bool
}{
	{"free land", func(s situation) bool { return s.offers("expand:") }},
	{"free land at full capacity", func(s situation) bool { return s.offers("expand:") && s.Self.TroopCapacityPercent >= 85 }},
	{"drained by an expansion", func(s situation) bool { return s.last("expand:", "") && s.Self.TroopCapacityPercent < 35 }},
	{"two targets", func(s situation) bool {
		return s.count(func(p menu.Opponent) bool { return s.offers("attack:" + p.ID + ":") }) >= 2
	}},
	{"an even fight", func(s situation) bool {
		return s.count(func(p menu.Opponent) bool {
			return s.offers("attack:"+p.ID+":") && p.TroopsRelativeToSelf > 0.75 && p.TroopsRelativeToSelf < 1.33
		}) > 0
	}},
	{"one attacker", func(s situation) bool { return s.count(s.attacks) == 1 }},
	{"two attackers", func(s situation) bool { return s.count(s.attacks) >= 2 }},
	{"a stalled attack", func(s situation) bool {
		return s.offers("retreat:") && s.count(func(p menu.Opponent) bool {
			return slices.ContainsFunc(s.Self.OutgoingAttacks, func(a menu.Outgoing) bool { return a.Target != nil && *a.Target == p.ID && 4*a.Troops < p.Troops })
		}) > 0
	}},
	{"a rival overseas", func(s situation) bool {
		return s.count(func(p menu.Opponent) bool { return !p.SharedBorder && s.offers("boat:"+p.ID) }) > 0
	}},
	{"a failed or lost build", func(s situation) bool {
		lost := slices.ContainsFunc(s.Events, func(e menu.Event) bool { return e.To == s.Self.ID && slices.Contains(engine.Structures, e.Unit) })
		return s.offers("build:") && (lost || s.last("build:", string(record.Unsuccessful)) || s.last("build:", string(record.Destroyed)))
	}},
}

// FamilyNames lists all families.
func FamilyNames() (names []string) {
	for _, f := range families {
		names = append(names, f.name)
	}
	return names
}

// Families lists those that a decision belongs to.
func Families(observation json.RawMessage, entries []record.Entry) (names []string) {
	s := situation{entries: entries}
	_ = json.Unmarshal(observation, &s.Observation) // one that cannot be read belongs to few
	for _, f := range families {
		if f.is(s) {
			names = append(names, f.name)
		}
	}
	return names
}

func (s situation) offers(prefix string) bool {
	return slices.ContainsFunc(s.entries, func(e record.Entry) bool { return strings.HasPrefix(e.ID, prefix) })
}

func (s situation) attacks(p menu.Opponent) bool {
	return slices.ContainsFunc(s.Self.IncomingAttacks, func(a menu.Incoming) bool { return a.From == p.ID })
}

func (s situation) count(is func(menu.Opponent) bool) (n int) {
	for _, p := range s.Opponents {
		if is(p) {
			n++
		}
	}
	return n
}

// last reports whether the last decision had such an action, with such an outcome.
func (s situation) last(id, outcome string) bool {
	for _, recent := range s.RecentDecisions[max(0, len(s.RecentDecisions)-1):] {
		for i, done := range recent.Actions[:min(len(recent.Actions), len(recent.Outcomes))] {
			if strings.HasPrefix(done, id) && strings.HasPrefix(recent.Outcomes[i], outcome) {
				return true
			}
		}
	}
	return false
}
