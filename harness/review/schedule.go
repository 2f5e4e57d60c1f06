package review

import (
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/ofb-project/ofb/record"
)

const (
	// lastShare is the part of the limit in which no play begins, so that what is under way can end.
	lastShare = 0.04
	// leastShare is the part of the limit that must be left for a review to be taken up again.
	leastShare = 0.1
)

// schedule shares the time among the decisions. It sweeps through them in order, since going forward is cheap: first
// to give each one rival pick, then to try as many more as the time allows. Short of time, a sweep skips evenly.
type schedule struct {
	reviewer Reviewer
	jobs     int
	// end is when the last play may begin.
	end, limit time.Time
	ticks      atomic.Int64

	mu        sync.Mutex
	decisions []record.Reviewed
	busy      map[int]bool
	last      *record.Reviewed
	charged   time.Time
	// sweep has the places in decisions that the present sweep has yet to pass.
	sweep []int
	// need is the least that the visits of this sweep took, and credit the time that the decisions skipped have left.
	need   []time.Duration
	credit time.Duration
}

// turn is a decision's share of a sweep.
type turn struct {
	place  int
	before record.Reviewed
	began  time.Time
	// until is when it takes up no further pick, and end when it stops checking the one that it has.
	until, end time.Time
}

func newSchedule(r Reviewer, decisions []int, known record.Review) *schedule {
	s := &schedule{reviewer: r, jobs: min(r.Jobs, len(decisions)), busy: map[int]bool{}, charged: time.Now()}
	left, share := r.Limit.Seconds(), r.Limit.Seconds()/float64(len(decisions))
	for _, decision := range decisions {
		d := r.Method
		if i := slices.IndexFunc(known, func(k record.Reviewed) bool { return k.Decision == decision && k.SameMethod(d) }); i >= 0 {
			d = known[i]
			d.SpentS *= min(1, share/d.AllowedS) // the long review of a few decisions must not use up that of many
		}
		d.Decision, d.AllowedS, left = decision, share, left-d.SpentS
		s.decisions = append(s.decisions, d)
	}
	if left < leastShare*r.Limit.Seconds() {
		left = 0
	}
	s.limit = time.Now().Add(time.Duration(left * float64(time.Second)))
	s.end = s.limit.Add(-time.Duration(lastShare * float64(r.Limit)))
	return s
}

func (s *schedule) over() bool { return time.Now().After(s.end) || s.nextSweep() == nil }

// nextSweep lists the decisions that have no value yet, or else all that have a pick left to try.
func (s *schedule) nextSweep() []int {
	var unseen, seen []int
	for i, d := range s.decisions {
		switch {
		case s.busy[i]:
		case d.Picks == nil:
			unseen = append(unseen, i)
		case open(d):
			seen = append(seen, i)
		}
	}
	if unseen != nil {
		return unseen
	}
	return seen
}

// take returns the next turn, if there is time for one.
func (s *schedule) take() (turn, bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	now := time.Now()
	for fresh := false; now.Before(s.end); s.sweep = s.sweep[1:] {
		if len(s.sweep) == 0 {
			if s.sweep = s.nextSweep(); fresh || s.sweep == nil {
				break
			}
			fresh, s.need, s.credit = true, s.need[max(0, len(s.need)-1):], 0
		}
		if s.credit += s.end.Sub(now) * time.Duration(s.jobs) / time.Duration(len(s.sweep)); s.credit < mean(s.need) {
			continue
		}
		place := s.sweep[0]
		t := turn{place: place, before: s.decisions[place], began: now, until: now.Add(s.credit), end: s.end}
		if t.before.Picks == nil {
			t.until = now
		}
		s.busy[place], s.sweep, s.credit = true, s.sweep[1:], 0
		return t, true
	}
	s.sweep = nil
	return turn{}, false
}

func mean(times []time.Duration) (sum time.Duration) {
	for _, t := range times {
		sum += t / time.Duration(len(times))
	}
	return sum
}

// note keeps what a turn has found so far. With no picks, d takes back what it had noted.
func (s *schedule) note(t turn, d record.Reviewed) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.last = &s.decisions[t.place]
	d.Picks, d.SpentS = slices.Clone(d.Picks), s.last.SpentS
	*s.last = d
	return s.keep()
}

// finish ends a turn. least is when it had done with its first pick.
func (s *schedule) finish(t turn, least time.Time) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.busy[t.place], s.need = false, append(s.need, least.Sub(t.began))
}

// keep charges the time since the last call to the decision that was noted last.
func (s *schedule) keep() error {
	if s.last == nil {
		return nil
	}
	s.last.SpentS, s.charged = s.last.SpentS+time.Since(s.charged).Seconds(), time.Now()
	return s.reviewer.Keep(*s.last, s.progress())
}

func (s *schedule) progress() Progress {
	valued := slices.DeleteFunc(slices.Clone(s.decisions), func(d record.Reviewed) bool { return d.Picks == nil })
	return Progress{Review: valued, Left: max(0, time.Until(s.limit)), Ticks: int(s.ticks.Load())}
}
