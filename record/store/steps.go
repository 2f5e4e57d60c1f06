package store

import (
	"database/sql"
	"errors"
	"math"

	"github.com/ofb-project/ofb/record"
)

const everyStep = math.MaxInt32

// Bundle returns a run with all its steps and frames. Images come by hash
// only: see Image.
func (s *Store) Bundle(ref string) (record.Bundle, error) { return s.Slice(ref, 0, everyStep) }

// Slice is Bundle for at most count steps, beginning at the index from.
func (s *Store) Slice(ref string, from, count int) (record.Bundle, error) {
	found, err := s.find(ref)
	if err != nil {
		return record.Bundle{}, err
	}
	b := record.Bundle{Run: found.Run}
	count = min(count, everyStep)
	if b.Steps, err = s.steps(found.key, from, count); err != nil {
		return record.Bundle{}, err
	}
	return b, each(s.db, func(rows *sql.Rows) error {
		var step int
		var body []byte
		if err := rows.Scan(&step, &body); err != nil {
			return err
		}
		if step == FinalFrame && b.Run.Result != nil && b.Run.Result.Match != nil {
			return unpack(body, &b.Run.Result.Match.Board.Frame)
		}
		if i := step - from; i >= 0 && i < len(b.Steps) {
			return unpack(body, &b.Steps[i].Offer.Board.Frame)
		}
		return nil
	}, `SELECT step, body FROM frames WHERE run = ?1 AND (step < 0 OR step >= ?2 AND step < ?2 + ?3)`, found.key, from, count)
}

func (s *Store) steps(run int64, from, count int) ([]record.Step, error) {
	steps := []record.Step{}
	err := each(s.db, func(rows *sql.Rows) error {
		var index int
		var kind string
		var body []byte
		if err := rows.Scan(&index, &kind, &body); err != nil {
			return err
		}
		if len(steps) == 0 || steps[len(steps)-1].Index != index {
			steps = append(steps, record.Step{Index: index})
		}
		return addPart(&steps[len(steps)-1], kind, body)
	}, `SELECT step, kind, body FROM parts WHERE run = ?1 AND step >= ?2 AND step < ?2 + ?3 ORDER BY step, key`, run, from, count)
	return steps, err
}

// Image returns the PNG with the given hash. A pruned one is ErrNotFound.
func (s *Store) Image(hash string) ([]byte, error) {
	var png []byte
	err := s.db.QueryRow(`SELECT png FROM images WHERE hash = ?`, hash).Scan(&png)
	if errors.Is(err, sql.ErrNoRows) {
		return nil, notFound("no image %q", hash)
	}
	return png, err
}
