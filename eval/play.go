package eval

import (
	"cmp"
	"context"
	"errors"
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
		case errors.Is(err, tasks.ErrNotReplayable), errors.Is(err, record.ErrRejected) && w.run.ID != "":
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
	spec, job := s.here(w.Spec), s.Job
	job.Budget, job.Backoff, job.Hooks = s.budget, s.backoff, s.progress.started(w)
	if w.run.ID == "" {
		var err error
		w.run, err = harness.Run(ctx, job, record.Run{Spec: spec, Trial: &w.Trial})
		return err
	}
	if err := keepSetback(s.Store, w.run); err != nil {
		return err
	}
	if spec.Model != nil && w.run.Spec.Model.Settled != nil {
		spec.Model = new(*spec.Model)
		spec.Model.Settled = w.run.Spec.Model.Settled
	}
	run, err := harness.Resume(ctx, job, w.run.ID, spec)
	if run.ID != "" {
		w.run = run
	}
	return err
}

// keepSetback puts a failure on record before resuming overwrites it.
func keepSetback(db *store.Store, run record.Run) error {
	if run.Status != record.Failed {
		return nil
	}
	return db.Amend(run.ID, func(r *record.Run) {
		r.Trial.Setbacks = append(r.Trial.Setbacks, r.Portable().Reason)
		r.Status = record.Interrupted
	})
}

// close marks a run that no later command should resume.
func (s *session) close(w *work) error {
	id := w.run.ID
	w.run = record.Run{}
	return closeRun(s.Store, id)
}

func closeRun(db *store.Store, id string) error {
	return db.Amend(id, func(r *record.Run) { r.Trial.Closed = true })
}
