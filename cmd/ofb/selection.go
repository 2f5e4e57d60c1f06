package main

import (
	"errors"
	"slices"
	"strings"

	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/record/store"
	"github.com/ofb-project/ofb/record/trial"
)

// selectRuns returns the runs of the evaluation called ref, earliest first, or else the one run that ref names.
func selectRuns(db *store.Store, ref string) (runs []record.Run, evaluation bool, err error) {
	names, err := db.Evaluations()
	if err != nil {
		return nil, false, err
	}
	if slices.Contains(names, ref) {
		runs, err = db.Runs(store.Filter{Eval: ref})
		slices.SortFunc(runs, trial.Earlier)
		return runs, true, err
	}
	run, err := db.Run(ref)
	if errors.Is(err, store.ErrNotFound) && len(names) > 0 {
		err = record.Errorf(err, "%w; the evaluations are %s", err, strings.Join(names, ", "))
	}
	return []record.Run{run}, false, err
}
