package track

import (
	"slices"

	"github.com/ofb-project/ofb/tasks/openfront/engine"
)

// siteSearch is the farthest, in Manhattan distance, that the engine moves a structure from the tile ordered.
const siteSearch = 22

func (a *action) beginBuild(s *scene) {
	if a.intent.Tile == nil {
		a.failAfter(s, 1)
		return
	}
	kind, tile := a.intent.Unit, *a.intent.Tile
	structure, nuke := slices.Contains(engine.Structures, kind), slices.Contains(engine.Nukes, kind)
	unit := s.claim(a, func(u engine.Unit) bool {
		return u.Type == kind && (structure && s.state.Distance(u.Tile, tile) <= siteSearch || !structure && u.Target == tile)
	})
	switch {
	case unit == nil:
		ticks := 2
		if nuke {
			ticks = engine.ProbeTicks
		}
		unmet := s.now.Refusal(kind, tile)
		refused := unmet != nil && !unmet.Legal
		a.failAfter(s, ticks,
			cause{refused && structure && unmet.Owner != s.state.Self().ID, "anchor_lost", "the site had been lost"},
			cause{refused && s.now.Gold < s.now.Prices[kind], "insufficient_gold", "gold had fallen short"},
			cause{refused, "placement_blocked", "the engine found no site, port or ready silo"})
	case nuke:
		a.start(s, (*action).followNuke, "", "launched")
	case unit.Building:
		a.start(s, (*action).followBuild, "", "under construction")
	default:
		a.complete(s, "%s %d built", kind, unit.ID)
	}
}

func (a *action) followBuild(s *scene) {
	switch unit := s.now.Unit(a.unit); {
	case unit == nil:
	case unit.Fate != "":
		a.destroy(s, "lost before it was finished")
	case !unit.Building:
		a.complete(s, "%s %d built", unit.Type, unit.ID)
	}
}

func (a *action) followNuke(s *scene) {
	switch unit := s.now.Unit(a.unit); {
	case unit == nil || unit.Fate == "":
	case unit.Fate != engine.Ended:
		a.destroy(s, "shot down")
	case unit.Struck || unit.Type == engine.MIRV:
		a.complete(s, "went off")
	default:
		a.destroy(s, "called off by a new alliance")
	}
}

func (a *action) beginUpgrade(s *scene) {
	was, now := a.before.Unit(a.intent.Structure), s.now.Unit(a.intent.Structure)
	if was != nil && now != nil && now.Level > was.Level {
		a.complete(s, "level %d", now.Level)
		return
	}
	a.failAfter(s, 1,
		cause{now == nil || now.Fate != "", "structure_lost", "the structure had been lost"},
		cause{now != nil && s.now.Gold < s.now.Prices[now.Type], "insufficient_gold", "gold had fallen short"})
}

func (a *action) beginMove(s *scene) {
	afloat := false
	for _, id := range a.intent.Warships {
		ship := s.now.Unit(id)
		if ship == nil || ship.Fate != "" {
			continue
		}
		afloat = true
		if a.intent.Tile != nil && ship.Target == *a.intent.Tile {
			a.complete(s, "warship %d has its new patrol", id)
			return
		}
	}
	a.failAfter(s, 1, cause{!afloat, "ship_gone", "the warship had been sunk"})
}
