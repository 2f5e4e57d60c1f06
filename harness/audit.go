package harness

import (
	"context"
	"errors"

	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks"
	"github.com/ofb-project/ofb/verify"
)

// Audit is Replay for a verifier, over some of its stored steps. Before a plan
// is played, the step's stored attempts meet the questions, the guard and the
// retries that the agent met. That is all that is done of a step without an outcome.
func Audit(ctx context.Context, session tasks.Session, audit *verify.Run, steps []record.Step, each func(stored, fresh record.Step) error) error {
	played := record.Bundle{Steps: steps}.Verified()
	err := replay(ctx, session, played, each, func(turn tasks.Turn, stored record.Step) error { return auditReplies(ctx, turn, audit, stored) })
	if err == nil && len(played) < len(steps) {
		var turn tasks.Turn
		if turn, err = next(ctx, session); err == nil {
			err = auditReplies(ctx, turn, audit, steps[len(played)])
		}
	}
	if errors.Is(err, record.ErrRejected) || errors.Is(err, tasks.ErrNotReplayable) {
		audit.Differ("%v", err)
		return nil
	}
	return err
}

func auditReplies(ctx context.Context, turn tasks.Turn, audit *verify.Run, stored record.Step) error {
	replies := audit.Replies(stored)
	if replies == nil {
		return nil
	}
	ask := forced(audit.Stored.Run.Fork, stored.Index)
	isForced := ask != nil
	if !isForced {
		ask = asker(audit.Stored.Steps[:stored.Index], func(q *tasks.Question, exchange, _ int, accept func(record.Reply) error) (record.Attempt, error) {
			return replies.Next(q, exchange, func(reply record.Reply) (*record.Fault, error) { return faultOf(accept(reply)) })
		})
	}
	switch plan, err := turn.Decide(ctx, ask); {
	case err == nil:
		replies.Plan(plan)
	case isForced && errors.Is(err, record.ErrInput):
		if stored.Plan != nil {
			audit.Differ("decision %d: %v", stored.Index, err)
		}
	case !errors.Is(err, verify.ErrNoReply):
		return err
	}
	return nil
}
