package openfront

import (
	"context"
	"fmt"
	"slices"

	"github.com/ofb-project/ofb/guard"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks"
	"github.com/ofb-project/ofb/tasks/openfront/action"
	"github.com/ofb-project/ofb/tasks/openfront/engine"
	"github.com/ofb-project/ofb/tasks/openfront/menu"
	"github.com/ofb-project/ofb/verify"
)

// pick asks for two entries of a menu. An agent that fails holds.
func (s *session) pick(m *menu.Menu, q *tasks.Question, ask tasks.Ask) (record.Plan, error) {
	q.Menu = m.Offered()
	for i := range q.Menu {
		q.Menu[i].Intent = nil
	}
	q.Allows = func(first, second string) bool {
		_, err := m.Approve(first, second)
		return err == nil
	}
	holds, _ := m.Approve(action.Hold1, action.Hold2) // they are on every menu
	plan := record.Plan{Actions: holds, Fallback: true}
	_, err := ask(q, func(reply record.Reply) error {
		var picked tasks.Pick
		repairs, err := s.memory.Form(guard.PickForm(m.Offered())).Read(reply, &picked)
		if err != nil {
			return err
		}
		actions, err := m.Approve(picked.Action1, picked.Action2)
		if err == nil {
			plan = record.Plan{Actions: actions, Claim: picked.Strategy, Notes: picked.Notes, Repairs: repairs}
		}
		return err
	})
	return plan, err
}

// Play takes a stored plan as it is, so that even a forged run replays to its
// hashes. A check then says whether the guard would have let it through.
func (s *session) Play(ctx context.Context, plans []record.Plan) ([]record.Outcome, error) {
	plan := plans[0]
	if len(plan.Actions) != 2 {
		return nil, tasks.NotReplayable("the stored plan has %d actions, not 2", len(plan.Actions))
	}
	s.past = append(s.past, decision{s.State.Tick, plan})
	outcome, err := s.Advance(ctx, plan.Actions, &Promise{Floor: s.menu.Policy.Floor})
	said := tasks.Pick{Strategy: plan.Claim, Action1: plan.Actions[0].ID, Action2: plan.Actions[1].ID}
	s.memory.Remember(s.prompt.Messages[0].Text, said.Attempt().Reply.Text, plan.Notes)
	s.news = outcome.Verdicts
	outcome.Checks = append(outcome.Checks, verify.Check("offered", offered(s.menu, plan.Actions)))
	return []record.Outcome{outcome}, err
}

func offered(m *menu.Menu, planned []record.Action) error {
	approved, err := m.Approve(planned[0].ID, planned[1].ID)
	if err == nil && !slices.EqualFunc(planned, approved, func(a, b record.Action) bool { return engine.SameIntent(a.Intent, b.Intent) }) {
		return fmt.Errorf("the intents of %s and %s are not the menu's", planned[0].ID, planned[1].ID)
	}
	return err
}
