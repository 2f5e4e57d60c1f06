package eval

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/ofb-project/ofb/guard"
	"github.com/ofb-project/ofb/harness"
	"github.com/ofb-project/ofb/record"
)

// DefaultMaxCostUSD is the default cap on all that one evaluation spends.
const DefaultMaxCostUSD = 10.0

// Shard is one of several shares of an evaluation's trials and of its cap, counted from 1. The zero value is all.
type Shard struct{ Index, Count int }

// Type names the form of a shard, for its flag.
func (Shard) Type() string { return "I/N" }

func (s Shard) String() string {
	if s.Count == 0 {
		return ""
	}
	return fmt.Sprintf("%d/%d", s.Index, s.Count)
}

// Set reads a shard such as 2/3.
func (s *Shard) Set(text string) error {
	if _, err := fmt.Sscanf(text, "%d/%d", &s.Index, &s.Count); err != nil || s.String() != text || s.Index < 1 || s.Index > s.Count {
		return errors.New("use I/N with I from 1 to N, such as 2/3")
	}
	return nil
}

func shardOf(run record.Run) (s Shard) {
	if s.Set(run.Trial.Shard) != nil {
		return Shard{}
	}
	return s
}

// Of returns the shard's part of a cap.
func (s Shard) Of(usd float64) float64 { return usd / float64(max(s.Count, 1)) }

// SpentBy covers the runs that count against a shard's part of the cap: its
// own, and all that were played here for no other shard of the same split.
func (s Standing) SpentBy(shard Shard) (spent record.Usage) {
	for _, runs := range s.runs {
		for _, run := range runs {
			if its := shardOf(run); shard.Count == 0 || its == shard || run.Origin == "" && its.Count != shard.Count {
				spent.Add(run.Totals.Usage)
			}
		}
	}
	return spent
}

// budget holds new attempts to a shard's part of the cap, and to what is left of the whole.
func (s Standing) budget(capUSD float64, shard Shard) *guard.Budget {
	all, own := s.SpentBy(Shard{}), s.SpentBy(shard)
	others := all.CostUSD + all.HeldUSD - own.CostUSD - own.HeldUSD
	const least = 1e-9 // a limit of 0 would be none
	if capUSD > 0 {
		capUSD = max(min(shard.Of(capUSD), capUSD-others), least)
	}
	budget := guard.NewBudget(record.Limits{MaxCostUSD: capUSD}, nil)
	budget.Charge(own)
	return budget
}

// Resume continues a trial's match on its own, as the evaluation would have, and under the cap that it last had.
func Resume(ctx context.Context, job harness.Job, seats []record.Run) ([]record.Run, error) {
	run := seats[0]
	name := run.Trial.Eval
	release, err := job.Store.ClaimEvaluation(name)
	if err != nil {
		return nil, err
	}
	defer release()
	plan, planErr := job.Store.Evaluation(name)
	standing, err := ReadStanding(job.Store, name)
	switch err = errors.Join(planErr, err); {
	case err != nil:
	case job.Store.Queued(name):
		err = leftOnQueue(name)
	case run.Trial.Closed:
		err = record.BadInput("the evaluation %s has closed run %s, since playing on until a match fits would select its results: "+
			"`ofb fork %[2]s --at %d` plays on outside it", name, run.ID, run.Totals.Decisions)
	case plan.MaxCostUSD == nil && run.Spec.Prompted():
		err = record.BadInput("run %s belongs to the evaluation %s, whose cap is not stored: repeat its `ofb eval` command", run.ID, name)
	default:
		err = keepSetback(job.Store, seats)
	}
	if err != nil {
		return nil, err
	}
	job.Budget = standing.budget(*cmp.Or(plan.MaxCostUSD, new(0.0)), shardOf(run))
	resumed, err := harness.ResumeSeats(ctx, job, run.ID, record.Specs(seats))
	switch {
	case errors.Is(err, guard.ErrShared):
		err = fmt.Errorf("%w; repeat its `ofb eval` command with a higher --max-cost", err)
	case errors.Is(err, record.ErrLimit):
		err = errors.Join(err, closeMatch(job.Store, seats))
	}
	return resumed, err
}
