package record

import (
	"encoding/json"
	"fmt"
	"reflect"
)

// MaxSeats is the most agents that may share a match.
const MaxSeats = 8

// Seat places a run in a match that several agents share. Each seat is a run of its own.
type Seat struct {
	// Match is the ID of the first seat's run.
	Match string `json:"match"`
	Index int    `json:"index"` // from 0
	Of    int    `json:"of"`
}

// SeatID is the ID of a seat's run: the match's for the first seat, and then that with "-2", "-3" and so on.
func SeatID(match string, index int) string {
	if index == 0 {
		return match
	}
	return fmt.Sprintf("%s-%d", match, index+1)
}

// Place returns the run's Seat. A solo run has the only seat of its match.
func (r Run) Place() Seat {
	if r.Seat == nil {
		return Seat{Match: r.ID, Of: 1}
	}
	return *r.Seat
}

// Label begins a message about one seat of several, which people count from 1. It is empty for a solo run.
func (s Seat) Label() string {
	if s.Of < 2 {
		return ""
	}
	return fmt.Sprintf("seat %d: ", s.Index+1)
}

// Specs lists those of a match's seats.
func Specs(seats []Run) []Spec {
	specs := make([]Spec, len(seats))
	for i, run := range seats {
		specs[i] = run.Spec
	}
	return specs
}

// PlannedSteps counts the steps for which every seat has a plan.
func PlannedSteps(seats []Bundle) int {
	for i := 0; ; i++ {
		for _, b := range seats {
			if i == len(b.Steps) || b.Steps[i].Plan == nil {
				return i
			}
		}
	}
}

// StepsAt returns each seat's step at an index, which all of them have.
func StepsAt(seats []Bundle, index int) []Step {
	steps := make([]Step, len(seats))
	for i, b := range seats {
		steps[i] = b.Steps[index]
	}
	return steps
}

// SameMatch reports whether two seats with these specs would play the same task, mode and settings.
func (s Spec) SameMatch(other Spec) bool {
	var a, b any
	_, _ = json.Unmarshal(s.Settings, &a), json.Unmarshal(other.Settings, &b) // what is absent is null
	return s.Task == other.Task && s.Mode == other.Mode && reflect.DeepEqual(a, b)
}
