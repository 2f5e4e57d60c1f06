package harness

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/ofb-project/ofb/guard"
	"github.com/ofb-project/ofb/internal/config"
	"github.com/ofb-project/ofb/internal/record"
	"github.com/ofb-project/ofb/tasks"
)

// decide holds a step's exchanges with the agent, and stores the plan.
func (p *player) decide(ctx context.Context, step tasks.Step, index int) error {
	forfeit := forfeited(p.verified())
	for exchange := 0; ; exchange++ {
		q, err := step.Ask(ctx)
		if err != nil {
			return err
		}
		if q == nil {
			break
		}
		q.Step = index
		accepted := false
		if !forfeit {
			if accepted, err = p.exchange(ctx, step, q, exchange); err != nil {
				return err
			}
		}
		if !accepted {
			step.GiveUp()
			break
		}
	}
	return p.storePlan(ctx, step)
}

func (p *player) storePlan(ctx context.Context, step tasks.Step) error {
	plan, err := step.Plan(ctx)
	if err != nil {
		return err
	}
	return p.w.Plan(plan)
}

// forfeited reports whether the agent has failed too many steps in a row. It
// reads only what is stored, so a resumed run decides alike.
func forfeited(steps []record.Step) bool {
	failed := 0
	for _, step := range slices.Backward(steps) {
		if n := len(step.Attempts); n > 0 {
			if step.Attempts[n-1].Fault == nil {
				break
			}
			failed++
		}
	}
	return failed >= config.FailedStepsToForfeit
}

// exchange gets one question answered, with the agent's retry. Replies that
// are already stored are used before the agent is asked.
func (p *player) exchange(ctx context.Context, step tasks.Step, q *tasks.Question, number int) (accepted bool, err error) {
	stored := slices.DeleteFunc(slices.Clone(p.w.Steps[q.Step].Attempts), func(a record.Attempt) bool {
		return a.Exchange != number || a.Fault != nil && a.Fault.Party != record.ByAgent
	})
	for try := 0; try <= config.Retries; try++ {
		var attempt record.Attempt
		if try < len(stored) {
			attempt = stored[try]
		} else if attempt, err = p.answer(ctx, q, number); err != nil {
			return false, err
		}
		if attempt.Fault == nil {
			if attempt.Fault, err = p.judge(ctx, step, q.Step, attempt); err != nil || attempt.Fault == nil {
				return err == nil, err
			}
		}
		q = retry(q, attempt)
	}
	return false, nil
}

// judge puts a reply to the guard, and stores a refusal.
func (p *player) judge(ctx context.Context, step tasks.Step, index int, attempt record.Attempt) (*record.Fault, error) {
	err := step.Accept(ctx, attempt.Reply)
	refusal, refused := errors.AsType[*guard.Refusal](err)
	if !refused {
		return nil, err
	}
	if stored := p.w.Steps[index].Attempts; stored[len(stored)-1].Exchange != attempt.Exchange {
		return nil, fmt.Errorf("a stored reply that was accepted is now refused: %s", refusal.Message)
	}
	fault := record.Fault{Party: record.ByAgent, Code: refusal.Code, Message: refusal.Message}
	return &fault, p.w.Refusal(fault)
}
