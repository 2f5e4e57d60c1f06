package eval

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/ofb-project/ofb/guard"
	"github.com/ofb-project/ofb/harness"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/record/store"
	"github.com/ofb-project/ofb/tasks"
)

// Match is what is played as one: a solo trial, or the trials that are its seats.
type Match struct {
	Seats []Unit
	// Runs are those that it goes on with, or ended with.
	Runs []record.Run
	// Capped is set once it has reached a limit of its own.
	Capped bool
}

// ID is that of the first seat's trial.
func (m *Match) ID() string { return m.Seats[0].Trial.ID }

// Conditions names who plays, in any order of seats.
func (m *Match) Conditions() string {
	var names []string
	for _, u := range m.Seats {
		names = append(names, u.Trial.Condition)
	}
	slices.Sort(names)
	return strings.Join(slices.Compact(names), ", ")
}

// Try plays a match with r's Job, and says whether another try could end better. That resumes
// the same run, so that no reply is paid for twice and no bad start is rolled again.
// Only a run that cannot be replayed gives way to a new one.
func (r Runner) Try(ctx context.Context, m *Match) (again bool, err error) {
	err = r.play(ctx, m)
	switch {
	case ctx.Err() != nil && err != nil:
		return false, record.Errorf(record.ErrInterrupted, "%w", context.Cause(ctx))
	case err == nil, errors.Is(err, record.ErrInterrupted), errors.Is(err, guard.ErrShared):
		return false, err
	case errors.Is(err, record.ErrLimit):
		m.Capped = true
		return false, cmp.Or(r.close(m), err)
	case errors.Is(err, tasks.ErrNotReplayable), errors.Is(err, record.ErrRejected) && m.Runs != nil:
		closeErr := r.close(m)
		return closeErr == nil && !m.Seats[0].Carried, cmp.Or(closeErr, err)
	}
	return !errors.Is(err, harness.ErrSetup) && !errors.Is(err, record.ErrInput), err
}

func (r Runner) play(ctx context.Context, m *Match) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	runs := make([]record.Run, len(m.Seats))
	for i, u := range m.Seats {
		runs[i] = record.Run{Spec: r.Here(u.Spec), Trial: &u.Trial}
	}
	if m.Runs == nil {
		var err error
		m.Runs, err = harness.RunSeats(ctx, r.Job, runs)
		return err
	}
	if err := keepSetback(r.Store, m.Runs); err != nil {
		return err
	}
	specs := record.Specs(runs)
	for i, run := range m.Runs {
		if spec := &specs[i]; spec.Model != nil && run.Spec.Model.Settled != nil {
			spec.Model = new(*spec.Model)
			spec.Model.Settled = run.Spec.Model.Settled
		}
	}
	runs, err := harness.ResumeSeats(ctx, r.Job, m.Runs[0].ID, specs)
	if runs != nil {
		m.Runs = runs
	}
	return err
}

// keepSetback puts a match's failure on record before resuming overwrites it.
func keepSetback(db *store.Store, seats []record.Run) error {
	if !slices.ContainsFunc(seats, func(run record.Run) bool { return run.Status == record.Failed }) {
		return nil
	}
	return amendAll(db, seats, func(r *record.Run) {
		if r.Status == record.Failed {
			r.Trial.Setbacks, r.Status = append(r.Trial.Setbacks, r.Portable().Reason), record.Interrupted
		}
	})
}

// close marks a match that no later command should resume.
func (r Runner) close(m *Match) error {
	runs := m.Runs
	m.Runs = nil
	return closeMatch(r.Store, runs)
}

func closeMatch(db *store.Store, seats []record.Run) error {
	return amendAll(db, seats, func(r *record.Run) { r.Trial.Closed = true })
}

func amendAll(db *store.Store, seats []record.Run, change func(*record.Run)) error {
	for _, run := range seats {
		if err := db.Amend(run.ID, change); err != nil {
			return err
		}
	}
	return nil
}

// Blame says which match an error is of.
func (m *Match) Blame(err error) error {
	return fmt.Errorf("%s on %s: %w", m.Conditions(), m.Seats[0].Scenario, err)
}

// Decisions is how far the seats of a match have come.
func Decisions(seats []record.Run) (made int) {
	for _, run := range seats {
		made = max(made, run.Totals.Decisions)
	}
	return made
}
