package harness

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/ofb-project/ofb/internal/config"
	"github.com/ofb-project/ofb/internal/record"
	"github.com/ofb-project/ofb/tasks"
)

// ErrSetup matches the error of a run that a record.BySetup fault ended. Trying again will not help.
var ErrSetup = errors.New("a fault of the set-up")

// Paid is an agent whose attempts count against the budget before they start.
type Paid interface {
	WorstCase(q *tasks.Question) record.Usage
}

// answer returns the first attempt that is the agent's own doing, good or bad.
// It waits out the service; game time stands still meanwhile.
func (p *player) answer(ctx context.Context, q *tasks.Question, exchange int) (record.Attempt, error) {
	var wait time.Duration
	for tries := 1; ; tries++ {
		if err := p.Backoff.wait(ctx, wait); err != nil {
			return record.Attempt{}, err
		}
		attempt, err := p.attempt(ctx, q, exchange)
		fault := attempt.Fault
		switch {
		case err != nil || fault == nil || fault.Party == record.ByAgent:
			return attempt, err
		case fault.Party == record.BySetup:
			return attempt, record.Errorf(ErrSetup, "%s", fault.Message)
		case tries == config.ServiceTries:
			return attempt, fmt.Errorf("the service failed %d attempts in a row: %s", tries, fault.Message)
		case fault.RetryAfter > config.MaxRetryAfter:
			return attempt, fmt.Errorf("the service asks for a wait of %s: %s", fault.RetryAfter.Round(time.Second), fault.Message)
		}
		wait = p.Backoff.after(fault, tries)
		p.notify("%s; trying again in %s", fault.Message, wait.Round(100*time.Millisecond))
	}
}

// attempt asks the agent once, within the budget, and stores what came of it.
func (p *player) attempt(ctx context.Context, q *tasks.Question, exchange int) (record.Attempt, error) {
	settle, err := p.reserve(q)
	if err != nil {
		return record.Attempt{}, err
	}
	began := time.Now()
	attempt, err := p.Agent.Answer(ctx, q)
	settle(attempt.Usage)
	if err != nil && !attempt.Called {
		return attempt, err
	}
	if err != nil {
		// The call may have been billed, so it is kept, but not held against the agent.
		attempt.Fault = &record.Fault{Party: record.ByService, Code: "abandoned", Message: err.Error()}
	}
	attempt.Exchange, attempt.Image = exchange, lastImage(q.Prompt)
	if attempt.LatencyMS == 0 {
		attempt.LatencyMS = float64(time.Since(began).Microseconds()) / 1000
	}
	return attempt, errors.Join(err, p.w.Attempt(attempt))
}

func (p *player) reserve(q *tasks.Question) (settle func(record.Usage), err error) {
	var held []func(record.Usage)
	settle = func(actual record.Usage) {
		for _, release := range held {
			release(actual)
		}
	}
	paid, ok := p.Agent.(Paid)
	if !ok {
		return settle, nil
	}
	worst := paid.WorstCase(q)
	for _, budget := range p.budgets {
		release, err := budget.Reserve(worst)
		if err != nil {
			settle(record.Usage{})
			return nil, err
		}
		held = append(held, release)
	}
	return settle, nil
}

func lastImage(prompt record.Prompt) *record.Image {
	for _, message := range slices.Backward(prompt.Messages) {
		if message.Image != nil {
			return message.Image
		}
	}
	return nil
}
