package queue

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/ofb-project/ofb/eval"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/verify"
)

// gatherBegun gathers those of some matches that the queue has anything of.
func (c *coordinator) gatherBegun(ctx context.Context, matches map[string]*eval.Match) error {
	begun, err := list[struct{ Trial string }](ctx, c.q, `SELECT trial FROM matches WHERE evaluation = $1 AND commits > 0 ORDER BY key`, c.name)
	for _, row := range begun {
		if m := matches[row.Trial]; m != nil {
			rejection, err := c.gather(ctx, m)
			if err != nil {
				return err
			}
			if rejection != nil {
				c.q.notify(note(m.Blame(rejection)))
			}
		}
	}
	return err
}

// gather stores the runs that the queue has of a match, and gives it the latest. If that one
// is rejected, the queue forgets all of the match but its cost, so that it is played anew.
func (c *coordinator) gather(ctx context.Context, m *eval.Match) (rejection, err error) {
	played, err := c.q.played(ctx, c.name, m.ID())
	if errors.Is(err, errUnreadable) {
		rejection, err = err, nil
	}
	for i := 0; i < len(played) && err == nil; i++ {
		rejection, err = c.keep(m, played[i])
	}
	if rejection == nil || err != nil {
		return nil, err
	}
	m.Runs = nil
	_, err = list[struct{}](ctx, c.q, `
		WITH emptied AS (UPDATE matches SET job = 0, commits = 0, decisions = 0 WHERE evaluation = $1 AND trial = $2 RETURNING key)
		DELETE FROM commits WHERE match = (SELECT key FROM emptied)`, c.name, m.ID())
	return record.Errorf(record.ErrRejected, "%s", note(rejection)), err
}

// keep checks the seats of one run as an import is checked. One that passes becomes this store's own, and one that fails is stored as a failed import.
func (c *coordinator) keep(m *eval.Match, seats []record.Bundle) (rejection, err error) {
	if err := belongs(seats, m); err != nil {
		return err, nil
	}
	m.Runs = nil
	for i := range seats {
		run := &seats[i].Run
		run.Origin, run.Verified, run.Unchecked, run.Contradicted = "", nil, nil, nil
		m.Runs = append(m.Runs, *run)
	}
	first := seats[0].Run
	c.inQueue[first.ID] = first.WallS
	found := verify.Offline(seats, c.plan)
	switch {
	case found.OK:
		for i, u := range m.Seats {
			c.adopt(&seats[i].Run, u)
		}
		err = c.Store.Put(seats...)
	case first.Status != record.Finished && !first.Trial.Closed:
		return nil, nil // it may have been cut off between its last step and its result, and is checked when it ends
	default:
		rejection = fmt.Errorf("run %s failed verification: %s", first.ID, found.FirstDifference)
		for _, b := range seats {
			b.Run.Trial.Closed = false // which would keep its trial from being played again
		}
		var added bool
		added, err = c.Store.Import(seats...)
		for i := 0; i < len(seats) && added && err == nil; i++ {
			err = c.Store.Amend(seats[i].Run.ID, found.Mark)
		}
	}
	if errors.Is(err, record.ErrInput) {
		return err, nil
	}
	return rejection, err
}

// belongs refuses runs that are not the seats of a match.
func belongs(seats []record.Bundle, m *eval.Match) error {
	if !slices.EqualFunc(seats, m.Seats, func(b record.Bundle, u eval.Unit) bool {
		return b.Run.Trial != nil && b.Run.Trial.Eval == u.Trial.Eval && b.Run.Trial.ID == u.Trial.ID
	}) {
		return fmt.Errorf("run %s is filed under another match", seats[0].Run.ID)
	}
	return verify.Seated(seats...)
}

// adopt gives a run the Spec that this command asked for, so that nothing which a worker wrote is ever run or called here.
func (c *coordinator) adopt(run *record.Run, u eval.Unit) {
	spec, trial := c.Here(u.Spec), u.Trial
	if spec.Model != nil {
		spec.Model = new(*spec.Model)
		spec.Model.Settled = cmp.Or(run.Spec.Model, new(record.Model)).Settled
	}
	trial.Setbacks, trial.Closed = run.Trial.Setbacks, run.Trial.Closed
	run.Spec, run.Trial = spec, &trial
}
