package harness

import (
	"context"

	"github.com/ofb-project/ofb/agents/model"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks"
)

// ModelAgent answers with a language model, which sees only the question's prompt.
type ModelAgent struct{ client *model.Client }

// NewModelAgent returns an agent that calls client, which has passed its Check.
func NewModelAgent(client *model.Client) *ModelAgent { return &ModelAgent{client} }

// Answer makes one attempt. If ctx ends first it also returns the attempt, which may have cost money.
func (a *ModelAgent) Answer(ctx context.Context, q *tasks.Question) (record.Attempt, error) {
	call, err := a.client.Prepare(q.Prompt, 0)
	if err == nil {
		err = q.Reserve(call.Worst)
	}
	if err != nil {
		return record.Attempt{}, err
	}
	return call.Send(ctx)
}

// Protocol says how much room the model is given.
func (*ModelAgent) Protocol() record.Protocol { return model.Protocol() }
