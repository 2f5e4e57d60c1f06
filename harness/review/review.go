// Package review finds what each decision of a run cost: it tries other picks there, lets a scripted
// agent play on from each, and compares the scores. record.Review says what follows from them.
//
// Every decision first gets one rival pick: the expert's, or a hold if the run picked the same. The time that is left
// is shared evenly, for a hold and then a pick for each distinct entry. A pick gets further continuations for as long
// as it stays ahead of the run's own. The continuations vary the scripted agent; the engine is never reseeded.
package review

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/ofb-project/ofb/harness"
	"github.com/ofb-project/ofb/record"
)

// DefaultLimit is the time that a review has unless told otherwise.
const DefaultLimit = 10 * time.Minute

// Reviewer reviews one seat of its Job's Parent.
type Reviewer struct {
	// Job has no Store: nothing that a review plays is a run.
	Job harness.Job
	// The variation 0 of its Player screens the picks, and the others check them.
	Playout
	// Method has the Expert, Rules and Horizon of each decision that is reviewed.
	Method record.Reviewed
	Jobs   int
	Limit  time.Duration
	// Keep is given a decision whenever more is known of it, one call at a time. One without picks is to be forgotten.
	Keep func(d record.Reviewed, p Progress) error
}

// Progress is how far a review has got.
type Progress struct {
	// Review has those of the decisions asked for that have a value.
	Review record.Review
	Left   time.Duration
	// Ticks counts those that this call has played from its checkpoints.
	Ticks int
}

// Run reviews some decisions, in ascending order, until every pick has been tried or the time is up.
// It goes on from what is known, whose time counts against the Limit. It returns what it has, also with an error.
func (r Reviewer) Run(ctx context.Context, decisions []int, known record.Review) (Progress, error) {
	s := newSchedule(r, decisions, known)
	if s.over() {
		return s.progress(), nil
	}
	ctx, cancel := context.WithDeadlineCause(ctx, s.limit, errTimeUp)
	defer cancel()
	err := r.Job.Positions(ctx, s.jobs, r.Specs, func(ctx context.Context, p *harness.Position) error {
		for turn, ok := s.take(); ok; turn, ok = s.take() {
			v := visit{Reviewer: r, position: p, schedule: s, turn: turn}
			if err := p.At(ctx, turn.before.Decision, func() error { return v.run(ctx) }); err != nil {
				return fmt.Errorf("review decision %d: %w", turn.before.Decision, err)
			}
			s.finish(turn, v.least)
		}
		return nil
	})
	if errors.Is(context.Cause(ctx), errTimeUp) {
		err = nil
	}
	return s.progress(), errors.Join(err, s.keep())
}

var errTimeUp = errors.New("the time is up")

// Sample returns at most n of the decisions, evenly spread.
func Sample(decisions []int, n int) []int {
	if n >= len(decisions) {
		return decisions
	}
	sample := make([]int, n)
	for i := range sample {
		sample[i] = decisions[(2*i+1)*len(decisions)/(2*n)]
	}
	return sample
}
