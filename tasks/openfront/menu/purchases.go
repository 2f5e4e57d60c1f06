package menu

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"github.com/ofb-project/ofb/tasks/openfront/engine"
)

// worthANuke is the least of a blast that must fall on the target, if none of its structures does.
const worthANuke = 0.5

func (m *Menu) offerPurchases() {
	for _, unit := range m.rearStructures() {
		if sites := m.answers.Sites[m.standIn(unit)]; len(sites) > 0 {
			site := slices.MaxFunc(sites, func(a, b engine.Site) int { return a.Depth - b.Depth })
			m.offerStructure(unit, site)
			m.offerAtFront(unit, site)
		}
	}
	for _, p := range m.rivals {
		if tile, ok := m.answers.Posts[p.ID]; ok {
			id := "build:" + engine.DefensePost + ":" + m.ref(p)
			e := m.buy(id, "Build a Defense Post at the front with "+p.Name, engine.DefensePost, tile)
			e.site, e.Target = &tile, m.ref(p)
		}
	}
	if dock := m.answers.Dock; dock != nil {
		m.buy(m.buildID(engine.Warship, *dock), "Build a Warship near "+m.place(*dock), engine.Warship, *dock)
	}
	for _, aim := range m.answers.Aims {
		m.offerNuke(aim)
	}
	m.offerUpgrades()
}

func (m *Menu) offerStructure(unit string, site engine.Site) {
	e := m.buy(m.buildID(unit, site.Anchor), fmt.Sprintf("Build a %s near %s", unit, m.place(site.Anchor)), unit, site.Anchor)
	// These compete for the one safest site, so a decision can have only one of them.
	e.Slots, e.site = []int{1}, &site.Tile
	if !m.rules.ShortIDs {
		e.Note = "near " + m.place(site.Anchor)
	} else if _, exposed := m.answers.FrontSites[m.standIn(unit)]; exposed {
		e.Note = fromFront(site)
	}
}

// offerAtFront offers a second site, if one is well forward of the rear's.
func (m *Menu) offerAtFront(unit string, rear engine.Site) {
	site, ok := m.answers.FrontSites[m.standIn(unit)]
	if !ok || rear.Depth-site.Depth < engine.StructureGap {
		return
	}
	e := m.buy("build:front:"+unit, fmt.Sprintf("Build a %s at the front, near %s", unit, m.place(site.Anchor)), unit, site.Anchor)
	e.Slots, e.site, e.spare, e.Note = []int{1}, &site.Tile, 2, fromFront(site)
}

func fromFront(site engine.Site) string {
	return english.Plural(site.Depth, "tile", "") + " from the front"
}

func (m *Menu) buildID(unit string, tile int) string {
	if m.rules.ShortIDs {
		return "build:" + unit
	}
	return "build:" + unit + ":" + strconv.Itoa(tile)
}

func (m *Menu) place(tile int) string {
	x, y := m.state.XY(tile)
	return fmt.Sprintf("(%d, %d)", x, y)
}

func (m *Menu) buy(id, label, unit string, tile int) *Entry {
	return m.spend("build", id, label, &engine.Intent{Type: engine.IntentBuild, Unit: unit, Tile: &tile})
}

func (m *Menu) spend(category, id, label string, intent *engine.Intent) *Entry {
	e := m.add(category, id, fmt.Sprintf("%s for %s gold", label, humanize.Comma(m.state.Own.Prices[intent.Unit])), intent)
	e.unit, e.Gold = intent.Unit, m.state.Own.Prices[intent.Unit]
	if !m.rules.AllOrders {
		e.Slots = []int{1}
	}
	return e
}

func (m *Menu) offerNuke(aim engine.Aim) {
	p := m.state.Player(aim.Target)
	if m.rules.Aimed && aim.Structures == 0 && aim.Share < worthANuke {
		return
	}
	e := m.buy("nuke:"+aim.Unit+":"+m.ref(p), fmt.Sprintf("Launch a %s at %s near %s", aim.Unit, p.Name, m.place(aim.Tile)), aim.Unit, aim.Tile)
	if m.rules.Aimed {
		e.target, e.stance, e.Note = p.ID, opposes, "hits "+english.Plural(aim.Structures, "structure", "")
		if aim.Guarded {
			e.Note += ", in range of a SAM"
		}
	}
}

// offerUpgrades offers every structure, or with short IDs only the lowest of
// each type: all of a type cost and gain the same.
func (m *Menu) offerUpgrades() {
	units := slices.Clone(m.state.Own.Units)
	slices.SortStableFunc(units, func(a, b engine.Unit) int { return a.Level - b.Level })
	for _, unit := range units {
		id := "upgrade:" + unit.Type
		if !m.rules.ShortIDs {
			id += ":" + strconv.Itoa(unit.ID)
		}
		if !unit.Upgradable || slices.ContainsFunc(m.Entries, func(e Entry) bool { return e.ID == id }) {
			continue
		}
		label := fmt.Sprintf("Upgrade the level %d %s at %s", unit.Level, unit.Type, m.place(unit.Tile))
		m.spend("upgrade", id, label, &engine.Intent{Type: engine.IntentUpgrade, Unit: unit.Type, Structure: unit.ID}).Note = "level " + strconv.Itoa(unit.Level)
	}
}

func (m *Menu) offerPatrols() {
	for _, p := range append(slices.Clone(m.rivals), m.state.Self()) {
		station, ok := m.answers.Stations[p.ID]
		if !ok {
			continue
		}
		label := fmt.Sprintf("Move warship %d to the coast of %s near %s", station.Ship, p.Name, m.place(station.Tile))
		intent := &engine.Intent{Type: engine.IntentMove, Warships: []int{station.Ship}, Tile: &station.Tile}
		e := m.add("move", "move:"+m.ref(p), label, intent)
		e.warship, e.Target = station.Ship, m.ref(p)
	}
}
