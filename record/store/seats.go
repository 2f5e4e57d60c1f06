package store

import (
	"cmp"
	"crypto/rand"
	"database/sql"
	"encoding/hex"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/ofb-project/ofb/record"
)

// Writers record one match, with a Writer for each seat. What they store together is one
// transaction, so the seats begin, open a step, close it and end as one, whenever the process dies.
type Writers []*Writer

// CreateSeats stores the running runs of a new match under new IDs. A nil Store keeps them in the Writers alone.
func (s *Store) CreateSeats(runs []record.Run) (ws Writers, err error) {
	var random [6]byte
	_, _ = rand.Read(random[:]) // never fails
	id, now := hex.EncodeToString(random[:]), time.Now()
	for i, run := range runs {
		run.ID, run.Status, run.Started, run.Seat = record.SeatID(id, i), record.Running, now.UTC(), nil
		if len(runs) > 1 {
			run.Seat = &record.Seat{Match: id, Index: i, Of: len(runs)}
		}
		w := &Writer{Run: run, store: s, origin: now}
		if s != nil {
			if w.lock, err = s.claim(run.ID); err != nil {
				break
			}
		}
		ws = append(ws, w)
	}
	if err == nil {
		err = ws.Save()
	}
	if err != nil {
		ws.Release()
		return nil, err
	}
	return ws, nil
}

// ContinueSeats is Continue for every seat of the match that ref is in.
func (s *Store) ContinueSeats(ref string) (ws Writers, err error) {
	runs, err := s.Seats(ref)
	for _, run := range runs {
		w, err := s.Continue(run.ID)
		if err != nil {
			ws.Release()
			return nil, err
		}
		ws = append(ws, w)
	}
	return ws, err
}

// Seats returns the runs of the match that ref is in, in seat order. A solo run is its only seat.
func (s *Store) Seats(ref string) ([]record.Run, error) {
	named, err := s.Run(ref)
	if err != nil {
		return nil, err
	}
	if named.Seat == nil {
		return []record.Run{named}, nil
	}
	match := named.Seat.Match
	rows, err := s.rows(`WHERE id >= ?1 AND id < ?1 || char(1114111) AND body ->> '$.seat.match' = ?1 ORDER BY body ->> '$.seat.index'`, match)
	runs := make([]record.Run, len(rows))
	for i, r := range rows {
		runs[i] = r.Run
	}
	if err == nil && (len(runs) != named.Seat.Of || len(runs) <= named.Seat.Index || named.Seat.Index < 0) {
		return nil, record.Errorf(record.ErrRejected, "run %s is recorded as seat %d of %d, and the store has %d", named.ID, named.Seat.Index+1, named.Seat.Of, len(runs))
	}
	return runs, err
}

// Bundles is Seats with all their steps. Of a shared match that is being played it leaves out the open step.
func (s *Store) Bundles(ref string) ([]record.Bundle, error) {
	runs, err := s.Seats(ref)
	if err != nil {
		return nil, err
	}
	seats := make([]record.Bundle, len(runs))
	for i, run := range runs {
		if seats[i], err = s.Bundle(run.ID); err != nil {
			return nil, err
		}
	}
	if len(seats) > 1 && slices.ContainsFunc(seats, func(b record.Bundle) bool { return b.Run.Status == record.Running }) {
		played := len(seats[0].Verified()) // it was read first
		for i := range seats {
			b := &seats[i]
			b.Steps, b.Run.Status, b.Run.Result = b.Steps[:min(played, len(b.Steps))], record.Running, nil
		}
	}
	return seats, nil
}

// Runs returns each seat's run as it stands.
func (ws Writers) Runs() []record.Run {
	runs := make([]record.Run, len(ws))
	for i, w := range ws {
		runs[i] = w.Run
	}
	return runs
}

// Bundles returns each seat's run with its steps, which the caller must not change.
func (ws Writers) Bundles() []record.Bundle {
	seats := make([]record.Bundle, len(ws))
	for i, w := range ws {
		seats[i] = record.Bundle{Run: w.Run, Steps: w.Steps}
	}
	return seats
}

// Save stores each Run as it stands.
func (ws Writers) Save() error { return ws.save(false) }

func (ws Writers) save(summarize bool) error {
	for _, w := range ws {
		w.Run.WallS = time.Since(w.origin).Seconds()
	}
	if err := ws[0].store.mirror(ws.Runs(), nil); err != nil {
		return err
	}
	return ws[0].store.write(func(tx *sql.Tx) error {
		for _, w := range ws {
			var summary *record.Summary
			if summarize {
				summary = new(record.Summarize(w.Steps))
			}
			key, err := putRun(tx, w.Run, summary)
			if err != nil {
				return err
			}
			w.key = key
		}
		return nil
	})
}

// End stores each Run with its summary, and releases it.
func (ws Writers) End() error {
	err := ws.save(true)
	ws.Release()
	for _, w := range ws {
		if err == nil && w.lock != nil && w.Run.Status == record.Finished {
			// Safe only now: whoever races for a finished run's lock will not write.
			_ = os.Remove(w.lock.Path())
		}
	}
	return err
}

// Release lets go of the runs without storing anything.
func (ws Writers) Release() {
	for _, w := range ws {
		if w.lock != nil {
			_ = w.lock.Close()
		}
	}
}

// Offer opens each seat's next step.
func (ws Writers) Offer(offers []record.Offer) error {
	index := len(ws[0].Steps)
	if index > 0 && ws[0].Steps[index-1].Outcome == nil {
		return fmt.Errorf("step %d has no outcome yet", index-1)
	}
	if err := putEach(ws, index, offers); err != nil {
		return err
	}
	for i, w := range ws {
		w.Steps = append(w.Steps, record.Step{Index: index, Offer: offers[i]})
	}
	return nil
}

// Outcome closes each seat's open step.
func (ws Writers) Outcome(outcomes []record.Outcome) error {
	for _, w := range ws {
		if _, err := w.open(true); err != nil {
			return err
		}
	}
	index := len(ws[0].Steps) - 1
	if err := putEach(ws, index, outcomes); err != nil {
		return err
	}
	for i, w := range ws {
		w.Steps[index].Outcome = new(outcomes[i])
	}
	return nil
}

// putEach stores a part for each seat, of a kind that changes no totals.
func putEach[Part any](ws Writers, step int, parts []Part) error {
	now := make([]progress, len(ws))
	for i, w := range ws {
		w.Run.WallS = time.Since(w.origin).Seconds()
		now[i] = progress{Totals: w.Run.Totals, WallS: w.Run.WallS}
	}
	if err := ws[0].store.mirror(nil, func(c *Commit) (err error) {
		for i, w := range ws {
			err = cmp.Or(err, c.add(w.Run.ID, step, now[i], parts[i]))
		}
		return err
	}); err != nil {
		return err
	}
	return ws[0].store.write(func(tx *sql.Tx) error {
		for i, w := range ws {
			if err := putPart(tx, w.key, step, now[i], parts[i]); err != nil {
				return err
			}
		}
		return nil
	})
}
