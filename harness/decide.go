package harness

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/ofb-project/ofb/guard"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks"
)

const (
	// AgentRetries is how often an agent may correct its own fault in one exchange.
	AgentRetries = 1
	// FailedStepsToForfeit is how many steps in a row an agent may fail before
	// the rest of the run is played without it.
	FailedStepsToForfeit = 5
)

// decide holds a step's exchanges with the agent, and stores the plan.
func (p *player) decide(ctx context.Context, step tasks.Step) error {
	err := converse(ctx, step, p.verified(), func(q *tasks.Question, exchange, try int) (record.Attempt, error) {
		return p.respond(ctx, step, q, exchange, try)
	})
	if err != nil {
		return err
	}
	return p.storePlan(ctx, step)
}

// respondent makes one try at a question, and puts the reply to the guard. The
// attempt has no fault if it was accepted, and otherwise one of the agent's.
type respondent func(q *tasks.Question, exchange, try int) (record.Attempt, error)

// converse asks the questions of the step that follows earlier, until it has no more or the agent has failed.
func converse(ctx context.Context, step tasks.Step, earlier []record.Step, respond respondent) error {
	forfeit := forfeited(earlier)
	for number := 0; ; number++ {
		q, err := step.Ask(ctx)
		if err != nil || q == nil {
			return err
		}
		q.Step = len(earlier)
		accepted := false
		if !forfeit {
			if accepted, err = exchange(q, number, respond); err != nil {
				return err
			}
		}
		if !accepted {
			step.GiveUp()
			return nil
		}
	}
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
	return failed >= FailedStepsToForfeit
}

// exchange gets one question answered, with the agent's retry.
func exchange(q *tasks.Question, number int, respond respondent) (accepted bool, err error) {
	for try := 0; try <= AgentRetries; try++ {
		attempt, err := respond(q, number, try)
		if err != nil || attempt.Fault == nil {
			return err == nil, err
		}
		q = retry(q, attempt)
	}
	return false, nil
}

// respond uses the replies that are already stored before it asks the agent, and stores a refusal.
func (p *player) respond(ctx context.Context, step tasks.Step, q *tasks.Question, exchange, try int) (attempt record.Attempt, err error) {
	stored := slices.DeleteFunc(slices.Clone(p.w.Steps[q.Step].Attempts), func(a record.Attempt) bool {
		return a.Exchange != exchange || a.Fault != nil && a.Fault.Party != record.ByAgent
	})
	q.Answered = answered(p.w.Steps)
	if try < len(stored) {
		attempt = stored[try]
	} else if attempt, err = p.answer(ctx, q, exchange); err != nil {
		return attempt, err
	}
	if attempt.Fault != nil {
		return attempt, nil
	}
	if attempt.Fault, err = judge(ctx, step, attempt.Reply); attempt.Fault == nil {
		return attempt, err
	}
	if all := p.w.Steps[q.Step].Attempts; all[len(all)-1].Exchange != exchange {
		return attempt, fmt.Errorf("a stored reply that was accepted is now refused: %s", attempt.Fault.Message)
	}
	return attempt, p.w.Refusal(*attempt.Fault)
}

func answered(steps []record.Step) bool {
	return slices.ContainsFunc(steps, func(step record.Step) bool { return slices.ContainsFunc(step.Attempts, record.Attempt.Answered) })
}

// judge puts a reply to the guard, and returns its refusal as a fault of the agent.
func judge(ctx context.Context, step tasks.Step, reply record.Reply) (*record.Fault, error) {
	err := step.Accept(ctx, reply)
	if refusal, refused := errors.AsType[*guard.Refusal](err); refused {
		return &record.Fault{Party: record.ByAgent, Code: refusal.Code, Message: refusal.Message}, nil
	}
	return nil, err
}
