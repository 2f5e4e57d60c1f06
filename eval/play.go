package eval

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/ofb-project/ofb/guard"
	"github.com/ofb-project/ofb/harness"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/record/store"
	"github.com/ofb-project/ofb/tasks"
)

const (
	// TrialTries is how often one command tries a trial that the infrastructure fails.
	// The wait after the nth is n times trialPause.
	TrialTries = 3
	trialPause = 2 * time.Second
)

// play tries a trial until it has a result. After a fault it resumes the same
// run, so that no reply is paid for twice and no bad start is rolled again.
// Only a run that cannot be replayed gives way to a new one.
func (s *session) play(ctx context.Context, w *work) error {
	for try := 1; ; try++ {
		err := s.once(ctx, w)
		switch {
		case ctx.Err() != nil && err != nil:
			return record.Errorf(record.ErrInterrupted, "%w", context.Cause(ctx))
		case err == nil, errors.Is(err, record.ErrInterrupted), errors.Is(err, guard.ErrShared):
			return err
		case errors.Is(err, record.ErrLimit):
			w.capped = true
			return cmp.Or(s.close(w), err)
		case errors.Is(err, tasks.ErrNotReplayable), errors.Is(err, record.ErrRejected) && w.runs != nil:
			if closeErr := s.close(w); closeErr != nil || w.Carried {
				return cmp.Or(closeErr, err)
			}
		case errors.Is(err, harness.ErrSetup), errors.Is(err, record.ErrInput):
			return err // no retry cures it
		}
		if try == TrialTries {
			return err
		}
		s.progress.note(w, err.Error()+"; trying again")
		select {
		case <-ctx.Done():
		case <-time.After(cmp.Or(s.Pause, trialPause) * time.Duration(try)):
		}
	}
}

func (s *session) once(ctx context.Context, w *work) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	job := s.Job
	job.Budget, job.Backoff, job.Hooks = s.budget, s.backoff, s.progress.started(w)
	runs := make([]record.Run, len(w.seats))
	for i, u := range w.seats {
		runs[i] = record.Run{Spec: s.here(u.Spec), Trial: &u.Trial}
	}
	if w.runs == nil {
		var err error
		w.runs, err = harness.RunSeats(ctx, job, runs)
		return err
	}
	if err := keepSetback(s.Store, w.runs); err != nil {
		return err
	}
	specs := record.Specs(runs)
	for i, run := range w.runs {
		if spec := &specs[i]; spec.Model != nil && run.Spec.Model.Settled != nil {
			spec.Model = new(*spec.Model)
			spec.Model.Settled = run.Spec.Model.Settled
		}
	}
	runs, err := harness.ResumeSeats(ctx, job, w.runs[0].ID, specs)
	if runs != nil {
		w.runs = runs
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
func (s *session) close(w *work) error {
	runs := w.runs
	w.runs = nil
	return closeMatch(s.Store, runs)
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
