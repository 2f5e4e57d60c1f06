package viewer

import (
	"slices"
	"strconv"
	"strings"

	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/record/store"
)

// contestant is one agent of a shared match. Seat i is Setup.Players[i].
type contestant struct {
	ID    string   `json:"id"`
	Agent string   `json:"agent"`
	Score *float64 `json:"score,omitempty"`
}

// said is what a seat said, beside what it did.
type said struct {
	At   int `json:"at"`
	From int `json:"from"`
	// To is an index into Setup.Players, and nil for everyone.
	To   *int   `json:"to,omitempty"`
	Text string `json:"text"`
	// With are the sender's actions of that decision, and Then those of its next, if it made one.
	With []played `json:"with"`
	Then []played `json:"then,omitempty"`
}

// finalScore is nil until the match has been played to its end.
func finalScore(run record.Run) *float64 {
	if run.Status != record.Finished {
		return nil
	}
	return run.Score()
}

// among adds the seats of the run's match, if it is shared, and their messages in order.
func (t timeline) among(seats []record.Bundle) timeline {
	if len(seats) < 2 {
		return t
	}
	for from, b := range seats {
		t.Seats = append(t.Seats, contestant{b.Run.ID, agentOf(b.Run), finalScore(b.Run)})
		decisions := newDecisions(b)
		for at, step := range b.Steps {
			if step.Plan == nil || step.Plan.Talk == nil {
				continue
			}
			m := said{At: at, From: from, Text: step.Plan.Talk.Text, With: decisions[at].Actions}
			if n, err := strconv.Atoi(strings.TrimPrefix(step.Plan.Talk.To, "p")); err == nil {
				m.To = new(n - 1)
			}
			if at+1 < len(decisions) {
				m.Then = decisions[at+1].Actions
			}
			t.Messages = append(t.Messages, m)
		}
	}
	slices.SortStableFunc(t.Messages, func(a, b said) int { return a.At - b.At })
	return t
}

// byMatch gives a shared match one row: its first seat's, with the cost and the faults of all.
func byMatch(all []store.Summarized) []row {
	seats := map[string][]store.Summarized{}
	for _, one := range all {
		if at := one.Run.Seat; at != nil {
			seats[at.Match] = append(seats[at.Match], one)
		}
	}
	rows := []row{}
	for _, one := range all {
		if one.Run.Place().Index != 0 {
			continue
		}
		r, shared := newRow(one.Run, one.Summary), seats[one.Run.ID]
		slices.SortFunc(shared, func(a, b store.Summarized) int { return a.Run.Seat.Index - b.Run.Seat.Index })
		for i, s := range shared {
			if r.Seats = append(r.Seats, newRow(s.Run, s.Summary)); i > 0 {
				r.add(r.Seats[i])
			}
		}
		rows = append(rows, r)
	}
	return rows
}

func (r *row) add(seat row) {
	r.Totals.Decisions = max(r.Totals.Decisions, seat.Totals.Decisions)
	r.Totals.Fallbacks += seat.Totals.Fallbacks
	r.Totals.ModelCalls += seat.Totals.ModelCalls
	r.Totals.Usage.Add(seat.Totals.Usage)
	for by, n := range seat.Trouble {
		r.Trouble[by] += n
	}
}
