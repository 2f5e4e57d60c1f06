package openfront

import (
	"context"
	"errors"
	"slices"

	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks/openfront/client"
	"github.com/ofb-project/ofb/tasks/openfront/engine"
)

// Order is one seat's actions for a decision.
type Order struct {
	Actions []record.Action
	// With a Promise, it is also checked that every action took effect or has a cause, and that the reserve held.
	Promise *Promise
}

// Promise is what a menu guarantees of its actions, and inputs by mouse do not.
type Promise struct {
	// Floor is the troops that stay at home.
	Floor float64
}

// Advance plays one decision, with an order for each seat, and judges it. Once every seat is eliminated, a match that is stored is played out.
func (m *Match) Advance(ctx context.Context, orders ...Order) ([]record.Outcome, error) {
	if err := m.commit(ctx, orders); err != nil {
		return nil, err
	}
	m.Decision++
	if err := m.read(ctx); err != nil {
		return nil, err
	}
	outcomes := make([]record.Outcome, len(m.sides))
	for seat, side := range m.sides {
		report := side.tracker.Follow(side.state)
		outcomes[seat] = record.Outcome{Verdicts: report.Verdicts, Checks: m.checks(side, report, orders[seat].Promise)}
	}
	for !m.over() && m.allOut() && !m.unstored {
		if err := m.Client.Actor.Play(ctx, nil, min(m.State.Tick+client.PlayTicks, m.Scenario.LastTick())); err != nil {
			return nil, err
		}
		if err := m.read(ctx); err != nil {
			return nil, err
		}
		for seat, side := range m.sides {
			outcomes[seat].Verdicts = append(outcomes[seat].Verdicts, side.tracker.Follow(side.state).Verdicts...)
		}
	}
	return outcomes, m.conclude(ctx, outcomes)
}

func (m *Match) over() bool { return m.State.Winner != "" || m.State.Tick >= m.Scenario.LastTick() }

func (m *Match) allOut() bool {
	return !slices.ContainsFunc(m.sides, func(s *side) bool { return s.state.Self().Alive() })
}

// conclude adds what all seats' outcomes share.
func (m *Match) conclude(ctx context.Context, outcomes []record.Outcome) (err error) {
	next, last := record.Continue, []record.Check(nil)
	if m.over() || m.allOut() {
		next = record.Done
		last, err = m.lastViewCheck(ctx)
	}
	hashes := slices.Compact(append(m.hashes, m.State.Hash))
	m.hashes = nil
	for i := range outcomes {
		o := &outcomes[i]
		o.Next, o.Tick, o.Hashes, o.Checks = next, m.State.Tick, hashes, append(o.Checks, last...)
		o.Abandoned = next == record.Done && !m.over()
	}
	return err
}

// commit puts the actions' intents in this decision's turn, and sets the engine running to the next decision.
func (m *Match) commit(ctx context.Context, orders []Order) error {
	if m.State.Winner != "" {
		return errors.New("the match is over")
	}
	actions := make([][]record.Action, len(m.sides))
	for seat, side := range m.sides {
		actions[seat], side.before = orders[seat].Actions, side.state
		side.cases = append(side.cases, side.tracker.Submit(m.Decision, actions[seat], side.state))
	}
	m.ordered, m.until = DecisionTurn(m.Decision, m.State.Tick, actions), m.State.Tick+m.Scenario.Interval
	if m.Decision+1 >= m.Scenario.Decisions() {
		m.until = m.Scenario.LastTick()
	}
	if err := m.Client.Actor.Play(ctx, []engine.Turn{m.ordered}, m.until); err != nil || m.window == nil {
		return err
	}
	return m.window.Play(ctx)
}
