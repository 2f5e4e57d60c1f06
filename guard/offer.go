package guard

import (
	"slices"

	"github.com/ofb-project/ofb/record"
)

// InSlot lists the IDs that a slot may take, counting slots from 1.
func InSlot(menu []record.Entry, slot int) []string {
	var ids []string
	for _, entry := range menu {
		if slices.Contains(entry.Slots, slot) {
			ids = append(ids, entry.ID)
		}
	}
	return ids
}

// Offered finds each ID's place in the menu, given one ID for each slot. It
// refuses an ID that is not offered in its slot, and a second use of a single-use entry.
func Offered(menu []record.Entry, ids ...string) ([]int, error) {
	places := make([]int, 0, len(ids))
	for i, id := range ids {
		slot := i + 1
		place := slices.IndexFunc(menu, func(e record.Entry) bool { return e.ID == id })
		switch {
		case place < 0:
			return nil, Refuse(record.UnknownAction, "action%d %.80q is not on the menu. Copy an ID from it exactly.", slot, id)
		case !slices.Contains(menu[place].Slots, slot):
			return nil, Refuse(record.UnknownAction, "%s cannot be action%d, only action%d.", id, slot, menu[place].Slots[0])
		case !menu[place].Repeatable && slices.Contains(places, place):
			return nil, Refuse(record.Conflict, "%s can be used only once in a decision. Change one slot.", id)
		}
		places = append(places, place)
	}
	return places, nil
}
