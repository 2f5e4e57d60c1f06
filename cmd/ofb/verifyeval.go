package main

import (
	"context"

	"github.com/ofb-project/ofb/internal/eval/trial"
	"github.com/ofb-project/ofb/internal/record"
	"github.com/ofb-project/ofb/internal/store"
	"github.com/ofb-project/ofb/tasks/openfront/archive"
	"github.com/ofb-project/ofb/tasks/openfront/audit"
)

// evalAudit sums the findings on an evaluation's scored runs.
type evalAudit struct {
	audit.Report
	Runs []audit.Report `json:"runs"`
}

func (e *evalAudit) add(r audit.Report) {
	e.Runs, e.Contradicted = append(e.Runs, r), append(e.Contradicted, r.Contradicted...)
	e.HashesChecked += r.HashesChecked
	e.HashesMatched += r.HashesMatched
	e.MenusChecked += r.MenusChecked
	e.MenusMatched += r.MenusMatched
	e.ObservationsMatched += r.ObservationsMatched
	if !r.OK {
		e.Differ("run %s: %s", r.RunID, r.FirstDifference)
	}
}

// verifySource verifies and prints what one argument names: a run, a file, or an evaluation by name or as a bundle.
func (v *verifier) verifySource(ctx context.Context, source string) (ok bool, err error) {
	total := evalAudit{Report: audit.Report{OK: true, Contradicted: []record.Contradiction{}}}
	each := func(file archive.File, stored bool) error {
		if !trial.Scored(file.Run) {
			return nil
		}
		report, err := v.verifyFile(ctx, file, stored)
		if err != nil {
			return err
		}
		if total.add(report); v.json {
			return nil
		}
		return v.printAudit(file.Run.ID, report)
	}

	switch runs, isEval := v.evaluationRuns(source); {
	case isEval:
		for _, run := range runs {
			file, err := v.readRun(run.ID)
			if err == nil {
				err = each(file, true)
			}
			if err != nil {
				return false, err
			}
		}
	case isBundle(expandHome(source)):
		ignore := func(record.Evaluation) error { return nil }
		if err := readBundle(expandHome(source), ignore, func(file archive.File) error { return each(file, false) }); err != nil {
			return false, err
		}
	default:
		report, err := v.verify(ctx, source)
		if err != nil {
			return false, err
		}
		return report.OK, v.printAudit(source, report)
	}

	switch {
	case len(total.Runs) == 0:
		return false, record.Errorf(record.ErrInput, "%s has no scored run to verify", source)
	case v.json:
		return total.OK, v.printJSON(total)
	}
	total.Contradicted = nil // each has been printed with its run
	return total.OK, v.printAudit(source+", "+count(len(total.Runs), "run"), total.Report)
}

// evaluationRuns returns the runs of the evaluation of that name, if the store has one.
func (v *verifier) evaluationRuns(name string) ([]record.Run, bool) {
	if !store.Exists(v.data) {
		return nil, false
	}
	db, err := v.store()
	if err != nil {
		return nil, false // reading the source as a run reports it
	}
	runs, isEval, err := selectRuns(db, name)
	return runs, isEval && err == nil
}
