// Package tasks is the contract between the loop and what it runs: a task on
// one side, an agent on the other.
package tasks

import (
	"context"
	"encoding/json"
	"errors"

	"github.com/ofb-project/ofb/browser"
	"github.com/ofb-project/ofb/record"
)

// Task is something to do in a browser.
type Task interface {
	// Open starts the task from its beginning in a page of its own. It may be
	// called again after a crash. The caller closes the Session.
	Open(ctx context.Context, b *browser.Browser) (Session, error)
}

// Unrepeatable marks a Task that acts on a world which Open does not reset.
// Once its agent has spoken, it is never resumed or restarted.
type Unrepeatable interface {
	Task
	Unrepeatable()
}

// Surveyed is a Task that an evaluation can plan with.
type Surveyed interface {
	// Setup is what the task's sessions will report, as far as that is known without a browser.
	Setup() record.Setup
}

// Session is a task under way. It owns the history that the agent sees. The loop
// calls Next and Play in turn, until an outcome says record.Done.
type Session interface {
	Setup() record.Setup
	// Next reads the page and opens a step, with a turn for each seat. It changes nothing.
	Next(ctx context.Context) ([]Turn, error)
	// Play carries out a plan for each turn, and judges the step by what the page shows
	// afterwards. In a replay the plans are stored ones, and no turn has been decided.
	Play(ctx context.Context, plans []record.Plan) (record.Outcome, error)
	// Result says where the task stands after its last step.
	Result(ctx context.Context) (record.Result, error)
	Close() error
}

// Turn is one seat's part in a step.
type Turn struct {
	Offer record.Offer
	// Decide asks the agent as often as the step needs, and returns what Play is to do.
	// All that it asks must follow from the page and the earlier plans, so that a replay asks the same.
	Decide func(ctx context.Context, ask Ask) (record.Plan, error)
}

// Ask puts a question to the agent, and each reply to accept. After a *guard.Refusal from
// accept nothing may have happened, and the agent may try again. If no reply is accepted,
// the agent has failed, and Decide returns a safe plan that is marked as a fallback.
type Ask func(q *Question, accept func(record.Reply) error) (accepted bool, err error)

// Question returns the first question of a turn, or nil, and leaves the turn undecided.
func (t Turn) Question(ctx context.Context) (first *Question, err error) {
	_, err = t.Decide(ctx, func(q *Question, _ func(record.Reply) error) (bool, error) {
		first = q
		return false, nil
	})
	return first, err
}

// ErrNotReplayable matches the error for stored steps that can never be played again, as against a fault that passes.
var ErrNotReplayable = errors.New("the run cannot be replayed")

// NotReplayable returns an error that matches ErrNotReplayable and record.ErrInput.
func NotReplayable(format string, args ...any) error {
	return record.Errorf(errors.Join(ErrNotReplayable, record.ErrInput), format, args...)
}

// Question is all that an agent gets. A model is sent the Prompt. Programs and
// people may read the same facts from Observation and Menu, which are empty
// where the task offers none.
type Question struct {
	Step        int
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

// Versioned is an Agent whose play depends on settings or code of ofb's.
type Versioned interface {
	Agent
	Protocol() record.Protocol
}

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
}

// Attempt words the pick as a model would.
func (p Pick) Attempt() record.Attempt {
	text, _ := json.Marshal(p) // strings always marshal
	return record.Attempt{Reply: record.Reply{Text: string(text)}}
}
