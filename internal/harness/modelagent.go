package harness

import (
	"context"

	"github.com/ofb-project/ofb/internal/model"
	"github.com/ofb-project/ofb/internal/record"
	"github.com/ofb-project/ofb/internal/secret"
	"github.com/ofb-project/ofb/tasks"
)

// ModelAgent answers with a language model, which sees only the question's prompt.
type ModelAgent struct{ client *model.Client }

// NewModelAgent returns an agent that calls client, which has passed its Check.
func NewModelAgent(client *model.Client) *ModelAgent { return &ModelAgent{client} }

// Answer makes one attempt. If ctx ends first it also returns the attempt, which may have cost money.
func (a *ModelAgent) Answer(ctx context.Context, q *tasks.Question) (record.Attempt, error) {
	attempt, err := a.client.Ask(ctx, q.Prompt)
	// A server may repeat its key even where it reports no error.
	secrets, reply := secret.Unmistakable(), &attempt.Reply
	for _, text := range []*string{&attempt.Response, &attempt.Thoughts, &attempt.Provider, &attempt.Model, &reply.Text, &reply.Thoughts} {
		*text = secrets.Redact(*text)
	}
	for i, call := range reply.Calls {
		reply.Calls[i].Arguments = secrets.Redact(call.Arguments)
	}
	return attempt, err
}

// WorstCase is what the loop sets aside before Answer.
func (a *ModelAgent) WorstCase(q *tasks.Question) record.Usage { return a.client.WorstCase(q.Prompt) }
