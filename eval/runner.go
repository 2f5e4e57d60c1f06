package eval

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log"
	"time"

	"github.com/ofb-project/ofb/guard"
	"github.com/ofb-project/ofb/harness"
	"github.com/ofb-project/ofb/record"
)

// Runner plans an evaluation and plays it: call Plan, then Run. Only Job's Registry and Store are needed.
type Runner struct {
	harness.Job
	Machine record.Machine
	// Jobs is how many trials are played at once; zero suits it to the machine and the agents.
	Jobs  int
	Shard Shard
	// Queued says that workers will play the trials: see package queue.
	Queued bool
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
	s, err := r.Begin(ctx, plan)
	if err != nil {
		return err
	}
	if err := r.Store.SetQueued(plan.Evaluation.Name, false); err != nil {
		return err
	}
	return s.End(ctx, s.playHere(ctx))
}

func leftOnQueue(name string) error {
	return record.BadInput("workers may still be playing the evaluation %s: repeat its `ofb eval` command with --queue", name)
}

// Session is one command's part in an evaluation.
type Session struct {
	// Standing is as the command found it, and Pending has the matches that are left to it, in order.
	Standing Standing
	Pending  []*Match
	Progress *Progress

	runner Runner
	plan   Plan
	jobs   int
}

// Begin has the plan approved, and stores it. The caller holds the Store's ClaimEvaluation.
func (r Runner) Begin(ctx context.Context, plan Plan) (*Session, error) {
	stored, standing, outline, err := r.merge(&plan)
	switch {
	case err != nil:
	case r.Approve != nil:
		err = r.Approve(ctx, outline)
	case len(outline.Changes) > 0:
		err = record.BadInput("%s", outline.Changes[0])
	case outline.LeftOnQueue:
		err = leftOnQueue(plan.Evaluation.Name)
	case outline.ToPlay < outline.Trials:
		log.Printf("%s: %d of %d trials keep their stored scores. If a task or an agent has changed, raise a version in its Protocol.",
			plan.Evaluation.Name, outline.Trials-outline.ToPlay, outline.Trials)
	}
	if err == nil {
		err = r.Store.PutEvaluation(stored)
	}
	if err != nil {
		return nil, err
	}
	pending := standing.Pending(plan.Units)
	standing.pin(stored, pending)
	s := &Session{Standing: standing, Progress: newProgress(r.Watch, len(plan.Units), len(pending)), runner: r, plan: plan, jobs: outline.Jobs}
	for _, seats := range Matches(pending) {
		m, err := standing.Match(r.Store, seats)
		if err != nil {
			return nil, err
		}
		s.Pending = append(s.Pending, m)
	}
	return s, nil
}

// End returns the error that Run describes. cause is the latest reason why a match was left unscored.
func (s *Session) End(ctx context.Context, cause error) error {
	if ctx.Err() != nil {
		cause = record.Errorf(record.ErrInterrupted, "%w", context.Cause(ctx))
	}
	plan := s.plan
	standing, err := ReadStanding(s.runner.Store, plan.Evaluation.Name)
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
	if errors.Is(cause, harness.ErrSetup) || errors.Is(cause, guard.ErrShared) {
		return fmt.Errorf("%w\n%s; the command goes on from there once that is changed", cause, done)
	}
	return fmt.Errorf("%w\n%s; repeat the command to go on", cmp.Or(cause, errors.New("a match ended without a score")), done)
}
