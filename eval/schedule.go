package eval

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ofb-project/ofb/record"
)

// lineup has a condition's number in each seat.
type lineup []int

// rotations lists the distinct ways to turn a line-up through the seats.
func (l lineup) rotations() (all []lineup) {
	for turn := range l {
		turned := slices.Concat(l[turn:], l[:turn])
		if turn > 0 && slices.Equal(turned, l) {
			break
		}
		all = append(all, turned)
	}
	return all
}

// meetings counts line-ups: [i][j] those that have both conditions, and [i][i] those that have one.
type meetings [][]int

func newMeetings(conditions int) meetings {
	m := make(meetings, conditions)
	for i := range m {
		m[i] = make([]int, conditions)
	}
	return m
}

func (m meetings) add(l lineup) {
	l = slices.Compact(slices.Sorted(slices.Values(l)))
	for _, i := range l {
		for _, j := range l {
			m[i][j]++
		}
	}
}

func (m meetings) with(condition int, others lineup) (n int) {
	for _, other := range others {
		n += m[condition][other]
	}
	return n
}

// schedule draws up a tournament's line-ups, one seed after another.
type schedule struct {
	seats int
	// all covers the seeds so far, and taken counts each condition's seats in their line-ups.
	all   meetings
	taken []int
}

func newSchedule(conditions, seats int) *schedule {
	return &schedule{seats, newMeetings(conditions), make([]int, conditions)}
}

// round is one seed's part of a schedule.
type round struct {
	*schedule
	lineups []lineup
	here    meetings
	// part is equal for conditions that a chain of the round's line-ups joins.
	part []int
}

// round returns a seed's line-ups: those that it has, and as many more as it takes for each condition
// to have met every other, or to be in as many line-ups as there are seats. So their number is linear in the conditions.
func (s *schedule) round(seed string, has []lineup) []lineup {
	r := &round{schedule: s, here: newMeetings(len(s.all))}
	for i := range s.all {
		r.part = append(r.part, i)
	}
	for _, l := range has {
		r.add(l)
	}
	for {
		first := r.best(nil, func(i int) bool { return r.here[i][i] < s.seats && slices.Contains(r.here[i], 0) })
		if first < 0 {
			return r.lineups
		}
		r.add(r.around(first, seed))
	}
}

func (r *round) add(l lineup) {
	r.lineups = append(r.lineups, l)
	r.here.add(l)
	r.all.add(l)
	for _, i := range l {
		r.taken[i]++
		from, to := r.part[i], r.part[l[0]]
		for j := range r.part {
			if r.part[j] == from {
				r.part[j] = to
			}
		}
	}
}

// around makes a line-up for a condition and one that it has not met. Too few conditions take the seats in turn.
func (r *round) around(first int, seed string) lineup {
	l := lineup{first}
	l = append(l, r.best(l, func(i int) bool { return i != first && r.here[first][i] == 0 }))
	for len(l) < min(r.seats, len(r.all)) {
		l = append(l, r.best(l, func(i int) bool { return !slices.Contains(l, i) }))
	}
	// A rotation keeps who sits beside whom, so each line-up has an order of its own.
	order := func(i int) string { return record.Digest(fmt.Append(nil, seed, len(r.lineups), i)) }
	slices.SortFunc(l, func(a, b int) int { return strings.Compare(order(a), order(b)) })
	if len(l) < r.seats {
		slices.SortStableFunc(l, func(a, b int) int { return r.taken[a] - r.taken[b] })
	}
	return slices.Repeat(l, r.seats)[:r.seats]
}

// best picks, of the conditions that may join l, the one that has played least and is newest to it. It is -1 if none may.
func (r *round) best(l lineup, may func(int) bool) int {
	best, least := -1, []int(nil)
	for i := range r.all {
		joined := 0
		if slices.ContainsFunc(l, func(j int) bool { return r.part[j] == r.part[i] }) {
			joined = 1
		}
		if cost := []int{r.here[i][i], joined, r.here.with(i, l), r.taken[i], r.all.with(i, l)}; may(i) && (best < 0 || slices.Compare(cost, least) < 0) {
			best, least = i, cost
		}
	}
	return best
}
