package trial

import (
	"maps"
	"strconv"
	"strings"

	"github.com/ofb-project/ofb/record"
)

// Entrant is what a line-up calls the condition and scenario that d defines.
func (d Definition) Entrant() string { return Short(d.Key()) }

// Lineup names who sits in each seat of a match.
func Lineup(entrants []string) string { return strings.Join(entrants, " ") }

// Entrants reads a Lineup. That of a solo trial has none.
func Entrants(lineup string) []string { return strings.Fields(lineup) }

// IDOf names a trial of d. That of a seat also holds its line-up and its place in it.
func (d Definition) IDOf(t record.Planned) string {
	if t.Lineup != "" || t.Seat != 0 {
		d = maps.Clone(d)
		d["lineup"], d["seat"] = t.Lineup, strconv.Itoa(t.Seat)
	}
	return d.ID(t.Seed, t.Repeat)
}

// Incomplete lists the shared matches in a plan that lack the trial of some seat. They are given without ID and Seat.
func Incomplete(plan record.Evaluation) map[record.Planned]bool {
	seats := map[record.Planned]map[int]bool{}
	for _, cell := range plan.Cells {
		for _, t := range cell.Trials {
			if t.Lineup != "" {
				mark(seats, t.Match(), t.Seat)
			}
		}
	}
	incomplete := map[record.Planned]bool{}
	for match, taken := range seats {
		if len(taken) != len(Entrants(match.Lineup)) {
			incomplete[match] = true
		}
	}
	return incomplete
}

// Whole returns a test that a run passes if ok holds of it and, among runs, of every other seat of its match.
func Whole(runs []record.Run, ok func(record.Run) bool) func(record.Run) bool {
	seats := map[record.Seat]map[int]bool{}
	for _, run := range runs {
		if s := run.Seat; s != nil && s.Index >= 0 && s.Index < s.Of && ok(run) {
			mark(seats, record.Seat{Match: s.Match, Of: s.Of}, s.Index)
		}
	}
	return func(run record.Run) bool {
		s := run.Seat
		return ok(run) && (s == nil || seats[record.Seat{Match: s.Match, Of: s.Of}][s.Index] && len(seats[record.Seat{Match: s.Match, Of: s.Of}]) == s.Of)
	}
}

func mark[Match comparable](seats map[Match]map[int]bool, match Match, seat int) {
	if seats[match] == nil {
		seats[match] = map[int]bool{}
	}
	seats[match][seat] = true
}
