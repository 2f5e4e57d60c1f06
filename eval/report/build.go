package report

import (
	"slices"
	"strings"

	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/record/store"
	"github.com/ofb-project/ofb/record/trial"
)

// reportAllPairs is the number of conditions up to which the differences of every two are listed.
const reportAllPairs = 8

// Load reports on the evaluation of that name, or on every stored match if name is empty.
func Load(s *store.Store, name string) (Report, error) {
	plan, err := s.Evaluation(name)
	if err != nil {
		return Report{}, err
	}
	runs, err := s.Summaries(store.Filter{Eval: name})
	if err != nil {
		return Report{}, err
	}
	if name != "" && len(plan.Cells)+len(runs) == 0 {
		return Report{}, unknown(s, name)
	}
	r := Build(plan, runs)
	err = r.addReviews(s.Review)
	return r, err
}

func unknown(s *store.Store, name string) error {
	names, err := s.Evaluations()
	if err != nil {
		return err
	}
	has := "it has none"
	if len(names) > 0 {
		has = "it has " + strings.Join(names, ", ")
	}
	return record.BadInput("no evaluation %q in %s (%s)", name, s.Dir(), has)
}

// Build scores runs against a plan. Without one, every run that opened a match is a trial.
// The order of runs does not matter.
func Build(plan record.Evaluation, runs []store.Summarized) Report {
	whole := slices.DeleteFunc(slices.Clone(runs), func(r store.Summarized) bool { return r.Run.Fork != nil })
	slices.SortFunc(whole, func(a, b store.Summarized) int { return trial.Earlier(a.Run, b.Run) })
	var entries []*entry
	var outside []record.Run
	if len(plan.Cells) > 0 {
		entries, outside = planned(plan, whole)
	} else {
		entries = unplanned(whole)
	}
	dropPartMatches(entries)

	r := Report{Evaluation: plan.Name, Rankings: []Ranking{}, Rows: []Row{}, Total: newTally(), Notes: []string{}}
	var rows []entrant
	for _, g := range groups(entries) {
		row, s := g.score()
		r.Rows, rows = append(r.Rows, row), append(rows, entrant{row, s})
		r.Total.add(row.Tally)
	}
	r.drawCurves(rows)
	r.rate(rows)
	r.rank(rows)
	r.Differences = differences(rows)
	r.Notes = slices.Concat(r.Notes, r.rowNotes(), r.sharedNotes(len(runs)-len(whole), outside))
	return r
}

// differences estimates every metric of two rows. Among many rows, it does so only against the first.
func differences(rows []entrant) []Difference {
	all := []Difference{}
	for i, a := range rows {
		if i > 0 && len(rows) > reportAllPairs {
			break
		}
		for _, b := range rows[i+1:] {
			if !a.comparable(b) {
				continue
			}
			both, m := common(a.results.sample, b.results.sample), a.results.minus(b.results)
			all = append(all, Difference{
				A: a.Condition, B: b.Condition, Seeds: both[0].size(), Runs: slices.Concat(both...).runs(), Metrics: m, IsMatch: a.IsMatch,
				Score: m.find(record.Score), WinRate: m[record.WinRate], Points: m[record.Points], Territory: m[record.Territory],
			})
		}
	}
	return all
}

// arena is the pool without its prompt and reasoning: these may be compared, though never combined.
func (p Pool) arena() Pool {
	p.Prompt, p.Reasoning = "", ""
	return p
}
