package report

import (
	"slices"

	"github.com/ofb-project/ofb/record"
)

// The settings by which a position says where it belongs.
const (
	clusterTerm = "scenario.sample"
	kindTerm    = "scenario.kind"
	phaseTerm   = "scenario.phase"
)

const positionRule = "In each position a random pick scores 0 on average, and the best 100. Points lost are those of the match's score, against the best pick. " +
	"Brackets hold 95% intervals, in which the positions of one match count as one seed."

// byPart gives each row's score on some parts of its positions.
func (r Report) byPart(title string, partsOf func(Row) []Scenario) Table {
	t := Table{Title: title, Labels: 1, Header: []string{"Positions"}, Caption: "The score on each part, and in parentheses the picks behind it."}
	var names []string
	rows := slices.DeleteFunc(slices.Clone(r.Rows), func(row Row) bool { return partsOf(row) == nil })
	for _, row := range rows {
		t.Header = append(t.Header, row.Condition)
		for _, part := range partsOf(row) {
			names = append(names, part.Name)
		}
	}
	order := func(name string) int { return slices.Index([]string{"early", "middle", "late"}, name) }
	slices.Sort(names)
	slices.SortStableFunc(names, func(a, b string) int { return order(a) - order(b) })
	for _, name := range slices.Compact(names) {
		cells := []Cell{{Text: name}}
		for _, row := range rows {
			cell := Cell{Text: none}
			if i := slices.IndexFunc(partsOf(row), func(part Scenario) bool { return part.Name == name }); i >= 0 {
				part := partsOf(row)[i]
				cell = estimate(part.Metrics[record.Score], 1, "%.0f", "")
				cell.Detail, cell.Runs = cell.Detail+" ("+number(len(part.Runs))+")", part.Runs
			}
			cells = append(cells, cell)
		}
		t.Rows = append(t.Rows, cells)
	}
	return t
}
