package report

import (
	"maps"
	"slices"
	"strconv"

	"github.com/ofb-project/ofb/eval/stats"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/record/store"
)

// sample is the runs that count for a row, by seed.
type sample []*seed

// seed is one scenario under one seed.
type seed struct {
	match, scenario string
	// cluster, unless empty, is shared by the positions of one match, which count as one seed.
	cluster string
	runs    []*store.Summarized
	exact   bool
	// minutes is the scenario's timer.
	minutes int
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
			minutes, _ := strconv.Atoi(e.settings["scenario.minutes"]) // another task has none
			byMatch[e.match] = &seed{match: e.match, scenario: e.scenario, cluster: e.settings[clusterTerm], minutes: minutes}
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
		return slices.Contains([]string{"hold", "random", "greedy", "expert", "noisy", "search", "scripted"}, first.Spec.Agent.Kind())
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
	if len(s) == 0 || s[0].cluster == "" {
		return seeds
	}
	clusters := make([]string, len(s))
	for i, one := range s {
		clusters[i] = one.cluster
	}
	return stats.Clustered(seeds, clusters)
}

// size counts the independent seeds.
func (s sample) size() int { return len(s.of(func(*store.Summarized) float64 { return 0 })) }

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

// common cuts samples to the seeds that all have, in the first's order.
func common(samples ...sample) []sample {
	twins := map[string]sample{}
	for _, s := range samples {
		for _, one := range s {
			twins[one.match] = append(twins[one.match], one)
		}
	}
	cut := make([]sample, len(samples))
	for _, one := range samples[0] {
		if all := twins[one.match]; len(all) == len(samples) {
			for i, twin := range all {
				cut[i] = append(cut[i], twin)
			}
		}
	}
	return cut
}
