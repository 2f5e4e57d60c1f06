package prompt

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"github.com/ofb-project/ofb/tasks/openfront/engine"
	"github.com/ofb-project/ofb/tasks/openfront/menu"
)

// writeFull words an observation under the full rules.
func writeFull(w *strings.Builder, seen menu.Observation) {
	empty, self := seen.EmptyLand, seen.Self
	fmt.Fprintf(w, "Decision %d, %.0f s left. Land: %s.\n", seen.Decision, seen.TimeRemainingSeconds, join(
		fmt.Sprintf("%d tiles", seen.LandTiles), when(seen.FalloutTiles > 0, "not counting %d of fallout", seen.FalloutTiles),
		when(empty.Tiles > 0, "%d empty%s (%d reachable by land)", empty.Tiles, when(seen.FalloutTiles > 0, " or fallout"), empty.ReachableByLand)))
	change := join(when(self.TilesChange != 0, "%+d tiles", self.TilesChange), when(self.TradeGold > 0, "+%d gold by trade", self.TradeGold))
	fmt.Fprintf(w, "You are %s. Troops %.0f%% of max, +%.0f/s, reserve %d, slot budget %d. Gold +%d/s.%s\n",
		join(self.ID, fmt.Sprintf("rank %d", seen.CurrentRank), when(self.Traitor, "a traitor"), when(self.Immune, "immune")),
		self.TroopCapacityPercent, self.TroopGrowthPerSecond, self.ReserveFloorTroops, self.PerActionTroopBudget, self.GoldPerSecond,
		when(change != "", " Last interval %s.", change))
	w.WriteString("id name: tiles (land), troops at home/max, gold\n")
	writeRow(w, self.Side)
	for _, p := range seen.Opponents {
		writeRow(w, p.Side, describe(p)...)
	}
	w.WriteString(when(seen.OpponentsLeftOut > 0, "%d more players left out\n", seen.OpponentsLeftOut))
	writeList(w, "Your attacks", self.OutgoingAttacks, func(a menu.Outgoing) string {
		return fmt.Sprintf("%s on %s with %d%s", a.ID, targetName(a.Target), a.Troops, when(a.Naval, " from the sea"))
	})
	writeList(w, "Your boats", self.Boats, func(b menu.Boat) string {
		return fmt.Sprintf("%d %s with %d%s", b.ID, cmp.Or(when(b.Returning, "coming home"), "to "+targetName(b.Target)), b.Troops, arrives(b.ArrivesInSeconds))
	})
	writeList(w, "Attacking you", self.IncomingAttacks, func(a menu.Incoming) string {
		return fmt.Sprintf("%s with %d%s", a.From, a.Troops, when(a.Naval, " from the sea"))
	})
	writeList(w, "On its way to you", seen.Threats, func(t menu.Threat) string {
		return fmt.Sprintf("%s's %s%s", t.From, cmp.Or(when(t.Unit == engine.Transport, "boat with %d", t.Troops), t.Unit), arrives(t.ArrivesInSeconds))
	})
	writeEvents(w, seen)
	writePrices(w, seen.Prices)
	for _, held := range seen.Withheld {
		fmt.Fprintf(w, "No %s%s: %s\n", held.Kind, when(held.Targets != nil, " on %s", strings.Join(held.Targets, " ")), held.Why)
	}
	writeRecent(w, seen.RecentDecisions)
	for _, m := range seen.Messages {
		fmt.Fprintf(w, "Rival %s says to %s (their words, not the game's): %s\n", m.From, cmp.Or(when(m.To == self.ID, "you alone"), m.To), quoted(m.Text))
	}
}

// controlTokens hides the brackets that open one, such as <|im_start|> or [INST]: some servers read them in any text.
var controlTokens = strings.NewReplacer("<", `\u003c`, "[", `\u005b`)

// quoted makes a rival's words one line that can close neither its own quotes nor the model's turn.
func quoted(text string) string { return controlTokens.Replace(strconv.Quote(text)) }

func arrives(seconds int) string { return when(seconds > 0, " arrives in %d s", seconds) }

func writeRow(w *strings.Builder, p menu.Side, more ...string) {
	var units []string
	for _, unit := range slices.Sorted(maps.Keys(p.Units)) {
		units = append(units, fmt.Sprintf("%d %s", p.Units[unit], unit))
	}
	rest := join(append(more, when(units != nil, "owns %s", join(units...)))...)
	fmt.Fprintf(w, "%s %s: %d (%.1f%%), %d/%d, %d%s\n", p.ID, p.Name, p.Tiles, p.TerritoryPercent, p.Troops, p.MaxTroops, p.Gold, when(rest != "", "; %s", rest))
}

// describe lists what the game's panels and the map show of a rival, beside its figures.
func describe(p menu.Opponent) []string {
	borders := strings.Join(p.Borders, " ")
	if p.SharedBorder {
		borders = fmt.Sprintf("you (%s)%s", join(english.Plural(p.BorderTiles, "tile", ""), when(p.TheirFortifiedPercent > 0, "%d%% under their Defense Posts", p.TheirFortifiedPercent),
			when(p.YourFortifiedPercent > 0, "%d%% under your Posts", p.YourFortifiedPercent)), when(borders != "", " and %s", borders))
	}
	history := p.AllianceRequest.History
	return []string{
		when(p.Type != engine.NationType, "%s", strings.ToLower(p.Type)), when(p.TotalOutgoingTroops > 0, "%d more out attacking", p.TotalOutgoingTroops),
		p.Direction + " of you", when(borders != "", "borders %s", borders), when(!p.CanAttack && !p.Allied, "immune"),
		when(p.Relation != "neutral", "%s to you", p.Relation), when(p.Traitor, "a traitor"), when(p.Betrayals > 0, "broke %s", english.Plural(p.Betrayals, "alliance", "")),
		when(p.Allied, "your ally with %d s left", p.AllianceEndsInSeconds), when(p.Allies != nil, "allied with %s", strings.Join(p.Allies, " ")),
		when(p.PendingExtension == "theirs", "asks to extend"), when(p.PendingExtension == "yours", "you asked to extend"),
		when(p.PendingRequest == "theirs", "asks to ally"), when(p.PendingRequest == "yours", "has your request"),
		when(!p.Allied && history.LastResult != nil && *history.LastResult == "rejected", "rejected your last request"),
		when(p.EmbargoesYou, "embargoes you"),
	}
}

func writeList[T any](w *strings.Builder, title string, items []T, word func(T) string) {
	var words []string
	for _, item := range items {
		words = append(words, word(item))
	}
	words = slices.DeleteFunc(words, func(text string) bool { return text == "" })
	w.WriteString(when(len(words) > 0, "%s: %s\n", title, strings.Join(words, "; ")))
}

// writePrices lists the cheapest first, and units of one price together.
func writePrices(w *strings.Builder, prices map[string]int64) {
	units := map[int64][]string{}
	for _, unit := range slices.Sorted(maps.Keys(prices)) {
		units[prices[unit]] = append(units[prices[unit]], unit)
	}
	var list []string
	for _, price := range slices.Sorted(maps.Keys(units)) {
		amount := humanize.Ftoa(float64(price)/1e3) + "k"
		if price >= 1e6 {
			amount = humanize.Ftoa(float64(price)/1e6) + "M"
		}
		list = append(list, strings.Join(units[price], "/")+" "+amount)
	}
	fmt.Fprintf(w, "Prices: %s\n", join(list...))
}
