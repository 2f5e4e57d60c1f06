package store

import (
	"database/sql"
	"encoding/json"
	"errors"
	"os"

	"github.com/ofb-project/ofb/record"
)

// Evaluations lists the names that have a plan or a run, in order.
func (s *Store) Evaluations() ([]string, error) {
	var names []string
	err := each(s.db, func(rows *sql.Rows) error {
		names = append(names, "")
		return rows.Scan(&names[len(names)-1])
	}, `SELECT name FROM evaluations UNION SELECT eval FROM runs WHERE eval != '' ORDER BY 1`)
	return names, err
}

// Evaluation returns the plan stored under name. It has no cells if there is none.
func (s *Store) Evaluation(name string) (record.Evaluation, error) {
	plan := record.Evaluation{Name: name}
	err := each(s.db, func(rows *sql.Rows) error {
		var body []byte
		if err := rows.Scan(&body); err != nil {
			return err
		}
		return json.Unmarshal(body, &plan)
	}, `SELECT body FROM evaluations WHERE name = ?`, name)
	return plan, err
}

// PutEvaluation replaces a plan. The caller holds ClaimEvaluation.
func (s *Store) PutEvaluation(plan record.Evaluation) error {
	body, err := encode(plan)
	if err != nil {
		return err
	}
	return s.write(func(tx *sql.Tx) error {
		_, err := tx.Exec(`INSERT OR REPLACE INTO evaluations (name, body) VALUES (?, ?)`, plan.Name, body)
		return err
	})
}

// ClaimEvaluation keeps other processes from running or changing an evaluation
// until release is called, so that no trial is played twice and one cap counts all spending.
func (s *Store) ClaimEvaluation(name string) (release func(), err error) {
	lock, err := s.claim(lockName(name))
	if errors.Is(err, record.ErrInput) {
		return nil, record.BadInput("another ofb process is running the evaluation %q: wait for it, or choose another --name", name)
	} else if err != nil {
		return nil, err
	}
	return func() { _ = lock.Close() }, nil
}

func lockName(evaluation string) string { return "eval." + record.Digest([]byte(evaluation))[:16] }

func (s *Store) queuedPath(name string) string { return s.lockPath(lockName(name)) + ".queued" }

// Queued reports whether workers may be playing the evaluation, and spending what this store knows nothing of.
func (s *Store) Queued(name string) bool {
	_, err := os.Stat(s.queuedPath(name))
	return err == nil
}

// SetQueued sets what Queued reports. The caller holds ClaimEvaluation.
func (s *Store) SetQueued(name string, queued bool) error {
	if queued {
		return os.WriteFile(s.queuedPath(name), nil, 0o600)
	}
	return os.RemoveAll(s.queuedPath(name))
}
