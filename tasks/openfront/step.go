package openfront

import (
	"cmp"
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
func (s *seat) pick(q *tasks.Question, ask tasks.Ask) (record.Plan, error) {
	m := s.menu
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
		repairs, err := s.memory.Form(guard.WithTalk(guard.PickForm(m.Offered()), m.Addressees())).Read(reply, &picked)
		if err != nil {
			return err
		}
		actions, err := m.Approve(picked.Action1, picked.Action2)
		if err != nil {
			return err
		}
		talk, err := guard.Talk(picked.To, picked.Message, m.Addressees())
		if err == nil {
			plan = record.Plan{Actions: actions, Claim: picked.Strategy, Notes: picked.Notes, Talk: talk, Repairs: repairs}
		}
		return err
	})
	return plan, err
}

// Play takes a stored plan as it is, so that even a forged run replays to its
// hashes. A check then says whether the guard would have let it through.
func (s *session) Play(ctx context.Context, plans []record.Plan) ([]record.Outcome, error) {
	orders := make([]Order, len(plans))
	for i, seat := range s.seats {
		switch plan := plans[i]; {
		case seat.menu == nil && (len(plan.Actions) > 0 || plan.Talk != nil):
			return nil, tasks.NotReplayable("the stored plan is that of a seat which is out of the match")
		case seat.menu == nil:
		case len(plan.Actions) != 2:
			return nil, tasks.NotReplayable("the stored plan has %d actions, not 2", len(plan.Actions))
		case plan.Rules != "" || seat.menu.Entries == nil: // its menu is not at hand
			orders[i].Actions = plan.Actions
		default:
			orders[i] = Order{plan.Actions, &Promise{Floor: seat.menu.Policy.Floor}}
		}
	}
	tick := s.State.Tick
	outcomes, err := s.Advance(ctx, orders...)
	if err != nil {
		return nil, err
	}
	for i, seat := range s.seats {
		if seat.menu == nil {
			continue
		}
		if orders[i].Promise != nil {
			outcomes[i].Checks = append(outcomes[i].Checks, verify.Check("offered", offered(seat.menu, plans[i])))
		}
		seat.remember(tick, plans[i])
		seat.news, seat.inbox = outcomes[i].Verdicts, s.deliver(seat, plans)
	}
	return outcomes, nil
}

func (s *seat) remember(tick int, plan record.Plan) {
	var asked string
	if s.menu.Entries != nil {
		asked = s.prompt.Messages[0].Text
	}
	s.memory.Remember(asked, said(plan, s.menu.Addressees()), plan.Notes)
	s.past = append(s.past, decision{tick, plan})
}

// said words a plan of two actions as a reply.
func said(plan record.Plan, addressees []string) string {
	pick := tasks.Pick{Strategy: plan.Claim, Action1: plan.Actions[0].ID, Action2: plan.Actions[1].ID}
	if addressees != nil {
		talk := cmp.Or(plan.Talk, &record.Talk{To: menu.ToAll})
		pick.To, pick.Message = talk.To, &talk.Text
	}
	return pick.Attempt().Reply.Text
}

// deliver returns the messages in a step's plans that are for a seat.
func (s *session) deliver(to *seat, plans []record.Plan) (inbox []menu.Message) {
	for i, from := range s.seats {
		if talk := plans[i].Talk; talk != nil && from != to && (talk.To == menu.ToAll || talk.To == to.menu.Self()) {
			inbox = append(inbox, menu.Message{From: from.menu.Self(), To: talk.To, Text: talk.Text})
		}
	}
	return inbox
}

func offered(m *menu.Menu, plan record.Plan) error {
	planned := plan.Actions
	approved, err := m.Approve(planned[0].ID, planned[1].ID)
	switch {
	case err != nil:
	case !slices.EqualFunc(planned, approved, func(a, b record.Action) bool { return engine.SameIntent(a.Intent, b.Intent) }):
		err = fmt.Errorf("the intents of %s and %s are not the menu's", planned[0].ID, planned[1].ID)
	case plan.Talk != nil:
		_, err = guard.Talk(plan.Talk.To, &plan.Talk.Text, m.Addressees())
	}
	return err
}
