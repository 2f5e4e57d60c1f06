package review

import (
	"context"
	"errors"
	"slices"

	"github.com/ofb-project/ofb/harness"
	"github.com/ofb-project/ofb/harness/whatif"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks"
)

// Playout values a pick by playing on from it. It is the one measure of reviews, of positions and of search.
type Playout struct {
	// Specs are those of a fork, for each seat.
	Specs []record.Spec
	Seat  int
	// Player plays on in every seat. Each variation is a continuation that all picks share.
	Player func(variation uint64) tasks.Agent
}

// Play forks a position's match at a decision, for so many decisions or with 0 to its end, and returns the seat's run, which has a score.
// It begins with the pick, if there is one.
func (o Playout) Play(ctx context.Context, p *harness.Position, at int, pick []string, variation uint64, decisions int) (record.Run, error) {
	runs := make([]record.Run, len(o.Specs))
	for i, spec := range o.Specs {
		spec.Limits.MaxDecisions = decisions
		runs[i] = record.Run{Spec: spec, Fork: &record.Fork{Parent: p.Parent()[i].Run.ID, At: at}}
	}
	if pick != nil {
		runs[o.Seat].Fork.Pick = pick
		whatif.Meet(runs, p.Parent(), o.Seat)
	}
	runs, err := p.Fork(ctx, runs, func(job *harness.Job) {
		job.Agent = o.Player(variation)
		job.Rivals = slices.Repeat(job.Agents()[:1], len(o.Specs)-1)
	})
	switch {
	case err != nil && !errors.Is(err, harness.ErrDecisions):
		return record.Run{}, err
	case runs[o.Seat].Score() == nil:
		return record.Run{}, errors.New("the match has no score there")
	}
	return runs[o.Seat], nil
}
