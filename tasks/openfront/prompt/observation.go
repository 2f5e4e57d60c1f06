package prompt

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/ofb-project/ofb/tasks/openfront/action"
	"github.com/ofb-project/ofb/tasks/openfront/menu"
)

func writeObservation(w *strings.Builder, seen menu.Observation) {
	fmt.Fprintf(w, "%s, decision %d, tick %d, %.0f s played, %.0f s left. Land: %d tiles",
		seen.ScenarioID, seen.Decision, seen.Tick, seen.ElapsedSeconds, seen.TimeRemainingSeconds, seen.LandTiles)
	if empty := seen.EmptyLand; empty != nil {
		fmt.Fprintf(w, ", %d empty%s", empty.Tiles, when(empty.Tiles > 0, " (%d reachable by land)", empty.ReachableByLand))
	}
	w.WriteString(".\n")
	writeSelf(w, seen)
	writePlayers(w, seen)
	writeAttacks(w, seen)
	writePrices(w, seen.Prices)
	for _, held := range seen.Withheld {
		fmt.Fprintf(w, "No %s%s: %s\n", held.Kind, when(held.Targets != nil, " on %s", strings.Join(held.Targets, " ")), held.Why)
	}
	writeRecent(w, seen.RecentDecisions)
}

func writeSelf(w *strings.Builder, seen menu.Observation) {
	self := seen.Self
	standing := fmt.Sprintf("%.1f points behind %s", seen.TerritoryDeficitPercent, seen.TerritoryLeader.ID)
	if seen.IsTerritoryLeader {
		standing = fmt.Sprintf("%.1f points ahead", seen.TerritoryLeadPercent)
	}
	fmt.Fprintf(w, "You are %s, %s.\n", self.ID, join(fmt.Sprintf("rank %d", seen.CurrentRank), standing,
		fmt.Sprintf("spawn (%d,%d)", self.Spawn.X, self.Spawn.Y), when(self.Traitor, "traitor"), when(self.Immune, "immune"),
		when(self.Diplomacy.EarlyAllianceWindowOpen, "in the early phase when nations ally more readily")))
	fmt.Fprintf(w, "Mode %s: reserve %d (%g%% of max), slot budget %d.\n",
		self.TroopPolicyMode, self.ReserveFloorTroops, self.ReserveFloorPercent, self.PerActionTroopBudget)
}

func writePlayers(w *strings.Builder, seen menu.Observation) {
	w.WriteString("id name: tiles, land%, troops/max, capacity%, growth/s, gold; more\n")
	writeSide(w, seen.Self.Side)
	for _, p := range seen.Opponents {
		history, border := p.AllianceRequest.History, when(p.SharedBorder, "borders you")
		if p.BorderTiles > 0 {
			border = fmt.Sprintf("border %d", p.BorderTiles)
		}
		asked := ""
		if history.LastResult != nil {
			asked = fmt.Sprintf("asked %dx%s", history.SentCount, when(*history.LastResult != "other", " last %s", *history.LastResult))
		}
		writeSide(w, p.Side, when(p.Type != "NATION", "%s", strings.ToLower(p.Type)), p.Direction, cmp.Or(border, "no border"),
			when(p.Relation != "neutral", "%s", p.Relation), when(!p.CanAttack && !p.Allied, "immune"),
			when(p.Allied, "ally%s", when(p.AllianceEndsInSeconds > 0, " for %d s", p.AllianceEndsInSeconds)),
			when(p.PendingRequest == "theirs", "asks to ally"), when(p.PendingRequest == "yours", "your request pending"), asked)
	}
	w.WriteString(when(seen.OpponentsLeftOut > 0, "%d more players left out\n", seen.OpponentsLeftOut))
}

func writeSide(w *strings.Builder, p menu.Side, more ...string) {
	for _, unit := range slices.Sorted(maps.Keys(p.Units)) {
		more = append(more, fmt.Sprintf("%d %s", p.Units[unit], unit))
	}
	rest := join(more...)
	fmt.Fprintf(w, "%s %s: %d, %.1f, %d/%d, %.0f, %.0f, %d%s\n", p.ID, p.Name, p.Tiles, p.TerritoryPercent,
		p.Troops, p.MaxTroops, p.TroopCapacityPercent, p.TroopGrowthPerSecond, p.Gold, when(rest != "", "; %s", rest))
}

// writeAttacks lists each attack once. Only the agent's own need their IDs, to be called back.
func writeAttacks(w *strings.Builder, seen menu.Observation) {
	var attacks []string
	add := func(from string, target *string, f menu.Force) {
		attacks = append(attacks, fmt.Sprintf("%s>%s %d%s%s", from, targetName(target), f.Troops,
			when(f.Naval, " naval"), when(from == seen.Self.ID, " id %s", f.ID)))
	}
	for _, a := range seen.Self.OutgoingAttacks {
		add(seen.Self.ID, a.Target, a.Force)
	}
	for _, a := range seen.Self.IncomingAttacks {
		add(a.From, &seen.Self.ID, a.Force)
	}
	for _, p := range seen.Opponents {
		for _, a := range p.OutgoingAttacks {
			if targetName(a.Target) != seen.Self.ID {
				add(p.ID, a.Target, a.Force)
			}
		}
	}
	w.WriteString(when(attacks != nil, "Attacks (attacker>target troops): %s\n", join(attacks...)))
	var boats []string
	for _, boat := range seen.Self.Boats {
		boats = append(boats, fmt.Sprintf("id %d to %s %d%s", boat.ID, targetName(boat.Target), boat.Troops, when(boat.Returning, " returning")))
	}
	w.WriteString(when(boats != nil, "Your boats: %s\n", join(boats...)))
}

func targetName(id *string) string {
	if id == nil {
		return "empty"
	}
	return *id
}

// writePrices lists the cheapest first, and units of one price together.
func writePrices(w *strings.Builder, prices map[string]int64) {
	if prices == nil {
		return
	}
	units := map[int64][]string{}
	for _, unit := range slices.Sorted(maps.Keys(prices)) {
		units[prices[unit]] = append(units[prices[unit]], unit)
	}
	var list []string
	for _, price := range slices.Sorted(maps.Keys(units)) {
		amount := fmt.Sprintf("%gk", float64(price)/1e3)
		if price >= 1e6 {
			amount = fmt.Sprintf("%gM", float64(price)/1e6)
		}
		list = append(list, strings.Join(units[price], "/")+" "+amount)
	}
	fmt.Fprintf(w, "Prices: %s\n", join(list...))
}

func writeRecent(w *strings.Builder, recent []menu.Recent) {
	w.WriteString(when(len(recent) > 0, "Your last decisions, oldest first:\n"))
	for _, decision := range recent {
		var actions []string
		for i, id := range decision.Actions {
			if !action.IsHold(id) {
				actions = append(actions, id+" "+decision.Outcomes[i])
			}
		}
		if len(actions) == 2 && actions[0] == actions[1] {
			actions = []string{"twice " + actions[0]}
		}
		fmt.Fprintf(w, "%q %s\n", decision.Strategy, cmp.Or(strings.Join(actions, "; "), "held"))
	}
}
