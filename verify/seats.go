package verify

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/ofb-project/ofb/guard"
	"github.com/ofb-project/ofb/record"
)

// Seated says why runs are not all the seats of one match in their order, or returns nil.
func Seated(seats ...record.Bundle) error {
	first := seats[0].Run
	if first.Seat == nil && len(seats) == 1 {
		return nil
	}
	if of := first.Place().Of; of != len(seats) || of < 2 || of > record.MaxSeats {
		return fmt.Errorf("the match is recorded with %d seats, and %d are here", of, len(seats))
	}
	for i, b := range seats {
		if place := (record.Seat{Match: first.ID, Index: i, Of: len(seats)}); b.Run.Place() != place || b.Run.ID != record.SeatID(first.ID, i) {
			return fmt.Errorf("%srun %.80q does not belong here: it is recorded as seat %d of %d in %.80q",
				place.Label(), b.Run.ID, b.Run.Place().Index+1, b.Run.Place().Of, b.Run.Place().Match)
		}
	}
	return nil
}

// together holds a seat to what it shares with the first.
func together(b, first record.Bundle) error {
	run, with := b.Run, first.Run
	fork, trial := cmp.Or(with.Fork, new(record.Fork)), cmp.Or(with.Trial, new(record.Trial))
	for _, shared := range []struct {
		name string
		same bool
	}{
		{"scenario", run.Spec.SameMatch(with.Spec)},
		{"start", run.Started.Equal(with.Started) && run.Origin == with.Origin},
		{"status", run.Status == with.Status},
		{"number of decisions", len(b.Steps) == len(first.Steps) && len(b.Verified()) == len(first.Verified())},
		{"parent", (run.Fork == nil) == (with.Fork == nil) &&
			(run.Fork == nil || run.Fork.At == fork.At && run.Fork.Parent == record.SeatID(fork.Parent, run.Place().Index))},
		{"evaluation", (run.Trial == nil) == (with.Trial == nil) && (run.Trial == nil || run.Trial.Eval == trial.Eval)},
	} {
		if !shared.same {
			return fmt.Errorf("its %s is not that of the first seat", shared.name)
		}
	}
	if run.Seat != nil && run.Origin == record.FromPublished {
		return errors.New("the published harness had no shared matches")
	}
	return nil
}

// out keeps a decision from being left out of a run's totals.
func out(b record.Bundle) error {
	for _, step := range b.Steps {
		if plan := step.Plan; plan != nil && plan.Out && (b.Run.Seat == nil || len(plan.Actions)+len(step.Attempts) > 0) {
			return fmt.Errorf("decision %d is recorded as that of a seat that is out of its match, and it is none", step.Index)
		}
	}
	return nil
}

// overBudget holds a seat that is recorded as over its budget to its limits: what it had spent, and the
// worst case of the refused attempt, must pass one. That worst case rests on prices, and is taken on trust.
func overBudget(b record.Bundle) error {
	budget := guard.NewBudget(b.Run.Spec.Limits, nil)
	for _, step := range b.Steps {
		for _, a := range step.Attempts {
			budget.Charge(a.Usage)
		}
		if step.Plan == nil || step.Plan.OverBudget == nil || step.Index < b.Run.Inherited() {
			continue
		}
		if _, err := budget.Reserve(*step.Plan.OverBudget); err == nil || b.Run.Seat == nil || !b.Run.Spec.Prompted() {
			return fmt.Errorf("decision %d is recorded as over the budget of a seat, and its limits and spending do not bear that out", step.Index)
		}
	}
	return nil
}
