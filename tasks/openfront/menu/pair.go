package menu

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/ofb-project/ofb/guard"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks/openfront/engine"
)

// Approve returns the actions for a pair of IDs, or a *guard.Refusal. Nothing else makes an action.
func (m *Menu) Approve(first, second string) ([]record.Action, error) {
	places, err := guard.Offered(m.Offered(), first, second)
	if err != nil {
		return nil, err
	}
	a, b := &m.Entries[places[0]], &m.Entries[places[1]]
	if why := m.conflict(a, b); why != "" {
		return nil, guard.Refuse(record.Conflict, "%s and %s cannot be picked together: %s. Change one of them.", a.ID, b.ID, why)
	}
	return []record.Action{{ID: a.ID, Label: a.Label, Intent: a.Intent}, {ID: b.ID, Label: b.Label, Intent: b.Intent}}, nil
}

func (m *Menu) conflict(a, b *Entry) string {
	switch {
	case a.troops+b.troops > m.Policy.Spendable:
		return "they need more troops than can be spent"
	case m.cost(a, b) > m.state.Own.Gold:
		return fmt.Sprintf("they may cost %d gold, and you have %d", m.cost(a, b), m.state.Own.Gold)
	case a.site != nil && b.site != nil && math.Hypot(m.offset(*a.site, *b.site)) < engine.StructureGap:
		return "they would stand on one site"
	case a.target == b.target && a.stance != b.stance && a.stance != indifferent && b.stance != indifferent:
		return "one cooperates with " + m.state.Name(a.target) + " and the other opposes it"
	case m.rules.OneTarget && a.is("attack", "boat") && b.is("attack", "boat") && a.target != b.target:
		return "only one player may be attacked in a decision"
	case m.rules.CheckPairs:
		return m.interference(a, b)
	}
	return ""
}

// interference finds pairs of which the engine would carry out only one.
func (m *Menu) interference(a, b *Entry) string {
	undoes := func(retreat, attack *Entry) bool {
		return retreat.is("retreat") && attack.is("expand", "attack", "counter") && retreat.target == attack.target
	}
	switch {
	case a.landing != nil && b.landing != nil && m.state.Own.Ships+2 > engine.MaxShips:
		return fmt.Sprintf("%d boats are afloat, and the game allows %d", m.state.Own.Ships, engine.MaxShips)
	case a.landing != nil && b.landing != nil && a.landing.Tile == b.landing.Tile:
		return "the second boat would find the shore taken, and turn back with losses"
	case undoes(a, b) || undoes(b, a):
		return "the new attack would absorb the one that is called back"
	case a.is("nuke") && b.is("nuke"):
		return "only one nuke may be launched in a decision"
	case a.is("give-troops", "give-gold") && b.is("give-troops", "give-gold") && a.target == b.target:
		return "the game allows one gift to a player in 10 s"
	case a.warship != 0 && a.warship == b.warship:
		return "they move the same warship"
	}
	return ""
}

// cost is the most that a pair can cost. A purchase may as much as double the
// price of the next of its type, and ports and factories count as one type.
func (m *Menu) cost(a, b *Entry) int64 {
	trade := []string{engine.Port, engine.Factory}
	if a.unit != "" && a.unit == b.unit || slices.Contains(trade, a.unit) && slices.Contains(trade, b.unit) {
		return a.Gold + 2*b.Gold
	}
	return a.Gold + b.Gold
}

// is reports whether the entry's ID begins with one of the kinds.
func (e *Entry) is(kinds ...string) bool {
	kind, _, _ := strings.Cut(e.ID, ":")
	return slices.Contains(kinds, kind)
}
