package harness

import (
	"context"
	"errors"
	"fmt"

	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks"
	"github.com/ofb-project/ofb/verify"
)

// Rehear is Replay for an audit, over some of its stored steps. Before a plan
// is played, the step's stored attempts meet the questions, the guard and the
// retries that the agent met. That is all that is done of a step without an outcome.
func Rehear(ctx context.Context, session tasks.Session, audit *verify.Run, steps []record.Step, each func(stored, fresh record.Step) error) error {
	played := record.Bundle{Steps: steps}.Verified()
	err := replay(ctx, session, played, each, func(step tasks.Step, stored record.Step) error {
		plan := *stored.Plan
		if heard, err := hear(ctx, step, audit, stored); err != nil {
			return err
		} else if heard {
			plan.Inputs = nil // they have just been carried out
		}
		return adopt(step, plan)
	})
	if err == nil && len(played) < len(steps) {
		var step tasks.Step
		if step, err = session.Next(ctx); err == nil {
			_, err = hear(ctx, step, audit, steps[len(played)])
		}
	}
	if errors.Is(err, record.ErrRejected) || errors.Is(err, ErrNotReplayable) {
		audit.Differ("%v", err)
		return nil
	}
	return err
}

func hear(ctx context.Context, step tasks.Step, audit *verify.Run, stored record.Step) (heard bool, err error) {
	replies := audit.Replies(stored)
	if replies == nil {
		return false, nil
	}
	if fork := audit.Stored.Run.Fork; fork != nil && fork.At == stored.Index && fork.Pick != nil {
		if err = acceptPick(ctx, step, fork.Pick); errors.Is(err, record.ErrInput) {
			if stored.Plan != nil {
				audit.Differ("decision %d: %v", stored.Index, err)
			}
			return false, nil
		}
	} else {
		err = converse(ctx, step, audit.Stored.Steps[:stored.Index], func(q *tasks.Question, exchange, _ int) (record.Attempt, error) {
			return replies.Next(q, exchange, func(reply record.Reply) (*record.Fault, error) { return judge(ctx, step, reply) })
		})
	}
	if errors.Is(err, verify.ErrNoReply) {
		return true, nil
	} else if err != nil {
		return true, fmt.Errorf("hear replies: %w", err)
	}
	plan, err := step.Plan(ctx)
	if err == nil {
		replies.Plan(plan)
	}
	return true, err
}
