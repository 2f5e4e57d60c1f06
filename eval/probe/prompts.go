package probe

import (
	"cmp"
	"context"

	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks"
)

// Prompts plays session to its end with a scripted agent, and returns what a
// model would have been asked on the way. Nothing is stored.
func Prompts(ctx context.Context, session tasks.Session, control tasks.Agent) ([]record.Prompt, error) {
	var prompts []record.Prompt
	for index := 0; ; index++ {
		turns, err := session.Next(ctx)
		if err != nil {
			return nil, err
		}
		plan, err := turns[0].Decide(ctx, func(q *tasks.Question, accept func(record.Reply) error) (bool, error) {
			q.Step, prompts = index, append(prompts, q.Prompt)
			attempt, err := control.Answer(ctx, q)
			return true, cmp.Or(err, accept(attempt.Reply))
		})
		if err != nil {
			return nil, err
		}
		if outcome, err := session.Play(ctx, []record.Plan{plan}); outcome.Next == record.Done || err != nil {
			return prompts, err
		}
	}
}

// Spread returns the middle prompt of each of n equal stretches, or all if there are fewer.
func Spread(prompts []record.Prompt, n int) []record.Prompt {
	picked := make([]record.Prompt, min(n, len(prompts)))
	for i := range picked {
		picked[i] = prompts[(2*i+1)*len(prompts)/(2*len(picked))]
	}
	return picked
}
