package store

import (
	"cmp"
	"database/sql"
	"os"

	"github.com/ofb-project/ofb/internal/jsonlimit"
	"github.com/ofb-project/ofb/record"
)

const (
	// importSteps bounds a run. The longest match has 7,200 decisions.
	importSteps = 10_000
	// importAttempts is the most that a step may have on average, once a run has its square.
	importAttempts = 32
)

// rowBytes is about what a row takes once it is read, however empty it is.
const rowBytes = 512

// CheckLimits holds someone else's store to the limits on imports, before anything in it is decoded.
func (s *Store) CheckLimits() error {
	info, err := os.Stat(Path(s.dir))
	if err != nil {
		return err
	}
	// Each query gives what is in memory at one time under one key.
	for _, query := range []string{
		`SELECT 0, body FROM runs UNION ALL SELECT 0, summary FROM runs`,
		`SELECT rowid, body FROM evaluations`,
		`SELECT run, body FROM parts ORDER BY run`,
		`SELECT run, body FROM frames ORDER BY run`,
	} {
		meter, last := jsonlimit.Meter{}, int64(-1)
		if err := each(s.db, func(rows *sql.Rows) error {
			var key int64
			var body []byte
			if err := rows.Scan(&key, &body); err != nil {
				return err
			}
			if key != last {
				meter, last = jsonlimit.Meter{Allowance: jsonlimit.AllowanceFactor * info.Size()}, key
			}
			text, err := inflate(body)
			if err == nil {
				_, err = meter.Write(text)
			}
			return cmp.Or(err, meter.Add(rowBytes))
		}, query); err != nil {
			return record.BadInput("%w", err)
		}
	}
	return nil
}

// checkSize refuses a run that is longer than any that can be played.
func checkSize(b record.Bundle) error {
	attempts := 0
	for _, step := range b.Steps {
		attempts += len(step.Attempts)
	}
	if len(b.Steps) > importSteps || attempts > importAttempts*(len(b.Steps)+importAttempts) {
		return record.BadInput("run %s has %d steps and %d attempts, past the limit for an import", b.Run.ID, len(b.Steps), attempts)
	}
	return nil
}
