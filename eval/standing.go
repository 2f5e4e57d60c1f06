package eval

import (
	"slices"

	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/record/store"
	"github.com/ofb-project/ofb/record/trial"
)

// Standing is how far an evaluation has got, as the store has it.
type Standing struct {
	// runs has every run under the evaluation's name, whatever became of it: by trial, the latest first.
	runs map[string][]record.Run
	// scored holds of a run if it does of every seat of its match.
	scored func(record.Run) bool
}

// ReadStanding reads the runs of the evaluation.
func ReadStanding(s *store.Store, name string) (Standing, error) {
	runs, err := s.Runs(store.Filter{Eval: name})
	standing := Standing{runs: map[string][]record.Run{}, scored: trial.Whole(runs, trial.Scored)}
	for _, run := range runs {
		standing.runs[run.Trial.ID] = append(standing.runs[run.Trial.ID], run)
	}
	return standing, err
}

// Started reports whether a trial has a run that has made a decision.
func (s Standing) Started(id string) bool {
	return slices.ContainsFunc(s.runs[id], func(run record.Run) bool { return run.Totals.Decisions > 0 })
}

// Scored reports whether a trial has its result.
func (s Standing) Scored(id string) bool { return slices.ContainsFunc(s.runs[id], s.scored) }

// Capped reports whether a trial was stopped by a limit of its own. Playing it
// again until it fits would pick the cheap matches, so it stays unscored.
func (s Standing) Capped(id string) bool {
	return !s.Scored(id) && slices.ContainsFunc(s.runs[id], func(run record.Run) bool { return run.Status == record.Stopped && run.Trial.Closed })
}

// Pending returns the units that are still to be played, in whole matches.
func (s Standing) Pending(units []Unit) []Unit {
	return slices.Concat(slices.DeleteFunc(Matches(units), func(seats []Unit) bool {
		return s.Scored(seats[0].Trial.ID) || s.Capped(seats[0].Trial.ID)
	})...)
}

// unfinished returns the run that a trial goes on with, if there is one.
func (s Standing) unfinished(id string) record.Run {
	for _, run := range s.runs[id] {
		if run.Origin == "" && run.Status != record.Finished && !run.Trial.Closed {
			return run
		}
	}
	return record.Run{}
}

// Match returns the match of these seats, with the runs in db that it goes on with.
func (s Standing) Match(db *store.Store, seats []Unit) (m *Match, err error) {
	m = &Match{Seats: seats}
	if run := s.unfinished(m.ID()); run.ID != "" {
		m.Runs, err = db.Seats(run.ID)
	}
	return m, err
}

// pin gives each model's units the level of reasoning that its condition settled on in its earliest run.
func (s Standing) pin(plan record.Evaluation, units []Unit) {
	earliest := map[string]record.Run{}
	for _, cell := range plan.Cells {
		condition := trial.Definition(cell.Definition).Condition().Key()
		for _, t := range cell.Trials {
			for _, run := range s.runs[t.ID] {
				first, found := earliest[condition]
				if m := run.Spec.Model; m != nil && m.Settled != nil && (!found || trial.Earlier(run, first) < 0) {
					earliest[condition] = run
				}
			}
		}
	}
	for i, u := range units {
		if run, found := earliest[u.Definition.Condition().Key()]; found && u.Spec.Model != nil {
			units[i].Pin(*run.Spec.Model.Settled)
		}
	}
}

// Pin has the unit's model start from the level of reasoning that another run settled on.
func (u *Unit) Pin(settled record.Settled) {
	u.Spec.Model = new(*u.Spec.Model)
	u.Spec.Model.Settled = &record.Settled{Reasoning: settled.Reasoning, Quirks: settled.Quirks}
}
