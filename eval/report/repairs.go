package report

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// repairs has rows only for the conditions that needed any.
func (r Report) repairs() Table {
	t := Table{
		Title: "Repairs", Labels: 2, Header: []string{"Condition", "Repair", "Decisions"},
		Caption: "These decisions were played from a reply that had one reading, but was not as asked. A provider that enforces the schema needs no repair.",
	}
	for _, row := range r.Rows {
		add := func(name string, n func(Tally) int) {
			if cell := row.sum(n); n(row.Tally) > 0 {
				cell.Detail = ratio(100*n(row.Tally), row.Tally.Decisions, "(%.0f%%)")
				t.Rows = append(t.Rows, []Cell{row.label(), {Text: name}, cell})
			}
		}
		add("any", func(t Tally) int { return t.Repaired })
		for _, kind := range slices.Sorted(maps.Keys(row.Tally.Repairs)) {
			add(string(kind), func(t Tally) int { return t.Repairs[kind] })
		}
	}
	return t
}

func (f *fields) repairs(t Tally) {
	var counts []string
	for _, kind := range slices.Sorted(maps.Keys(t.Repairs)) {
		counts = append(counts, fmt.Sprintf("%s:%d", kind, t.Repairs[kind]))
	}
	f.count("repaired", t.Repaired)
	f.text("repairs", strings.Join(counts, " "))
}
