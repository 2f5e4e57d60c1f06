package files

import (
	"cmp"
	"context"
	"io"

	"github.com/ofb-project/ofb/eval/bundle"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/record/store"
	"github.com/ofb-project/ofb/tasks/openfront/archive"
)

// Export returns a run in the export format, with the game's own record of a match.
func Export(db *store.Store, id string) (record.Export, error) {
	export, err := db.Export(id)
	if err == nil {
		export.GameRecord, err = archive.GameRecord(export.Seats()...)
	}
	return export, err
}

// WriteEvaluation writes the bundle of an evaluation with those runs.
func WriteEvaluation(ctx context.Context, w io.Writer, db *store.Store, name string, runs []record.Run) error {
	plan, err := db.Evaluation(name)
	if err != nil {
		return err
	}
	return bundle.Write(w, plan, func(yield func(record.Export, error) bool) {
		for _, run := range runs {
			if run.Place().Index > 0 {
				continue // it is in the export of its first seat
			}
			export, err := Export(db, run.ID)
			if !yield(export, cmp.Or(ctx.Err(), err)) {
				return
			}
		}
	})
}
