package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/ofb-project/ofb/eval/stats"
	"github.com/ofb-project/ofb/record"
)

// Basis is what reviews must share for their losses to be pooled or compared.
type Basis struct {
	Expert  int    `json:"expert_version"`
	Rules   string `json:"rules"`
	Horizon int    `json:"horizon"`
}

// Loss sums up the reviews of one or more matches.
type Loss struct {
	Basis
	// Mean is the score lost per decision. Each match is one sample, however many of its decisions were reviewed.
	Mean      stats.Estimate `json:"mean_loss"`
	Matches   int            `json:"matches"`
	Decisions int            `json:"decisions"`
	Mistakes  int            `json:"mistakes"`
	Runs      []string       `json:"runs"`
}

// addReviews reads the review of each run. A review of one that does not count is in no row's figures.
func (r *Report) addReviews(read func(id string) (record.Review, error)) error {
	uncounted := 0
	for i := range r.Rows {
		row := &r.Rows[i]
		for j := range row.Matches {
			m := &row.Matches[j]
			review, err := read(m.Run)
			if err != nil {
				return err
			}
			if len(review) == 0 {
				continue
			}
			first := review[0]
			m.Review = &Loss{Basis{first.Expert, first.Rules, first.Horizon}, stats.Estimate{Value: review.MeanLoss()}, 1, len(review), len(review.Mistakes()), []string{m.Run}}
			if m.Excluded != "" {
				uncounted++
			}
		}
		if row.Withheld == "" {
			row.Reviews = pooled(row.Matches)
		}
	}
	if uncounted > 0 {
		r.Notes = append(r.Notes, fmt.Sprintf("Left out: the reviews of %s that no figure counts.", count(uncounted, "run")))
	}
	return nil
}

// pooled has a Loss for each basis, that of the most matches first.
func pooled(matches []Match) (all []Loss) {
	means := map[Basis][]float64{}
	for _, m := range matches {
		one := m.Review
		if one == nil || m.Excluded != "" {
			continue
		}
		if means[one.Basis] == nil {
			all = append(all, Loss{Basis: one.Basis})
		}
		means[one.Basis] = append(means[one.Basis], one.Mean.Value)
		sum := &all[slices.IndexFunc(all, func(l Loss) bool { return l.Basis == one.Basis })]
		sum.Matches, sum.Decisions, sum.Mistakes, sum.Runs = sum.Matches+1, sum.Decisions+one.Decisions, sum.Mistakes+one.Mistakes, append(sum.Runs, m.Run)
	}
	for i := range all {
		all[i].Mean = stats.Mean([]stats.Seed{{Values: means[all[i].Basis]}}).Within(0, math.Inf(1))
	}
	slices.SortStableFunc(all, func(a, b Loss) int { return b.Matches - a.Matches })
	return all
}

// losses lists each basis's rows from the least loss.
func (r Report) losses() Table {
	t := Table{
		Title: "Loss per decision", Labels: 1, Header: []string{"Condition", "Mean loss", "Matches", "Decisions", "Mistakes", "Expert", "Rules", "Horizon"},
		Caption: "The score that a pick cost against the best one that ofb review found, when the expert played on from both. " +
			"Brackets hold 95% intervals, with each reviewed match as one sample.",
		Notes: []string{"Losses compare only where the expert's version, the rules and the horizon are the same, and on the same scenarios."},
	}
	type line struct {
		Loss
		condition string
	}
	var lines []line
	for _, row := range r.Rows {
		for _, l := range row.Reviews {
			lines = append(lines, line{l, row.Condition})
		}
	}
	slices.SortStableFunc(lines, func(a, b line) int {
		return cmp.Or(b.Expert-a.Expert, cmp.Compare(a.Rules, b.Rules), a.Horizon-b.Horizon, cmp.Compare(a.Mean.Value, b.Mean.Value))
	})
	for _, l := range lines {
		t.Rows = append(t.Rows, append(leadingTo(l.Runs,
			Cell{Text: l.condition}, estimate(l.Mean, 1, "%.2f", ""), Cell{Text: number(l.Matches)}, Cell{Text: number(l.Decisions)},
			Cell{Text: number(l.Mistakes), Detail: ratio(100*l.Mistakes, l.Decisions, "(%.0f%%)")},
		), Cell{Text: number(l.Expert)}, Cell{Text: l.Rules}, Cell{Text: number(l.Horizon)}))
	}
	return t
}

// review leaves its columns empty for a Loss of no match. Only a condition's has an interval and a number of matches.
func (f *fields) review(l Loss, ofCondition bool) {
	known := l.Matches > 0
	f.figure("mean_loss", l.Mean.Value, known)
	if ofCondition {
		f.interval("mean_loss", l.Mean.Interval)
		f.figure("reviewed_matches", float64(l.Matches), known)
	}
	f.figure("reviewed_decisions", float64(l.Decisions), known)
	f.figure("mistakes", float64(l.Mistakes), known)
	f.figure("review_expert_version", float64(l.Expert), known)
	f.text("review_rules", l.Rules)
	f.figure("review_horizon", float64(l.Horizon), known)
}
