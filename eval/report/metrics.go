package report

import (
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/ofb-project/ofb/eval/stats"
	"github.com/ofb-project/ofb/record"
)

// rangeOf gives the values that a metric can take. A task's own is taken for a count if it has only whole values of 0 or more.
func (s sample) rangeOf(name string) [2]float64 {
	players, counts := 0, true
	for _, r := range s.all() {
		value := metric(name)(r)
		players, counts = max(players, orZero(r.Run.Result.Match).Players), counts && value >= 0 && value == math.Trunc(value)
	}
	switch {
	case record.IsRate(name):
		return [2]float64{0, 1}
	case players > 0 && name == record.Placement:
		return [2]float64{1, float64(players)}
	case players > 0:
		return [2]float64{0, 100}
	case counts:
		return [2]float64{0, math.Inf(1)}
	}
	return [2]float64{math.Inf(-1), math.Inf(1)}
}

// metrics lists those that every run of the sample has.
func (s sample) metrics() (names []string) {
	for i, r := range s.all() {
		scores := r.Run.Metrics()
		if i == 0 {
			names = slices.Collect(maps.Keys(scores))
		}
		names = slices.DeleteFunc(names, func(name string) bool { _, has := scores[name]; return !has })
	}
	return names
}

func (s sample) estimates() Estimates {
	all := Estimates{}
	for _, name := range s.metrics() {
		if seeds, ends := s.of(metric(name)), s.rangeOf(name); record.IsRate(name) {
			all[name] = stats.Rate(seeds)
		} else {
			all[name] = stats.Mean(seeds).Within(ends[0], ends[1])
		}
	}
	return all
}

// minus estimates the differences from a sample of the same seeds.
func (s sample) minus(other sample) Estimates {
	all := Estimates{}
	for _, name := range slices.Concat(s, other).metrics() {
		if x, y, ends := s.of(metric(name)), other.of(metric(name)), slices.Concat(s, other).rangeOf(name); record.IsRate(name) {
			all[name] = stats.RateDifference(x, y)
		} else {
			all[name] = stats.MeanDifference(x, y).Within(ends[0]-ends[1], ends[1]-ends[0])
		}
	}
	return all
}

// rate is the first of the row's rates, if it has any.
func (row Row) rate() string {
	if names := (Report{Rows: []Row{row}}).ownMetrics(); len(names) > 0 && record.IsRate(names[0]) {
		return names[0]
	} else if row.IsMatch {
		return record.WinRate
	}
	return ""
}

// ownMetrics lists the metrics of the rows that are not of matches, rates and the score first.
func (r Report) ownMetrics() []string {
	all := Estimates{}
	for _, row := range r.Rows {
		if !row.IsMatch {
			maps.Copy(all, row.Metrics)
		}
	}
	names := slices.Sorted(maps.Keys(all))
	follows := func(name string) bool { return !record.IsRate(name) && name != record.Score }
	return slices.Concat(slices.DeleteFunc(slices.Clone(names), follows), slices.DeleteFunc(names, func(name string) bool { return !follows(name) }))
}

func metricWords(metric string) string { return strings.ReplaceAll(metric, "_", " ") }

// cells words the named estimates. sign is "+" for differences.
func (e Estimates) cells(names []string, sign string, runs []string) (cells []Cell) {
	for _, name := range names {
		cell := Cell{Text: none}
		if value, known := e[name]; known && record.IsRate(name) {
			cell = estimate(value, 100, "%"+sign+".0f", "%")
		} else if known {
			cell = estimate(value, 1, "%"+sign+".2f", "")
		}
		cells = append(cells, cell)
	}
	return leadingTo(runs, cells...)
}

// metricTables words the rows that are not of matches.
func (r Report) metricTables() (results, differences, scenarios Table) {
	names, header := r.ownMetrics(), []string{}
	for _, name := range names {
		header = append(header, metricWords(name))
	}
	results = Table{Title: resultsTitle, Labels: 1, Header: slices.Concat([]string{"Condition"}, header, []string{"Trials scored"}), Caption: "Means of the task's own metrics. Brackets hold 95% intervals."}
	differences = Table{Title: "Differences", Labels: 2, Header: slices.Concat([]string{"A", "B"}, header, testHeader), Caption: "A minus B, paired by scenario and seed." + testRule}
	scenarios = Table{Title: "By scenario", Labels: 2, Header: append([]string{"Scenario", "Condition"}, header...), Caption: "Means over each scenario's trials."}
	for _, row := range r.only(false).Rows {
		results.Rows = append(results.Rows, slices.Concat([]Cell{row.label()}, row.Metrics.cells(names, "", row.counted()), []Cell{row.trials()}))
		if row.Kinds != nil {
			results.Caption = positionRule
			continue
		}
		for _, s := range row.Scenarios {
			cells := append([]Cell{{Text: s.Name}, {Text: row.Condition}}, s.Metrics.cells(names, "", s.Runs)...)
			for i := range cells {
				cells[i].Detail = ""
			}
			scenarios.Rows = append(scenarios.Rows, cells)
		}
	}
	slices.SortStableFunc(scenarios.Rows, func(a, b []Cell) int { return strings.Compare(a[0].Text, b[0].Text) })
	for _, d := range r.only(false).Differences {
		differences.Rows = append(differences.Rows, slices.Concat([]Cell{{Text: d.A}, {Text: d.B}}, d.Metrics.cells(names, "+", d.Runs), r.testCells(d)))
	}
	return results, differences, scenarios
}

// only keeps the rows and differences that are of matches, or those that are not.
func (r Report) only(matches bool) Report {
	r.Rows = slices.DeleteFunc(slices.Clone(r.Rows), func(row Row) bool { return row.IsMatch != matches })
	r.Differences = slices.DeleteFunc(slices.Clone(r.Differences), func(d Difference) bool { return d.IsMatch != matches })
	return r
}
