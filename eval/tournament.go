package eval

import (
	"slices"

	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/record/trial"
)

// NewTournament is NewPlan for cells that play each other, in matches of a number of seats. Every condition has the same
// scenarios, seeds and trials. The line-ups that stored has for these conditions stand, so a new one only adds matches.
func NewTournament(name string, cells []Cell, seats int, stored record.Evaluation) (Plan, error) {
	p, err := NewPlan(name, cells) // it refuses what no evaluation may have
	if err != nil {
		return p, err
	}
	fields := fieldsOf(cells)
	if err := checkField(fields[0]); err != nil {
		return Plan{}, err
	}
	t := tournament{name: name, trials: map[*Cell][]record.Planned{}}
	s, had := newSchedule(len(fields[0]), seats), storedLineups(stored)
	for n := range cells[0].Seeds {
		for _, f := range fields {
			seed := f[0].Seeds[n].ID
			lineups := s.round(seed, f.lineups(had[seed]))
			if err := CheckSize(len(t.units) + len(lineups)*seats*seats*f[0].Trials); err != nil {
				return Plan{}, err
			}
			for repeat := 1; repeat <= f[0].Trials; repeat++ {
				t.addRound(f, n, repeat, lineups)
			}
		}
	}
	for i := range cells {
		p.Evaluation.Cells[i].Trials = t.trials[&cells[i]]
	}
	slices.SortStableFunc(t.units, func(a, b Unit) int { return a.Trial.Repeat - b.Trial.Repeat })
	p.Units = t.units
	return p, nil
}

// field is every condition on one scenario.
type field []*Cell

func fieldsOf(cells []Cell) (fields []field) {
	for i := range cells {
		at := slices.IndexFunc(fields, func(f field) bool { return f[0].Scenario == cells[i].Scenario })
		if at < 0 {
			at, fields = len(fields), append(fields, nil)
		}
		fields[at] = append(fields[at], &cells[i])
	}
	return fields
}

func checkField(f field) error {
	if len(f) < 2 {
		return record.BadInput("a tournament needs two conditions or more, and this has only %s: list them under `conditions`", f[0].Condition)
	}
	for _, c := range f {
		switch {
		case c.Trials != f[0].Trials:
			return record.BadInput("the conditions of a tournament share their matches: give `trials` to the suite, not to %s or %s", c.Condition, f[0].Condition)
		case c.Seeds[0].Spec.Limits.MaxDecisions > 0:
			return record.BadInput("a limit on the decisions of %s would leave its matches unscored for all: shorten the scenario instead", c.Condition)
		}
	}
	return nil
}

// storedLineups lists the line-ups of a plan's matches, by seed.
func storedLineups(plan record.Evaluation) map[string][]string {
	bySeed := map[string][]string{}
	for _, cell := range plan.Cells {
		for _, t := range cell.Trials {
			if t.Lineup != "" && t.Seat == 0 && t.Repeat == 1 {
				bySeed[t.Seed] = append(bySeed[t.Seed], t.Lineup)
			}
		}
	}
	return bySeed
}

func (f field) entrants() (names []string) {
	for _, c := range f {
		names = append(names, c.Definition.Entrant())
	}
	return names
}

// lineups reads those that have only conditions of this field, and keeps one rotation of each.
func (f field) lineups(stored []string) (all []lineup) {
	entrants := f.entrants()
	for _, text := range stored {
		var l lineup
		for _, name := range trial.Entrants(text) {
			l = append(l, slices.Index(entrants, name))
		}
		if len(l) > 0 && !slices.Contains(l, -1) {
			all = append(all, slices.MinFunc(l.rotations(), slices.Compare))
		}
	}
	slices.SortFunc(all, slices.Compare)
	return slices.CompactFunc(all, slices.Equal)
}

// tournament gathers a trial for each seat of each match.
type tournament struct {
	name   string
	rounds int
	units  []Unit
	trials map[*Cell][]record.Planned
}

func (t *tournament) addRound(f field, seed, repeat int, lineups []lineup) {
	entrants := f.entrants()
	for _, l := range lineups {
		for _, match := range l.rotations() {
			var names []string
			for _, i := range match {
				names = append(names, entrants[i])
			}
			for seat, i := range match {
				c := f[i]
				planned := record.Planned{Seed: c.Seeds[seed].ID, Repeat: repeat, Lineup: trial.Lineup(names), Seat: seat}
				planned.ID = c.Definition.IDOf(planned)
				u := c.unit(t.name, planned, c.Seeds[seed].Spec)
				u.Round = t.rounds
				t.units, t.trials[c] = append(t.units, u), append(t.trials[c], planned)
			}
		}
	}
	t.rounds++
}

// Matches parts units into matches. A match's seats stand together, in their order.
func Matches(units []Unit) (matches [][]Unit) {
	for _, u := range units {
		if u.Seat == 0 {
			matches = append(matches, nil)
		}
		matches[len(matches)-1] = append(matches[len(matches)-1], u)
	}
	return matches
}

// withoutPartMatches drops the trials of each match that has lost a seat, since its condition was replaced.
func withoutPartMatches(plan record.Evaluation) record.Evaluation {
	incomplete := trial.Incomplete(plan)
	for i, cell := range plan.Cells {
		plan.Cells[i].Trials = slices.DeleteFunc(slices.Clone(cell.Trials), func(t record.Planned) bool { return incomplete[t.Match()] })
	}
	return plan
}
