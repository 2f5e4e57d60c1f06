package eval

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/ofb-project/ofb/guard"
	"github.com/ofb-project/ofb/harness"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks"
)

const (
	// TrialTries is how often one command tries a trial that the infrastructure fails.
	TrialTries = 3
	// FailedTrialsToHalt is how many trials in a row may fail before a condition is given no more.
	FailedTrialsToHalt = 3

	trialPause = 2 * time.Second
)

// PauseAfter is the wait after a trial's nth failed try.
func (r Runner) PauseAfter(try int) time.Duration {
	return cmp.Or(r.Pause, trialPause) * time.Duration(try)
}

// local plays a session's matches in this process.
type local struct {
	Runner
	progress *Progress

	mu   sync.Mutex
	left []*Match
	// failures counts the failed matches in a row of each condition, or line-up of them; those that are halted get no more.
	failures map[string]int
	halted   map[string]bool
	cause    error
}

// playHere returns the cause that End takes.
func (s *Session) playHere(ctx context.Context) error {
	l := &local{Runner: s.runner, progress: s.Progress, left: s.Pending, failures: map[string]int{}, halted: map[string]bool{}}
	l.Budget, l.Backoff = s.Standing.budget(l.MaxCostUSD, s.plan.Share), &harness.Backoff{First: l.Pause}
	s.Progress.Spent = l.Budget.Spent
	var jobs sync.WaitGroup
	for range s.jobs {
		jobs.Go(func() {
			for m := l.next(); m != nil && ctx.Err() == nil; m = l.next() {
				err := l.tryUntilResult(ctx, m)
				l.progress.Ended(m, err)
				if !l.settle(m, err) {
					return
				}
			}
		})
	}
	jobs.Wait()
	return l.cause
}

func (l *local) next() *Match {
	l.mu.Lock()
	defer l.mu.Unlock()
	for len(l.left) > 0 {
		m := l.left[0]
		if l.left = l.left[1:]; !l.halted[m.Conditions()] {
			return m
		}
	}
	return nil
}

func (l *local) tryUntilResult(ctx context.Context, m *Match) error {
	r := l.Runner
	r.Hooks = harness.Hooks{
		Notify: func(message string) { l.progress.Note(m, message) },
		AfterVerify: func(_ context.Context, _ tasks.Session, run record.Run, _ record.Step) error {
			l.progress.Playing(m, run.Totals.Decisions)
			return nil
		},
	}
	for try := 1; ; try++ {
		l.progress.Playing(m, Decisions(m.Runs))
		again, err := r.Try(ctx, m)
		if !again || try == TrialTries {
			return err
		}
		l.progress.Note(m, err.Error()+"; trying again")
		select {
		case <-ctx.Done():
		case <-time.After(r.PauseAfter(try)):
		}
	}
}

// settle draws the consequences of how a match ended, and reports whether its job goes on.
func (l *local) settle(m *Match, err error) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	condition := m.Conditions()
	switch {
	case errors.Is(err, guard.ErrShared):
		// Other jobs' reservations may be all that was in the way. With one
		// job fewer each time, what is left goes to finishing matches.
		l.left, l.cause = slices.Insert(l.left, 0, m), fmt.Errorf("%w; raise --max-cost", err)
		return false
	case errors.Is(err, record.ErrInterrupted):
		l.left, l.cause = nil, err
		return false
	case err == nil || m.Capped:
		l.failures[condition] = 0
	default:
		l.failures[condition]++
		l.halted[condition] = l.halted[condition] || errors.Is(err, harness.ErrSetup) || l.failures[condition] >= FailedTrialsToHalt
		l.cause = m.Blame(err)
	}
	return true
}
