package queue

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver/riverpgxv5"
	"github.com/riverqueue/river/rivertype"

	"github.com/ofb-project/ofb/eval"
	"github.com/ofb-project/ofb/guard"
	"github.com/ofb-project/ofb/harness"
	"github.com/ofb-project/ofb/internal/console"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/record/store"
)

// maxAttempts ends a match that takes its workers down with it. It is below River's limit, at which nobody would be told.
const maxAttempts = river.MaxAttemptsDefault - 5

// player is River's worker: an attempt at a job is one eval.Runner.Try.
type player struct {
	river.WorkerDefaults[matchJob]
	w *Worker
}

func (p *player) NextRetry(job *river.Job[matchJob]) time.Time {
	return time.Now().Add(p.w.PauseAfter(min(job.Attempt, eval.TrialTries-1)))
}

// next is what becomes of a job after an attempt.
type next int

const (
	handBack next = iota // to any worker, at no cost in tries
	retry
	end
)

func (p *player) Work(ctx context.Context, job *river.Job[matchJob]) error {
	w := p.w
	defer w.occupy(job.JobRow, 0)
	ctx, cancel := context.WithCancelCause(context.WithoutCancel(ctx))
	defer cancel(nil)
	defer context.AfterFunc(w.life, func() { cancel(context.Cause(w.life)) })()

	seats, err := readSeats([]byte(job.Args.Seats))
	if err != nil {
		w.refuse(ctx, job.Queue, note(err), true)
		return river.JobSnooze(0)
	}
	l := newLease(w.q, job.JobRow, seats)
	then, m := handBack, &eval.Match{Seats: seats}
	if err = l.claim(ctx, w.name); err == nil {
		go l.keep(ctx, cancel)
		then, err = w.attempt(ctx, job.JobRow, l, m)
		w.say(m, cmp.Or(note(err), "played"))
	}
	switch own, finishErr := l.finish(ctx, job, then, err); {
	case finishErr != nil || !own:
		return notOurs{}
	case then == handBack:
		return river.JobSnooze(0)
	case then == retry:
		return errors.New(note(err))
	}
	return nil
}

// notOurs has River record nothing. It would apply any other result to the job, whichever attempt then has it.
// The methods are those by which it reads a result for several jobs.
type notOurs struct{}

func (notOurs) Error() string               { return "the job is another attempt's" }
func (notOurs) ErrorsByID() map[int64]error { return nil }
func (notOurs) Jobs() []*rivertype.JobRow   { return nil }

func (w *Worker) say(m *eval.Match, message string) {
	u := m.Seats[0]
	w.q.notify(console.OneLine(fmt.Sprintf("%s: %s on %s (trial %.8s): %s", u.Trial.Eval, m.Conditions(), u.Scenario, m.ID(), message)))
}

// attempt plays a claimed match, and draws the consequences for its job and for this worker.
func (w *Worker) attempt(ctx context.Context, job *rivertype.JobRow, l *lease, m *eval.Match) (next, error) {
	if job.Attempt >= maxAttempts {
		return end, fmt.Errorf("%d attempts at it were cut off", job.Attempt-1)
	}
	r, free, err := w.wire(ctx, m.Seats)
	again := !errors.Is(err, record.ErrInput)
	if err == nil {
		again, err = w.play(ctx, r, l, m)
		free()
	} else if why := w.judge(ctx, job.Queue).Refusal; why != "" { // this machine has changed since it took the lane
		w.refuse(ctx, job.Queue, why, false)
		return handBack, err
	}
	switch {
	case err == nil || m.Capped:
		w.count(job.Queue, 0)
		return end, err
	case ctx.Err() != nil, errors.Is(err, record.ErrInterrupted), errors.Is(err, guard.ErrShared):
		return handBack, err
	case errors.Is(err, harness.ErrSetup): // another worker may have the key or the credit
		w.refuse(ctx, job.Queue, note(err), true)
		return handBack, err
	}
	then, faults := end, eval.TrialTries
	if again {
		if faults = 1; l.faults+1 < eval.TrialTries {
			then = retry
		}
	}
	if w.count(job.Queue, faults) {
		w.refuse(ctx, job.Queue, note(fmt.Errorf("its matches keep failing: %w", err)), true)
	}
	return then, err
}

// play is Try in a store that begins with what the queue has of the match, and whose commits go there first.
func (w *Worker) play(ctx context.Context, r eval.Runner, l *lease, m *eval.Match) (again bool, err error) {
	dir, err := os.MkdirTemp(w.scratch, "")
	if err != nil {
		return true, err
	}
	defer os.RemoveAll(dir)
	if r.Store, err = store.Open(dir); err != nil {
		return true, err
	}
	defer r.Store.Close()
	if l.commits > 0 {
		if done, err := w.restore(ctx, r.Store, m); done || err != nil {
			return false, err
		}
	}
	r.Store.Mirror = func(c store.Commit) error { return l.commit(ctx, c) }
	r.Hooks.Notify = func(message string) {
		w.say(m, message)
		l.tell(ctx, message)
	}
	return r.Try(ctx, m)
}

// restore gives a match the runs that it goes on with, or reports that an earlier attempt got to its end.
func (w *Worker) restore(ctx context.Context, db *store.Store, m *eval.Match) (done bool, err error) {
	name := m.Seats[0].Trial.Eval
	played, err := w.q.played(ctx, name, m.ID())
	if err != nil || len(played) == 0 {
		return false, err
	}
	last := played[len(played)-1]
	if err := belongs(last, m); err != nil {
		return false, err
	}
	if err := db.Put(last...); err != nil {
		return false, err
	}
	standing, err := eval.ReadStanding(db, name)
	if err != nil || len(standing.Pending(m.Seats)) == 0 {
		return true, err
	}
	found, err := standing.Match(db, m.Seats)
	m.Runs = found.Runs
	return false, err
}

// finish lets go of the match, and reports whether the job is still this attempt's. One that ends is completed in the same transaction.
func (l *lease) finish(ctx context.Context, job *river.Job[matchJob], then next, cause error) (own bool, err error) {
	err = l.q.transact(ctx, func(ctx context.Context, tx pgx.Tx) error {
		if _, err := tx.Exec(ctx, lockEvaluation, l.ids); err != nil {
			return err
		}
		// The renewal leaves River the time to record the result.
		renewed, err := tx.Exec(ctx, `UPDATE river_job SET attempted_at = now() WHERE`+ownJob, l.ids)
		if own = renewed.RowsAffected() > 0; err != nil {
			return err
		}
		args := l.args(pgx.NamedArgs{"state": "idle", "faults": l.faults, "note": ""})
		if own && then == retry {
			args["faults"], args["note"] = l.faults+1, note(cause)+"; trying again"
		} else if own && then == end {
			args["state"], args["note"] = "ended", note(cause)
			if _, err := river.JobCompleteTx[*riverpgxv5.Driver](ctx, tx, job); err != nil {
				return err
			}
		}
		_, err = tx.Exec(ctx, `UPDATE matches SET state = @state, faults = @faults, note = @note, calling = false WHERE state = 'playing' AND`+ownMatch, args)
		return err
	})
	return own, err
}
