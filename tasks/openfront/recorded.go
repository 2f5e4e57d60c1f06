package openfront

import (
	"encoding/json"

	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks/memory"
	"github.com/ofb-project/ofb/tasks/openfront/menu"
	"github.com/ofb-project/ofb/tasks/openfront/prompt"
	"github.com/ofb-project/ofb/tasks/openfront/scenario"
)

// Prompter words the decisions of a stored run as a model is sent them. It needs no game, since a prompt is made from an offer alone.
type Prompter struct {
	// SameRules says that this ofb has the run's rules, without which it can word nothing. Exact says that it has its instructions too.
	SameRules, Exact bool

	instructions string
	memory       memory.Memory
}

// NewPrompter returns that of a match that was played from menus.
func NewPrompter(run record.Run) (*Prompter, error) {
	s, err := scenario.Of(run.Spec)
	if err != nil {
		return nil, err
	}
	p := &Prompter{SameRules: s.RuleSet().Version == run.Setup.Rules, instructions: instructions(run.Spec, s), memory: memory.Memory{Kind: run.Spec.Memory}}
	p.Exact = p.SameRules && PromptHash(p.instructions) == run.Setup.PromptHash
	return p, nil
}

// Next takes each step of the run in order, as long as it has a plan and its seat is in the match.
func (p *Prompter) Next(step record.Step) (_ record.Prompt, err error) {
	defer func() { // the wording trusts an observation to be whole, and an import's may be anything
		if recover() != nil {
			err = record.BadInput("its observation or its plan is incomplete")
		}
	}()
	var seen menu.Observation
	if err := json.Unmarshal(step.Offer.Observation, &seen); err != nil {
		return record.Prompt{}, record.BadInput("its observation cannot be read: %w", err)
	}
	now := prompt.Decision(p.instructions, seen, step.Offer.Menu)
	asked := withMemory(&p.memory, now)
	p.memory.Remember(now.Messages[0].Text, said(*step.Plan, seen.Addressees), step.Plan.Notes)
	return asked, nil
}

func withMemory(m *memory.Memory, p record.Prompt) record.Prompt {
	return m.Prompt(p, "action1", "action2")
}
