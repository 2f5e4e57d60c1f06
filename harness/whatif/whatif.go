// Package whatif tries every entry of one decision's menu, and ranks what the engine made of each.
package whatif

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/ofb-project/ofb/guard"
	"github.com/ofb-project/ofb/harness"
	"github.com/ofb-project/ofb/record"
)

// DefaultHorizon is the default number of decisions that `ofb fork --all` plays of each branch.
const DefaultHorizon = 5

// Explore plays runs as a fork of job's Parent for each entry of one seat's menu, jobs at a time, and returns the
// branches, the best first. That seat's limits on cost and tokens hold over all branches and seats together.
// It fails if any branch does: a ranking with a gap could name the wrong best. progress is told of each that is played.
func Explore(ctx context.Context, job harness.Job, runs []record.Run, seat, jobs int, progress func(played, all int)) ([]Branch, error) {
	job.Budget, job.Backoff = guard.NewBudget(runs[seat].Spec.Limits, nil), new(harness.Backoff)
	at := runs[seat].Fork.At
	runs = slices.Clone(runs)
	Meet(runs, job.Parent, seat)
	q := queue{seat: seat, plan: job.Parent[seat].Steps[at].Plan, progress: progress}
	err := job.Positions(ctx, jobs, record.Specs(runs), func(ctx context.Context, p *harness.Position) error {
		var mine []*Branch // they are played again if the position finds them void
		return p.At(ctx, at, func() error {
			for i := 0; ; i++ {
				if i == len(mine) {
					b, err := q.take(ctx, p, i > 0)
					if b == nil {
						return err
					}
					mine = append(mine, b)
				}
				if err := mine[i].play(ctx, p, runs, seat); err != nil {
					return fmt.Errorf("%s: %w", mine[i].Pick[0], err)
				}
			}
		})
	})
	if err != nil {
		return nil, err
	}
	rank(q.all)
	return q.all, nil
}

// queue hands out the branches, which the first position to ask lists.
type queue struct {
	seat     int
	plan     *record.Plan
	progress func(played, all int)

	mu            sync.Mutex
	all           []Branch
	taken, played int
}

// take returns the next branch, or nil.
func (q *queue) take(ctx context.Context, p *harness.Position, playedOne bool) (*Branch, error) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.all == nil {
		menu, err := menuOf(ctx, p, q.seat)
		if err != nil {
			return nil, err
		}
		q.all = branches(menu, q.plan)
	}
	if playedOne {
		q.played = min(q.played+1, q.taken)
	}
	if q.progress(q.played, len(q.all)); q.taken == len(q.all) {
		return nil, nil
	}
	q.taken++
	return &q.all[q.taken-1], nil
}
