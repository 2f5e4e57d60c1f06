package verify

import (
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

// Offline makes the checks that need no game: of a match's seats against themselves and, unless it is nil, against their plan.
func Offline(seats []record.Bundle, plan *Plan) Report {
	r := NewReport(seats[0].Run.ID)
	for i := 0; i < len(seats) && plan != nil; i++ {
		if err := plan.Check(seats[i].Run); err != nil {
			r.Differ("%s%v", seats[i].Run.Place().Label(), err)
		}
	}
	if err := Record(seats...); err != nil {
		r.Differ("%v", err)
	}
	return r
}

// Replayable reports whether a trial's match claims anything that a replay could bear out.
// One that never began does not, nor one that its own verifier rejected.
func Replayable(seats ...record.Bundle) bool {
	run := seats[0].Run
	dropped := run.Status == record.Failed && (endedByCheck(seats) || run.Trial != nil && run.Trial.Closed)
	return len(seats[0].Steps) > 0 && !dropped
}
