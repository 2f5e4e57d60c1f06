package expert

import (
	"slices"

	"github.com/ofb-project/ofb/harness/review"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks/openfront/scenario"
)

// horizonSeconds is the game time that a pick is given to pay.
const horizonSeconds = 120

// Valuing returns how the expert values the picks of one seat in spec's match, and the name of that method.
func Valuing(match record.Spec, seats, seat int) (review.Playout, record.Reviewed, error) {
	spec := record.Spec{Task: match.Task, Mode: record.HarnessMode, Agent: "expert", Settings: match.Settings, Machine: match.Machine}
	s, err := scenario.Of(spec)
	if err != nil {
		return review.Playout{}, record.Reviewed{}, err
	}
	return review.Playout{Specs: slices.Repeat([]record.Spec{spec}, seats), Seat: seat, Player: New},
		record.Reviewed{Expert: Version, Rules: s.RuleSet().Version, Horizon: max(2, (horizonSeconds*scenario.TicksPerSecond+s.Interval-1)/s.Interval)}, nil
}
