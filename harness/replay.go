package harness

import (
	"context"
	"fmt"
	"slices"

	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks"
)

// Replay plays the steps of a match's seats again with no agent, from one index up to another or to the
// first step that lacks a plan. The session must stand before the first of them. After each step it calls each
// with every seat's part as stored, whose Outcome is nil if it was pending, and as the page shows it now.
// An error from each ends the replay; Diverged is the usual test.
func Replay(ctx context.Context, session tasks.Session, seats []record.Bundle, from, to int, each func(stored, fresh []record.Step) error) error {
	return replay(ctx, session, seats, from, to, each, func([]tasks.Turn, []record.Step) error { return nil })
}

// replay calls before with each step's turns, ahead of its stored plans.
func replay(ctx context.Context, session tasks.Session, seats []record.Bundle, from, to int,
	each func(stored, fresh []record.Step) error, before func([]tasks.Turn, []record.Step) error,
) error {
	for i, end := from, min(to, record.PlannedSteps(seats)); i < end; i++ {
		stored := record.StepsAt(seats, i)
		fresh, err := replayStep(ctx, session, stored, before)
		if err != nil {
			return fmt.Errorf("replay decision %d: %w", i, err)
		}
		if err := each(stored, fresh); err != nil {
			return err
		}
		if fresh[0].Outcome.Next == record.Done && i+1 < min(to, len(seats[0].Steps)) {
			return record.Errorf(record.ErrRejected, "the replay ended after decision %d, but the stored run goes on", i)
		}
	}
	return nil
}

func replayStep(ctx context.Context, session tasks.Session, stored []record.Step, before func([]tasks.Turn, []record.Step) error) (fresh []record.Step, err error) {
	turns, err := next(ctx, session, len(stored))
	if err == nil {
		err = before(turns, stored)
	}
	if err != nil {
		return nil, err
	}
	outcomes, err := play(ctx, session, stored)
	for i := range outcomes {
		fresh = append(fresh, record.Step{Index: stored[i].Index, Offer: turns[i].Offer, Plan: stored[i].Plan, Outcome: &outcomes[i]})
	}
	return fresh, err
}

// Diverged returns a record.ErrRejected if a replayed step lacks a hash of the
// stored one, or fails a check that had held. It takes each seat's part of the step.
func Diverged(stored, fresh []record.Step) error {
	was := stored[0] // the seats have the same hashes
	if was.Outcome == nil {
		return failedCheck(fresh)
	}
	hashes := make(map[int]float64, len(fresh[0].Outcome.Hashes))
	for _, hash := range fresh[0].Outcome.Hashes {
		hashes[hash.Turn] = hash.Value
	}
	for _, want := range was.Outcome.Hashes {
		if now := fresh[0].Outcome; now.Abandoned && want.Turn >= now.Tick {
			break
		}
		if got, ok := hashes[want.Turn]; !ok {
			return record.Errorf(record.ErrRejected, "the replay of decision %d has no hash for turn %d", was.Index, want.Turn)
		} else if got != want.Value {
			return record.Errorf(record.ErrRejected, "the replay parts from the stored run in decision %d: at turn %d the hash is %.0f, not %.0f",
				was.Index, want.Turn, got, want.Value)
		}
	}
	if slices.ContainsFunc(stored, func(step record.Step) bool { return step.Outcome == nil }) || failedCheck(stored) == nil {
		return failedCheck(fresh)
	}
	return nil
}
