// Package tasks is the contract between the loop and what it runs: a task on
// one side, an agent on the other. Package harness shows how to write both.
package tasks

import (
	"context"
	"encoding/json"
	"errors"

	"github.com/ofb-project/ofb/browser"
	"github.com/ofb-project/ofb/record"
)

// Kind is a task in one mode, as a program registers it. It needs Name and New, and Scenario to be evaluated.
type Kind struct {
	// Name and Mode are those of a record.Spec. An empty Mode is record.HarnessMode.
	Name, Mode string
	// New checks spec with no browser, and returns the task that its Settings describe.
	New func(ctx context.Context, spec record.Spec) (Task, error)
	// Scenario returns what a suite means by name. A path starts from dir.
	Scenario func(name, dir string, machine record.Machine) (Scenario, error)
	// Scenarios takes the place of Scenario where one name means many.
	Scenarios func(name, dir string) ([]Scenario, error)
	// Like names a task whose agents can play this one too, since its questions have the same form.
	Like string
	// NoBrowser marks a task whose Open is given none.
	NoBrowser bool
	// Seated returns settings for a match that n agents share. It is nil if the task has no seats.
	Seated func(settings json.RawMessage, n int) (json.RawMessage, error)
	// Decisions, if set, is about how many a whole run has. Estimates of cost rest on it.
	Decisions func(spec record.Spec) int
	// Tools and Images say what the prompts hold. Without Tools they have a schema for the reply.
	Tools, Images bool
	// Memory says that it honours a Spec's Memory, through package memory.
	Memory bool
	// Once marks a task that acts on a world which Open does not reset. Once
	// its agent has spoken, a run is never resumed, restarted or replayed.
	Once bool
}

// Scenario is one thing to play in a suite. It needs only Settings.
type Scenario struct {
	// Seed is its own, and empty if it takes none.
	Name, Seed string
	// Settings returns a JSON object for a record.Spec, with any seed under "seed". All in it but "name" defines a trial.
	Settings func(seed string) (json.RawMessage, error)
	// Locate, if set, says where in its file the cause of an error of New stands.
	Locate func(error) error
}

// Blame is Locate where there is one.
func (s Scenario) Blame(err error) error {
	if s.Locate == nil {
		return err
	}
	return s.Locate(err)
}

// Task is something to do in a browser.
type Task interface {
	// Setup is what the task's sessions will report, as far as that is known without a browser.
	Setup() record.Setup
	// Open starts the task from its beginning in a page of its own. It may be
	// called again after a crash. The caller closes the Session.
	Open(ctx context.Context, b *browser.Browser) (Session, error)
	Close() error
}

// Shared is a Task whose seats may differ in their Prompt and Memory. Those of another Task may not.
type Shared interface {
	Task
	// Seat is called before a shared match is opened, with the spec of each seat. New had the first.
	Seat(specs []record.Spec)
	// SetupOf returns a session's Setup as a seat's own spec makes it, with the hash of its own instructions.
	SetupOf(seat int, setup record.Setup) record.Setup
}

// Session is a task under way. It owns the history that the agent sees. The loop
// calls Next and Play in turn, until an outcome says record.Done.
type Session interface {
	Setup() record.Setup
	// Next reads the page and opens a step, with a turn for each seat, in their order. It changes nothing.
	// The turn of a seat that is out of the match asks nothing, and returns an empty plan.
	Next(ctx context.Context) ([]Turn, error)
	// Play carries out a plan for each turn, and judges the step by what the page shows
	// afterwards. In a replay the plans are stored ones, and no turn has been decided.
	// It returns an outcome for each seat, all with the same Next and Hashes.
	Play(ctx context.Context, plans []record.Plan) ([]record.Outcome, error)
	// Result says where each seat stands after the last step.
	Result(ctx context.Context) ([]record.Result, error)
	Close() error
}

// Rewinder is a Session that can go back to an earlier step, and reach a later one cheaply. Nothing that it plays is stored.
type Rewinder interface {
	Session
	// Skip is Next and Play for stored plans, with no offer made.
	Skip(ctx context.Context, plans []record.Plan) ([]record.Outcome, error)
	// Save keeps the session as it stands between two steps. It returns nil if this session cannot be put back.
	Save(ctx context.Context) (Checkpoint, error)
}

// Checkpoint is a saved Rewinder. It lasts until it is dropped or the session closes.
type Checkpoint interface {
	// Restore puts the session back, as often as asked. It returns a record.ErrRejected if the page then differs from what was saved.
	Restore(ctx context.Context) error
	Drop(ctx context.Context) error
}

// Turn is one seat's part in a step.
type Turn struct {
	// Offer is stored for viewers and verifiers. The agent sees only its questions.
	Offer record.Offer
	// Decide asks the agent as often as the step needs, and returns what Play is to do.
	// All that it asks must follow from the page and the earlier plans, so that a replay asks the same.
	// The seats of a step decide concurrently.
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
