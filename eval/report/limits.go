package report

import (
	"cmp"
	"math"
	"slices"

	"github.com/ofb-project/ofb/eval/stats"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/record/store"
	"github.com/ofb-project/ofb/record/trial"
)

// A limit does not stop matches at random. A program can reach one at will, and a model reaches
// one in its longest matches. The mean of the rest is then no estimate of the whole.

// stopped returns the run that a limit ended, if the trial has no score.
func (e *entry) stopped() *store.Summarized {
	i := slices.IndexFunc(e.runs, func(r store.Summarized) bool { return r.Run.Status == record.Stopped && !trial.Failed(r.Run) })
	if i < 0 || e.scored() != nil {
		return nil
	}
	return &e.runs[i]
}

// capped reports whether a limit of the match's own stopped the trial. The evaluation's only pauses it.
func (e *entry) capped() bool {
	r := e.stopped()
	return r != nil && (r.Run.Trial == nil || r.Run.Trial.Closed)
}

// withheld says why a row gets no figures, and how to get them. It is empty unless a limit on the agent's own figures stopped a trial.
func (g *group) withheld(spent Spend) string {
	var n int
	var remedy string
	for _, e := range g.entries {
		r := e.stopped()
		if r == nil || !spent.SelfReported || r.Run.Spec.Limits.MaxDecisions > 0 && r.Run.Totals.Decisions >= r.Run.Spec.Limits.MaxDecisions {
			continue
		}
		switch n++; {
		case r.Run.Trial == nil:
			remedy = "play its matches again with --max-cost 0 --max-tokens 0"
		case r.Run.Trial.Closed:
			remedy = "repeat its ofb eval command with --max-match-cost 0 --max-tokens 0 --max-cost 0 --yes"
		default:
			remedy = cmp.Or(remedy, "repeat its ofb eval command with --max-cost 0")
		}
	}
	if n == 0 {
		return ""
	}
	return "No figures, rank or comparison: " + count(n, "trial") + " stopped at a limit on the cost or tokens that the agent itself reports, " +
		"which would let it void its losses. To score it, " + remedy + ", or with limits that it fits under; 0 is no limit."
}

// results are a row's sample, and that sample with the least and the most of each metric in place of each capped trial.
type results struct {
	sample
	least, most sample
	capped      bool
}

func resultsOf(entries []*entry) results {
	s := sampleOf(entries)
	if len(s) == 0 || !slices.ContainsFunc(entries, (*entry).capped) {
		return results{s, s, s, false}
	}
	filled := func(end int) sample {
		metrics := record.Metrics{}
		for _, name := range s.metrics() {
			if bound := s.rangeOf(name)[end]; !math.IsInf(bound, 0) {
				metrics[name] = bound
			}
		}
		all := slices.Clone(entries)
		for i, e := range all {
			if e.capped() {
				standIn := *e.stopped()
				standIn.Run.Status, standIn.Run.Result = record.Finished, &record.Result{Metrics: metrics}
				all[i] = &entry{scenario: e.scenario, settings: e.settings, match: e.match, runs: []store.Summarized{standIn}}
			}
		}
		return sampleOf(all)
	}
	return results{s, filled(0), filled(1), true}
}

func (r results) estimates() Estimates {
	all := r.sample.estimates()
	if r.capped {
		all.widen(r.least.estimates(), r.most.estimates())
	}
	return all
}

// minus estimates the differences over the seeds that both have scored.
func (r results) minus(other results) Estimates {
	between := func(a, b sample) Estimates {
		both := common(a, b)
		return both[0].minus(both[1])
	}
	all := between(r.sample, other.sample)
	if r.capped || other.capped {
		all.widen(between(r.least, other.most), between(r.most, other.least))
	}
	return all
}

func (e Estimates) widen(least, most Estimates) {
	for name, own := range e {
		e[name] = widened(own, least.find(name), most.find(name))
	}
}

// widened stretches an interval over those of two extremes. A metric that has no extremes is left with none.
func widened(own stats.Estimate, low, high *stats.Estimate) stats.Estimate {
	if low == nil || high == nil {
		return stats.Estimate{Value: own.Value}
	}
	return stats.Estimate{Value: own.Value, Interval: &stats.Interval{Low: min(span(own).Low, span(*low).Low), High: max(span(own).High, span(*high).High)}}
}

// span is an estimate's interval, or else its value alone.
func span(e stats.Estimate) stats.Interval {
	return *cmp.Or(e.Interval, &stats.Interval{Low: e.Value, High: e.Value})
}
