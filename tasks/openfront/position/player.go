package position

import (
	"context"

	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks"
)

// Player plays a match's picks, and must not be asked beyond them.
func Player(picks [][]string) tasks.Agent {
	return tasks.AgentFunc(func(_ context.Context, q *tasks.Question) (record.Attempt, error) {
		pick := picks[q.Step]
		if !q.Allows(pick[0], pick[1]) {
			return record.Attempt{}, record.Errorf(record.ErrRejected, "%.80q is no legal pair under today's rules", pick)
		}
		return tasks.Pick{Action1: pick[0], Action2: pick[1]}.Attempt(), nil
	})
}
