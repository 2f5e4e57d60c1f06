package eval

import (
	"slices"

	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/record/trial"
)

// Carry lets the trials that an earlier ofb began stand for those that the same command asks for now.
// They keep their own definition, so a report never mixes them with the trials that are played today.
func (p Plan) Carry(stored record.Evaluation, standing Standing) Plan {
	carried := map[string]string{} // the stored trial's ID, by that of the one asked for
	var cells []record.Cell
	for _, cell := range p.Evaluation.Cells {
		if i := slices.IndexFunc(stored.Cells, func(old record.Cell) bool { return precedes(old, cell) }); i >= 0 {
			old := stored.Cells[i]
			resumable := old.Definition[trial.RulesTerm] == cell.Definition[trial.RulesTerm]
			for _, t := range old.Trials {
				if standing.Scored(t.ID) || standing.Capped(t.ID) || resumable && standing.unfinished(t.ID).Totals.Decisions > 0 {
					carried[trial.Definition(cell.Definition).ID(t.Seed, t.Repeat)] = t.ID
				}
			}
			old.Condition, old.Scenario = cell.Condition, cell.Scenario
			cells = append(cells, old)
			cell.Trials = slices.DeleteFunc(slices.Clone(cell.Trials), func(t record.Planned) bool { return carried[t.ID] != "" })
		}
		if len(cell.Trials) > 0 {
			cells = append(cells, cell)
		}
	}
	p.Evaluation.Cells, p.Units = cells, slices.Clone(p.Units)
	for i := range p.Units {
		if u := &p.Units[i]; carried[u.Trial.ID] != "" {
			u.Trial.ID, u.Carried = carried[u.Trial.ID], true
			if run := standing.unfinished(u.Trial.ID); run.ID != "" {
				u.Spec.Model = run.Spec.Model
			}
		}
	}
	return p
}

func precedes(old, cell record.Cell) bool {
	return trial.Definition(old.Definition).Precedes(cell.Definition)
}

// handOver takes from each earlier cell the trials that its successor plays in their place.
func handOver(cells []record.Cell) []record.Cell {
	for i, old := range cells {
		if next := slices.IndexFunc(cells, func(c record.Cell) bool { return precedes(old, c) }); next >= 0 {
			taken := map[record.Planned]bool{}
			for _, t := range cells[next].Trials {
				taken[record.Planned{Seed: t.Seed, Repeat: t.Repeat}] = true
			}
			cells[i].Trials = slices.DeleteFunc(slices.Clone(old.Trials), func(t record.Planned) bool { return taken[record.Planned{Seed: t.Seed, Repeat: t.Repeat}] })
		}
	}
	return slices.DeleteFunc(cells, func(c record.Cell) bool { return len(c.Trials) == 0 })
}
