package report

import (
	"maps"
	"slices"
	"sort"

	"github.com/ofb-project/ofb/eval/stats"
	"github.com/ofb-project/ofb/record/store"
)

// curveSteps is the number of steps in a curve of territory over time.
const curveSteps = 120

// Curve is a row's territory over the scenarios that have one timer.
type Curve struct {
	Minutes   int      `json:"minutes"`
	Scenarios []string `json:"scenarios"`
	Points    []Point  `json:"points"`
}

// drawCurves gives every row its territory over all its matches, and over those of each length.
func (r *Report) drawCurves(rows []entrant) {
	lengths := map[int]bool{}
	for i, curve := range curves(rows, func(*seed) bool { return true }) {
		r.Rows[i].Territory = curve.Points
		for _, one := range rows[i].results.sample {
			lengths[one.minutes] = true
		}
	}
	for _, minutes := range slices.Sorted(maps.Keys(lengths)) {
		for i, curve := range curves(rows, func(one *seed) bool { return one.minutes == minutes }) {
			if curve.Minutes = minutes; len(curve.Points) > 0 {
				r.Rows[i].Curves = append(r.Rows[i].Curves, curve)
			}
		}
	}
}

// curves has one for each row, of some of its seeds. All span the longest match among those.
func curves(rows []entrant, keep func(*seed) bool) []Curve {
	all, kept, last := make([]Curve, len(rows)), make([]sample, len(rows)), 0
	for i, e := range rows {
		for _, one := range e.results.sample {
			if e.Score != nil && keep(one) {
				kept[i], all[i].Scenarios = append(kept[i], one), append(all[i].Scenarios, one.scenario)
			}
		}
		for _, run := range kept[i].all() {
			last = max(last, run.Run.Result.Match.Ticks)
		}
	}
	for i, s := range kept {
		all[i].Scenarios = slices.Compact(slices.Sorted(slices.Values(all[i].Scenarios)))
		for step := 0; len(s) > 0 && step <= curveSteps; step++ {
			tick := last * step / curveSteps
			all[i].Points = append(all[i].Points, Point{tick, stats.Mean(s.of(territoryAt(tick))).Value})
		}
	}
	return all
}

// territoryAt gives the share at tick, on a line between decisions, or the final share after the end.
func territoryAt(tick int) measure {
	return func(r *store.Summarized) float64 {
		ticks, shares, end := r.Summary.Ticks, r.Summary.Territory, r.Run.Result.Match
		next := sort.SearchInts(ticks, tick+1)
		switch {
		// An agent that was eliminated makes no more decisions, though the match goes on.
		case tick >= end.Ticks || next == len(ticks) && end.Eliminated:
			return end.TerritoryPercent
		case next == 0:
			return 0
		}
		until, then := end.Ticks, end.TerritoryPercent
		if next < len(ticks) {
			until, then = ticks[next], shares[next]
		}
		from, was := ticks[next-1], shares[next-1]
		return was + (then-was)*float64(tick-from)/float64(until-from)
	}
}
