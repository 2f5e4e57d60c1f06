package baselines

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/ofb-project/ofb/guard"
	"github.com/ofb-project/ofb/tasks"
	"github.com/ofb-project/ofb/tasks/openfront/menu"
)

// greedy builds cities, expands while it can, and otherwise hits the weakest rival on offer.
func greedy(q *tasks.Question) (tasks.Pick, error) {
	var seen menu.Observation
	if err := json.Unmarshal(q.Observation, &seen); err != nil {
		return tasks.Pick{}, fmt.Errorf("read observation: %w", err)
	}
	slices.SortStableFunc(seen.Opponents, func(a, b menu.Opponent) int { return cmp.Compare(a.Troops, b.Troops) })
	wishes := []string{"build:City", "upgrade:City", "expand:neutral:100", "boat:neutral-largest:100", "boat:neutral:100"}
	for _, kinds := range [][]string{{"counter", "attack"}, {"counter-boat", "boat"}} {
		for _, rival := range seen.Opponents {
			for _, kind := range kinds {
				// A capped counter keeps the ID of the least share that reaches its cap.
				for _, share := range []string{"100", "75", "50", "25"} {
					wishes = append(wishes, kind+":"+rival.ID+":"+share)
				}
			}
		}
	}
	pick := tasks.Pick{Strategy: "Build cities, expand, else hit the weakest."}
	pick.Action1 = firstWish(wishes, q, 1, func(string) bool { return true })
	pick.Action2 = firstWish(wishes, q, 2, func(id string) bool { return q.Allows(pick.Action1, id) })
	return pick, nil
}

// firstWish returns the slot's first acceptable ID that starts with a wish, or its hold.
func firstWish(wishes []string, q *tasks.Question, slot int, acceptable func(string) bool) string {
	ids := guard.InSlot(q.Menu, slot)
	for _, wish := range wishes {
		for _, id := range ids {
			if strings.HasPrefix(id, wish) && acceptable(id) {
				return id
			}
		}
	}
	return fmt.Sprintf("hold:%d", slot)
}
