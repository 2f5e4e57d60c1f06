package store

import (
	"cmp"
	"database/sql"
	"errors"
	"regexp"
	"slices"

	"github.com/ofb-project/ofb/record"
)

// Export returns the match that ref is in, with every seat, in the export format and without its game record.
func (s *Store) Export(ref string) (record.Export, error) {
	seats, err := s.Bundles(ref)
	if err != nil {
		return record.Export{}, err
	}
	e := record.Export{Format: record.ExportFormat, Version: record.ExportVersion, Images: map[string][]byte{}}
	for i := range seats {
		if err := s.makePortable(&seats[i], e.Images); err != nil {
			return record.Export{}, err
		}
	}
	if e.Run, e.Steps = seats[0].Run, seats[0].Steps; len(seats) > 1 {
		e.Version, e.OtherSeats = record.SharedExportVersion, seats[1:]
	}
	return e, nil
}

// Portable returns one run as an export has it.
func (s *Store) Portable(ref string) (record.Bundle, error) {
	b, err := s.Bundle(ref)
	if err == nil {
		err = s.makePortable(&b, map[string][]byte{})
	}
	return b, err
}

// makePortable also adds the run's screenshots to images.
func (s *Store) makePortable(b *record.Bundle, images map[string][]byte) error {
	b.Run = b.Run.Portable()
	for i, step := range b.Steps {
		if kind := b.Run.Spec.Agent.Kind(); kind == record.ProgramAgent || kind == record.MCPAgent {
			b.Steps[i] = step.Portable()
		}
		for _, a := range step.Attempts {
			if a.Image == nil {
				continue
			}
			png, err := s.Image(a.Image.Hash)
			if err == nil {
				images[a.Image.Hash] = png
			} else if !errors.Is(err, ErrNotFound) {
				return err
			}
		}
	}
	return nil
}

// validID also keeps an imported ID from naming a path: it becomes a lock's file name.
var validID = regexp.MustCompile(`^[0-9A-Za-z][0-9A-Za-z_-]{0,63}$`)

// Import stores a run from elsewhere, or the seats of a match, whole or not at all, and reports whether
// it was new. One that is already stored stays, unless it is an unfinished import of which
// this has more, or an import that failed verification. It is unverified whatever it says.
func (s *Store) Import(seats ...record.Bundle) (added bool, err error) {
	runs := make([]record.Run, len(seats))
	for i, b := range seats {
		if err := checkImport(b); err != nil {
			return false, err
		}
		runs[i] = imported(b)
	}
	err = s.write(func(tx *sql.Tx) error {
		old, err := oldSeats(tx, runs)
		if err != nil || len(old) > 0 && !supersedes(runs, old) {
			return err
		}
		for i := range runs {
			if len(old) > 0 && old[0].Verification() == record.NotVerified {
				runs[i].Verified = new(false) // until this copy has passed
			}
		}
		added = true
		return replace(tx, old, runs, seats)
	})
	return added && err == nil, err
}

// replace stores runs, with the steps of seats, in place of old.
func replace(tx *sql.Tx, old, runs []record.Run, seats []record.Bundle) error {
	for _, run := range old {
		if _, err := tx.Exec(`DELETE FROM runs WHERE id = ?`, run.ID); err != nil {
			return err
		}
	}
	for i, run := range runs {
		if err := putBundle(tx, run, seats[i].Steps); err != nil {
			return err
		}
	}
	return nil
}

func imported(b record.Bundle) record.Run {
	run := b.Run
	run.Origin, run.Spec.Where = cmp.Or(run.Origin, record.FromExport), ""
	run.Verified, run.Unchecked, run.Contradicted = nil, nil, nil
	if run.Status == record.Running {
		run.Status, run.Reason = record.Interrupted, "exported while it was running"
	}
	run.Totals = record.Total(b.Steps)
	return run
}

// oldSeats returns what is stored of the match that runs are, and refuses an ID that another match has.
func oldSeats(tx *sql.Tx, runs []record.Run) (old []record.Run, err error) {
	rows, err := readRows(tx, `WHERE id >= ?1 AND id < ?1 || char(1114111) ORDER BY id`, runs[0].ID)
	for _, r := range rows {
		if r.Run.Place().Match == runs[0].ID {
			old = append(old, r.Run)
		} else if slices.ContainsFunc(runs, func(run record.Run) bool { return run.ID == r.Run.ID }) {
			return nil, record.BadInput("the ID %s is that of a run of another match", r.Run.ID)
		}
	}
	return old, err
}

func supersedes(runs, old []record.Run) bool {
	decisions := func(seats []record.Run) (n int) {
		for _, run := range seats {
			n += run.Totals.Decisions
		}
		return n
	}
	further := old[0].Status != record.Finished && (runs[0].Status == record.Finished || decisions(runs) > decisions(old))
	return old[0].Origin != "" && (further || old[0].Verification() == record.NotVerified)
}

func checkImport(b record.Bundle) error {
	if !validID.MatchString(b.Run.ID) || b.Run.ID == "last" {
		return record.BadInput("%.80q is not a run's ID", b.Run.ID)
	}
	if err := checkSize(b); err != nil {
		return err
	}
	for i, step := range b.Steps {
		if step.Index != i {
			return record.BadInput("run %s: step %d stands where step %d should", b.Run.ID, step.Index, i)
		}
		for _, a := range step.Attempts {
			if a.Image != nil && len(a.Image.PNG) > 0 && record.Digest(a.Image.PNG) != a.Image.Hash {
				return record.BadInput("run %s: an image of step %d does not match its hash", b.Run.ID, i)
			}
		}
	}
	return nil
}

func putBundle(tx *sql.Tx, run record.Run, steps []record.Step) error {
	summary := record.Summarize(steps)
	key, err := putRun(tx, run, &summary)
	if err != nil {
		return err
	}
	for _, step := range steps {
		for _, part := range partsOf(step) {
			if err := putPart(tx, key, step.Index, progress{}, part); err != nil {
				return err
			}
		}
	}
	return nil
}
