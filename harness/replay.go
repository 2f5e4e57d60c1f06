package harness

import (
	"context"
	"errors"
	"fmt"

	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks"
)

// ErrNotReplayable matches the error for stored steps that can never be played
// again here, as against a fault that passes. It comes with record.ErrInput.
var ErrNotReplayable = errors.New("the run cannot be replayed")

func notReplayable(format string, args ...any) error {
	return record.Errorf(errors.Join(ErrNotReplayable, record.ErrInput), format, args...)
}

// Replay plays stored steps again with no agent, up to the first that has no
// plan. The session must stand before the first of them. After each step it
// calls each with the step as stored, whose Outcome is nil if it was pending,
// and as the page shows it now. An error from each ends the replay; Diverged
// is the usual test.
func Replay(ctx context.Context, session tasks.Session, steps []record.Step, each func(stored, fresh record.Step) error) error {
	return replay(ctx, session, steps, each, func(step tasks.Step, stored record.Step) error { return adopt(step, *stored.Plan) })
}

// planner gives a step the plan that is stored for it.
type planner func(step tasks.Step, stored record.Step) error

func replay(ctx context.Context, session tasks.Session, steps []record.Step, each func(stored, fresh record.Step) error, plan planner) error {
	for i, stored := range steps {
		if stored.Plan == nil {
			break
		}
		fresh, err := replayStep(ctx, session, stored, plan)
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

func replayStep(ctx context.Context, session tasks.Session, stored record.Step, plan planner) (record.Step, error) {
	if err := ctx.Err(); err != nil {
		return record.Step{}, err
	}
	step, err := session.Next(ctx)
	if err != nil {
		return record.Step{}, err
	}
	fresh := record.Step{Index: stored.Index, Offer: step.Offer(), Plan: stored.Plan}
	if err := plan(step, stored); err != nil {
		return record.Step{}, err
	}
	outcome, err := carryOut(ctx, step)
	fresh.Outcome = &outcome
	return fresh, err
}

func adopt(step tasks.Step, plan record.Plan) error {
	err := step.Adopt(plan)
	if err != nil && !errors.Is(err, record.ErrRejected) {
		return notReplayable("the stored plan cannot be played again: %w", err)
	}
	return err
}

func carryOut(ctx context.Context, step tasks.Step) (record.Outcome, error) {
	if err := step.Commit(ctx); err != nil {
		return record.Outcome{}, err
	}
	return step.Verify(ctx)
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
