package verify

import (
	"context"
	"errors"
	"fmt"

	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks"
)

// Auditor says why an attempt is not what some agent, asked q, would have left
// on record, or returns nil. It starts no program and calls no server.
type Auditor func(q *tasks.Question, a record.Attempt) error

// ErrUnchecked matches an Auditor's error if it cannot tell. The error's text names what is unchecked.
var ErrUnchecked = errors.New("unchecked")

// Bare audits an agent that leaves only its reply: a person, or an MCP client.
func Bare(_ *tasks.Question, a record.Attempt) error {
	if a.Usage.CostUnknown = false; a.Fault != nil || a.Called || a.Request != "" || a.Response != "" || a.Usage != (record.Usage{}) {
		return errors.New("it has a request, a cost or a fault that this agent cannot have")
	}
	return nil
}

// Scripted audits an agent whose reply follows from the question alone.
func Scripted(agent tasks.Agent) Auditor {
	return func(q *tasks.Question, a record.Attempt) error {
		want, err := agent.Answer(context.Background(), q)
		if err != nil {
			return err
		}
		if want.Reply.Text != a.Reply.Text || want.Usage != a.Usage {
			return fmt.Errorf("the reply is recorded as %.200s, and this agent gives %.200s at no cost", a.Reply.Text, want.Reply.Text)
		}
		return Bare(q, a)
	}
}
