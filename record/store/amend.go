package store

import (
	"database/sql"
	"fmt"

	"github.com/ofb-project/ofb/record"
)

// Amend changes a run's row, as `ofb verify` does to note its finding. The ID
// and the steps cannot change.
func (s *Store) Amend(ref string, change func(*record.Run)) error {
	w, err := s.Continue(ref)
	if err != nil {
		return err
	}
	defer w.Release()
	id := w.Run.ID
	change(&w.Run)
	w.Run.ID = id
	if w.Run.Status == record.Running {
		w.Run.Status = record.Interrupted
	}
	if err := s.mirror([]record.Run{w.Run}, nil); err != nil {
		return err
	}
	summary := record.Summarize(w.Steps)
	return s.write(func(tx *sql.Tx) error {
		_, err := putRun(tx, w.Run, &summary)
		return err
	})
}

// AddFrames stores frames by step, or under FinalFrame, in place of any that the run had.
func (s *Store) AddFrames(ref string, frames map[int]*record.Frame) error {
	found, err := s.find(ref)
	if err != nil {
		return err
	}
	return s.write(func(tx *sql.Tx) error {
		for step, frame := range frames {
			if err := putFrame(tx, found.key, step, frame); err != nil {
				return err
			}
		}
		return nil
	})
}

// Pruned is what Prune removed.
type Pruned struct {
	Frames int   `json:"frames"`
	Images int   `json:"images"`
	Bytes  int64 `json:"bytes"`
}

// Prune removes the frames of the runs with these IDs, and the screenshots
// that no other run shows, and gives the space back. Steps and scores stay.
func (s *Store) Prune(ids []string) (Pruned, error) {
	var p Pruned
	list, err := encode(ids)
	if err != nil {
		return p, err
	}
	const chosen = `run IN (SELECT runs.key FROM runs JOIN json_each(?) ON runs.id = value)`
	count := func(n *int) func(*sql.Rows) error {
		return func(rows *sql.Rows) error {
			var size int64
			err := rows.Scan(&size)
			*n, p.Bytes = *n+1, p.Bytes+size
			return err
		}
	}
	if err := s.write(func(tx *sql.Tx) error {
		if err := each(tx, count(&p.Frames), `DELETE FROM frames WHERE `+chosen+` RETURNING length(body)`, list); err != nil {
			return err
		}
		if _, err := tx.Exec(`DELETE FROM run_images WHERE `+chosen, list); err != nil {
			return err
		}
		return each(tx, count(&p.Images), `DELETE FROM images WHERE hash NOT IN (SELECT hash FROM run_images) RETURNING length(png)`)
	}); err != nil || p.Bytes == 0 {
		return Pruned{}, err
	}
	if _, err := s.writes.Exec(`VACUUM; PRAGMA wal_checkpoint(TRUNCATE)`); err != nil {
		return p, fmt.Errorf("shrink store: %w", err)
	}
	return p, nil
}
