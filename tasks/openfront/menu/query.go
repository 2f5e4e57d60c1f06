package menu

import (
	"slices"

	"github.com/ofb-project/ofb/tasks/openfront/engine"
)

// Bounds on the search for a landing site.
const (
	landingTries = 4
	// flankDistance is how far from the agent's shore a landing on a neighbour must be.
	flankDistance = 20
	// smallestIsland is the least empty land worth a boat.
	smallestIsland = 100
)

// Query lists what the engine must be asked. Each question costs it a search,
// so none is asked whose answer could not matter.
func (m *Menu) Query() engine.Query {
	q := engine.Query{
		EmptyLand: m.rules.Explain && m.state.Border.Empty > 0,
		Landings:  m.landingQueries(),
		Sites:     m.siteQuery(),
		Dock:      m.affords(engine.Warship) && m.owns(engine.Port),
	}
	for _, p := range m.rivals {
		allied := m.allied(p.ID)
		if m.rules.Explain {
			q.Borders = append(q.Borders, p.ID)
		}
		if m.rules.Aimed && p.Contact > 0 && m.affords(engine.DefensePost) {
			q.Posts = append(q.Posts, p.ID)
		}
		if m.rules.AllOrders && m.owns(engine.Warship) && !allied {
			q.Stations = append(q.Stations, p.ID)
		}
		for _, nuke := range engine.Nukes {
			if m.owns(engine.MissileSilo) && m.affords(nuke) && (!m.rules.Aimed || !allied) {
				q.Aims = append(q.Aims, engine.AimQuery{Unit: nuke, Target: p.ID, Best: m.rules.Aimed})
			}
		}
	}
	if m.rules.AllOrders && m.owns(engine.Warship) {
		q.Stations = append(q.Stations, m.state.Self().ID)
	}
	return q
}

func (m *Menu) affords(unit string) bool { return m.state.Own.Prices[unit] <= m.state.Own.Gold }

func (m *Menu) owns(unit string) bool { return m.state.Self().Units[unit] > 0 }

// emptyTiles counts the land that nobody owns.
func (m *Menu) emptyTiles() int {
	tiles := m.state.LandTiles
	for _, p := range m.state.Players {
		tiles -= p.Tiles
	}
	return tiles
}

// portBound says why no boat can leave, or nothing if one can.
func (m *Menu) portBound() string {
	switch {
	case m.state.Border.Shore == 0:
		return "you have no shore"
	case m.state.Own.Ships >= engine.MaxShips:
		return "3 are afloat"
	}
	return ""
}

func (m *Menu) landingQueries() (queries []engine.LandingQuery) {
	if m.portBound() != "" {
		return nil
	}
	emergency := m.defendsOnly()
	if m.rules.AnyShore && !emergency && m.emptyTiles() >= smallestIsland {
		for _, target := range []string{engine.NearestEmpty, engine.LargestEmpty} {
			queries = append(queries, engine.LandingQuery{Target: target, Tries: landingTries, MinTiles: smallestIsland})
		}
	}
	for _, p := range m.rivals {
		wanted := m.countered(p) || !emergency && m.gate(p) == ""
		switch {
		case !p.Attackable || !wanted:
		case m.rules.AnyShore && p.Contact > 0:
			queries = append(queries, engine.LandingQuery{Target: p.ID, Tries: landingTries, MinDistance: flankDistance})
		case m.rules.AnyShore:
			queries = append(queries, engine.LandingQuery{Target: p.ID, Tries: landingTries})
		case p.Contact == 0:
			queries = append(queries, engine.LandingQuery{Target: p.ID, Sweep: true})
		}
	}
	return queries
}

// rearStructures lists the structures that can go in the rear, of those that the agent can pay for.
func (m *Menu) rearStructures() []string {
	return slices.DeleteFunc(slices.Clone(engine.Structures), func(unit string) bool {
		return !m.affords(unit) || m.rules.Aimed && unit == engine.DefensePost
	})
}

// standIn is the type whose sites are asked for in place of unit's: all but a port fit the same ground.
func (m *Menu) standIn(unit string) string {
	if unit == engine.Port {
		return unit
	}
	units := m.rearStructures()
	return units[slices.IndexFunc(units, func(u string) bool { return u != engine.Port })]
}

func (m *Menu) siteQuery() *engine.SiteQuery {
	var types []string
	for _, unit := range m.rearStructures() {
		if unit == m.standIn(unit) {
			types = append(types, unit)
		}
	}
	if types == nil {
		return nil
	}
	return &engine.SiteQuery{
		Types:  types,
		Front:  m.rules.Aimed,
		Land:   ranks(m.rules.LandAnchors, m.state.Self().Tiles),
		Border: ranks(m.rules.BorderAnchors, m.state.Border.Tiles),
		Shore:  ranks(m.rules.ShoreAnchors, m.state.Border.Shore),
	}
}

func ranks(quantiles []float64, count int) (list []int) {
	if count == 0 {
		return nil
	}
	for _, q := range quantiles {
		list = append(list, int(float64(count-1)*q))
	}
	return list
}
