// Package eval plans an evaluation's trials and plays those that are missing. It names no
// game: tasks and agents come from a harness.Registry. Begin with Runner.
package eval

import (
	"regexp"
	"slices"

	"github.com/ofb-project/ofb/eval/suite"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/record/trial"
)

// Cell is one condition on one scenario, as a command asks for it.
type Cell struct {
	Condition, Scenario string
	Definition          trial.Definition
	// Seeds begins with the scenario's own.
	Seeds  []Seed
	Trials int
	// Likely is what one whole match will take.
	Likely Estimate
}

// Seed is a cell's match under one seed.
type Seed struct {
	ID   string
	Spec record.Spec
}

// Unit is one trial as a value: with a Machine in its Spec, any machine can play it.
type Unit struct {
	Trial          record.Trial
	Scenario, Seed string
	Spec           record.Spec
	Definition     trial.Definition
	Likely         Estimate
	// Seat is its place in the Trial's Lineup, if that has one. The seats of a match are played together.
	Seat int
	// Round numbers the scenario, seed and repeat. The units of a round differ only in who plays.
	Round int
	// Carried marks a trial that an earlier ofb began. Its run may be resumed, but no new one started.
	Carried bool
}

// Plan is what one command asks of an evaluation.
type Plan struct {
	Evaluation record.Evaluation
	// Units are in the order of play.
	Units []Unit
	Share Shard
}

var validName = regexp.MustCompile(`^[\pL\pN][\pL\pN\pM ._+-]{0,79}$`)

// CheckName refuses a name that commands could not take as an evaluation's.
func CheckName(name string) error {
	if !validName.MatchString(name) || name == "last" {
		return record.BadInput("%.90q cannot name an evaluation: use up to 80 letters, digits, dots and dashes (see --name)", name)
	}
	return nil
}

// NewPlan lists the trials of cells, which are ordered by condition and then by scenario.
func NewPlan(name string, cells []Cell) (Plan, error) {
	if err := CheckName(name); err != nil {
		return Plan{}, err
	}
	p := Plan{Evaluation: record.Evaluation{Name: name}}
	owners, named := map[string]*Cell{}, map[[2]string]bool{}
	for i := range cells {
		c := &cells[i]
		if named[[2]string{c.Condition, c.Scenario}] {
			return Plan{}, record.BadInput("%s on %s is listed twice: give each condition and each scenario a name of its own", c.Condition, c.Scenario)
		}
		named[[2]string{c.Condition, c.Scenario}] = true
		if err := CheckSize(len(owners) + c.Trials*len(c.Seeds)); err != nil {
			return Plan{}, err
		}
		stored := c.planned()
		for _, t := range stored.Trials {
			if other := owners[t.ID]; other != nil {
				return Plan{}, record.BadInput("%s on %s and %s on %s are the same matches under two names",
					other.Condition, other.Scenario, c.Condition, c.Scenario)
			}
			owners[t.ID] = c
		}
		p.Evaluation.Cells = append(p.Evaluation.Cells, stored)
	}
	p.Units = interleave(name, cells)
	return p, nil
}

// CheckSize refuses more trials than one command may ask for.
func CheckSize(trials int) error {
	if trials > suite.MaxTrials {
		return record.BadInput("that is more than %d trials: ask for fewer seeds or trials", suite.MaxTrials)
	}
	return nil
}

func (c *Cell) planned() record.Cell {
	stored := record.Cell{Condition: c.Condition, Scenario: c.Scenario, Definition: c.Definition}
	for _, seed := range c.Seeds {
		for repeat := 1; repeat <= c.Trials; repeat++ {
			stored.Trials = append(stored.Trials, record.Planned{ID: c.Definition.ID(seed.ID, repeat), Seed: seed.ID, Repeat: repeat})
		}
	}
	return stored
}

func (c *Cell) unit(evaluation string, t record.Planned, spec record.Spec) Unit {
	return Unit{
		Trial:    record.Trial{Eval: evaluation, ID: t.ID, Condition: c.Condition, Repeat: t.Repeat, Lineup: t.Lineup},
		Scenario: c.Scenario, Seed: t.Seed, Seat: t.Seat, Spec: spec, Definition: c.Definition, Likely: c.Likely,
	}
}

// interleave plays every condition on a match before it goes on to the next,
// so that a provider's drift hits all alike and a partial evaluation still
// pairs. The condition that goes first rotates.
func interleave(name string, cells []Cell) []Unit {
	scenarios := map[string]int{}
	rounds := map[[3]int][]Unit{}
	var order [][3]int
	for i := range cells {
		c := &cells[i]
		if _, ok := scenarios[c.Scenario]; !ok {
			scenarios[c.Scenario] = len(scenarios)
		}
		for n, seed := range c.Seeds {
			for repeat := 1; repeat <= c.Trials; repeat++ {
				key := [3]int{repeat, n, scenarios[c.Scenario]}
				if rounds[key] == nil {
					order = append(order, key)
				}
				t := record.Planned{ID: c.Definition.ID(seed.ID, repeat), Seed: seed.ID, Repeat: repeat}
				rounds[key] = append(rounds[key], c.unit(name, t, seed.Spec))
			}
		}
	}
	slices.SortFunc(order, func(a, b [3]int) int { return slices.Compare(a[:], b[:]) })
	var units []Unit
	for round, key := range order {
		for i := range rounds[key] {
			u := rounds[key][(i+round)%len(rounds[key])]
			u.Round = round
			units = append(units, u)
		}
	}
	return units
}

// Shard keeps one share of the rounds. The stored plan stays whole, so that a report shows what is left to the other shares.
func (p Plan) Shard(s Shard) Plan {
	p.Share, p.Units = s, slices.DeleteFunc(slices.Clone(p.Units), func(u Unit) bool { return s.Count > 0 && u.Round%s.Count != s.Index-1 })
	for i := range p.Units {
		p.Units[i].Trial.Shard = s.String()
	}
	return p
}
