package store

import (
	"database/sql"
	"encoding/json"

	"github.com/ofb-project/ofb/record"
)

// PutReviewed stores one decision of a run's review. Decisions that another expert, other rules or another horizon valued make way for it.
// One without picks is removed.
func (s *Store) PutReviewed(id string, d record.Reviewed) error {
	body, err := encode(d)
	if err != nil {
		return err
	}
	return s.write(func(tx *sql.Tx) error {
		const run = `(SELECT key FROM runs WHERE id = ?1)`
		if _, err := tx.Exec(`DELETE FROM reviews WHERE run = `+run+
			` AND (body ->> 'expert_version', body ->> 'rules', body ->> 'horizon') != (?2, ?3, ?4)`, id, d.Expert, d.Rules, d.Horizon); err != nil {
			return err
		}
		if d.Picks == nil {
			_, err := tx.Exec(`DELETE FROM reviews WHERE run = `+run+` AND decision = ?2`, id, d.Decision)
			return err
		}
		_, err := tx.Exec(`INSERT OR REPLACE INTO reviews (run, decision, body) VALUES (`+run+`, ?2, ?3)`, id, d.Decision, body)
		return err
	})
}

// Review returns that of the run with an ID, which is empty if it has none.
func (s *Store) Review(id string) (review record.Review, err error) {
	err = each(s.db, func(rows *sql.Rows) error {
		var body []byte
		if err := rows.Scan(&body); err != nil {
			return err
		}
		review = append(review, record.Reviewed{})
		return json.Unmarshal(body, &review[len(review)-1])
	}, `SELECT reviews.body FROM reviews JOIN runs ON runs.key = run WHERE id = ? ORDER BY decision`, id)
	return review, err
}
