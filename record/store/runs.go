package store

import (
	"database/sql"
	"encoding/json"
	"errors"
	"slices"

	"github.com/ofb-project/ofb/record"
)

// Filter selects runs. A zero field selects all.
type Filter struct {
	Eval   string
	Status record.Status
	// Matches lets the first seat of a shared match stand for it, and leaves out the others.
	Matches bool
	// Limit keeps the newest so many.
	Limit int
}

// Summarized is a run with the summary of its steps.
type Summarized struct {
	Run     record.Run     `json:"run"`
	Summary record.Summary `json:"summary"`
}

type row struct {
	Run     record.Run
	key     int64
	summary []byte
}

// Runs lists runs, the last one stored first. Their results have no frame.
func (s *Store) Runs(filter Filter) ([]record.Run, error) {
	rows, err := s.list(filter)
	runs := make([]record.Run, len(rows))
	for i, r := range rows {
		runs[i] = r.Run
	}
	return runs, err
}

// Summaries is Runs with each run's summary. It loads the steps only of runs
// that never ended.
func (s *Store) Summaries(filter Filter) ([]Summarized, error) {
	rows, err := s.list(filter)
	if err != nil {
		return nil, err
	}
	all := make([]Summarized, len(rows))
	for i, r := range rows {
		all[i].Run = r.Run
		if r.summary != nil {
			err = json.Unmarshal(r.summary, &all[i].Summary)
		} else {
			var steps []record.Step
			steps, err = s.steps(r.key, 0, everyStep)
			all[i].Summary = record.Summarize(steps)
		}
		if err != nil {
			return nil, err
		}
	}
	return all, nil
}

// Run returns the run that ref names: an ID, a unique prefix of one, or "last".
// The last two name a shared match by its first seat.
func (s *Store) Run(ref string) (record.Run, error) {
	found, err := s.find(ref)
	return found.Run, err
}

// ErrNotFound matches the error for a run or an image that is not stored.
var ErrNotFound = errors.New("not found")

func notFound(format string, args ...any) error {
	return record.Errorf(errors.Join(ErrNotFound, record.ErrInput), format, args...)
}

const firstSeat = `coalesce(body ->> '$.seat.index', 0) = 0`

func (s *Store) find(ref string) (row, error) {
	where, args := `WHERE id >= ?1 AND id < ?1 || char(1114111) AND ?1 != '' AND (id = ?1 OR `+firstSeat+`) ORDER BY id LIMIT 2`, []any{ref}
	if ref == "last" {
		where, args = `WHERE `+firstSeat+` ORDER BY key DESC LIMIT 1`, nil
	}
	rows, err := s.rows(where, args...)
	switch {
	case err != nil:
		return row{}, err
	case len(rows) == 0:
		return row{}, notFound("no run %q in %s (`ofb runs` lists them)", ref, s.dir)
	case len(rows) > 1 && rows[0].Run.ID != ref:
		return row{}, record.BadInput("%q begins several runs' IDs, such as %s and %s", ref, rows[0].Run.ID, rows[1].Run.ID)
	}
	return rows[0], nil
}

func (s *Store) list(filter Filter) ([]row, error) {
	limit := -1
	if filter.Limit > 0 && filter.Status == "" {
		limit = filter.Limit
	}
	rows, err := s.rows(`WHERE (?1 = '' OR eval = ?1) AND (NOT ?3 OR `+firstSeat+`) ORDER BY key DESC LIMIT ?2`, filter.Eval, limit, filter.Matches)
	// The status is known only after the locks have been looked at.
	rows = slices.DeleteFunc(rows, func(r row) bool { return filter.Status != "" && r.Run.Status != filter.Status })
	if filter.Limit > 0 {
		rows = rows[:min(filter.Limit, len(rows))]
	}
	return rows, err
}

func (s *Store) rows(where string, args ...any) ([]row, error) {
	rows, err := readRows(s.db, where, args...)
	if err != nil {
		return nil, err
	}
	for i := range rows {
		if rows[i].Run.Status == record.Running {
			if err := s.catchUp(&rows[i]); err != nil {
				return nil, err
			}
		}
	}
	return rows, nil
}

func readRows(q querier, where string, args ...any) ([]row, error) {
	var all []row
	err := each(q, func(rows *sql.Rows) error {
		var r row
		var body []byte
		if err := rows.Scan(&r.key, &body, &r.summary); err != nil {
			return err
		}
		err := json.Unmarshal(body, &r.Run)
		all = append(all, r)
		return err
	}, `SELECT key, body, summary FROM runs `+where, args...)
	return all, err
}

const diedReason = "its process ended without warning"

// catchUp completes the row of a run that never ended: with its progress, and
// with the news if its process has died.
func (s *Store) catchUp(r *row) error {
	if !s.alive(r.Run.ID) {
		// It may have ended properly since its row was read.
		again, err := readRows(s.db, `WHERE key = ?`, r.key)
		if err != nil || len(again) == 0 {
			return err
		}
		if *r = again[0]; r.Run.Status != record.Running {
			return nil
		}
		r.Run.Status, r.Run.Reason = record.Interrupted, diedReason
	}
	return each(s.db, func(rows *sql.Rows) error {
		var text []byte
		var now progress
		if err := rows.Scan(&text); err != nil {
			return err
		}
		err := json.Unmarshal(text, &now)
		r.Run.Totals, r.Run.WallS = now.Totals, max(now.WallS, r.Run.WallS)
		return err
	}, `SELECT progress FROM parts WHERE run = ? ORDER BY step DESC, key DESC LIMIT 1`, r.key)
}
