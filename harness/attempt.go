package harness

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/ofb-project/ofb/guard"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks"
)

const (
	// ServiceTries is how many attempts in a row a service may fail before the run does.
	ServiceTries = 10
	// maxRetryAfter is the longest wait that a service may ask for. Past it the run fails at once.
	maxRetryAfter = 10 * time.Minute
)

// ErrSetup matches the error of a run that a record.BySetup fault ended. Trying again will not help.
var ErrSetup = errors.New("a fault of the set-up")

// SetupError is ErrSetup with the fault's code.
type SetupError struct{ record.Fault }

func (e SetupError) Error() string { return e.Message }
func (e SetupError) Unwrap() error { return ErrSetup }

// answer returns the first attempt that is the agent's own doing, good or bad.
// It waits out the service; game time stands still meanwhile.
func (p *player) answer(ctx, playing context.Context, q *tasks.Question, exchange int) (record.Attempt, error) {
	var wait time.Duration
	backoff, service := p.match.Backoff, serviceOf(p.w.Run.Spec)
	for tries := 1; ; tries++ {
		if err := backoff.wait(playing, service, wait); err != nil {
			return record.Attempt{}, err
		}
		attempt, err := p.attempt(ctx, playing, q, exchange)
		fault := attempt.Fault
		switch {
		case err != nil || attempt.Answered():
			return attempt, err
		case fault.Adapted: // there are only so many ways to ask
			p.notify("%s", fault.Message)
			wait, tries = 0, tries-1
			continue
		case fault.Party == record.BySetup:
			return attempt, SetupError{*fault}
		case tries == ServiceTries:
			return attempt, fmt.Errorf("the service failed %d attempts in a row: %s", tries, fault.Message)
		case fault.RetryAfter > maxRetryAfter:
			return attempt, fmt.Errorf("the service asks for a wait of %s: %s", fault.RetryAfter.Round(time.Second), fault.Message)
		}
		wait = backoff.after(service, fault, tries)
		p.notify("%s; trying again in %s", fault.Message, wait.Round(100*time.Millisecond))
	}
}

// attempt asks the agent once, within the budget, and stores what came of it.
func (p *player) attempt(ctx, playing context.Context, q *tasks.Question, exchange int) (record.Attempt, error) {
	// A pause ends an attempt that has set nothing aside, such as a person's.
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	outlastPause := sync.OnceValue(context.AfterFunc(playing, cancel))
	defer outlastPause()

	var worst record.Usage
	var held []func(record.Usage)
	asked := *q
	asked.Reserve = func(most record.Usage) error {
		if !outlastPause() {
			return playing.Err()
		}
		for _, budget := range p.budgets {
			settle, err := budget.Reserve(most)
			if errors.Is(err, guard.ErrShared) {
				return err
			} else if err != nil {
				return refusedByBudget{err, most}
			}
			held = append(held, settle)
		}
		if worst = most; most.SelfReported && most.CostUSD == 0 {
			return nil
		}
		unsettled := record.Usage{CostUnknown: most.CostUnknown || most.CostUSD > 0}
		return p.w.Pending(record.Attempt{
			Exchange: exchange, Called: !most.SelfReported, Usage: guard.Hold(most, unsettled),
			Fault: interrupted("no reply is stored: the call is under way, or ofb ended during it"),
		})
	}
	began := time.Now()
	attempt, err := p.agent.Answer(ctx, &asked)
	attempt.Usage = guard.Hold(worst, attempt.Usage)
	for _, settle := range held {
		settle(attempt.Usage)
	}
	if err != nil && !attempt.Called {
		return attempt, err
	}
	if err != nil {
		attempt.Fault = interrupted(err.Error()) // the call may have been billed, so it is kept
	}
	attempt.Exchange, attempt.Image = exchange, lastImage(q.Prompt)
	if attempt.LatencyMS == 0 {
		attempt.LatencyMS = float64(time.Since(began).Microseconds()) / 1000
	}
	return attempt, errors.Join(err, p.keepSettled(attempt), p.w.Attempt(attempt))
}

func interrupted(why string) *record.Fault {
	return &record.Fault{Party: record.ByNobody, Code: "interrupted", Message: why}
}

// keepSettled stores how a model's reply was asked for, so that the run goes on from there.
func (p *player) keepSettled(attempt record.Attempt) error {
	m := p.w.Run.Spec.Model
	if m == nil || attempt.Sent == nil || !attempt.Answered() || m.Settled != nil && *m.Settled == *attempt.Sent {
		return nil
	}
	p.w.Run.Spec.Model = new(*m)
	p.w.Run.Spec.Model.Settled = attempt.Sent
	return p.w.Save()
}

func lastImage(prompt record.Prompt) *record.Image {
	for _, message := range slices.Backward(prompt.Messages) {
		if message.Image != nil {
			return message.Image
		}
	}
	return nil
}
