// Package menu turns the engine's facts into what the agent sees and may do.
// It is pure: the same facts always give the same observation and menu.
package menu

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks/openfront/action"
	"github.com/ofb-project/ofb/tasks/openfront/engine"
	"github.com/ofb-project/ofb/tasks/openfront/scenario"
)

// Entry is a legal action, with what the pair rules need to know of it.
type Entry struct {
	record.Entry

	// target is the engine's ID of the player concerned; empty for empty land or nobody.
	target string
	stance stance
	troops float64
	// unit is what the entry makes or upgrades, and site where a structure would stand.
	unit string
	site *int
	// landing is where a boat would land, and warship the one that it moves.
	landing *engine.Landing
	warship int
	// spare ranks the variants of an action, of which a full menu drops the highest first.
	spare int
}

// stance is what an entry means for its target.
type stance int

const (
	indifferent stance = iota
	cooperates
	opposes
)

// Menu is one decision's legal actions.
type Menu struct {
	Entries []Entry
	Policy  Policy

	scenario scenario.Scenario
	rules    scenario.Rules
	state    *engine.State
	answers  engine.Answers
	// rivals are those shown, and leftOut counts the other living ones.
	rivals   []*engine.Player
	leftOut  int
	withheld []Withheld
}

// Draft begins a menu from the first round of facts. Put its Query to the engine, then call Complete.
func Draft(s scenario.Scenario, state *engine.State) *Menu {
	m := &Menu{scenario: s, rules: s.RuleSet(), state: state}
	m.chooseRivals()
	return m
}

// Complete fills in the policy and the entries from the answers to Query.
func (m *Menu) Complete(answers engine.Answers) {
	m.answers = answers
	m.Policy = m.policy()
	m.add("hold", action.Hold1, "Hold the first slot", nil).Slots = []int{1}
	m.add("hold", action.Hold2, "Hold the second slot", nil).Slots = []int{2}
	m.offerWithdrawals()
	m.offerTroops()
	m.offerPurchases()
	m.offerPatrols()
	m.offerDiplomacy()
	m.offerGifts()
	m.arrange()
}

// add appends an entry for either slot. The pointer is good until the next add.
func (m *Menu) add(category, id, label string, intent *engine.Intent) *Entry {
	e := Entry{Entry: record.Entry{ID: id, Category: category, Label: label, Slots: []int{1, 2}}}
	if intent != nil {
		e.Intent = intent.JSON()
	}
	m.Entries = append(m.Entries, e)
	return &m.Entries[len(m.Entries)-1]
}

var categories = []string{"hold", "retreat", "expand", "attack", "boat", "build", "upgrade", "move", "diplomacy"}

// arrange orders the entries. Over the cap, variants go first, and then the categories take turns so that none is crowded out.
func (m *Menu) arrange() {
	slices.SortStableFunc(m.Entries, func(a, b Entry) int {
		order := slices.Index(categories, a.Category) - slices.Index(categories, b.Category)
		if m.rules.SortByID {
			return cmp.Or(order, strings.Compare(a.ID, b.ID))
		}
		return order
	})
	over := len(m.Entries) - m.rules.MaxEntries
	if over <= 0 {
		return
	}
	place, round, taken := map[string]int{}, map[string]int{}, map[string]int{}
	for i, e := range m.Entries {
		place[e.ID], round[e.ID] = i, taken[e.Category]
		taken[e.Category]++
	}
	slices.SortStableFunc(m.Entries[2:], func(a, b Entry) int { return cmp.Or(a.spare-b.spare, round[a.ID]-round[b.ID]) })
	if m.Entries = m.Entries[:m.rules.MaxEntries]; !m.rules.SortByID {
		slices.SortFunc(m.Entries, func(a, b Entry) int { return place[a.ID] - place[b.ID] })
	}
	m.withhold("room for "+strconv.Itoa(over)+" more entries", "the menu is full", nil)
}

// Offered lists the entries as they are stored and guarded.
func (m *Menu) Offered() []record.Entry {
	entries := make([]record.Entry, len(m.Entries))
	for i, e := range m.Entries {
		entries[i] = e.Entry
		if p := m.state.Player(e.target); p != nil {
			entries[i].Target = m.ref(p)
		}
	}
	return entries
}

// Withheld is a kind of action that a rule keeps off the menu.
type Withheld struct {
	Kind    string   `json:"kind"`
	Why     string   `json:"why"`
	Targets []string `json:"targets,omitempty"`
}

func (m *Menu) withhold(kind, why string, target *engine.Player) {
	i := slices.IndexFunc(m.withheld, func(w Withheld) bool { return w.Kind == kind && w.Why == why })
	if i < 0 {
		i, m.withheld = len(m.withheld), append(m.withheld, Withheld{Kind: kind, Why: why})
	}
	if target != nil {
		m.withheld[i].Targets = append(m.withheld[i].Targets, m.ref(target))
	}
}

// ref is the ID under which the agent knows a player.
func (m *Menu) ref(p *engine.Player) string {
	if m.rules.ShortIDs {
		return "p" + strconv.Itoa(p.Number)
	}
	return p.ID
}
