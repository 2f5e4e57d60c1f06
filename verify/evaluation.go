package verify

import (
	"cmp"
	"slices"

	"github.com/ofb-project/ofb/record"
)

// Evaluation sums the findings on an evaluation's runs.
type Evaluation struct {
	Report
	Runs []Report `json:"runs"`
	// Plan has no trial until Begin, so that a run which comes before its plan fails.
	Plan *Plan `json:"-"`
}

// NewEvaluation returns an audit that has yet to be given its plan.
func NewEvaluation() *Evaluation {
	return &Evaluation{Report: NewReport(""), Runs: []Report{}, Plan: NewPlan(record.Evaluation{})}
}

// Begin takes the evaluation's plan.
func (e *Evaluation) Begin(plan record.Evaluation) error {
	if e.Plan.name != "" {
		return record.BadInput("it has two plans")
	}
	if e.Plan = NewPlan(plan); e.Plan.Err != nil {
		e.Differ("%v", e.Plan.Err)
	}
	return nil
}

// Add counts the finding on one run.
func (e *Evaluation) Add(r Report) {
	if slices.ContainsFunc(e.Runs, func(other Report) bool { return other.RunID == r.RunID }) {
		e.Differ("run %s is listed twice", r.RunID)
	}
	e.Runs, e.Contradicted = append(e.Runs, r), append(e.Contradicted, r.Contradicted...)
	e.HashesChecked += r.HashesChecked
	e.HashesMatched += r.HashesMatched
	e.MenusChecked += r.MenusChecked
	e.MenusMatched += r.MenusMatched
	e.ObservationsMatched += r.ObservationsMatched
	for _, link := range r.Unchecked {
		e.Skip("%s", link)
	}
	if !r.OK {
		e.Differ("run %s: %s", r.RunID, r.FirstDifference)
	}
}

// Offline makes the checks that need no game: of a run against itself and, unless it is nil, against its plan.
func Offline(b record.Bundle, plan *Plan) Report {
	r, err := NewReport(b.Run.ID), Record(b)
	if plan != nil {
		err = cmp.Or(plan.Check(b.Run), err)
	}
	if err != nil {
		r.Differ("%v", err)
	}
	return r
}

// Replayable reports whether a trial's run claims anything that a replay could bear out.
// One that never began does not, nor one that its own verifier rejected.
func Replayable(b record.Bundle) bool {
	dropped := b.Run.Status == record.Failed && (rejected(lastStep(b)) || b.Run.Trial != nil && b.Run.Trial.Closed)
	return len(b.Steps) > 0 && !dropped
}
