package openfront

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks/openfront/engine"
	"github.com/ofb-project/ofb/tasks/openfront/track"
	"github.com/ofb-project/ofb/verify"
)

// checks tests the harness's guarantees against the state that a step led to.
func (m *Match) checks(s *side, report track.Report, promise *Promise) []record.Check {
	before := s.before
	checks := []record.Check{
		verify.Check("intents", intentsArrived(m.ordered, m.State.Journal.Turns)),
		verify.Check("time", timeMoved(before.Tick, m.until, m.State)),
	}
	if promise != nil {
		checks = append(checks,
			verify.Check("effects", listed(slices.Concat(report.Ignored, report.Unordered))),
			verify.Check("reserve", reserveHeld(before.Self().Troops, report.Committed, promise.Floor)))
	}
	shown := m.State
	if m.lagging {
		shown = before
	}
	if view := m.State.View; view != nil {
		checks = append(checks, verify.Check("view", viewAgrees(view, shown)))
	}
	return checks
}

// lastViewCheck lets a lagging page catch up at the end, so that no interval goes unchecked.
func (m *Match) lastViewCheck(ctx context.Context) ([]record.Check, error) {
	if !m.lagging {
		return nil, nil
	}
	if err := m.Client.Actor.Feed(ctx); err != nil {
		return nil, err
	}
	states, err := m.Client.Reader.States(ctx, false)
	if err != nil {
		return nil, err
	}
	return []record.Check{verify.Check("view", viewAgrees(states[0].View, states[0]))}, nil
}

func intentsArrived(ordered engine.Turn, arrived []engine.Turn) error {
	same := func(a, b json.RawMessage) bool {
		return engine.SameIntent(a, b) && engine.Sender(a) == engine.Sender(b)
	}
	if len(ordered.Intents) == 0 && len(arrived) == 0 ||
		len(arrived) == 1 && arrived[0].Number == ordered.Number && slices.EqualFunc(arrived[0].Intents, ordered.Intents, same) {
		return nil
	}
	var got []string
	for _, turn := range arrived {
		got = append(got, fmt.Sprintf("%s in turn %d", turn.Intents, turn.Number))
	}
	return fmt.Errorf("approved %s for turn %d, but the engine got %s", ordered.Intents, ordered.Number, got)
}

func timeMoved(from, until int, state *engine.State) error {
	if state.Tick == until || state.Winner != "" && state.Tick > from && state.Tick < until {
		return nil
	}
	return fmt.Errorf("ordered ticks %d to %d, but the engine stands at %d", from, until, state.Tick)
}

func reserveHeld(troops, committed, floor float64) error {
	if committed == 0 || troops-committed >= floor {
		return nil
	}
	return fmt.Errorf("the engine took %d of %d troops, which leaves less than the reserve of %d",
		engine.Shown(committed), engine.Shown(troops), engine.Shown(floor))
}

func viewAgrees(view *engine.View, state *engine.State) error {
	if view.Tick != state.Tick || len(view.Players) != len(state.Players) {
		return fmt.Errorf("the page has %d players at tick %d, and the engine %d at tick %d", len(view.Players), view.Tick, len(state.Players), state.Tick)
	}
	for i, p := range state.Players {
		if want := (engine.ViewPlayer{ID: p.ID, Tiles: p.Tiles, Troops: p.Troops, Gold: p.Gold}); view.Players[i] != want {
			return fmt.Errorf("the page has %s as %+v, and the engine as %+v", p.Name, view.Players[i], want)
		}
	}
	return nil
}

func listed(problems []string) error {
	if len(problems) == 0 {
		return nil
	}
	return errors.New(strings.Join(problems, "; "))
}
