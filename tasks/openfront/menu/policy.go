package menu

import (
	"fmt"
	"math"
	"slices"

	"github.com/ofb-project/ofb/tasks/openfront/engine"
)

// Policy is how many troops a decision may spend, in engine units.
type Policy struct {
	Mode string
	// Reserve is the share of capacity that Floor keeps at home.
	Reserve float64
	Floor   float64
	// Budget is each slot's half of Spendable, so no pair can spend a troop twice.
	Spendable, Budget float64
}

// The modes of the troop policy.
const (
	Emergency = "emergency"
	Combat    = "combat"
	Expansion = "expansion"
)

func (m *Menu) policy() Policy {
	self, reserves := m.state.Self(), m.scenario.Troops
	p := Policy{Mode: Expansion, Reserve: reserves.ExpansionReserve}
	switch {
	case m.emergency():
		p.Mode, p.Reserve = Emergency, reserves.EmergencyReserve
	case slices.ContainsFunc(m.rivals, m.inReach):
		p.Mode, p.Reserve = Combat, reserves.CombatReserve
	}
	p.Floor = math.Ceil(self.MaxTroops * p.Reserve)
	p.Spendable = max(0, math.Floor(self.Troops)-p.Floor)
	p.Budget = math.Floor(p.Spendable / 2)
	return p
}

// threat sums the attacks by players that are not allies, and reports whether there are any.
func (m *Menu) threat() (troops float64, attacked bool) {
	for _, attack := range m.state.Self().Incoming {
		if !m.allied(attack.From) {
			troops, attacked = troops+attack.Troops, true
		}
	}
	return troops, attacked
}

func (m *Menu) emergency() bool {
	troops, attacked := m.threat()
	return attacked && troops >= m.rules.TokenAttack*m.state.Self().Troops
}

// defendsOnly reports whether expansion and offence are withheld.
func (m *Menu) defendsOnly() bool {
	return (m.rules.DefendOnly || m.scenario.Troops.DefendOnly) && m.emergency()
}

// inReach reports whether a rival calls for the combat reserve. Where boats go to any shore, only a common border does.
func (m *Menu) inReach(p *engine.Player) bool {
	bySea := !m.rules.AnyShore && len(m.answers.Landings[p.ID]) > 0
	return p.Attackable && (p.Contact > 0 || bySea && m.gate(p) == "")
}

// gate says which rule withholds offence against a rival, or nothing if none does.
func (m *Menu) gate(p *engine.Player) string {
	self, policy := m.state.Self(), m.scenario.Troops
	switch {
	case self.Troops/self.MaxTroops < policy.MinCapacity:
		return fmt.Sprintf("troops under %s of capacity", percent(policy.MinCapacity))
	case policy.WeakerOnly && self.Troops <= p.Troops:
		return "target has as many troops or more"
	}
	return ""
}

func percent(share float64) string { return fmt.Sprintf("%g%%", engine.Round(100*share, 2)) }

// amount is the troops of one entry, and the share of the budget in its ID.
type amount struct {
	share  int
	troops float64
	capped bool
}

// amounts lists the distinct shares of the budget between two bounds. One over the ceiling is cut to it.
func (p Policy) amounts(shares []int, least, ceiling float64) []amount {
	var list []amount
	for _, share := range shares {
		whole := math.Floor(p.Budget * float64(share) / 100)
		a := amount{share, min(whole, ceiling), whole > ceiling}
		if a.troops >= max(1, least) && (len(list) == 0 || list[len(list)-1].troops != a.troops) {
			list = append(list, a)
		}
	}
	return list
}
