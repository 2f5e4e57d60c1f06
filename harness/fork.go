package harness

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks"
)

// inherit replays the steps of a fork's parent that the fork still lacks, and
// stores them as its own. They come without attempts: the fork paid for none.
func (m *match) inherit(ctx context.Context, session tasks.Session) (err error) {
	fork, parent := m.ws[0].Run.Fork, m.Parent
	if fork == nil || m.verified() >= fork.At {
		return nil
	}
	if parent == nil && m.Store != nil {
		if parent, err = m.Store.Bundles(fork.Parent); err != nil {
			return fmt.Errorf("read parent: %w", err)
		}
	}
	if len(parent) != len(m.ws) {
		return record.BadInput("run %s has %d seats, and its fork has %d", fork.Parent, len(parent), len(m.ws))
	}
	if parent[0].Run.Setup.Rules != m.ws[0].Run.Setup.Rules {
		parent = markRules(parent)
	}
	if err := Replay(ctx, session, parent, m.verified(), fork.At, m.inheritStep); err != nil {
		return err
	}
	if have := m.verified(); have < fork.At {
		return record.BadInput("run %s has only %d decisions", fork.Parent, have)
	}
	return nil
}

// markRules returns seats whose plans say under which rules they were made.
func markRules(seats []record.Bundle) []record.Bundle {
	seats = slices.Clone(seats)
	for i, b := range seats {
		seats[i].Steps = slices.Clone(b.Steps)
		for j, step := range b.Steps {
			if step.Plan != nil {
				plan := *step.Plan
				plan.Rules, seats[i].Steps[j].Plan = cmp.Or(plan.Rules, b.Run.Setup.Rules), &plan
			}
		}
	}
	return seats
}

func (m *match) inheritStep(stored, fresh []record.Step) error {
	if err := Diverged(stored, fresh); err != nil {
		return err
	}
	index, offers, outcomes := fresh[0].Index, make([]record.Offer, len(fresh)), make([]record.Outcome, len(fresh))
	for i, step := range fresh {
		offers[i], outcomes[i] = step.Offer, *step.Outcome
	}
	if err := m.offer(index, offers); err != nil {
		return err
	}
	for i, w := range m.ws {
		if w.Steps[index].Plan == nil {
			if err := w.Plan(*fresh[i].Plan); err != nil {
				return err
			}
		}
	}
	return m.ws.Outcome(outcomes)
}

// forced returns what answers a fork's own decision with its pick, which passes the guard like any other. Elsewhere it is nil.
func forced(fork *record.Fork, index int) tasks.Ask {
	if fork == nil || fork.At != index || fork.Pick == nil {
		return nil
	}
	return func(q *tasks.Question, accept func(record.Reply) error) (bool, error) {
		if len(q.Menu) == 0 || len(fork.Pick) != 2 {
			return false, record.BadInput("there is no menu to pick from")
		}
		fault, err := faultOf(accept(tasks.Pick{Action1: fork.Pick[0], Action2: fork.Pick[1]}.Attempt().Reply))
		if fault != nil {
			err = record.BadInput("the guard refuses the forced pick: %s", fault.Message)
		}
		return err == nil, err
	}
}
