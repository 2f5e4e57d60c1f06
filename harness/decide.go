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
	// Retries is how often an agent may correct its own fault in one exchange.
	Retries = 1
	// FailedStepsToForfeit is how many steps in a row an agent may fail before
	// the rest of the run is played without it.
	FailedStepsToForfeit = 5
)

// respondent makes one try at a question. The attempt has no fault if accept took its reply, and otherwise one of the agent's.
type respondent func(q *tasks.Question, exchange, try int, accept func(record.Reply) error) (record.Attempt, error)

// asker returns how the step that follows earlier asks its questions: each with the agent's retry, and none after a forfeit.
func asker(earlier []record.Step, respond respondent) tasks.Ask {
	exchange, forfeit := -1, forfeited(earlier)
	return func(q *tasks.Question, accept func(record.Reply) error) (bool, error) {
		q.Step = len(earlier)
		exchange++
		for try := 0; try <= Retries && !forfeit; try++ {
			attempt, err := respond(q, exchange, try, accept)
			if err != nil || attempt.Fault == nil {
				return err == nil, err
			}
			q = retry(q, attempt)
		}
		return false, nil
	}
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

// respond uses the replies that are already stored before it asks the agent, and stores a refusal.
func (p *player) respond(ctx context.Context, q *tasks.Question, exchange, try int, accept func(record.Reply) error) (attempt record.Attempt, err error) {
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
	if attempt.Fault, err = faultOf(accept(attempt.Reply)); attempt.Fault == nil {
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

// faultOf makes a refusal a fault of the agent. Any other error stays one.
func faultOf(err error) (*record.Fault, error) {
	if refusal, refused := errors.AsType[*guard.Refusal](err); refused {
		return &record.Fault{Party: record.ByAgent, Code: refusal.Code, Message: refusal.Message}, nil
	}
	return nil, err
}
