package verify

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks/memory"
)

// Record says how a run, or the seats of a match, contradict themselves, or returns nil. It needs no game.
func Record(seats ...record.Bundle) error {
	if err := Seated(seats...); err != nil {
		return err
	}
	for _, b := range seats {
		if err := cmp.Or(together(b, seats[0]), consistent(b, endedByCheck(seats))); err != nil {
			return fmt.Errorf("%s%w", b.Run.Place().Label(), err)
		}
	}
	return nil
}

func consistent(b record.Bundle, byCheck bool) error {
	for i, step := range b.Steps {
		if err := stepInOrder(step, i, i+1 == len(b.Steps)); err != nil {
			return fmt.Errorf("decision %d: %w", i, err)
		}
	}
	return cmp.Or(ending(b, byCheck), totals(b), settled(b), origin(b), out(b), overBudget(b), memory.Recorded(b.Run))
}

// endedByCheck reports whether the last step failed a check of any seat.
func endedByCheck(seats []record.Bundle) bool {
	return slices.ContainsFunc(seats, func(b record.Bundle) bool { return rejected(lastStep(b)) })
}

func stepInOrder(step record.Step, index int, last bool) error {
	switch {
	case step.Index != index:
		return fmt.Errorf("it is numbered %d", step.Index)
	case step.Outcome != nil && step.Plan == nil:
		return errors.New("it has an outcome, and no plan")
	case !last && (step.Outcome == nil || step.Outcome.Next == record.Done || rejected(step)):
		return errors.New("the run ends here, and yet goes on")
	}
	return nil
}

// rejected reports whether a step failed a check when it was played.
func rejected(step record.Step) bool {
	return step.Outcome != nil && slices.ContainsFunc(step.Outcome.Checks, func(c record.Check) bool { return !c.OK })
}

func lastStep(b record.Bundle) (last record.Step) {
	if len(b.Steps) > 0 {
		last = b.Steps[len(b.Steps)-1]
	}
	return last
}

// ending holds a run's status to its steps, so that a loss cannot be passed off as a fault.
func ending(b record.Bundle, byCheck bool) error {
	run, last := b.Run, lastStep(b)
	ended := last.Outcome != nil && last.Outcome.Next == record.Done && !byCheck
	finished, success := run.Status == record.Finished, run.Result != nil && run.Result.Success
	switch {
	case finished != success && (success || run.Trial == nil || run.Result == nil || run.Result.Metrics == nil):
		return fmt.Errorf("result: success is recorded as %t, and the status as %.40q", success, run.Status)
	case finished && !ended:
		return errors.New("the run is recorded as finished, but its steps have no end")
	case !finished && ended && run.Trial != nil:
		return fmt.Errorf("the trial was played to its end, and is recorded as %.40q; if ofb was cut off just then, repeat its `ofb eval`", run.Status)
	}
	return nil
}

func totals(b record.Bundle) error {
	if b.Run.Status == record.Running {
		return nil // its steps were read after its totals
	}
	recorded, found := b.Run.Totals, record.Total(b.Steps)
	if math.Abs(recorded.Usage.CostUSD-found.Usage.CostUSD) < 1e-9 {
		recorded.Usage.CostUSD = found.Usage.CostUSD
	}
	if recorded != found {
		return fmt.Errorf("the totals are recorded as %+v, and the steps give %+v", recorded, found)
	}
	return nil
}

// settled holds the settings that reports show of a model to those of its latest reply.
func settled(b record.Bundle) error {
	m := b.Run.Spec.Model
	for _, step := range slices.Backward(b.Steps) {
		for _, a := range slices.Backward(step.Attempts) {
			switch {
			case m == nil || b.Run.Status == record.Running || a.Fault != nil && a.Fault.Party == record.ByNobody:
				return nil // a call that was cut off may have settled them
			case !a.Answered():
			case a.Sent != nil && (m.Settled == nil || *m.Settled != *a.Sent):
				return errors.New("the model's settled settings are not those of its latest reply")
			default:
				return nil
			}
		}
	}
	return nil
}

// origin keeps a run from claiming the lighter checks of a fork or of another harness.
func origin(b record.Bundle) error {
	run := b.Run
	if run.Fork != nil && run.Trial != nil {
		return errors.New("it is recorded as both a fork and a trial")
	}
	for _, step := range b.Steps {
		if run.Origin == record.FromPublished && slices.ContainsFunc(step.Attempts, func(a record.Attempt) bool { return a.Request != "" || !a.Called }) {
			return fmt.Errorf("it is recorded as a published run, and decision %d is none of that harness", step.Index)
		}
		if step.Index < run.Inherited() && len(step.Attempts) > 0 {
			return fmt.Errorf("decision %d is recorded as the parent's, and has attempts", step.Index)
		}
	}
	return nil
}
