package guard

import (
	"slices"
	"strings"

	"github.com/ofb-project/ofb/record"
)

// StrategyLength is the most characters that an agent may say of a decision.
const StrategyLength = 160

// PickForm is the reply to a question that has a menu. It spells the IDs, and leaves it to Offered to approve them.
func PickForm(menu []record.Entry) Form {
	return Form{
		{Name: "strategy", Type: String, NoteLength: StrategyLength},
		{Name: "action1", Type: String, Required: true, Spell: spellID(menu, 1)},
		{Name: "action2", Type: String, Required: true, Spell: spellID(menu, 2)},
	}
}

// spellID matches against the whole menu, so that the slot never settles which of two entries was meant.
func spellID(menu []record.Entry, slot int) func(string) (string, error) {
	ids, holds, hold := []string{}, []string{"hold"}, ""
	for _, e := range menu {
		if ids = append(ids, e.ID); e.Category == "hold" {
			if holds = append(holds, e.ID); slices.Contains(e.Slots, slot) {
				hold = e.ID
			}
		}
	}
	return func(given string) (string, error) {
		if hold != "" && len(spellings(given, holds)) > 0 {
			return hold, nil // they all do nothing
		}
		found := spellings(given, ids)
		if len(found) == 0 {
			found = numbered(bare(given), menu)
		}
		return only(given, found)
	}
}

// numbered lists the IDs that are stem and the number of a site or a unit, as
// build:City:5120 is. An amount or a player that was left out is never filled in.
func numbered(stem string, menu []record.Entry) (ids []string) {
	for _, e := range menu {
		number, ok := strings.CutPrefix(bare(e.ID), stem+":")
		if ok && (e.Category == "build" || e.Category == "upgrade") && strings.Trim(number, "0123456789") == "" {
			ids = append(ids, e.ID)
		}
	}
	return ids
}
