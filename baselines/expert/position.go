package expert

import (
	"cmp"
	"math"
	"slices"

	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks/openfront/engine"
	"github.com/ofb-project/ofb/tasks/openfront/menu"
)

// The troops that a tile without an owner takes.
const (
	emptyPrice   = 2.2
	falloutPrice = 5 * emptyPrice
)

// price is about the troops that each of p's tiles takes, by the game's attackLogic, if so many attack and defend.
func (t *turn) price(p menu.Opponent, troops, defenders float64) float64 {
	troops = max(1, troops+t.sent(p.ID))
	// A nation that is half full answers with all above its reserve, and opposing attacks cancel out.
	answer := 0.0
	if full := float64(p.MaxTroops); defenders > 0.45*full {
		answer = 0.8 * (defenders - 0.33*full)
	}
	left := max(0.2*troops, troops-answer-t.incoming(p.ID))
	// Odds over 2 add no losses, but they slow the attack.
	odds := (defenders - answer) / left
	price := (2.4 + 4*min(odds, 1.5+odds/4) + 0.47*defenders/float64(max(1, p.Tiles))) * troops / left
	price *= 1 + 0.02*float64(p.TheirFortifiedPercent)
	switch {
	case p.Type == engine.BotType || p.Traitor:
		price *= 0.6
	case p.Relation != "hostile" && !p.EmbargoesYou:
		price *= 1.25 // it would be one more enemy, and one less to trade with
	}
	if !p.SharedBorder {
		seconds := 200
		if boats := t.crossing(p); len(boats) > 0 {
			seconds = boats[0].Seconds
		}
		price *= 1.3 + float64(seconds)/100
	}
	return price * t.draw(p.ID, 0)
}

// cost is the price of a long war with p: that of a full army's attack on its usual defenders.
func (t *turn) cost(p menu.Opponent) float64 {
	return t.price(p, t.capacity(brimming-keptInWar), 0.5*float64(p.MaxTroops))
}

// limit is the highest price worth paying. It rises as growth stalls, and is gone when time runs out.
func (t *turn) limit() float64 {
	room := 1 - t.home/t.capacity(1)
	if room < 0.06 || t.ending() {
		return math.Inf(1)
	}
	return 3.2 / room / t.caution
}

// rank orders the opponents by cost, and finds the rivals and the prey.
func (t *turn) rank() {
	slices.SortStableFunc(t.Opponents, func(a, b menu.Opponent) int { return cmp.Compare(t.cost(a), t.cost(b)) })
	for _, p := range t.Opponents {
		if p.Type == engine.BotType || t.minor(p) {
			continue
		}
		if t.rivals = append(t.rivals, p); t.prey.ID == "" && !p.Allied {
			t.prey = p
		}
	}
}

// fears reports whether p is too large to make war on. A neighbour that is busy with empty land does not strike back.
func (t *turn) fears(p menu.Opponent) bool {
	if p.SharedBorder && t.unclaimed() > 0.4 {
		return false
	}
	weakest := !slices.ContainsFunc(t.rivals, func(r menu.Opponent) bool { return r.MaxTroops < p.MaxTroops })
	return p.MaxTroops > t.Self.MaxTroops && !weakest || float64(p.MaxTroops) > t.capacity(1.3)
}

// unclaimed is the share of the land that is empty and no fallout, or 0 if the observation does not say.
func (t *turn) unclaimed() float64 {
	if t.EmptyLand == nil {
		return 0
	}
	return float64(t.EmptyLand.Tiles-t.FalloutTiles) / float64(t.LandTiles)
}

// ending reports whether troops have no later use.
func (t *turn) ending() bool { return t.TimeRemainingSeconds <= 20 }

// fresh is the empty tiles in reach by land that cannot be fallout.
func (t *turn) fresh() int {
	if t.EmptyLand == nil {
		return 0
	}
	return max(0, t.EmptyLand.ReachableByLand-t.FalloutTiles)
}

// minor reports whether p has too little land to keep an army busy.
func (t *turn) minor(p menu.Opponent) bool { return p.Tiles < t.Self.Tiles/20 }

func (t *turn) capacity(share float64) float64 { return share * float64(t.Self.MaxTroops) }

// spare is the troops that may leave: those above a share of capacity, and above what deters the neighbours other than the target.
func (t *turn) spare(share float64, target string) float64 {
	kept := t.capacity(share)
	for _, p := range t.Opponents {
		if p.SharedBorder && !p.Allied && p.Type != engine.BotType && p.ID != target {
			kept = max(kept, min(0.7*float64(p.Troops), t.capacity(0.5)))
		}
	}
	if t.ending() {
		kept = 0
	}
	return t.home - max(kept*t.thrift, float64(t.Self.ReserveFloorTroops))
}

// sent is the troops that are attacking a player, or empty land for "".
func (t *turn) sent(target string) (troops float64) {
	for _, a := range t.Self.OutgoingAttacks {
		if aimsAt(a.Target, target) {
			troops += float64(a.Troops)
		}
	}
	return troops
}

// boats lists those on their way to a player, or to empty land for "".
func (t *turn) boats(target string) (found []menu.Boat) {
	for _, b := range t.Self.Boats {
		if aimsAt(b.Target, target) {
			found = append(found, b)
		}
	}
	return found
}

func aimsAt(aim *string, target string) bool {
	return aim == nil && target == "" || aim != nil && *aim == target
}

func (t *turn) incoming(from string) (troops float64) {
	for _, a := range t.Self.IncomingAttacks {
		if a.From == from {
			troops += float64(a.Troops)
		}
	}
	return troops
}

// crossing lists the boats to p that land in time.
func (t *turn) crossing(p menu.Opponent) []record.Entry {
	boats := t.offers(p.ID, "boat:"+p.ID+"-mainland", "boat:", "counter-boat:")
	return slices.DeleteFunc(boats, func(e record.Entry) bool { return float64(e.Seconds) > t.TimeRemainingSeconds })
}
