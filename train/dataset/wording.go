package dataset

import (
	"context"

	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks/openfront"
	"github.com/ofb-project/ofb/tasks/openfront/position"
)

// wording gives the prompts of one run.
type wording struct {
	// next is nil if this ofb lacks the run's rules. exact says that it has its instructions too.
	next  func(record.Step) (record.Prompt, error)
	exact bool
	// seed is that of the run's match.
	seed string
}

// hasPicks reports whether a run was played from menus.
func hasPicks(run record.Run) bool {
	return (run.Spec.Task == openfront.Name || run.Spec.Task == position.Name) && run.Spec.Mode == record.HarnessMode
}

func wordingOf(ctx context.Context, run record.Run) (w wording, err error) {
	if run.Spec.Task == position.Name {
		return positionWording(ctx, run)
	}
	prompter, err := openfront.NewPrompter(run)
	if err != nil {
		return w, err
	}
	if w = (wording{exact: prompter.Exact, seed: run.Setup.Seed}); prompter.SameRules {
		w.next = prompter.Next
	}
	return w, nil
}

// positionWording asks the task itself, which needs no game.
func positionWording(ctx context.Context, run record.Run) (w wording, err error) {
	p, err := position.Of(run.Spec)
	if err != nil {
		return w, err
	}
	task, err := position.Kind.New(ctx, run.Spec)
	if err != nil {
		return w, err
	}
	return wording{exact: task.Setup().PromptHash == run.Setup.PromptHash, seed: p.Scenario.Seed, next: func(record.Step) (record.Prompt, error) {
		session, err := task.Open(ctx, nil)
		if err != nil {
			return record.Prompt{}, err
		}
		defer session.Close()
		turns, err := session.Next(ctx)
		if err != nil {
			return record.Prompt{}, err
		}
		q, err := turns[0].Question(ctx)
		return q.Prompt, err
	}}, nil
}
