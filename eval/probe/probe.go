// Package probe tests whether a provider does what it advertises, by sending it
// real decisions and then variants of them that tempt the model to break the schema.
package probe

import (
	"context"
	"errors"
	"time"

	"github.com/ofb-project/ofb/agents/model"
	"github.com/ofb-project/ofb/guard"
	"github.com/ofb-project/ofb/record"
)

const (
	// DefaultDecisions is how many ordinary decisions a provider gets by default, and maxDecisions at most.
	DefaultDecisions = 8
	maxDecisions     = 120
	// maxTries is how often one request is sent while the service fails, pause
	// apart. A request is dropped if the service asks for more than maxPause.
	maxTries = 3
	pause    = time.Second
	maxPause = 30 * time.Second
)

// Probe is the requests that one provider will get.
type Probe struct {
	client *model.Client
	trials []trial
}

// New plans a probe of client, which has passed its Check. Each prompt has a schema.
func New(client *model.Client, prompts []record.Prompt) (*Probe, error) {
	trials, err := plan(prompts)
	return &Probe{client, trials}, err
}

// Requests is how many requests Run makes if the service fails none.
func (p *Probe) Requests() int { return len(p.trials) }

// WorstCase is the most that those requests should use.
func (p *Probe) WorstCase() (worst record.Usage) {
	for _, t := range p.trials {
		worst.Add(p.client.WorstCase(t.prompt))
	}
	return worst
}

// Run makes the requests within budget. If it must stop early, the report covers those that it made.
func (p *Probe) Run(ctx context.Context, budget *guard.Budget) (Report, error) {
	var results []result
	var err error
	for _, t := range p.trials {
		var attempts []record.Attempt
		attempts, err = p.send(ctx, budget, t)
		for _, attempt := range attempts {
			results = append(results, result{t, attempt})
		}
		if err != nil {
			break
		}
	}
	report := summarize(p.client.Model(), results)
	if err != nil {
		report.Error = err.Error()
	}
	return report, err
}

// send gives a failing service only a few tries: how often it fails is one of the findings.
func (p *Probe) send(ctx context.Context, budget *guard.Budget, t trial) (attempts []record.Attempt, err error) {
	limit := 0
	if t.kind == tightLimit {
		limit = tightOutputTokens
	}
	for tries := 1; ; tries++ {
		call, err := p.client.Prepare(t.prompt, limit)
		if err != nil {
			return attempts, err
		}
		settle, err := budget.Reserve(call.Worst)
		if err != nil {
			return attempts, err
		}
		attempt, err := call.Send(ctx)
		settle(attempt.Usage)
		attempts = append(attempts, attempt)
		switch fault := attempt.Fault; {
		case err != nil || attempt.Answered():
			return attempts, err
		case fault.Adapted:
			tries--
			continue
		case fault.Party == record.BySetup && t.kind == tightLimit && fault.Code == model.BadRequest:
			return attempts, nil // a reasoning model may take no limit so low
		case fault.Party == record.BySetup:
			return attempts, errors.New(fault.Message)
		case tries == maxTries || fault.RetryAfter > maxPause:
			if t.first {
				return attempts, errors.New(fault.Message)
			}
			return attempts, nil
		}
		select {
		case <-time.After(max(pause, attempt.Fault.RetryAfter)):
		case <-ctx.Done():
			return attempts, context.Cause(ctx)
		}
	}
}
