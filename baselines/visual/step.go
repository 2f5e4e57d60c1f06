package visual

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/ofb-project/ofb/baselines/screen"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks"
	"github.com/ofb-project/ofb/verify"
)

// step is one decision: a few commands, each answering a fresh screenshot.
type step struct {
	session *session
	offer   record.Offer
	plan    record.Plan
	done    bool
	// owed are an adopted plan's inputs, which Commit repeats.
	owed []screen.Input
}

func (s *step) Offer() record.Offer { return s.offer }

func (s *step) Ask(ctx context.Context) (*tasks.Question, error) {
	if s.done || len(s.plan.Inputs) == screen.CommandsPerDecision || len(s.plan.Actions) == screen.IntentsPerDecision {
		return nil, nil
	}
	shot, err := s.session.look(ctx)
	if err != nil {
		return nil, err
	}
	return screen.Question(s.session.task.instructions, s.session.notes, shot), nil
}

func (s *step) Accept(ctx context.Context, reply record.Reply) error {
	in, err := s.session.task.display.Parse(reply)
	if err != nil {
		return err
	}
	intents, err := s.perform(ctx, in)
	if err != nil {
		return err
	}
	s.plan.Inputs, s.plan.Claim, s.done = append(s.plan.Inputs, json.RawMessage(in.Text())), in.Note, in.Command == screen.Done
	s.plan.Repairs.Add(in.Repairs...)
	admit(&s.plan, intents, s.session.State)
	return nil
}

func (s *step) perform(ctx context.Context, in screen.Input) ([]json.RawMessage, error) {
	s.session.notes = s.session.notes.With(in.Note)
	return s.session.hands.perform(ctx, in)
}

// GiveUp keeps the orders that the agent gave before it failed.
func (s *step) GiveUp() { s.plan.Fallback = true }

func (s *step) Plan(context.Context) (record.Plan, error) { return s.plan, nil }

func (s *step) Adopt(plan record.Plan) error {
	if len(plan.Inputs) > screen.CommandsPerDecision {
		return fmt.Errorf("it has %d commands, and %d are allowed", len(plan.Inputs), screen.CommandsPerDecision)
	}
	s.plan, s.owed = plan, nil
	for _, text := range plan.Inputs {
		in, err := s.session.task.display.InPixels().Parse(record.Reply{Text: string(text)})
		if err != nil {
			return fmt.Errorf("one of its commands is refused: %s", err.Error())
		}
		s.owed = append(s.owed, in)
	}
	return nil
}

func (s *step) Commit(ctx context.Context) error {
	for _, in := range s.owed {
		// The stored intents are sent, whatever the page makes of the inputs this time.
		if _, err := s.perform(ctx, in); err != nil {
			return err
		}
	}
	return s.session.Commit(ctx, s.plan.Actions)
}

func (s *step) Verify(ctx context.Context) (record.Outcome, error) {
	outcome, err := s.session.Verify(ctx, nil)
	outcome.Checks = append(outcome.Checks, verify.Check("admitted", admitted(s.plan.Actions)))
	return outcome, err
}
