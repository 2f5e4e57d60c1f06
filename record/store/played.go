package store

import (
	"database/sql"

	"github.com/ofb-project/ofb/record"
)

// Played returns a run with only the plans and outcomes of its steps, which is little to read.
func (s *Store) Played(ref string) (record.Bundle, error) {
	found, err := s.find(ref)
	if err != nil {
		return record.Bundle{}, err
	}
	b := record.Bundle{Run: found.Run}
	err = each(s.db, func(rows *sql.Rows) error {
		var index int
		var kind string
		var body []byte
		if err := rows.Scan(&index, &kind, &body); err != nil {
			return err
		}
		if len(b.Steps) == 0 || b.Steps[len(b.Steps)-1].Index != index {
			b.Steps = append(b.Steps, record.Step{Index: index})
		}
		return addPart(&b.Steps[len(b.Steps)-1], kind, body)
	}, `SELECT step, kind, body FROM parts WHERE run = ? AND kind IN (?, ?) ORDER BY step, key`, found.key, planPart, outcomePart)
	return b, err
}
