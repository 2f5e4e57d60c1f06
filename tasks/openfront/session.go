package openfront

import (
	"context"
	"encoding/json"
	"fmt"
	"sync"

	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks"
	"github.com/ofb-project/ofb/tasks/openfront/engine"
	"github.com/ofb-project/ofb/tasks/openfront/menu"
	"github.com/ofb-project/ofb/tasks/openfront/prompt"
)

// session plays a Match from menus.
type session struct {
	*Match
	troopScale float64
	seats      []*seat
}

func newSession(m *Match, troopScale float64) *session {
	s := &session{Match: m, troopScale: troopScale}
	for _, side := range m.sides {
		s.seats = append(s.seats, &seat{side: side})
	}
	return s
}

func (s *session) Setup() record.Setup { return fromMenus(s.SetupWith(s.seats[0].instructions)) }

// draft begins the menu of each seat that is in the match.
func (s *session) draft() {
	for _, seat := range s.seats {
		if seat.menu = nil; seat.state.Self().Alive() {
			seat.menu = menu.Draft(s.Scenario, seat.state)
		}
	}
}

func (s *session) Next(ctx context.Context) ([]tasks.Turn, error) {
	queries := make([]engine.Query, len(s.seats))
	s.draft()
	for i, seat := range s.seats {
		if seat.menu != nil {
			queries[i] = seat.menu.Query()
		}
	}
	answers, err := s.Client.Reader.Answer(ctx, queries)
	if err != nil {
		return nil, err
	}
	var feed sync.Once // the view catches up while the agents think
	turns := make([]tasks.Turn, len(s.seats))
	for i, seat := range s.seats {
		turns[i] = tasks.Turn{
			Offer:  record.Offer{Tick: s.State.Tick, Board: s.board(seat.state)},
			Decide: func(context.Context, tasks.Ask) (record.Plan, error) { return record.Plan{}, nil },
		}
		if seat.menu == nil {
			continue
		}
		seat.menu.Complete(answers[i])
		offer, seen := &turns[i].Offer, seat.menu.Observe(seat.history(), s.troopScale)
		if offer.Observation, err = json.Marshal(seen); err != nil {
			return nil, fmt.Errorf("encode observation: %w", err)
		}
		offer.Menu = seat.menu.Offered()
		seat.prompt = prompt.Decision(seat.instructions, seen, offer.Menu)
		turns[i].Decide = func(ctx context.Context, ask tasks.Ask) (_ record.Plan, err error) {
			if s.lagging {
				feed.Do(func() { err = s.Client.Actor.Feed(ctx) })
			}
			if err != nil {
				return record.Plan{}, err
			}
			return seat.pick(&tasks.Question{Prompt: withMemory(&seat.memory, seat.prompt), Observation: offer.Observation}, ask)
		}
	}
	return turns, nil
}
