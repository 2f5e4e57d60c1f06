package harness

import (
	"context"
	"fmt"

	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks"
)

// Replay plays stored steps again with no agent, up to the first that has no
// plan. The session must stand before the first of them. After each step it
// calls each with the step as stored, whose Outcome is nil if it was pending,
// and as the page shows it now. An error from each ends the replay; Diverged
// is the usual test.
func Replay(ctx context.Context, session tasks.Session, steps []record.Step, each func(stored, fresh record.Step) error) error {
	return replay(ctx, session, steps, each, func(tasks.Turn, record.Step) error { return nil })
}

// replay calls before with each turn, ahead of its stored plan.
func replay(ctx context.Context, session tasks.Session, steps []record.Step, each func(stored, fresh record.Step) error, before func(tasks.Turn, record.Step) error) error {
	for i, stored := range steps {
		if stored.Plan == nil {
			break
		}
		fresh, err := replayStep(ctx, session, stored, before)
		if err != nil {
			return fmt.Errorf("replay decision %d: %w", stored.Index, err)
		}
		if err := each(stored, fresh); err != nil {
			return err
		}
		if fresh.Outcome.Next == record.Done && i+1 < len(steps) {
			return record.Errorf(record.ErrRejected, "the replay ended after decision %d, but the stored run goes on", stored.Index)
		}
	}
	return nil
}

func replayStep(ctx context.Context, session tasks.Session, stored record.Step, before func(tasks.Turn, record.Step) error) (record.Step, error) {
	turn, err := next(ctx, session)
	if err == nil {
		err = before(turn, stored)
	}
	if err != nil {
		return record.Step{}, err
	}
	outcomes, err := session.Play(ctx, []record.Plan{*stored.Plan})
	if err != nil {
		return record.Step{}, err
	}
	return record.Step{Index: stored.Index, Offer: turn.Offer, Plan: stored.Plan, Outcome: &outcomes[0]}, nil
}

// Diverged returns a record.ErrRejected if a replayed step lacks a hash of the
// stored one, or fails a check that had held.
func Diverged(stored, fresh record.Step) error {
	if stored.Outcome == nil {
		return failedCheck(fresh)
	}
	hashes := make(map[int]float64, len(fresh.Outcome.Hashes))
	for _, hash := range fresh.Outcome.Hashes {
		hashes[hash.Turn] = hash.Value
	}
	for _, want := range stored.Outcome.Hashes {
		if got, ok := hashes[want.Turn]; !ok {
			return record.Errorf(record.ErrRejected, "the replay of decision %d has no hash for turn %d", stored.Index, want.Turn)
		} else if got != want.Value {
			return record.Errorf(record.ErrRejected, "the replay parts from the stored run in decision %d: at turn %d the hash is %.0f, not %.0f",
				stored.Index, want.Turn, got, want.Value)
		}
	}
	if failedCheck(stored) == nil {
		return failedCheck(fresh)
	}
	return nil
}
