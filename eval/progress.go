package eval

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/ofb-project/ofb/guard"
	"github.com/ofb-project/ofb/harness"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks"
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

// tracker turns what workers do into events.
type tracker struct {
	watch  func(Event)
	budget *guard.Budget
	began  time.Time

	mu sync.Mutex
	// pending trials were left to this command, which is through with finished of them.
	total, pending, finished int
	playing                  []Playing
}

func newTracker(watch func(Event), budget *guard.Budget, total, pending int) *tracker {
	return &tracker{watch: watch, budget: budget, began: time.Now(), total: total, pending: pending}
}

func (t *tracker) started(w *work) harness.Hooks {
	made := 0
	for _, run := range w.runs {
		made = max(made, run.Totals.Decisions)
	}
	t.emit(Event{Seats: w.seats}, func() {
		t.leave(w)
		t.playing = append(t.playing, Playing{w.Unit, made, made, len(w.seats)})
	})
	return harness.Hooks{
		Notify: func(message string) { t.note(w, message) },
		AfterVerify: func(_ context.Context, _ tasks.Session, run record.Run, _ record.Step) error {
			t.emit(Event{Seats: w.seats}, func() {
				p := &t.playing[slices.IndexFunc(t.playing, w.is)]
				p.Decisions = max(p.Decisions, run.Totals.Decisions)
			})
			return nil
		},
	}
}

func (w *work) is(p Playing) bool { return p.Trial.ID == w.Trial.ID }

func (t *tracker) leave(w *work) { t.playing = slices.DeleteFunc(t.playing, w.is) }

func (t *tracker) note(w *work, message string) {
	t.emit(Event{Seats: w.seats, Note: message}, func() {})
}

func (t *tracker) ended(w *work, err error) {
	t.emit(Event{Seats: w.seats, Ended: true, Runs: w.runs, Err: err}, func() {
		t.leave(w)
		if err == nil || w.capped {
			t.finished += len(w.seats)
		}
	})
}

func (t *tracker) emit(e Event, change func()) {
	t.mu.Lock()
	defer t.mu.Unlock()
	change()
	if t.watch == nil {
		return
	}
	e.Done, e.Total, e.Spent = t.total-t.pending+t.finished, t.total, t.budget.Spent()
	e.Playing, e.Left = slices.Clone(t.playing), t.left()
	t.watch(e)
}

// left extends the pace so far, in trials and parts of trials.
func (t *tracker) left() time.Duration {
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
