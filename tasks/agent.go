package tasks

import (
	"context"
	"encoding/json"

	"github.com/ofb-project/ofb/record"
)

// Question is all that an agent gets. A model is sent the Prompt. Programs and
// people may read the same facts from Observation and Menu, which are empty
// where the task offers none.
type Question struct {
	Step int
	// Seat is set by the loop: the agent's place in a shared match, from 0.
	Seat        int
	Prompt      record.Prompt
	Observation json.RawMessage
	// Menu has no intents.
	Menu []record.Entry
	// Allows reports whether the guard would accept a pair of IDs from the Menu.
	Allows func(action1, action2 string) bool
	// Answered is set by the loop once the agent has given a reply in this run, in whichever process.
	Answered bool
	// Refused is set by the loop on a retry. The Prompt then ends with the
	// refused reply and this fault's message.
	Refused *record.Fault
	// Reserve is set by the loop. An agent calls it before it spends anything, with
	// the most that the attempt may use, and gives up with any error that it returns.
	Reserve func(worst record.Usage) error
}

// Agent answers questions.
type Agent interface {
	// Answer makes one attempt. A failed attempt has a Fault; an error means
	// that the run cannot go on.
	Answer(ctx context.Context, q *Question) (record.Attempt, error)
}

// AgentFunc is an Agent that is a function.
type AgentFunc func(ctx context.Context, q *Question) (record.Attempt, error)

// Answer calls f.
func (f AgentFunc) Answer(ctx context.Context, q *Question) (record.Attempt, error) { return f(ctx, q) }

// Follower is an Agent that is told how things turn out.
type Follower interface {
	Agent
	// Verified follows each step that is played, but none that is replayed.
	Verified(step record.Step)
	// Ended is the last call for a run, however it ended.
	Ended(run record.Run)
}

// Pick is the reply to a question that has a menu.
type Pick struct {
	Strategy string `json:"strategy"`
	Action1  string `json:"action1"`
	Action2  string `json:"action2"`
	// To and Message are read only where seats may talk.
	To      string  `json:"to,omitempty"`
	Message *string `json:"message,omitempty"`
	// Notes are read only where the agent has a scratchpad.
	Notes *string `json:"notes,omitempty"`
}

// Attempt words the pick as a model would.
func (p Pick) Attempt() record.Attempt {
	text, _ := json.Marshal(p) // strings always marshal
	return record.Attempt{Reply: record.Reply{Text: string(text)}}
}
