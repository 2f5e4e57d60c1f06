package menu

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/ofb-project/ofb/tasks/openfront/engine"
)

// chooseRivals lists the living opponents. On a crowded map it keeps those that matter most.
func (m *Menu) chooseRivals() {
	m.rivals = slices.DeleteFunc(m.state.Ranking(), func(p *engine.Player) bool { return p == m.state.Self() })
	// Seats are always shown, and take the place of three others at most.
	seats := len(slices.DeleteFunc(slices.Clone(m.rivals), func(p *engine.Player) bool { return p.Type != engine.HumanType }))
	if limit := m.rules.MaxRivals + max(0, seats-3); m.rules.MaxRivals > 0 && len(m.rivals) > limit {
		largest := m.rivals[0]
		slices.SortStableFunc(m.rivals, func(a, b *engine.Player) int {
			return cmp.Or(
				first(a.Type == engine.HumanType, b.Type == engine.HumanType),
				cmp.Compare(m.incoming(b), m.incoming(a)),
				first(m.threatens(a), m.threatens(b)),
				first(a == largest, b == largest),
				first(m.isRequester(a), m.isRequester(b)),
				first(m.renewable(a), m.renewable(b)),
				first(a.Contact > 0 && a.Attackable, b.Contact > 0 && b.Attackable),
				b.Contact-a.Contact,
				cmp.Compare(m.distance(a), m.distance(b)),
			)
		})
		m.rivals, m.leftOut = m.rivals[:limit], len(m.rivals)-limit
	}
	slices.SortFunc(m.rivals, func(a, b *engine.Player) int {
		if m.rules.ShortIDs {
			return a.Number - b.Number
		}
		return strings.Compare(a.ID, b.ID)
	})
}

// first orders true before false.
func first(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	}
	return 1
}

// incoming sums the troops with which a player attacks the agent.
func (m *Menu) incoming(p *engine.Player) (troops float64) {
	for _, attack := range m.state.Self().Incoming {
		if attack.From == p.ID {
			troops += attack.Troops
		}
	}
	return troops
}

func (m *Menu) threatens(p *engine.Player) bool {
	return slices.ContainsFunc(m.state.Threats, func(t engine.Threat) bool { return t.From == p.ID })
}

func (m *Menu) attacking(p *engine.Player) bool {
	return slices.Contains(m.state.Own.Attackers, p.ID) && !m.allied(p.ID)
}

func (m *Menu) allied(id string) bool { return m.state.Own.Alliance(id) != nil }

func (m *Menu) isRequester(p *engine.Player) bool {
	return slices.Contains(m.state.Own.Requesters, p.ID)
}

func (m *Menu) renewable(p *engine.Player) bool {
	alliance := m.state.Own.Alliance(p.ID)
	return alliance != nil && alliance.CanExtend
}

// offset is the way from one tile to another, east and south.
func (m *Menu) offset(from, to int) (dx, dy float64) {
	x0, y0 := m.state.XY(from)
	x1, y1 := m.state.XY(to)
	return float64(x1 - x0), float64(y1 - y0)
}

func (m *Menu) distance(p *engine.Player) float64 {
	return math.Hypot(m.offset(m.state.Self().Center, p.Center))
}

// direction is the compass point of a tile, seen from the middle of the agent's land.
func (m *Menu) direction(tile int) string {
	dx, dy := m.offset(m.state.Self().Center, tile)
	eighth := int(math.Round(math.Atan2(dy, dx) / (math.Pi / 4)))
	return [...]string{"E", "SE", "S", "SW", "W", "NW", "N", "NE"}[(eighth+8)%8]
}
