package harness

import (
	"context"
	"errors"

	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks"
	"github.com/ofb-project/ofb/verify"
)

// Audit is Replay for a verifier, with an audit for each seat. Before the plans of a step
// are played, its stored attempts meet the questions, the guard and the retries
// that the agents met. That is all that is done of a step without an outcome.
func Audit(ctx context.Context, session tasks.Session, audits []*verify.Run, from, to int, each func(stored, fresh []record.Step) error) error {
	seats := make([]record.Bundle, len(audits))
	for i, audit := range audits {
		seats[i] = audit.Stored
	}
	replies := func(turns []tasks.Turn, stored []record.Step) (err error) {
		for i := 0; i < len(audits) && err == nil; i++ {
			err = auditReplies(ctx, turns[i], audits[i], stored[i])
		}
		return err
	}
	played := len(seats[0].Verified())
	err := replay(ctx, session, seats, from, min(to, played), each, replies)
	if err == nil && played < to {
		var turns []tasks.Turn
		if turns, err = next(ctx, session, len(seats)); err == nil {
			err = replies(turns, record.StepsAt(seats, played))
		}
	}
	if errors.Is(err, record.ErrRejected) || errors.Is(err, tasks.ErrNotReplayable) {
		audits[0].Differ("%v", err)
		return nil
	}
	return err
}

func auditReplies(ctx context.Context, turn tasks.Turn, audit *verify.Run, stored record.Step) error {
	replies, run := audit.Replies(stored), audit.Stored.Run
	if replies == nil {
		return nil
	}
	plan, err := decide(ctx, turn, run, audit.Stored.Steps[:stored.Index], func(q *tasks.Question, exchange, _ int, accept func(record.Reply) error) (record.Attempt, error) {
		attempt, err := replies.Next(q, exchange, func(reply record.Reply) (*record.Fault, error) { return faultOf(accept(reply)) })
		if errors.Is(err, verify.ErrNoReply) && stored.Plan != nil && stored.Plan.OverBudget != nil {
			err = refusedByBudget{err, *stored.Plan.OverBudget}
		}
		return attempt, err
	})
	switch {
	case err == nil:
		replies.Plan(plan)
	case forced(run.Fork, stored.Index) != nil && errors.Is(err, record.ErrInput):
		if stored.Plan != nil {
			audit.Differ("decision %d: %v", stored.Index, err)
		}
	case !errors.Is(err, verify.ErrNoReply):
		return err
	}
	return nil
}
