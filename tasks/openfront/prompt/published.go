package prompt

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/ofb-project/ofb/tasks/openfront/engine"
	"github.com/ofb-project/ofb/tasks/openfront/menu"
)

// writePublished words an observation under the published rules. It is frozen.
func writePublished(w *strings.Builder, seen menu.Observation) {
	fmt.Fprintf(w, "%s, decision %d, tick %d, %.0f s played, %.0f s left. Land: %d tiles.\n",
		seen.ScenarioID, seen.Decision, seen.Tick, seen.ElapsedSeconds, seen.TimeRemainingSeconds, seen.LandTiles)
	writeSelf(w, seen)
	writePlayers(w, seen)
	writeAttacks(w, seen)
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
		when(*self.Diplomacy.EarlyAllianceWindowOpen, "in the early phase when nations ally more readily")))
	fmt.Fprintf(w, "Mode %s: reserve %d (%g%% of max), slot budget %d.\n",
		self.TroopPolicyMode, self.ReserveFloorTroops, self.ReserveFloorPercent, self.PerActionTroopBudget)
}

func writePlayers(w *strings.Builder, seen menu.Observation) {
	w.WriteString("id name: tiles, land%, troops/max, capacity%, growth/s, gold; more\n")
	writeSide(w, seen.Self.Side)
	for _, p := range seen.Opponents {
		history := p.AllianceRequest.History
		asked := ""
		if history.LastResult != nil {
			asked = fmt.Sprintf("asked %dx%s", history.SentCount, when(*history.LastResult != "other", " last %s", *history.LastResult))
		}
		writeSide(w, p.Side, when(p.Type != engine.NationType, "%s", strings.ToLower(p.Type)), cmp.Or(when(p.SharedBorder, "borders you"), "no border"),
			when(p.Relation != "neutral", "%s", p.Relation), when(!p.CanAttack && !p.Allied, "immune"), when(p.Allied, "ally"), asked)
	}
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
}
