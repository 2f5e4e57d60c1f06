package store

import (
	"database/sql"
	"fmt"

	"github.com/ofb-project/ofb/record"
)

// The kinds of part.
const (
	offerPart   = "offer"
	attemptPart = "attempt"
	pendingPart = "pending" // an attempt at its worst, stored before it is made
	settledPart = "settled" // the attempt that takes that one's place
	refusalPart = "refusal" // the guard's fault for the attempt before it
	planPart    = "plan"
	outcomePart = "outcome"
)

// The values of pendingPart and settledPart.
type (
	pending record.Attempt
	settled record.Attempt
)

// FinalFrame is the step under which the frame of a run's result is kept.
const FinalFrame = -1

// progress rides on every part, so that a step costs no update of the run's row.
type progress struct {
	Totals record.Totals `json:"totals"`
	WallS  float64       `json:"wall_s"`
}

// putRun inserts or updates a run's row, and returns its key.
func putRun(tx *sql.Tx, run record.Run, summary *record.Summary) (int64, error) {
	var frame *record.Frame
	if run.Result != nil && run.Result.Match != nil {
		result, match := *run.Result, *run.Result.Match
		frame, match.Board.Frame = match.Board.Frame, nil
		result.Match, run.Result = &match, &result
	}
	body, err := encode(run)
	if err != nil {
		return 0, err
	}
	condensed, err := encode(summary)
	if err != nil {
		return 0, err
	}
	eval := ""
	if run.Trial != nil {
		eval = run.Trial.Eval
	}
	var key int64
	if err := tx.QueryRow(`INSERT INTO runs (id, eval, body, summary) VALUES (?, ?, ?, nullif(?, 'null'))
		ON CONFLICT (id) DO UPDATE SET eval = excluded.eval, body = excluded.body, summary = excluded.summary
		RETURNING key`, run.ID, eval, body, condensed).Scan(&key); err != nil {
		return 0, err
	}
	return key, putFrame(tx, key, FinalFrame, frame)
}

// kindOf returns the kind of a part, which is empty for any other value, and its screenshot.
func kindOf(value any) (string, *record.Image) {
	switch v := value.(type) {
	case record.Offer:
		return offerPart, nil
	case record.Attempt:
		return attemptPart, v.Image
	case pending:
		return pendingPart, nil
	case settled:
		return settledPart, v.Image
	case record.Fault:
		return refusalPart, nil
	case record.Plan:
		return planPart, nil
	case record.Outcome:
		return outcomePart, nil
	}
	return "", nil
}

// partsOf lists those of a whole step, in order.
func partsOf(step record.Step) []any {
	parts := []any{step.Offer}
	for _, a := range step.Attempts {
		parts = append(parts, a)
	}
	if step.Plan != nil {
		parts = append(parts, *step.Plan)
	}
	if step.Outcome != nil {
		parts = append(parts, *step.Outcome)
	}
	return parts
}

// putPart appends an offer, attempt, plan or outcome. Frames and images go to
// tables of their own, where Prune can remove them.
func putPart(tx *sql.Tx, run int64, step int, now progress, value any) error {
	kind, image := kindOf(value)
	if kind == "" {
		return fmt.Errorf("%T is no part of a step", value)
	}
	err := putImage(tx, run, image)
	if offer, is := value.(record.Offer); is {
		err = putFrame(tx, run, step, offer.Board.Frame)
		offer.Board.Frame = nil
		value = offer
	}
	if err != nil {
		return err
	}
	body, err := pack(value)
	if err != nil {
		return err
	}
	soFar, err := encode(now)
	if err != nil {
		return err
	}
	_, err = tx.Exec(`INSERT INTO parts (run, step, kind, progress, body) VALUES (?, ?, ?, ?, ?)`, run, step, kind, soFar, body)
	return err
}

func putFrame(tx *sql.Tx, run int64, step int, frame *record.Frame) error {
	if frame == nil {
		return nil
	}
	body, err := pack(frame)
	if err != nil {
		return err
	}
	_, err = tx.Exec(`INSERT OR REPLACE INTO frames (run, step, body) VALUES (?, ?, ?)`, run, step, body)
	return err
}

func putImage(tx *sql.Tx, run int64, image *record.Image) error {
	if image == nil || len(image.PNG) == 0 {
		return nil
	}
	if _, err := tx.Exec(`INSERT OR IGNORE INTO images (hash, png) VALUES (?, ?)`, image.Hash, image.PNG); err != nil {
		return err
	}
	_, err := tx.Exec(`INSERT OR IGNORE INTO run_images (run, hash) VALUES (?, ?)`, run, image.Hash)
	return err
}

// addPart decodes a stored part into its step.
func addPart(step *record.Step, kind string, body []byte) error {
	switch kind {
	case offerPart:
		return unpack(body, &step.Offer)
	case settledPart:
		if n := len(step.Attempts); n > 0 {
			step.Attempts[n-1] = record.Attempt{}
			return unpack(body, &step.Attempts[n-1])
		}
	case attemptPart, pendingPart:
		step.Attempts = append(step.Attempts, record.Attempt{})
		return unpack(body, &step.Attempts[len(step.Attempts)-1])
	case refusalPart:
		if n := len(step.Attempts); n > 0 {
			return unpack(body, &step.Attempts[n-1].Fault)
		}
	case planPart:
		return unpack(body, &step.Plan)
	case outcomePart:
		return unpack(body, &step.Outcome)
	}
	return fmt.Errorf("step %d has a stray part of kind %q", step.Index, kind)
}
