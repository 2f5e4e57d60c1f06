package probe

import (
	"context"
	"fmt"

	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks"
)

// Prompts plays session to its end with a scripted agent, and returns what a
// model would have been asked on the way. Nothing is stored.
func Prompts(ctx context.Context, session tasks.Session, control tasks.Agent) ([]record.Prompt, error) {
	var prompts []record.Prompt
	for index := 0; ; index++ {
		step, err := session.Next(ctx)
		if err != nil {
			return nil, err
		}
		q, err := step.Ask(ctx)
		if err == nil && q != nil {
			q.Step = index
			prompts = append(prompts, q.Prompt)
			err = answer(ctx, step, q, control)
		}
		if err != nil {
			return nil, fmt.Errorf("decision %d: %w", index, err)
		}
		if done, err := finish(ctx, step); done || err != nil {
			return prompts, err
		}
	}
}

func answer(ctx context.Context, step tasks.Step, q *tasks.Question, control tasks.Agent) error {
	attempt, err := control.Answer(ctx, q)
	if err != nil {
		return err
	}
	return step.Accept(ctx, attempt.Reply)
}

func finish(ctx context.Context, step tasks.Step) (done bool, err error) {
	if _, err := step.Plan(ctx); err != nil {
		return false, err
	}
	if err := step.Commit(ctx); err != nil {
		return false, err
	}
	outcome, err := step.Verify(ctx)
	return outcome.Next == record.Done, err
}

// Spread returns the middle prompt of each of n equal stretches, or all if there are fewer.
func Spread(prompts []record.Prompt, n int) []record.Prompt {
	picked := make([]record.Prompt, min(n, len(prompts)))
	for i := range picked {
		picked[i] = prompts[(2*i+1)*len(prompts)/(2*len(picked))]
	}
	return picked
}
