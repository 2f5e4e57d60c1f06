package visual

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"

	"github.com/ofb-project/ofb/baselines/screen"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks"
	"github.com/ofb-project/ofb/tasks/memory"
	"github.com/ofb-project/ofb/tasks/openfront"
	"github.com/ofb-project/ofb/verify"
)

// decide takes a few commands, each answering a fresh screenshot. An agent that fails keeps the orders that it has given.
func (s *session) decide(ctx context.Context, ask tasks.Ask, plan record.Plan) (record.Plan, error) {
	s.decided = true
	for done := false; !done && len(plan.Inputs) < screen.CommandsPerDecision && len(plan.Actions) < screen.IntentsPerDecision; {
		shot, err := s.look(ctx)
		if err != nil {
			return plan, err
		}
		q := s.task.display.Question(s.task.instructions, s.caption(len(plan.Inputs)), shot)
		q.Prompt = s.memory.Prompt(q.Prompt)
		accepted, err := ask(q, func(reply record.Reply) error {
			in, err := s.task.display.Parse(reply, s.memory.Form(nil)...)
			if err != nil {
				return err
			}
			intents, err := s.perform(ctx, len(plan.Inputs), in)
			plan.Notes = cmp.Or(in.Scratchpad, plan.Notes)
			plan.Inputs, plan.Claim, done = append(plan.Inputs, json.RawMessage(in.Text())), in.Note, in.Command == screen.Done
			plan.Repairs.Add(in.Repairs...)
			admit(&plan, intents, s.State)
			return err
		})
		if plan.Fallback = !accepted; err != nil || !accepted {
			return plan, err
		}
	}
	return plan, nil
}

// caption is the text beside the screenshot for a decision's nth command.
func (s *session) caption(n int) string {
	switch s.memory.Kind {
	case memory.None:
		return "The screen:"
	case memory.History:
		return fmt.Sprintf("Decision %d, screenshot %d:", s.Decision, n+1)
	}
	return s.notes.String()
}

// perform carries out a decision's nth command. Its screenshot is not remembered: a plan holds none, and no two machines draw the same.
func (s *session) perform(ctx context.Context, n int, in screen.Input) ([]json.RawMessage, error) {
	s.memory.Remember(s.caption(n), s.task.display.Said(in), in.Scratchpad)
	s.notes = s.notes.With(in.Note)
	return s.input.perform(ctx, in)
}

// Play sends the plan's intents. A replay first repeats its inputs, whatever the page makes of them this time.
func (s *session) Play(ctx context.Context, plans []record.Plan) ([]record.Outcome, error) {
	plan := plans[0]
	if len(plan.Inputs) > screen.CommandsPerDecision {
		return nil, tasks.NotReplayable("the stored plan has %d commands, and %d are allowed", len(plan.Inputs), screen.CommandsPerDecision)
	}
	for i := 0; i < len(plan.Inputs) && !s.decided; i++ {
		in, err := s.task.display.InPixels().Parse(record.Reply{Text: string(plan.Inputs[i])})
		if err != nil {
			return nil, tasks.NotReplayable("a command of the stored plan is refused: %s", err.Error())
		}
		in.Scratchpad = plan.Notes
		if _, err := s.perform(ctx, i, in); err != nil {
			return nil, err
		}
	}
	outcomes, err := s.Advance(ctx, openfront.Order{Actions: plan.Actions})
	if err != nil {
		return nil, err
	}
	outcomes[0].Checks = append(outcomes[0].Checks, verify.Check("admitted", admitted(plan.Actions)))
	return outcomes, nil
}
