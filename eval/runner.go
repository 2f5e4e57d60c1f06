package eval

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/ofb-project/ofb/guard"
	"github.com/ofb-project/ofb/harness"
	"github.com/ofb-project/ofb/record"
)

// FailedTrialsToHalt is how many trials in a row may fail before a condition is given no more.
const FailedTrialsToHalt = 3

// Runner plans an evaluation and plays it: call Plan, then Run. Only Job's Registry and Store are needed.
type Runner struct {
	harness.Job
	Machine record.Machine
	// Jobs is how many trials are played at once; zero suits it to the machine and the agents.
	Jobs  int
	Shard Shard
	// MaxCostUSD caps all that the evaluation has ever spent. Zero means no cap.
	MaxCostUSD float64
	// Pause is the first wait after a failure; zero means the default.
	Pause time.Duration
	// Watch hears of every event, one at a time. It may be nil.
	Watch func(Event)
	// Approve sees what Run is about to do, and may refuse. Without it, a change that would replace played trials is an error,
	// and keeping stored scores is logged.
	Approve func(context.Context, Outline) error
	// SameAgent says whether a program that looks unchanged keeps its scores, given any doubt. Without it, a doubt means no.
	SameAgent func(ctx context.Context, condition, doubt string) (bool, error)
}

// session is one call of Run.
type session struct {
	Runner
	budget   *guard.Budget
	backoff  *harness.Backoff
	progress *tracker

	mu    sync.Mutex
	queue []*work
	// failures counts the failed matches in a row of each condition, or line-up of them; those that are halted get no more.
	failures map[string]int
	halted   map[string]bool
	cause    error
}

// work is a match: the unit of its first seat, those of all, and the runs that it goes on with, if it has any.
type work struct {
	Unit
	seats []Unit
	runs  []record.Run
	// capped is set once the run has reached a limit of its own.
	capped bool
}

// conditions names who plays, in any order of seats.
func (w *work) conditions() string {
	var names []string
	for _, u := range w.seats {
		names = append(names, u.Trial.Condition)
	}
	slices.Sort(names)
	return strings.Join(slices.Compact(names), ", ")
}

// Outline says what Run would do. It needs no Store.
func (r Runner) Outline(plan Plan) (Outline, error) {
	_, _, o, err := r.merge(&plan)
	return o, err
}

// merge joins the plan to the one that is stored under its name.
func (r Runner) merge(plan *Plan) (merged record.Evaluation, standing Standing, o Outline, err error) {
	if r.Store != nil {
		var planErr error
		merged, planErr = r.Store.Evaluation(plan.Evaluation.Name)
		standing, err = ReadStanding(r.Store, plan.Evaluation.Name)
		err = cmp.Or(planErr, err)
	}
	plan.Evaluation.MaxCostUSD = &r.MaxCostUSD
	*plan = plan.Carry(merged, standing)
	merged, changes := Merge(merged, plan.Evaluation)
	return merged, standing, r.outline(*plan, standing, changes), err
}

// Run stores the plan and plays its pending trials. The error is nil only if every trial of
// the plan is then scored; otherwise it says how many are, and why not all.
func (r Runner) Run(ctx context.Context, plan Plan) error {
	if r.Store == nil {
		return record.BadInput("an evaluation keeps its trials in a store: set Store")
	}
	release, err := r.Store.ClaimEvaluation(plan.Evaluation.Name)
	if err != nil {
		return err
	}
	defer release()
	stored, standing, outline, err := r.merge(&plan)
	switch {
	case err != nil:
	case r.Approve != nil:
		err = r.Approve(ctx, outline)
	case len(outline.Changes) > 0:
		err = record.BadInput("%s", outline.Changes[0])
	case outline.ToPlay < outline.Trials:
		log.Printf("%s: %d of %d trials keep their stored scores. If a task or an agent has changed, raise a version in its Protocol.",
			plan.Evaluation.Name, outline.Trials-outline.ToPlay, outline.Trials)
	}
	if err == nil {
		err = r.Store.PutEvaluation(stored)
	}
	if err != nil {
		return err
	}
	s := &session{
		Runner: r, budget: standing.budget(r.MaxCostUSD, plan.Share), backoff: &harness.Backoff{First: r.Pause},
		failures: map[string]int{}, halted: map[string]bool{},
	}
	pending := standing.Pending(plan.Units)
	standing.pin(stored, pending)
	for _, seats := range matchesOf(pending) {
		w := &work{Unit: seats[0], seats: seats}
		if run := standing.unfinished(w.Trial.ID); run.ID != "" {
			if w.runs, err = r.Store.Seats(run.ID); err != nil {
				return err
			}
		}
		s.queue = append(s.queue, w)
	}
	s.progress = newTracker(r.Watch, s.budget, len(plan.Units), len(pending))

	var workers sync.WaitGroup
	for range outline.Jobs {
		workers.Go(func() { s.work(ctx) })
	}
	workers.Wait()
	if ctx.Err() != nil {
		s.cause = record.Errorf(record.ErrInterrupted, "%w", context.Cause(ctx))
	}
	return s.verdict(plan)
}

func (s *session) work(ctx context.Context) {
	for w := s.next(); w != nil && ctx.Err() == nil; w = s.next() {
		err := s.play(ctx, w)
		s.progress.ended(w, err)
		if !s.settle(w, err) {
			return
		}
	}
}

func (s *session) next() *work {
	s.mu.Lock()
	defer s.mu.Unlock()
	for len(s.queue) > 0 {
		w := s.queue[0]
		if s.queue = s.queue[1:]; !s.halted[w.conditions()] {
			return w
		}
	}
	return nil
}

// settle draws the consequences of how a trial ended, and reports whether its worker goes on.
func (s *session) settle(w *work, err error) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	condition := w.conditions()
	switch {
	case errors.Is(err, guard.ErrShared):
		// Other workers' reservations may be all that was in the way. With one
		// worker fewer each time, what is left goes to finishing matches.
		s.queue, s.cause = slices.Insert(s.queue, 0, w), fmt.Errorf("%w; raise --max-cost", err)
		return false
	case errors.Is(err, record.ErrInterrupted):
		s.queue, s.cause = nil, err
		return false
	case err == nil || w.capped:
		s.failures[condition] = 0
	default:
		s.failures[condition]++
		s.halted[condition] = s.halted[condition] || errors.Is(err, harness.ErrSetup) || s.failures[condition] >= FailedTrialsToHalt
		s.cause = fmt.Errorf("%s on %s: %w", condition, w.Scenario, err)
	}
	return true
}

func (s *session) verdict(plan Plan) error {
	standing, err := ReadStanding(s.Store, plan.Evaluation.Name)
	if err != nil {
		return err
	}
	var scored, capped int
	for _, u := range plan.Units {
		if standing.Scored(u.Trial.ID) {
			scored++
		} else if standing.Capped(u.Trial.ID) {
			capped++
		}
	}
	done := fmt.Sprintf("%d of %d trials are scored", scored, len(plan.Units))
	switch len(plan.Units) {
	case scored:
		return nil
	case scored + capped:
		return record.Errorf(record.ErrLimit, "%s; the rest reached a match's own limit", done)
	}
	if errors.Is(s.cause, harness.ErrSetup) || errors.Is(s.cause, guard.ErrShared) {
		return fmt.Errorf("%w\n%s; the command goes on from there once that is changed", s.cause, done)
	}
	return fmt.Errorf("%w\n%s; repeat the command to go on", cmp.Or(s.cause, errors.New("a match ended without a score")), done)
}
