package store

import (
	"cmp"
	"database/sql"
	"errors"
	"regexp"

	"github.com/ofb-project/ofb/record"
)

// Export returns a run in the export format, without its game record.
func (s *Store) Export(ref string) (record.Export, error) {
	b, err := s.Bundle(ref)
	if err != nil {
		return record.Export{}, err
	}
	e := record.Export{
		Format: record.ExportFormat, Version: record.ExportVersion,
		Run: b.Run.Portable(), Steps: b.Steps, Images: map[string][]byte{},
	}
	for i, step := range b.Steps {
		if kind := b.Run.Spec.Agent.Kind(); kind == record.ProgramAgent || kind == record.MCPAgent {
			e.Steps[i] = step.Portable()
		}
		for _, a := range step.Attempts {
			if a.Image == nil {
				continue
			}
			png, err := s.Image(a.Image.Hash)
			if err == nil {
				e.Images[a.Image.Hash] = png
			} else if !errors.Is(err, ErrNotFound) {
				return record.Export{}, err
			}
		}
	}
	return e, nil
}

// validID also keeps an imported ID from naming a path: it becomes a lock's file name.
var validID = regexp.MustCompile(`^[0-9A-Za-z][0-9A-Za-z_-]{0,63}$`)

// Import stores a run from elsewhere, whole or not at all, and reports whether
// it was new. A run that is already stored stays, unless it is an unfinished
// import of which b has more, or an import that failed verification. The run is unverified whatever b says.
func (s *Store) Import(b record.Bundle) (added bool, err error) {
	if err := checkImport(b); err != nil {
		return false, err
	}
	run := b.Run
	run.Origin, run.Spec.Where = cmp.Or(run.Origin, record.FromExport), ""
	run.Verified, run.Unchecked, run.Contradicted = nil, nil, nil
	if run.Status == record.Running {
		run.Status, run.Reason = record.Interrupted, "exported while it was running"
	}
	run.Totals = record.Total(b.Steps)
	err = s.write(func(tx *sql.Tx) error {
		old, err := readRows(tx, `WHERE id = ?`, run.ID)
		if err != nil || len(old) > 0 && !supersedes(run, old[0].Run) {
			return err
		}
		if len(old) > 0 && old[0].Run.Verification() == record.NotVerified {
			run.Verified = new(false) // until this copy has passed
		}
		if _, err := tx.Exec(`DELETE FROM runs WHERE id = ?`, run.ID); err != nil {
			return err
		}
		added = true
		return putBundle(tx, run, b.Steps)
	})
	return added && err == nil, err
}

func supersedes(run, old record.Run) bool {
	further := old.Status != record.Finished && (run.Status == record.Finished || run.Totals.Decisions > old.Totals.Decisions)
	return old.Origin != "" && (further || old.Verification() == record.NotVerified)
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
		for _, part := range parts {
			if err := putPart(tx, key, step.Index, progress{}, part); err != nil {
				return err
			}
		}
	}
	return nil
}
