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

// decide makes the plan of the step of run that follows earlier.
func decide(ctx context.Context, turn tasks.Turn, run record.Run, earlier []record.Step, respond respondent) (record.Plan, error) {
	ask := forced(run.Fork, len(earlier))
	if ask == nil {
		ask = asker(earlier, respond)
	}
	asked, refused := false, overBudget(run, earlier)
	plan, err := turn.Decide(ctx, func(q *tasks.Question, accept func(record.Reply) error) (bool, error) {
		if asked, q.Seat = true, run.Place().Index; refused != nil {
			return false, nil
		}
		accepted, err := ask(q, accept)
		// A seat cannot void a match that it is losing by spending its budget.
		if own, is := errors.AsType[refusedByBudget](err); is && run.Seat != nil {
			refused, err = &own.worst, nil
		}
		return accepted, err
	})
	if asked {
		plan.OverBudget = refused
	}
	plan.Out = run.Seat != nil && !asked && len(plan.Actions) == 0
	if plan.Talk != nil { // an export cuts the folders from what a program says and hears, and must still verify
		plan.Talk = &record.Talk{To: plan.Talk.To, Text: record.WithoutFolders(plan.Talk.Text)}
	}
	return plan, err
}

// refusedByBudget is the error for an attempt whose worst case the run's own limits refused.
type refusedByBudget struct {
	error
	worst record.Usage
}

func (r refusedByBudget) Unwrap() error { return r.error }

// overBudget returns the OverBudget of a run that has one among its own steps.
func overBudget(run record.Run, steps []record.Step) *record.Usage {
	for _, step := range steps {
		if step.Index >= run.Inherited() && step.Plan != nil && step.Plan.OverBudget != nil {
			return step.Plan.OverBudget
		}
	}
	return nil
}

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
			q = Retry(q, attempt)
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

// respondent asks for as long as playing lasts. An attempt that may cost something lasts as long as ctx.
func (p *player) respondent(ctx, playing context.Context) respondent {
	return func(q *tasks.Question, exchange, try int, accept func(record.Reply) error) (record.Attempt, error) {
		return p.respond(ctx, playing, q, exchange, try, accept)
	}
}

// respond uses the replies that are already stored before it asks the agent, and stores a refusal.
func (p *player) respond(ctx, playing context.Context, q *tasks.Question, exchange, try int, accept func(record.Reply) error) (attempt record.Attempt, err error) {
	stored := slices.DeleteFunc(slices.Clone(p.w.Steps[q.Step].Attempts), func(a record.Attempt) bool {
		return a.Exchange != exchange || a.Fault != nil && a.Fault.Party != record.ByAgent
	})
	q.Answered = answered(p.w.Steps)
	if try < len(stored) {
		attempt = stored[try]
	} else if attempt, err = p.answer(ctx, playing, q, exchange); err != nil {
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
