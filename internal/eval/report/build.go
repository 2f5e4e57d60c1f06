package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ofb-project/ofb/internal/config"
	"github.com/ofb-project/ofb/internal/eval/stats"
	"github.com/ofb-project/ofb/internal/eval/trial"
	"github.com/ofb-project/ofb/internal/record"
	"github.com/ofb-project/ofb/internal/store"
)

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
	return Build(plan, runs), nil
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
	return record.Errorf(record.ErrInput, "no evaluation %q in %s (%s)", name, s.Dir(), has)
}

// Build scores runs against a plan. Without one, every run that opened a match is a trial.
// The order of runs does not matter.
func Build(plan record.Evaluation, runs []store.Summarized) Report {
	whole := slices.DeleteFunc(slices.Clone(runs), func(r store.Summarized) bool { return r.Run.Fork != nil })
	slices.SortFunc(whole, func(a, b store.Summarized) int { return trial.Earlier(a.Run, b.Run) })
	var entries []*entry
	var outside int
	if len(plan.Cells) > 0 {
		entries, outside = planned(plan, whole)
	} else {
		entries = unplanned(whole)
	}

	r := Report{Evaluation: plan.Name, Rows: []Row{}, Total: newTally(), Notes: []string{}}
	var samples []sample
	for _, g := range groups(entries) {
		row, s := g.score()
		r.Rows, samples = append(r.Rows, row), append(samples, s)
		r.Total.add(row.Tally)
		r.Notes = append(r.Notes, row.notes(g)...)
	}
	r.drawCurves(samples)
	r.Differences = differences(r.Rows, samples)
	r.Notes = append(r.Notes, r.sharedNotes(len(runs)-len(whole), outside)...)
	return r
}

// differences compares rows that played the same game. Among many rows, only the first is compared with the others.
func differences(rows []Row, samples []sample) []Difference {
	all := []Difference{}
	for i, a := range rows {
		if i > 0 && len(rows) > config.ReportAllPairs {
			break
		}
		for j := i + 1; j < len(rows); j++ {
			b := rows[j]
			x, y := samples[i].shared(samples[j])
			if len(x) == 0 || a.arena() != b.arena() {
				continue
			}
			all = append(all, Difference{
				A: a.Condition, B: b.Condition, Seeds: len(x), Runs: append(x.runs(), y.runs()...),
				WinRate:   stats.RateDifference(x.of(won), y.of(won)),
				Points:    stats.MeanDifference(x.of(points), y.of(points)).Within(-100, 100),
				Territory: stats.MeanDifference(x.of(territory), y.of(territory)).Within(-100, 100),
			})
		}
	}
	return all
}

// arena is the pool without its prompt: prompts may be compared, though never combined.
func (p Pool) arena() Pool {
	p.Prompt = ""
	return p
}

func (row Row) notes(g *group) []string {
	var notes []string
	note := func(format string, args ...any) {
		notes = append(notes, row.Condition+": "+fmt.Sprintf(format, args...))
	}
	var rejected, twice int
	for _, e := range g.entries {
		if r := e.scored(); r != nil && r.Run.Verified != nil && !*r.Run.Verified {
			rejected++
		}
	}
	for _, m := range row.Matches {
		if m.Excluded == playedTwice {
			twice++
		}
	}
	if b := row.Bounds; b != nil {
		note("%d of %d trials are not scored. With them the win rate would lie between %s and %s.",
			row.Planned-row.Scored, row.Planned, percent(b.Low), percent(b.High))
	}
	if row.Unverified > 0 {
		note("%d of %d runs are imported and unverified (ofb verify checks them).", row.Unverified, row.Scored)
	} else if row.Imported > 0 {
		note("%d of %d runs are imported, and have passed ofb verify.", row.Imported, row.Scored)
	}
	if rejected > 0 {
		note("%s FAILED ofb verify, and still counted here.", count(rejected, "run"))
	}
	if n := row.Scored - row.Tally.Matches; n > 0 {
		note("the agent is deterministic, so a seed counts once (%s left out).", count(n, "identical repeat"))
	}
	if twice > 0 {
		note("a trial that was played twice counts by its earliest run (%s left out).", count(twice, "run"))
	}
	if row.Spent.SelfReported {
		note("tokens and cost are the agent's own figures.")
	}
	return notes
}

func (r Report) sharedNotes(forks, outside int) []string {
	var notes, single []string
	arenas, practice := map[Pool]bool{}, false
	for _, row := range r.Rows {
		practice = practice || row.Game == record.Practice
		if row.Score == nil {
			continue
		}
		arenas[row.arena()] = true
		if row.Score.SingleSeed {
			single = append(single, row.Condition)
		}
	}
	if practice {
		notes = append(notes, "Practice results come from ofb's own arena, and say nothing about the real game.")
	}
	if len(single) > 0 {
		notes = append(notes, "Single seed: the intervals of "+strings.Join(single, ", ")+" cover repeats of one match, and say nothing of other seeds.")
	}
	if len(arenas) > 1 {
		notes = append(notes, "Conditions that differ in game, engine or rules are not compared.")
	}
	if outside > 0 {
		notes = append(notes, fmt.Sprintf("Left out: %s played under a definition that has since changed.", count(outside, "run")))
	}
	if forks > 0 {
		notes = append(notes, fmt.Sprintf("Left out: %s, since a fork is no whole match.", count(forks, "fork")))
	}
	return notes
}
