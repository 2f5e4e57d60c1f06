package store

import (
	"database/sql"
	"errors"
	"time"

	"github.com/gofrs/flock"

	"github.com/ofb-project/ofb/record"
)

// Writer records one run, and holds its lock until End. It is for one goroutine.
type Writer struct {
	// Run and Steps mirror what is stored. Callers may change Run, then Save
	// or End; Steps grows only through the Writer.
	Run   record.Run
	Steps []record.Step

	store *Store
	key   int64
	lock  *flock.Flock
	// origin is when the run would have begun had it never paused.
	origin time.Time
	// beforePending has the totals without the last attempt, while that is pending.
	beforePending *record.Totals
}

// Create is CreateSeats for a solo run.
func (s *Store) Create(run record.Run) (*Writer, error) {
	ws, err := s.CreateSeats([]record.Run{run})
	if err != nil {
		return nil, err
	}
	return ws[0], nil
}

// Continue takes over a run that no process is playing. It changes nothing
// that is stored; the caller ends with End, or with Release to leave it so.
func (s *Store) Continue(ref string) (*Writer, error) {
	found, err := s.find(ref)
	if err != nil {
		return nil, err
	}
	lock, err := s.claim(found.Run.ID)
	if err != nil {
		return nil, err
	}
	// Read again: the last holder of the lock may have gone on meanwhile.
	bundle, err := s.Bundle(found.Run.ID)
	if err != nil {
		return nil, errors.Join(err, lock.Close())
	}
	origin := time.Now().Add(-time.Duration(bundle.Run.WallS * float64(time.Second)))
	return &Writer{Run: bundle.Run, Steps: bundle.Steps, store: s, key: found.key, lock: lock, origin: origin}, nil
}

// Save stores Run as it stands.
func (w *Writer) Save() error { return Writers{w}.Save() }

// End stores a solo Run with its summary, and releases it.
func (w *Writer) End() error { return Writers{w}.End() }

// Release lets go of the run without storing anything.
func (w *Writer) Release() { Writers{w}.Release() }

// Offer opens the next step of a solo run.
func (w *Writer) Offer(offer record.Offer) error { return Writers{w}.Offer([]record.Offer{offer}) }

// Pending adds an attempt that is about to be made, with the most that it may
// cost. It stays as it is unless Attempt follows.
func (w *Writer) Pending(attempt record.Attempt) error {
	before := w.Run.Totals
	err := w.add(before, attempt, pending(attempt))
	if err == nil {
		w.beforePending = &before
	}
	return err
}

// Attempt adds an attempt that has ended to the open step, in place of a pending one.
func (w *Writer) Attempt(attempt record.Attempt) error {
	before := w.beforePending
	if before == nil {
		return w.add(w.Run.Totals, attempt, attempt)
	}
	w.beforePending = nil
	return w.add(*before, attempt, settled(attempt))
}

func (w *Writer) add(totals record.Totals, attempt record.Attempt, part any) error {
	step, err := w.open(false)
	if err != nil {
		return err
	}
	totals.AddAttempt(attempt)
	if err := w.put(step.Index, totals, part); err != nil {
		return err
	}
	if _, replaces := part.(settled); replaces {
		step.Attempts = step.Attempts[:len(step.Attempts)-1]
	}
	if attempt.Image != nil {
		attempt.Image = &record.Image{Hash: attempt.Image.Hash} // a long run's screenshots must not pile up in memory
	}
	step.Attempts = append(step.Attempts, attempt)
	return nil
}

// Refusal marks the open step's last attempt as refused by the guard. It is a
// part of its own, so that a paid reply is safe before anything acts on it.
func (w *Writer) Refusal(fault record.Fault) error {
	step, err := w.open(false)
	if err != nil {
		return err
	}
	if len(step.Attempts) == 0 {
		return errors.New("a refusal needs an attempt")
	}
	if err := w.put(step.Index, w.Run.Totals, fault); err != nil {
		return err
	}
	step.Attempts[len(step.Attempts)-1].Fault = &fault
	return nil
}

// Plan stores the open step's plan. Its actions are pending until Outcome.
func (w *Writer) Plan(plan record.Plan) error {
	step, err := w.open(false)
	if err != nil {
		return err
	}
	totals := w.Run.Totals
	totals.AddPlan(plan)
	if err := w.put(step.Index, totals, plan); err != nil {
		return err
	}
	step.Plan = &plan
	return nil
}

// Outcome closes the open step of a solo run.
func (w *Writer) Outcome(outcome record.Outcome) error {
	return Writers{w}.Outcome([]record.Outcome{outcome})
}

// open returns the last step, provided that its parts are arriving in order.
func (w *Writer) open(planned bool) (*record.Step, error) {
	if n := len(w.Steps); n > 0 {
		if step := &w.Steps[n-1]; step.Outcome == nil && (step.Plan != nil) == planned {
			return step, nil
		}
	}
	return nil, errors.New("a step's parts must be stored in order: offer, attempts, plan, outcome")
}

func (w *Writer) put(step int, totals record.Totals, value any) error {
	now := progress{Totals: totals, WallS: time.Since(w.origin).Seconds()}
	if err := w.store.mirror(nil, func(c *Commit) error { return c.add(w.Run.ID, step, now, value) }); err != nil {
		return err
	}
	synchronous := "NORMAL"
	if _, spends := value.(pending); spends {
		synchronous = "FULL"
	}
	err := w.store.writeWith(synchronous, func(tx *sql.Tx) error { return putPart(tx, w.key, step, now, value) })
	if err == nil {
		w.Run.Totals, w.Run.WallS = now.Totals, now.WallS
	}
	return err
}
