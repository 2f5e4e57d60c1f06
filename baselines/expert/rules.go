package expert

import (
	"cmp"
	"slices"

	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks/openfront/engine"
	"github.com/ofb-project/ofb/tasks/openfront/menu"
)

// Shares of the troop capacity. Growth peaks at 0.42, and is down by a third at 0.75.
const (
	keptInPeace = 0.3
	keptInWar   = 0.35
	brimming    = 0.75
)

// play runs the rules, the most urgent first, until both slots are filled.
func (t *turn) play() {
	slices.SortStableFunc(t.Opponents, func(a, b menu.Opponent) int { return cmp.Compare(t.cost(a), t.cost(b)) })
	prey := t.prey()
	t.defend()
	t.build()
	t.settle()
	t.attack()
	t.betray(prey)
	t.befriend(prey)
	t.arm(prey)
}

func (t *turn) capacity(share float64) float64 { return share * float64(t.Self.MaxTroops) }

// spare is the troops that may leave: those above a share of capacity, and above what deters the neighbours other than the target.
func (t *turn) spare(share float64, target string) float64 {
	kept := t.capacity(share)
	for _, p := range t.Opponents {
		if p.SharedBorder && !p.Allied && p.Type != engine.BotType && p.ID != target {
			kept = max(kept, min(0.6*float64(p.Troops), t.capacity(0.55)))
		}
	}
	return t.home - kept*t.thrift
}

// cost is about the troops that one of p's tiles takes, by the game's attackLogic, for the attack that a full army could send.
func (t *turn) cost(p menu.Opponent) float64 {
	odds := float64(p.Troops) / (t.capacity(brimming-keptInWar) + t.sent(p.ID) + 1)
	cost := 4.3*max(0.6, odds) + 0.47*float64(p.Troops)/float64(max(1, p.Tiles))
	cost *= 1 + min(2, 0.25*float64(p.Units[engine.DefensePost]))
	if p.Type == engine.BotType {
		cost *= 0.5 // its tiles cost 0.7, and it hardly strikes back
	}
	if p.Traitor {
		cost *= 0.5
	}
	if !p.SharedBorder {
		cost *= 2
	}
	return cost
}

// sent is the troops that are attacking a player, or empty land for "".
func (t *turn) sent(target string) (troops float64) {
	for _, a := range t.Self.OutgoingAttacks {
		if a.Target == nil && target == "" || a.Target != nil && *a.Target == target {
			troops += float64(a.Troops)
		}
	}
	return troops
}

func (t *turn) incoming(from string) (troops float64) {
	for _, a := range t.Self.IncomingAttacks {
		if a.From == from {
			troops += float64(a.Troops)
		}
	}
	return troops
}

// prey is the cheapest player that is no ally, or nobody.
func (t *turn) prey() menu.Opponent {
	for _, p := range t.Opponents {
		if !p.Allied {
			return p
		}
	}
	return menu.Opponent{}
}

// defend cancels the largest attack, and goes on into the attacker's land if that is left weak.
func (t *turn) defend() {
	if len(t.Opponents) == 0 {
		return
	}
	p := least(t.Opponents, func(p menu.Opponent) float64 { return -t.incoming(p.ID) })
	troops := t.incoming(p.ID)
	if troops < 0.1*t.home {
		return
	}
	if troops > 0.5*t.home {
		t.take("Fortify the front.", t.offers(p.ID, "build:"+engine.DefensePost)...)
	}
	if spare := t.spare(keptInWar, p.ID); spare-troops > 0.7*float64(p.Troops) {
		troops = spare
	}
	t.send("Counter the attack.", min(troops*t.force, t.spare(0.25, p.ID)), t.offers(p.ID, "counter:"))
}

// build buys Cities, and Ports while they have time to pay.
func (t *turn) build() {
	units := t.Self.Units
	trades := slices.ContainsFunc(t.Opponents, func(p menu.Opponent) bool { return p.Units[engine.Port] > 0 && !p.EmbargoesYou })
	if trades && t.TimeRemainingSeconds > 240 && units[engine.Port] < min(units[engine.City], 3) &&
		t.take("Build for trade.", t.offers("", "build:"+engine.Port, "upgrade:"+engine.Port)...) {
		return
	}
	t.take("Build for troops.", t.offers("", "build:"+engine.City, "upgrade:"+engine.City)...)
}

// settle takes empty land, which is the cheapest, at home and overseas.
func (t *turn) settle() {
	const tileCost = 2.2
	troops := t.spare(keptInPeace, "")
	if t.EmptyLand != nil {
		troops = min(troops, tileCost*t.force*float64(t.EmptyLand.ReachableByLand)-t.sent(""))
	}
	land := t.offers("", "expand:")
	if troops > 0 && len(land) > 0 && !t.send("Take empty land.", troops, land) && t.spare(keptInPeace, "") > 0.1*t.home && t.sent("") == 0 && troops > 0.01*t.home {
		t.take("Take empty land.", land[0])
	}
	boats := t.offers("", "boat:neutral-largest:")
	if boats == nil {
		boats = t.offers("", "boat:neutral:")
	}
	afloat := slices.ContainsFunc(t.Self.Boats, func(b menu.Boat) bool { return b.Target == nil })
	if len(boats) > 0 && !afloat && t.EmptyLand != nil && t.EmptyLand.Tiles-t.EmptyLand.ReachableByLand > t.LandTiles/50 &&
		t.spare(keptInPeace, "") > 0.1*t.home && float64(boats[0].Seconds) < t.TimeRemainingSeconds {
		t.take("Settle overseas.", boats[0])
	}
}

// attack strikes the cheapest player against whom the odds are good, or any odds once growth stalls or time runs out.
func (t *turn) attack() {
	for _, p := range t.Opponents {
		spare, odds := t.spare(keptInWar, p.ID), 1.0
		switch {
		case t.TimeRemainingSeconds <= 20:
			spare, odds = t.home, 0
		case t.home > t.capacity(0.9):
			odds = 0.3
		case t.home > t.capacity(brimming):
			odds = 0.6
		}
		routes := t.offers(p.ID, "attack:", "counter:")
		if !p.SharedBorder {
			routes = t.crossing(p)
			spare = min(spare, float64(t.Self.PerActionTroopBudget))
		}
		if spare+t.sent(p.ID)-t.incoming(p.ID) < odds*t.nerve*float64(p.Troops) || spare < t.capacity(0.05) {
			continue
		}
		// No more goes than taking all of its land needs.
		enough := t.force*(2*float64(p.Troops)+4*float64(p.Tiles)) - t.sent(p.ID)
		t.send("Attack the cheapest land.", min(spare, enough), routes)
	}
}

// crossing lists the boats to p that land in time.
func (t *turn) crossing(p menu.Opponent) []record.Entry {
	boats := t.offers(p.ID, "boat:"+p.ID+"-mainland", "boat:", "counter-boat:")
	return slices.DeleteFunc(boats, func(e record.Entry) bool { return float64(e.Seconds) > t.TimeRemainingSeconds })
}

// betray breaks with the cheapest ally when troops are idle and no other land is within reach.
func (t *turn) betray(prey menu.Opponent) {
	if t.home < t.capacity(brimming) || prey.SharedBorder || t.Self.Traitor {
		return
	}
	for _, p := range t.Opponents {
		if p.Allied && (p.SharedBorder || prey.ID == "") && float64(p.Troops)*t.nerve < t.home && t.take("Nothing else is left to take.", t.offers(p.ID, "alliance:break")...) {
			return
		}
	}
}

// befriend keeps the peace with everyone but the prey, the costliest first.
func (t *turn) befriend(prey menu.Opponent) {
	for _, p := range slices.Backward(t.Opponents) {
		strong := float64(p.Troops) > 1.2*max(t.home, t.capacity(brimming))
		if p.Type == engine.BotType || !strong && (p.ID == prey.ID || !prey.SharedBorder || !p.SharedBorder) {
			continue
		}
		t.take("Keep the peace elsewhere.", t.offers(p.ID, "alliance:accept", "alliance:extend", "alliance:request")...)
	}
}

// arm spends the gold that Cities leave.
func (t *turn) arm(prey menu.Opponent) {
	if prey.ID != "" {
		t.take("Bomb the prey.", t.offers(prey.ID, "nuke:")...)
	}
}
