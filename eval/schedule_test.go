package eval

import (
	"fmt"
	"slices"
	"testing"
)

func TestSchedulesAreBalancedLinkedAndLinear(t *testing.T) {
	for _, seats := range []int{2, 3, 4, 8} {
		for _, conditions := range []int{2, 3, 4, 5, 6, 7, 8, 9, 13, 30} {
			wantBalanced(t, conditions, seats)
		}
	}
}

// linkedToFirst lists the conditions that a chain of line-ups joins to the first.
func linkedToFirst(round []lineup) []int {
	linked := []int{0}
	for range round {
		for _, l := range round {
			if slices.ContainsFunc(l, func(i int) bool { return slices.Contains(linked, i) }) {
				linked = slices.Compact(slices.Sorted(slices.Values(append(linked, l...))))
			}
		}
	}
	return linked
}

func wantBalanced(t *testing.T, conditions, seats int) {
	const seeds = 12
	s := newSchedule(conditions, seats)
	sat := make([][]int, conditions) // by seat
	for i := range sat {
		sat[i] = make([]int, seats)
	}
	for seed := range seeds {
		round := s.round(fmt.Sprint(seed), nil)
		linked := linkedToFirst(round)
		if again := newSchedule(conditions, seats).round("", round); len(round) > conditions+1 || len(linked) != conditions || len(again) != len(round) {
			t.Errorf("%d in %d seats: the line-ups %v link %v, and asked again are %v", conditions, seats, round, linked, again)
		}
		for _, l := range round {
			for _, match := range l.rotations() {
				for seat, i := range match {
					sat[i][seat]++
				}
			}
		}
	}
	for i := range sat {
		if slices.Min(sat[i]) != slices.Max(sat[i]) {
			t.Errorf("%d in %d seats: condition %d has the seats %v times", conditions, seats, i, sat[i])
		}
	}
	if slices.Max(s.taken)-slices.Min(s.taken) > max(2, slices.Max(s.taken)/20) {
		t.Errorf("%d in %d seats: the conditions are in %v line-ups", conditions, seats, s.taken)
	}
}

func TestANewConditionOnlyAddsLineupsOfItsOwn(t *testing.T) {
	for _, conditions := range []int{3, 4, 5, 9, 20} {
		before := newSchedule(conditions, 4).round("A", nil)
		after := newSchedule(conditions+1, 4).round("A", before)
		added := after[len(before):]
		if len(added) < 1 || len(added) > 4 || slices.ContainsFunc(added, func(l lineup) bool { return !slices.Contains(l, conditions) }) {
			t.Errorf("condition %d joins %v with %v", conditions, before, added)
		}
	}
}
