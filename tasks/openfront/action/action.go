// Package action says what an action of a match is, from its ID, for all that count or draw actions.
package action

import (
	"cmp"
	"encoding/json"
	"strings"
)

// The entries that do nothing, one for each slot. They are on every menu.
const (
	Hold1 = "hold:1"
	Hold2 = "hold:2"
)

// Uses lists what reports count actions as. The last takes every kind that has no other.
var Uses = []string{"Expand", Combat, "Build", "Diplomacy", "Hold", "Other"}

// Combat is the use of attacks, boats and counters.
const Combat = "Combat"

// kinds has the use of each kind of action, and by what means it acts.
var kinds = map[string]struct{ use, means string }{
	"expand": {"Expand", "land"}, "attack": {Combat, "land"}, "counter": {Combat, "land"},
	"boat": {Combat, "sea"}, "counter-boat": {Combat, "sea"},
	"build": {"Build", "gold"}, "upgrade": {"Build", "gold"}, "nuke": {"Build", "gold"},
	"alliance": {"Diplomacy", "order"}, "embargo": {"Diplomacy", "order"}, "give-troops": {"Diplomacy", "order"}, "give-gold": {"Diplomacy", "order"},
	"hold": {"Hold", "hold"},
}

func prefix(id string) string {
	kind, _, _ := strings.Cut(id, ":")
	return kind
}

// Kind is the start of an ID, but a boat to empty land fights nobody. A kind is its own.
func Kind(id string) string { return prefix(strings.Replace(id, "boat:neutral", "expand:", 1)) }

// Use returns one of Uses.
func Use(id string) string { return cmp.Or(kinds[Kind(id)].use, Uses[len(Uses)-1]) }

// Means is land or sea for troops, gold, hold, or order for anything else.
func Means(id string) string { return cmp.Or(kinds[prefix(id)].means, "order") }

// IsHold reports whether an action does nothing.
func IsHold(id string) bool { return Means(id) == "hold" }

// SendsTroops reports whether an action expands or fights.
func SendsTroops(id string) bool { return Means(id) == "land" || Means(id) == "sea" }

// SpendsGold reports whether an action builds, upgrades or launches something.
func SpendsGold(id string) bool { return Means(id) == "gold" }

// BreaksAlliance reports whether an action turns an ally into someone who can be attacked.
func BreaksAlliance(id string) bool { return strings.HasPrefix(id, "alliance:break:") }

// Target reads whom and where an action aims at from the game's own command, since IDs abbreviate players under some rules.
func Target(intent json.RawMessage) (player string, tile *int) {
	var fields struct {
		TargetID, Recipient, Requestor string
		Dst, Tile                      *int
	}
	if json.Unmarshal(intent, &fields) != nil {
		return "", nil
	}
	return cmp.Or(fields.TargetID, fields.Recipient, fields.Requestor), cmp.Or(fields.Dst, fields.Tile)
}
