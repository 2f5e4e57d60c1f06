package eval

import (
	"slices"
	"sync"
	"time"

	"github.com/ofb-project/ofb/record"
)

// Event is a step, a delay or the end of a trial, and where the evaluation then stands.
type Event struct {
	// Seats has the unit of each seat of the match, or the one of a solo trial.
	Seats []Unit
	// Note tells of a delay.
	Note string
	// Ended is set when the trial is left, with its runs, or with why it has no score.
	Ended bool
	Runs  []record.Run
	Err   error

	Done, Total int
	Playing     []Playing
	Spent       record.Usage
	// Left is a guess, and 0 until there is anything to guess from.
	Left time.Duration
}

// Playing is a match under way.
type Playing struct {
	Unit
	Decisions int
	// inherited decisions were made before this command, and say nothing of its pace.
	inherited int
	seats     int
}

// Progress turns what happens to matches into events.
type Progress struct {
	// Spent is asked for each event.
	Spent func() record.Usage

	watch func(Event)
	began time.Time

	mu sync.Mutex
	// pending trials were left to this command, which is through with finished of them.
	total, pending, finished int
	playing                  []Playing
}

func newProgress(watch func(Event), total, pending int) *Progress {
	return &Progress{watch: watch, began: time.Now(), total: total, pending: pending}
}

// Playing says that a match is under way, and how far it has come.
func (t *Progress) Playing(m *Match, decisions int) {
	t.emit(Event{Seats: m.Seats}, func() {
		if i := slices.IndexFunc(t.playing, m.is); i >= 0 {
			t.playing[i].Decisions = max(t.playing[i].Decisions, decisions)
		} else {
			t.playing = append(t.playing, Playing{m.Seats[0], decisions, decisions, len(m.Seats)})
		}
	})
}

// Paused says that a match is no longer under way.
func (t *Progress) Paused(m *Match) { t.emit(Event{Seats: m.Seats}, func() { t.leave(m) }) }

// Note tells of a match's delay.
func (t *Progress) Note(m *Match, message string) {
	t.emit(Event{Seats: m.Seats, Note: message}, func() {})
}

// Ended says that a match is left, and why if it has no score.
func (t *Progress) Ended(m *Match, err error) {
	t.emit(Event{Seats: m.Seats, Ended: true, Runs: m.Runs, Err: err}, func() {
		t.leave(m)
		if err == nil || m.Capped {
			t.finished += len(m.Seats)
		}
	})
}

func (m *Match) is(p Playing) bool { return p.Trial.ID == m.ID() }

func (t *Progress) leave(m *Match) { t.playing = slices.DeleteFunc(t.playing, m.is) }

func (t *Progress) emit(e Event, change func()) {
	t.mu.Lock()
	defer t.mu.Unlock()
	change()
	if t.watch == nil {
		return
	}
	e.Done, e.Total, e.Spent = t.total-t.pending+t.finished, t.total, t.Spent()
	e.Playing, e.Left = slices.Clone(t.playing), t.left()
	t.watch(e)
}

// left extends the pace so far, in trials and parts of trials.
func (t *Progress) left() time.Duration {
	played, remaining := float64(t.finished), float64(t.pending-t.finished)
	for _, p := range t.playing {
		whole := float64(max(1, p.Likely.Decisions, p.Decisions)) / float64(p.seats)
		played, remaining = played+float64(p.Decisions-p.inherited)/whole, remaining-float64(p.Decisions)/whole
	}
	if played == 0 {
		return 0
	}
	return time.Duration(float64(time.Since(t.began)) * remaining / played)
}
