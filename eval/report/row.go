package report

import (
	"cmp"
	"slices"

	"github.com/ofb-project/ofb/eval/stats"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/record/store"
	"github.com/ofb-project/ofb/record/trial"
)

// Why a match that was played to its end may be in no figure.
const (
	identicalRepeat = "an identical repeat"
	playedTwice     = "an earlier run of this trial counts"
	seatMissing     = "another seat of its match does not count"
)

func (g *group) score() (Row, results) {
	all := resultsOf(g.entries)
	s := all.sample
	row := Row{
		Condition: g.name, Pool: g.pool, Task: g.condition["task"], Metrics: all.estimates(), Agent: g.condition["agent"], Mode: g.condition["mode"],
		Planned: len(g.entries), Seeds: s.size(), Tally: newTally(), Spent: newSpend(), Settings: g.settings(),
		Scenarios: g.by(func(e *entry) string { return e.scenario }),
		Kinds:     g.by(func(e *entry) string { return e.settings[kindTerm] }), Phases: g.by(func(e *entry) string { return e.settings[phaseTerm] }),
	}
	counts := map[string]bool{}
	for _, id := range s.runs() {
		counts[id] = true
	}
	for _, e := range g.entries {
		row.addTrial(e, counts)
	}
	row.IsMatch = (len(s) > 0 || row.Task == "openfront") && !slices.ContainsFunc(s.all(), func(r *store.Summarized) bool { return r.Run.Result.Match == nil })
	if rate := row.rate(); row.Scored < row.Planned && rate != "" {
		row.Bounds = &stats.Interval{Low: meanIfMissingWere(0, rate, g.entries), High: meanIfMissingWere(1, rate, g.entries)}
		if _, known := row.Metrics[record.Score]; known && row.IsMatch {
			row.ScoreBounds = &stats.Interval{Low: meanIfMissingWere(0, record.Score, g.entries), High: meanIfMissingWere(100, record.Score, g.entries)}
		}
	}
	row.Latency = s.latency()
	if row.Withheld = g.withheld(row.Spent); row.Withheld != "" {
		row.Metrics, row.Scenarios, row.Kinds, row.Phases = Estimates{}, nil, nil, nil
		return row, results{}
	}
	if m := row.Metrics; len(s) > 0 && row.IsMatch {
		row.Score = &Score{m.find(record.Score), m[record.WinRate], m[record.Placement], m[record.Points], m[record.Territory], m[record.MeanTerritory], len(s) == 1}
	}
	return row, all
}

func (row *Row) addTrial(e *entry, counts map[string]bool) {
	scored := e.scored()
	for _, r := range e.runs {
		m := matchOf(e, r)
		switch {
		case counts[m.Run]:
			row.Tally.add(m.Tally)
		case trial.Failed(r.Run):
			m.Excluded = string(record.NotVerified)
			row.Rejected++
		case m.Metrics == nil:
			m.Excluded = cmp.Or(r.Run.Portable().Reason, string(m.Status))
		case m.Run == scored.Run.ID:
			m.Excluded = identicalRepeat
		default:
			m.Excluded = playedTwice
		}
		if !trial.Failed(r.Run) {
			row.Model = r.Run.Portable().Spec.Model
		}
		row.Spent.add(m.Tally.Spend)
		row.Setbacks += m.Setbacks
		row.Matches = append(row.Matches, m)
	}
	if e.capped() {
		row.Capped++
	}
	if scored == nil {
		return
	}
	row.Scored++
	if scored.Run.Origin != "" {
		row.Imported++
	}
	switch scored.Run.Verification() {
	case record.Unverified:
		row.Unverified++
	case record.PartlyVerified:
		row.Partly++
	}
}

func matchOf(e *entry, r store.Summarized) Match {
	m := Match{Run: r.Run.ID, Scenario: e.scenario, Seed: e.seed, Settings: e.settings, Status: r.Run.Status, Seat: r.Run.Seat, Verification: r.Run.Verification(), Tally: tallyOf(r)}
	if r.Run.Trial != nil {
		m.Setbacks = len(r.Run.Trial.Setbacks)
	}
	if r.Run.Status == record.Failed {
		m.Setbacks++
	}
	if !trial.Counts(r.Run) {
		return m
	}
	m.Metrics = r.Run.Metrics()
	if end := r.Run.Result.Match; end != nil {
		m.Result = &Result{
			Score: r.Run.Score(), Won: end.Won, Placement: end.Placement, Players: end.Players, Points: m.Metrics[record.Points],
			Territory: end.TerritoryPercent, MeanTerritory: end.MeanTerritoryPercent, Ticks: end.Ticks, FinalHash: end.FinalHash,
		}
	}
	return m
}

// meanIfMissingWere gives a metric with result in place of every trial that is not scored.
func meanIfMissingWere(result float64, name string, entries []*entry) float64 {
	var seeds []stats.Seed
	index := map[string]int{}
	for _, e := range entries {
		if _, ok := index[e.match]; !ok {
			index[e.match], seeds = len(seeds), append(seeds, stats.Seed{})
		}
		value := result
		if r := e.scored(); r != nil {
			value = metric(name)(r)
		}
		seeds[index[e.match]].Values = append(seeds[index[e.match]].Values, value)
	}
	return stats.Mean(seeds).Value
}

func (s sample) latency() *Latency {
	var all []float64
	for _, r := range s.all() {
		if r.Run.Spec.Prompted() {
			all = append(all, r.Summary.LatenciesMS...)
		}
	}
	if len(all) == 0 {
		return nil
	}
	slices.Sort(all)
	return &Latency{stats.Percentile(all, 50), stats.Percentile(all, 90), stats.Percentile(all, 99)}
}

// by estimates each part of the row that has a name.
func (g *group) by(nameOf func(*entry) string) []Scenario {
	var scenarios []Scenario
	parts, listed := map[string][]*entry{}, map[string]bool{"": true}
	for _, e := range g.entries {
		name := nameOf(e)
		if e.scored() != nil && !listed[name] {
			scenarios, listed[name] = append(scenarios, Scenario{Name: name}), true
		}
		parts[name] = append(parts[name], e)
	}
	for i := range scenarios {
		sc := &scenarios[i]
		part := resultsOf(parts[sc.Name])
		sc.Runs, sc.Metrics = part.runs(), part.estimates()
		sc.Points, sc.Territory = sc.Metrics[record.Points].Value, sc.Metrics[record.Territory].Value
		if score, known := sc.Metrics[record.Score]; known {
			sc.Score = &score.Value
		}
		for _, r := range part.all() {
			sc.Wins += int(metric(record.WinRate)(r))
		}
	}
	return scenarios
}
