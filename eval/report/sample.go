package report

import (
	"maps"
	"slices"
	"sort"

	"github.com/ofb-project/ofb/eval/stats"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/record/store"
)

// curveSteps is the number of steps in a curve of territory over time.
const curveSteps = 120

// sample is the runs that count for a row, by seed.
type sample []*seed

// seed is one scenario under one seed.
type seed struct {
	match, scenario string
	runs            []*store.Summarized
	exact           bool
}

// measure reads one figure from a scored run.
type measure func(*store.Summarized) float64

func metric(name string) measure {
	return func(r *store.Summarized) float64 {
		if record.IsRate(name) {
			return max(0, min(1, r.Run.Metrics()[name]))
		}
		return r.Run.Metrics()[name]
	}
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

func sampleOf(entries []*entry) sample {
	var s sample
	byMatch := map[string]*seed{}
	type ending struct {
		match string
		seat  record.Planned
		hash  float64
	}
	seen := map[ending]bool{}
	for _, e := range entries {
		r := e.scored()
		if r == nil {
			continue
		}
		if m := r.Run.Result.Match; e.seat.Lineup != "" && m != nil {
			end := ending{e.match, e.seat, m.FinalHash}
			if seen[end] {
				continue // a shared match that was repeated to the last tile
			}
			seen[end] = true
		}
		if byMatch[e.match] == nil {
			byMatch[e.match] = &seed{match: e.match, scenario: e.scenario}
			s = append(s, byMatch[e.match])
		}
		byMatch[e.match].runs = append(byMatch[e.match].runs, r)
	}
	for _, one := range s {
		if one.exact = deterministic(one.runs); one.exact {
			one.runs = one.runs[:1]
		}
	}
	return s
}

// deterministic reports whether a seed's runs are one result. A model that
// samples may repeat itself by chance, and each repeat is then evidence. A
// program from outside must show that it repeats itself; ofb's own always do.
func deterministic(runs []*store.Summarized) bool {
	first := runs[0].Run
	if m := first.Spec.Model; first.Seat != nil || m != nil && (m.Temperature == nil || *m.Temperature != 0) {
		return false
	}
	if len(runs) == 1 {
		return slices.Contains([]record.Agent{"hold", "random", "greedy", "expert", "scripted"}, first.Spec.Agent)
	}
	return !slices.ContainsFunc(runs, func(r *store.Summarized) bool { return !sameEnd(r.Run.Result, first.Result) })
}

func sameEnd(a, b *record.Result) bool {
	x, y := orZero(a.Match), orZero(b.Match)
	return x.FinalHash == y.FinalHash && x.Ticks == y.Ticks && maps.Equal(a.Metrics, b.Metrics)
}

func (s sample) of(m measure) []stats.Seed {
	seeds := make([]stats.Seed, len(s))
	for i, one := range s {
		seeds[i] = stats.Seed{Exact: one.exact, Values: make([]float64, len(one.runs))}
		for j, r := range one.runs {
			seeds[i].Values[j] = m(r)
		}
	}
	return seeds
}

func (s sample) all() []*store.Summarized {
	var runs []*store.Summarized
	for _, one := range s {
		runs = append(runs, one.runs...)
	}
	return runs
}

func (s sample) runs() []string {
	var ids []string
	for _, r := range s.all() {
		ids = append(ids, r.Run.ID)
	}
	return ids
}

// shared returns the seeds that both samples have, in the same order.
func (s sample) shared(other sample) (a, b sample) {
	theirs := map[string]*seed{}
	for _, one := range other {
		theirs[one.match] = one
	}
	for _, one := range s {
		if twin := theirs[one.match]; twin != nil {
			a, b = append(a, one), append(b, twin)
		}
	}
	return a, b
}

// drawCurves gives every row its territory over one span of time, that of the longest match.
func (r *Report) drawCurves(samples []results) {
	last := 0
	for _, s := range samples {
		for _, run := range s.all() {
			last = max(last, orZero(run.Run.Result.Match).Ticks)
		}
	}
	for i, s := range samples {
		for step := 0; r.Rows[i].Score != nil && step <= curveSteps; step++ {
			tick := last * step / curveSteps
			r.Rows[i].Territory = append(r.Rows[i].Territory, Point{tick, stats.Mean(s.of(territoryAt(tick))).Value})
		}
	}
}
