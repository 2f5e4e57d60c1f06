package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/record/trial"
)

// remarks gathers what is said of conditions.
type remarks struct {
	said      []string
	concerned map[string][]string
}

func (r *remarks) add(condition, note string) {
	if r.concerned == nil {
		r.concerned = map[string][]string{}
	}
	if r.concerned[note] == nil {
		r.said = append(r.said, note)
	}
	r.concerned[note] = append(r.concerned[note], condition)
}

// notes says each thing once, after the conditions that it concerns unless that is all of them.
func (r *remarks) notes(conditions int) (notes []string) {
	for _, note := range r.said {
		if names := r.concerned[note]; len(names) < conditions {
			note = strings.Join(names, ", ") + ": " + note
		}
		notes = append(notes, note)
	}
	return notes
}

func (r Report) rowNotes() []string {
	var all remarks
	for _, row := range r.Rows {
		for _, note := range row.notes() {
			all.add(row.Condition, note)
		}
	}
	return all.notes(len(r.Rows))
}

func (row Row) notes() []string {
	var notes []string
	note := func(when bool, format string, args ...any) {
		if when {
			notes = append(notes, fmt.Sprintf(format, args...))
		}
	}
	share := func(n int) string {
		if n == row.Scored {
			return "The runs are"
		}
		return fmt.Sprintf("%d of %d runs are", n, row.Scored)
	}
	bounds := orZero(row.Bounds)
	note(row.Withheld != "", "%s", row.Withheld)
	note(row.Capped > 0 && len(row.Metrics) > 0, "%s stopped at a match's own limit. That cuts off long matches, so the means of the rest are biased; "+
		"the intervals, also of differences, allow for any result of those. Higher limits (--max-match-cost, --max-tokens) play all again.", count(row.Capped, "trial"))
	note(row.Tally.OverBudget > 0, "In %d of %d seats it spent its own budget, and was scored holding from then on; see --max-match-cost and --max-tokens.", row.Tally.OverBudget, row.Tally.Matches)
	note(row.Rejected > 0, "Left out: %s that FAILED verification; ofb verify says why.", count(row.Rejected, "run"))
	note(row.Bounds != nil, "%d of %d trials are not scored. With them the %s would lie between %s and %s.",
		row.Planned-row.Scored, row.Planned, metricWords(row.rate()), percent(bounds.Low), percent(bounds.High))
	note(row.ScoreBounds != nil, "With the trials that are not scored, the score would lie between %.1f and %.1f.", orZero(row.ScoreBounds).Low, orZero(row.ScoreBounds).High)
	note(row.Score != nil && row.Score.Score == nil, "No score: a match's record lacks its largest rival's land. A published run gets that from ofb verify.")
	note(row.Unverified > 0, "%s imported and unverified; ofb verify checks them.", share(row.Unverified))
	note(row.Partly > 0, "%s only partly verified; ofb verify says what is unchecked.", share(row.Partly))
	note(row.Imported > 0 && row.Unverified+row.Partly == 0, "%s imported, and have passed ofb verify.", share(row.Imported))
	note(row.Seeds == 1, "Single seed: the intervals cover repeats of one match, and say nothing of other seeds.")
	note(row.Scored > row.Tally.Matches, "The agent is deterministic, so a seed's identical repeats count once.")
	note(slices.ContainsFunc(row.Matches, func(m Match) bool { return m.Excluded == playedTwice }),
		"A trial that was played twice counts by its earliest run.")
	note(row.Agent == record.Ceiling, "It sees the future, so its score is a ceiling, and no rival's.")
	note(row.Spent.SelfReported, "Tokens and cost are the agent's own figures.")
	return notes
}

func (r Report) sharedNotes(forks int, outside []record.Run) []string {
	var notes []string
	arenas, practice := map[Pool]bool{}, false
	for _, row := range r.Rows {
		practice = practice || row.Game == record.Practice
		if row.Seeds > 0 {
			arenas[row.arena()] = true
		}
	}
	if practice {
		notes = append(notes, "Practice results come from ofb's own arena or site, and say nothing about the real one.")
	}
	if len(arenas) > 1 {
		notes = append(notes, "Conditions that differ in game, engine, rules or seats are not compared.")
	}
	if len(r.Ratings) > 0 {
		notes = append(notes, "A seat's score depends on the rivals that it met. The ratings allow for them.")
	}
	if r.Unsandboxed {
		notes = append(notes, "An unsandboxed program had a seat. ofb sent it no rival's secrets, and cannot prove that it read none from the machine.")
	}
	replaced := len(slices.DeleteFunc(slices.Clone(outside), trial.Failed))
	if replaced > 0 {
		notes = append(notes, fmt.Sprintf("Left out: %s played under a definition that has since changed.", count(replaced, "run")))
	}
	if failed := len(outside) - replaced; failed > 0 {
		notes = append(notes, fmt.Sprintf("Left out: %s of no planned trial that FAILED verification.", count(failed, "run")))
	}
	if forks > 0 {
		notes = append(notes, fmt.Sprintf("Left out: %s, since a fork is no whole match.", count(forks, "fork")))
	}
	return notes
}
