package main

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/ofb-project/ofb/record"
)

// seatOutcome is one seat of a shared match in what --json prints.
type seatOutcome struct {
	Seat  int    `json:"seat"` // from 1
	Agent string `json:"agent"`
	// Name is the one that its rivals know.
	Name *string `json:"name"`
	outcome
	Eliminated *bool             `json:"eliminated"`
	Alliances  *record.Alliances `json:"alliances"`
	OverBudget int               `json:"over_budget"`
}

// matchOutcome describes the first seat, and adds all of them if there are several.
func matchOutcome(runs []record.Run) outcome {
	o := outcomeOf(runs[0])
	for i, run := range runs {
		if run.Seat == nil {
			break
		}
		seat := seatOutcome{Seat: i + 1, Agent: agentName(run.Spec), Name: orNull(seatName(run)), outcome: outcomeOf(run), OverBudget: run.Totals.OverBudget}
		if m := matchOf(run); m != nil {
			seat.Eliminated, seat.Alliances = &m.Eliminated, m.Alliances
		}
		o.Seats = append(o.Seats, seat)
	}
	return o
}

func seatName(run record.Run) string {
	if i := run.Place().Index; i >= 0 && i < len(run.Setup.Players) {
		return run.Setup.Players[i].Name
	}
	return ""
}

// lineup names the agents of a match.
func lineup(runs []record.Run) string {
	names := make([]string, len(runs))
	for i, run := range runs {
		names[i] = agentName(run.Spec)
	}
	return strings.Join(names, " v ")
}

// matchTotals sums what the seats used. Its decisions are those of the seat that lasted longest.
func matchTotals(runs []record.Run) (sum record.Totals) {
	for _, run := range runs {
		t := run.Totals
		sum.Decisions, sum.Fallbacks, sum.ModelCalls = max(sum.Decisions, t.Decisions), sum.Fallbacks+t.Fallbacks, sum.ModelCalls+t.ModelCalls
		sum.Usage.Add(t.Usage)
	}
	return sum
}

func seatTable(runs []record.Run) [][]string {
	rows := [][]string{{"SEAT", "NAME", "AGENT", "PLACE", "SCORE", "LAND", "DECISIONS", "FALLBACKS", "COST", ""}}
	for i, run := range runs {
		place, score, land, t := "-", "-", "-", run.Totals
		var notes []string
		if m := matchOf(run); m != nil {
			place, land = fmt.Sprintf("%d of %d", m.Placement, m.Players), fmt.Sprintf("%.1f%%", m.TerritoryPercent)
			if m.Won {
				notes = append(notes, "won by "+m.WinType)
			} else if m.Eliminated {
				notes = append(notes, "eliminated")
			}
		}
		if s := run.Score(); s != nil {
			score = fmt.Sprintf("%.1f", *s)
		}
		if t.OverBudget > 0 {
			notes = append(notes, "over its budget for "+count(t.OverBudget, "decision"))
		}
		rows = append(rows, []string{
			strconv.Itoa(i + 1), seatName(run), fmt.Sprintf("%.40s", agentName(run.Spec)), place, score, land,
			strconv.Itoa(t.Decisions), strconv.Itoa(t.Fallbacks), costText(t.Usage), strings.Join(notes, ", "),
		})
	}
	return rows
}
