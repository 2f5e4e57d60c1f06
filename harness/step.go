package harness

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks"
)

// playStep plays one step, or the parts of it that are not yet stored.
func (m *match) playStep(ctx context.Context, session tasks.Session, index int) error {
	turns, err := next(ctx, session, len(m.ws))
	if err != nil {
		return err
	}
	offers := make([]record.Offer, len(turns))
	for i, turn := range turns {
		offers[i] = turn.Offer
	}
	if err := m.offer(index, offers); err != nil {
		return err
	}
	if err := m.decide(ctx, turns, index); err != nil {
		return err
	}
	if err := m.call(ctx, m.Hooks.BeforeCommit, session, index); err != nil {
		return err
	}
	outcomes, err := play(ctx, session, record.StepsAt(m.ws.Bundles(), index))
	if err != nil {
		return err
	}
	if err := m.ws.Outcome(outcomes); err != nil {
		return err
	}
	for _, p := range m.players {
		if follower, ok := p.agent.(tasks.Follower); ok && !p.w.Steps[index].Plan.Out {
			follower.Verified(p.w.Steps[index])
		}
	}
	return m.call(ctx, m.Hooks.AfterVerify, session, index)
}

// next opens a step.
func next(ctx context.Context, session tasks.Session, seats int) ([]tasks.Turn, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	turns, err := session.Next(ctx)
	if err == nil && len(turns) != seats {
		return nil, tasks.NotReplayable("the match has %d seats, not %d", len(turns), seats)
	}
	return turns, err
}

// play carries out the plans of each seat's step.
func play(ctx context.Context, session tasks.Session, steps []record.Step) ([]record.Outcome, error) {
	plans := make([]record.Plan, len(steps))
	for i, step := range steps {
		plans[i] = *step.Plan
	}
	outcomes, err := session.Play(ctx, plans)
	switch {
	case err != nil:
		return nil, err
	case len(outcomes) != len(plans) || slices.ContainsFunc(outcomes, func(o record.Outcome) bool { return o.Next != outcomes[0].Next }):
		return nil, record.BadInput("the task's Play must return an outcome for each seat, all with the same Next")
	case !slices.Contains([]record.Next{record.Continue, record.Retry, record.Done}, outcomes[0].Next):
		return nil, record.BadInput("the task's Outcome.Next is %q: it must be record.Continue, Retry or Done", outcomes[0].Next)
	}
	return outcomes, nil
}

// offer stores a step's offers, unless an earlier session did.
func (m *match) offer(index int, offers []record.Offer) error {
	if index == len(m.ws[0].Steps) {
		return m.ws.Offer(offers)
	}
	if stored := m.ws[0].Steps[index].Offer; stored.Tick != offers[0].Tick {
		return record.Errorf(record.ErrRejected, "the replay stands at tick %d, and the stored run at tick %d", offers[0].Tick, stored.Tick)
	}
	return nil
}

// decide asks every seat at once, and stores each plan that an earlier session did not. The first
// error pauses the match: no attempt begins after it, and those that may cost something end and are stored.
func (m *match) decide(ctx context.Context, turns []tasks.Turn, index int) error {
	playing, pause := context.WithCancel(ctx)
	defer pause()
	var seats sync.WaitGroup
	var first sync.Once
	var cause error
	for i, p := range m.players {
		if p.w.Steps[index].Plan != nil {
			continue
		}
		seats.Go(func() {
			plan, err := decide(ctx, turns[i], p.w.Run, p.w.Steps[:index], p.respondent(ctx, playing))
			if err == nil {
				err = p.w.Plan(plan)
			}
			if err != nil {
				first.Do(func() { cause = fmt.Errorf("%s%w", p.w.Run.Place().Label(), err) })
				pause()
			}
		})
	}
	seats.Wait()
	return cause
}

func (m *match) call(ctx context.Context, hook StepHook, session tasks.Session, index int) error {
	if hook == nil {
		return nil
	}
	for _, w := range m.ws {
		if err := hook(ctx, session, w.Run, w.Steps[index]); err != nil {
			return err
		}
	}
	return nil
}
