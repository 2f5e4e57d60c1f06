package eval

import (
	"fmt"
	"maps"
	"slices"

	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/record/trial"
)

// Change is a stored cell that a new definition would replace.
type Change struct {
	Cell record.Cell
	// Terms say what differs, such as "model.temperature was 0.2, now 1".
	Terms []string
}

// Merge adds asked to the stored plan. Trials are only ever added, so that a
// smaller command cannot drop a result. The exception is a cell whose
// condition or scenario has changed under its name: it is replaced, and listed, and the matches that it shared go with it.
func Merge(stored, asked record.Evaluation) (record.Evaluation, []Change) {
	merged := record.Evaluation{Name: asked.Name, MaxCostUSD: asked.MaxCostUSD}
	var changes []Change
	fresh := slices.Clone(asked.Cells)
	for _, old := range stored.Cells {
		if terms := changed(old, asked.Cells); len(terms) > 0 {
			changes = append(changes, Change{old, terms})
			continue
		}
		// The same definition is the same cell, whatever it is now called.
		if i := twin(fresh, old); i >= 0 {
			old.Condition, old.Scenario = fresh[i].Condition, fresh[i].Scenario
			old.Trials = slices.Concat(old.Trials, fresh[i].Trials)
			fresh = slices.Delete(fresh, i, i+1)
		}
		merged.Cells = append(merged.Cells, old)
	}
	merged.Cells = handOver(append(merged.Cells, fresh...))
	return withoutPartMatches(distinct(merged)), changes
}

// Adopt adds a plan from elsewhere to the stored one, and replaces nothing. A
// condition that means something else here is kept apart under a longer name.
func Adopt(stored, theirs record.Evaluation) record.Evaluation {
	merged := record.Evaluation{Name: theirs.Name, Cells: slices.Clone(stored.Cells), MaxCostUSD: stored.MaxCostUSD}
	for _, cell := range theirs.Cells {
		if i := twin(merged.Cells, cell); i >= 0 {
			merged.Cells[i].Trials = slices.Concat(merged.Cells[i].Trials, cell.Trials)
			continue
		}
		for slices.ContainsFunc(stored.Cells, func(old record.Cell) bool { return len(changed(old, []record.Cell{cell})) > 0 }) {
			cell.Condition += " (imported)"
		}
		merged.Cells = append(merged.Cells, cell)
	}
	return distinct(merged)
}

// twin finds the cell that has the definition of like, or returns -1.
func twin(cells []record.Cell, like record.Cell) int {
	return slices.IndexFunc(cells, func(c record.Cell) bool { return maps.Equal(c.Definition, like.Definition) })
}

// distinct leaves each trial to the first cell that lists it.
func distinct(plan record.Evaluation) record.Evaluation {
	listed := map[string]bool{}
	for i := range plan.Cells {
		plan.Cells[i].Trials = slices.DeleteFunc(slices.Clone(plan.Cells[i].Trials), func(t record.Planned) bool {
			again := listed[t.ID]
			listed[t.ID] = true
			return again
		})
	}
	return plan
}

// changed compares old with the asked cells of its name or, if its scenario is
// not asked for now, with what the asked cells say of its condition.
func changed(old record.Cell, asked []record.Cell) (terms []string) {
	asked = slices.DeleteFunc(slices.Clone(asked), func(c record.Cell) bool { return c.Condition != old.Condition })
	whole := slices.ContainsFunc(asked, func(c record.Cell) bool { return c.Scenario == old.Scenario })
	for _, cell := range asked {
		was, now := trial.Definition(old.Definition), trial.Definition(cell.Definition)
		if !whole {
			was, now = was.Condition(), now.Condition()
		} else if cell.Scenario != old.Scenario {
			continue
		}
		if maps.Equal(was, now) || was.Precedes(now) || now.Precedes(was) {
			return nil
		}
		terms = nil
		for _, name := range was.Differing(now) {
			terms = append(terms, fmt.Sprintf("%s was %s, now %s", name, was.Value(name), now.Value(name)))
		}
	}
	return terms
}
