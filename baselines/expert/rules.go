package expert

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks/openfront/engine"
	"github.com/ofb-project/ofb/tasks/openfront/menu"
)

// Shares of the troop capacity. Growth peaks at 0.42, and is down by a third at 0.15 and at 0.75.
const (
	keptInPeace = 0.16
	keptInWar   = 0.3
	brimming    = 0.75
)

// longVoyage is the seconds after which a boat often finds its land taken. Only three may be afloat.
const longVoyage = 130

// play runs the rules, the most urgent first, until both slots are filled.
func (t *turn) play() {
	t.rank()
	t.fortify()
	t.defend()
	t.befriend(true)
	if t.home < t.capacity(0.6) || t.Self.Gold > 2_000_000 {
		t.build()
	}
	t.sail(t.Self.Tiles / 8)
	// An expansion that still has troops for as much land again is held back by its front.
	if t.sent("") <= 1.5*emptyPrice*float64(max(0, t.Self.TilesChange)) {
		t.settle(t.Self.Tiles / 25)
	}
	if !t.betray() {
		t.attack()
	}
	t.build()
	t.settle(0)
	t.sail(t.Self.Tiles / 200)
	t.befriend(false)
	t.bomb()
}

// fortify covers a short front with an enemy that is stronger, or attacks in force.
func (t *turn) fortify() {
	for _, p := range t.rivals {
		threat := p.MaxTroops > t.Self.MaxTroops && p.BorderTiles < 120 && t.fresh() < t.Self.Tiles/2 || t.incoming(p.ID) > 0.25*t.home && p.BorderTiles < 200
		if threat && !p.Allied && p.BorderTiles > 15 && p.YourFortifiedPercent < 50 && t.take("Fortify the front.", t.offers(p.ID, "build:"+engine.DefensePost)...) {
			return
		}
	}
}

// defend cancels the largest attack, if it is large enough to take land cheaply or troops are idle.
func (t *turn) defend() {
	if len(t.Opponents) == 0 {
		return
	}
	p := least(t.Opponents, func(p menu.Opponent) float64 { return -t.incoming(p.ID) })
	troops := t.incoming(p.ID)
	if idle := t.home > t.capacity(0.55); troops <= 0.04*t.home || troops <= 0.25*t.home && !idle {
		return
	}
	if spare := t.spare(keptInWar, p.ID); spare-troops > 0.7*float64(p.Troops) {
		troops = spare
	}
	t.send("Counter the attack.", min(troops*t.force, t.home-t.capacity(0.25)), t.offers(p.ID, "counter:"))
}

// befriend keeps the peace with the neighbours that it fears, or that cost more than the prey. Nations refuse
// a player with many allies, so of the others it asks only the strongest, and with a slot to spare.
func (t *turn) befriend(urgent bool) {
	for _, p := range slices.Backward(t.rivals) {
		strongest := !slices.ContainsFunc(t.rivals, func(r menu.Opponent) bool { return r.MaxTroops > p.MaxTroops })
		matters := p.SharedBorder || !urgent && strongest && (p.Allied || len(t.Self.Allies) == 0)
		spared := t.prey.SharedBorder && t.cost(p) > t.cost(t.prey)
		if !matters || !spared && !t.fears(p) || p.PendingExtension == "yours" {
			continue
		}
		kinds := []string{"alliance:accept", "alliance:extend"}
		if !urgent || p.Relation != "hostile" && p.Relation != "distrustful" {
			kinds = append(kinds, "alliance:request")
		}
		if t.take("Keep the peace elsewhere.", t.offers(p.ID, kinds...)...) && urgent {
			return
		}
	}
}

// build buys Ports while they have partners and time to pay, and otherwise Cities.
func (t *turn) build() {
	ports := t.Self.Units[engine.Port]
	partner := slices.ContainsFunc(t.Opponents, func(p menu.Opponent) bool { return p.Units[engine.Port] > 0 && !p.EmbargoesYou })
	pays := partner && t.TimeRemainingSeconds > 240 && (ports < 2 || t.Self.TradeGold > 0)
	if pays && ports < min(t.Self.Units[engine.City]+2, 6) && t.take("Build for trade.", t.offers("", "build:"+engine.Port, "upgrade:"+engine.Port)...) {
		return
	}
	t.take("Build for troops.", t.offers("", "build:"+engine.City, "upgrade:"+engine.City)...)
}

// sail sends a boat to empty land of more than so many tiles, to land as that at home runs out.
func (t *turn) sail(tiles int) {
	var boats []record.Entry
	for _, e := range t.offers("", "boat:") {
		seconds := float64(e.Seconds)
		due := emptyPrice*float64(t.fresh()) < t.capacity(0.5+seconds/20)
		sooner := !slices.ContainsFunc(t.boats(""), func(b menu.Boat) bool { return b.ArrivesInSeconds < e.Seconds+20 })
		near := seconds < longVoyage || island(e) > t.LandTiles/20
		if due && sooner && near && island(e)-t.FalloutTiles > tiles && seconds < t.TimeRemainingSeconds {
			boats = append(boats, e)
		}
	}
	if boats == nil {
		return
	}
	best := least(boats, func(e record.Entry) float64 { return math.Pow(float64(e.Seconds+20), 2) / float64(island(e)) })
	boats = slices.DeleteFunc(boats, func(e record.Entry) bool { return e.Note != best.Note })
	// A foothold is enough while the troops have work at home.
	idle := t.spare(keptInPeace, "") - emptyPrice*float64(t.fresh())
	t.take("Settle overseas.", nearest(boats, min(idle, emptyPrice*float64(island(best)))))
}

// island is the tiles of the empty land that a boat goes to.
func island(boat record.Entry) (tiles int) {
	_, _ = fmt.Sscanf(boat.Note, "%d s at sea, %d tiles", new(int), &tiles) // none, if the note does not say
	return tiles
}

// settle takes the empty land in reach, if it has more than so many tiles. Fallout waits for idle troops.
func (t *turn) settle(tiles int) {
	troops := t.spare(keptInPeace, "")
	if t.EmptyLand != nil {
		need := emptyPrice * float64(t.fresh())
		if tiles == 0 && t.limit() > falloutPrice {
			need = falloutPrice * float64(t.EmptyLand.ReachableByLand)
		} else if t.fresh() <= tiles {
			return
		}
		troops = min(troops, t.force*need-t.sent(""))
	}
	t.send("Take empty land.", troops, t.offers("", "expand:"))
}

// betray breaks with the cheapest rival when troops are idle, unless a neighbour is strong enough to punish a traitor.
func (t *turn) betray() bool {
	if t.rivals == nil || t.home < t.capacity(brimming) || t.Self.Traitor || t.prey.SharedBorder {
		return false
	}
	p := t.rivals[0]
	watched := slices.ContainsFunc(t.rivals[1:], func(r menu.Opponent) bool { return r.SharedBorder && float64(r.MaxTroops) > t.capacity(0.55) })
	endsSoon := p.AllianceEndsInSeconds > 0 && p.AllianceEndsInSeconds < 30
	pays := float64(p.Troops)*t.caution < t.home && (t.prey.ID == "" || 1.5*t.cost(p) < t.cost(t.prey))
	return pays && !watched && !endsSoon && t.take("Nothing else is worth taking.", t.offers(p.ID, "alliance:break")...)
}

// attack strikes wherever land is within the limit, the cheapest first.
func (t *turn) attack() {
	price := func(p menu.Opponent) float64 {
		return t.price(p, t.spare(keptInWar, p.ID), float64(p.Troops))
	}
	for _, p := range slices.SortedStableFunc(slices.Values(t.Opponents), func(a, b menu.Opponent) int { return cmp.Compare(price(a), price(b)) }) {
		troops := t.spare(keptInWar, p.ID)
		if price(p) > t.limit() || troops < t.capacity(0.05) {
			continue
		}
		// No more goes than keeps the best odds while it takes all of the land, or all that its front can in a decision.
		tiles := p.Tiles
		if p.BorderTiles > 0 && p.Type == engine.BotType {
			tiles = min(tiles, 80*p.BorderTiles)
		}
		troops = min(troops, t.force*(2*float64(p.Troops)+4*float64(tiles))+t.incoming(p.ID)-t.sent(p.ID))
		if boats := t.crossing(p); len(boats) > 0 && troops > 0 && (!p.SharedBorder || p.TheirFortifiedPercent > 50) &&
			t.mayCross(p, boats[0]) {
			before := t.home
			t.take("Invade the cheapest land.", nearest(boats, troops))
			troops -= before - t.home
		}
		t.send("Attack the cheapest land.", troops, t.offers(p.ID, "attack:", "counter:"))
	}
}

// mayCross keeps boats for where they count: one at a time to a player, and none far, until troops are idle.
func (t *turn) mayCross(p menu.Opponent, boat record.Entry) bool {
	settled := t.unclaimed() < 0.1
	idle := settled && t.home > t.capacity(brimming) && !t.minor(p)
	return idle || t.boats(p.ID) == nil && boat.Seconds < longVoyage && (len(t.Self.Boats) < 2 || settled)
}

// bomb spends the gold that comes too late for a City to pay.
func (t *turn) bomb() {
	if t.prey.ID != "" && t.Rules != "" && t.TimeRemainingSeconds < 120 {
		t.take("Bomb the prey.", t.offers(t.prey.ID, "nuke:")...)
	}
}
