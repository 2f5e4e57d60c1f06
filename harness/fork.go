package harness

import (
	"context"
	"errors"
	"fmt"

	"github.com/ofb-project/ofb/guard"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks"
)

// inherit replays the steps of a fork's parent that the fork still lacks, and
// stores them as its own. They come without attempts: the fork paid for none.
func (p *player) inherit(ctx context.Context, session tasks.Session) error {
	from, to := len(p.verified()), p.w.Run.Inherited()
	if from >= to {
		return nil
	}
	parent, err := p.Store.Slice(p.w.Run.Fork.Parent, from, to-from)
	if err != nil {
		return fmt.Errorf("read parent: %w", err)
	}
	if err := Replay(ctx, session, parent.Steps, p.inheritStep); err != nil {
		return err
	}
	if have := len(p.verified()); have < to {
		return record.Errorf(record.ErrInput, "run %s has only %d decisions", parent.Run.ID, have)
	}
	return nil
}

func (p *player) inheritStep(stored, fresh record.Step) error {
	if err := Diverged(stored, fresh); err != nil {
		return err
	}
	if err := p.offer(fresh.Index, fresh.Offer); err != nil {
		return err
	}
	if p.w.Steps[fresh.Index].Plan == nil {
		if err := p.w.Plan(*fresh.Plan); err != nil {
			return err
		}
	}
	return p.w.Outcome(*fresh.Outcome)
}

// force plays a pick in place of the agent's. It passes the guard like any other.
func (p *player) force(ctx context.Context, step tasks.Step, pick []string) error {
	if err := acceptPick(ctx, step, pick); err != nil {
		return err
	}
	return p.storePlan(ctx, step)
}

func acceptPick(ctx context.Context, step tasks.Step, pick []string) error {
	q, err := step.Ask(ctx)
	if err != nil {
		return err
	}
	if q == nil || len(q.Menu) == 0 || len(pick) != 2 {
		return record.Errorf(record.ErrInput, "there is no menu to pick from")
	}
	err = step.Accept(ctx, tasks.Pick{Action1: pick[0], Action2: pick[1]}.Attempt().Reply)
	if _, refused := errors.AsType[*guard.Refusal](err); refused {
		return record.Errorf(record.ErrInput, "the guard refuses the forced pick: %w", err)
	}
	return err
}
