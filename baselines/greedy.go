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

// greedy builds cities, expands while it can, and otherwise hits the weakest rival that it dares to.
func greedy(q *tasks.Question) (tasks.Pick, error) {
	var seen menu.Observation
	if err := json.Unmarshal(q.Observation, &seen); err != nil {
		return tasks.Pick{}, fmt.Errorf("read observation: %w", err)
	}
	slices.SortStableFunc(seen.Opponents, func(a, b menu.Opponent) int { return cmp.Compare(a.Troops, b.Troops) })
	wishes := []string{"build:City", "upgrade:City", "expand:neutral:100", "boat:neutral-largest:100", "boat:neutral:100"}
	defends := underAttack(seen)
	if defends {
		wishes = wishes[:2]
	}
	for _, kinds := range [][]string{{"counter", "attack"}, {"counter-boat", "boat"}} {
		for _, rival := range seen.Opponents {
			for _, kind := range kinds {
				if !strings.HasPrefix(kind, "counter") && (defends || !dares(seen, rival)) {
					continue
				}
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

// underAttack and dares hold greedy to what the published rules enforce, where the rules leave that to the agent.
func underAttack(seen menu.Observation) bool {
	return seen.Rules != "" && seen.Self.TroopPolicyMode == menu.Emergency
}

func dares(seen menu.Observation, rival menu.Opponent) bool {
	self := seen.Self
	return seen.Rules == "" || self.TroopCapacityPercent >= 55 && rival.Troops < self.Troops && 5*self.PerActionTroopBudget >= rival.Troops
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
