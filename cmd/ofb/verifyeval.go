package main

import (
	"context"
	"slices"

	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/record/store"
	"github.com/ofb-project/ofb/tasks/openfront/archive"
	"github.com/ofb-project/ofb/verify"
)

// verifySource verifies and prints what one argument names: a run, a file, or an evaluation by name or as a bundle.
func (v *verifier) verifySource(ctx context.Context, source string) (ok bool, err error) {
	runs, stored := v.evaluationRuns(source)
	if !stored && !isBundle(expandHome(source)) {
		report, err := v.verifyOne(ctx, source)
		if err != nil {
			return false, err
		}
		return report.OK, v.printAudit(source, report)
	}

	total := verify.NewEvaluation()
	each := func(file archive.File) error {
		report := verify.Offline(file.Bundle, total.Plan)
		if report.OK && !verify.Replayable(file.Bundle) {
			return nil
		}
		report, err := v.verifyRun(ctx, file, report, stored)
		if err != nil {
			return err
		}
		if total.Add(report); v.json {
			return nil
		}
		return v.printAudit(file.Run.ID, report)
	}
	if stored {
		err = v.readEvaluation(source, runs, total.Begin, each)
	} else {
		err = readBundle(expandHome(source), total.Begin, each)
	}
	switch {
	case err != nil:
		return false, err
	case len(total.Runs) == 0 && total.OK:
		return false, record.Errorf(record.ErrInput, "%s has no run to verify", source)
	case v.json:
		return total.OK, v.printJSON(total)
	}
	total.Contradicted, total.Unchecked = nil, nil // each has been printed with its run
	return total.OK, v.printAudit(source+", "+count(len(total.Runs), "run"), total.Report)
}

// evaluationRuns returns the runs of the evaluation of that name, if the store has one, but for those being played.
func (v *verifier) evaluationRuns(name string) ([]record.Run, bool) {
	if !store.Exists(v.data) {
		return nil, false
	}
	db, err := v.store()
	if err != nil {
		return nil, false // reading the source as a run reports it
	}
	runs, isEval, err := selectRuns(db, name)
	return slices.DeleteFunc(runs, func(run record.Run) bool { return run.Status == record.Running }), isEval && err == nil
}

// readEvaluation is readBundle for a stored evaluation.
func (a *app) readEvaluation(name string, runs []record.Run, plan func(record.Evaluation) error, each func(archive.File) error) error {
	db, err := a.store()
	if err != nil {
		return err
	}
	stored, err := db.Evaluation(name)
	if err == nil {
		err = plan(stored)
	}
	for i := 0; i < len(runs) && err == nil; i++ {
		var file archive.File
		if file, err = a.readRun(runs[i].ID); err == nil {
			err = each(file)
		}
	}
	return err
}

func (a *app) storedPlan(name string) (*verify.Plan, error) {
	db, err := a.store()
	if err != nil {
		return nil, err
	}
	plan, err := db.Evaluation(name)
	return verify.NewPlan(plan), err
}
