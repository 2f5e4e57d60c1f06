package harness

import (
	"context"
	"fmt"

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
	steps := p.Parent[min(from, len(p.Parent)):min(to, len(p.Parent))]
	if p.Parent == nil && p.Store != nil {
		parent, err := p.Store.Slice(p.w.Run.Fork.Parent, from, to-from)
		if err != nil {
			return fmt.Errorf("read parent: %w", err)
		}
		steps = parent.Steps
	}
	if err := Replay(ctx, session, steps, p.inheritStep); err != nil {
		return err
	}
	if have := len(p.verified()); have < to {
		return record.BadInput("run %s has only %d decisions", p.w.Run.Fork.Parent, have)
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
