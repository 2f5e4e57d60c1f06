package harness

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks"
)

const (
	// A retry repeats at most this many characters of the refused reply and of the fault.
	maxEchoedReply = 2000
	maxEchoedFault = 1000
)

// Retry returns q again, followed by the refused reply and what was wrong with it.
func Retry(q *tasks.Question, refused record.Attempt) *tasks.Question {
	said := record.Message{Role: "assistant", Text: fmt.Sprintf("%.*s", maxEchoedReply, refused.Reply.Text)}
	if !slices.ContainsFunc(refused.Reply.Calls, malformed) {
		said.Calls = refused.Reply.Calls
		if len(said.Calls) > 0 || said.Text == refused.Reply.Text {
			said.Echo = refused.Reply.Echo
		}
	}
	problem := fmt.Sprintf("Refused: %.*s", maxEchoedFault, refused.Fault.Message)

	// Servers reject a tool call without its answer, and some two user messages in a row.
	messages := append(slices.Clone(q.Prompt.Messages), said)
	for _, call := range said.Calls {
		messages = append(messages, record.Message{Role: "tool", CallID: call.ID, Text: problem})
	}
	if len(said.Calls) == 0 {
		messages = append(messages, record.Message{Role: "user", Text: problem})
	}
	again := *q
	again.Prompt.Messages, again.Refused = messages, refused.Fault
	return &again
}

// malformed reports a call that a server would reject, were it sent back.
func malformed(call record.ToolCall) bool {
	return call.ID == "" || call.Name == "" || len(call.Arguments) > maxEchoedReply || !json.Valid([]byte(call.Arguments))
}
