// Package files moves runs and evaluations between a store and files.
package files

import (
	"encoding/json"
	"errors"
	"math"
	"path/filepath"

	"github.com/ofb-project/ofb/eval/bundle"
	"github.com/ofb-project/ofb/internal/textfile"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/record/store"
	"github.com/ofb-project/ofb/tasks/openfront/archive"
)

// IsFile tells a FILE from a RUN, which has no dot or slash.
func IsFile(source string) bool { return textfile.Meant("", source) }

// Read reads a file, or a run from the store with all seats of its match.
func Read(data *store.Folder, source string) (archive.File, error) {
	if IsFile(source) {
		return archive.Read(textfile.ExpandHome(source))
	}
	db, err := data.Existing()
	if err != nil {
		return archive.File{}, err
	}
	seats, err := db.Bundles(source)
	if errors.Is(err, store.ErrNotFound) {
		err = record.BadInput("%w, and there is no such file", err)
	}
	if err != nil {
		return archive.File{}, err
	}
	return archive.FileOf(seats), nil
}

// Find is Read for one run: the seat whose ID is source, or else the first. Its name means the same later, and from any folder.
func Find(data *store.Folder, source string) (b record.Bundle, name string, err error) {
	file, err := Read(data, source)
	b = file.Seats()[file.SeatOf(source)]
	if name = b.Run.ID; err == nil && IsFile(source) {
		name, err = filepath.Abs(textfile.ExpandHome(source))
	}
	return b, name, err
}

// ReadEvaluation is ReadBundle for a stored evaluation. It leaves out the runs that are being played.
func ReadEvaluation(db *store.Store, name string, plan func(record.Evaluation) error, each func(archive.File) error) error {
	runs, _, runsErr := db.Select(name)
	stored, err := db.Evaluation(name)
	if err = errors.Join(runsErr, err); err == nil {
		err = plan(stored)
	}
	for _, run := range runs {
		if err == nil && run.Status != record.Running && run.Place().Index == 0 {
			var seats []record.Bundle
			if seats, err = db.Bundles(run.ID); err == nil {
				err = each(archive.FileOf(seats))
			}
		}
	}
	return err
}

// IsBundle reports whether path is the export of an evaluation.
func IsBundle(path string) bool { return bundle.Begins(archive.Start(path)) }

// ReadBundle calls plan and then run for each run in the export of an evaluation.
func ReadBundle(path string, plan func(record.Evaluation) error, run func(archive.File) error) error {
	content, err := archive.Open(path, math.MaxInt64)
	if err != nil {
		return record.BadInput("%w", err)
	}
	defer content.Close()
	return bundle.Read(content, plan, func(export json.RawMessage) error {
		content.Release()
		file, err := archive.Parse(export)
		if err != nil {
			return err
		}
		return run(file)
	})
}
