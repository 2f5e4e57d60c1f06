package openfront

import (
	"context"
	"fmt"
	"slices"

	"github.com/ofb-project/ofb/guard"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks"
	"github.com/ofb-project/ofb/tasks/openfront/engine"
	"github.com/ofb-project/ofb/tasks/openfront/menu"
	"github.com/ofb-project/ofb/tasks/openfront/prompt"
	"github.com/ofb-project/ofb/verify"
)

// step is one decision: a single pick of two entries.
type step struct {
	session *session
	menu    *menu.Menu
	seen    menu.Observation
	offer   record.Offer
	plan    *record.Plan
}

func (s *step) Offer() record.Offer { return s.offer }

func (s *step) Ask(ctx context.Context) (*tasks.Question, error) {
	if s.plan != nil {
		return nil, nil
	}
	if s.session.lagging {
		if err := s.session.Client.Actor.Feed(ctx); err != nil {
			return nil, err
		}
	}
	entries := s.menu.Offered()
	for i := range entries {
		entries[i].Intent = nil
	}
	return &tasks.Question{
		Prompt: prompt.Decision(s.session.instructions, s.seen, s.menu), Observation: s.offer.Observation, Menu: entries,
		Allows: func(first, second string) bool {
			_, err := s.menu.Approve(first, second)
			return err == nil
		},
	}, nil
}

func (s *step) Accept(_ context.Context, reply record.Reply) error {
	var pick tasks.Pick
	repairs, err := guard.PickForm(s.menu.Offered()).Read(reply, &pick)
	if err != nil {
		return err
	}
	actions, err := s.menu.Approve(pick.Action1, pick.Action2)
	if err == nil {
		s.plan = &record.Plan{Actions: actions, Claim: pick.Strategy, Repairs: repairs}
	}
	return err
}

func (s *step) GiveUp() {
	holds, _ := s.menu.Approve("hold:1", "hold:2") // they are on every menu
	s.plan = &record.Plan{Actions: holds, Fallback: true}
}

func (s *step) Plan(context.Context) (record.Plan, error) { return *s.plan, nil }

// Adopt takes a stored plan as it is, so that even a forged run replays to its
// hashes. Verify then says whether the guard would have let it through.
func (s *step) Adopt(plan record.Plan) error {
	if len(plan.Actions) != 2 {
		return fmt.Errorf("it has %d actions, not 2", len(plan.Actions))
	}
	s.plan = &plan
	return nil
}

func (s *step) Commit(ctx context.Context) error {
	s.session.past = append(s.session.past, decision{s.offer.Tick, *s.plan})
	return s.session.Commit(ctx, s.plan.Actions)
}

func (s *step) Verify(ctx context.Context) (record.Outcome, error) {
	outcome, err := s.session.Verify(ctx, &Promise{Floor: s.menu.Policy.Floor})
	outcome.Checks = append(outcome.Checks, verify.Check("offered", s.offered()))
	return outcome, err
}

func (s *step) offered() error {
	planned := s.plan.Actions
	approved, err := s.menu.Approve(planned[0].ID, planned[1].ID)
	if err == nil && !slices.EqualFunc(planned, approved, func(a, b record.Action) bool { return engine.SameIntent(a.Intent, b.Intent) }) {
		return fmt.Errorf("the intents of %s and %s are not the menu's", planned[0].ID, planned[1].ID)
	}
	return err
}
