package harness

import (
	"context"
	"errors"
	"slices"

	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks"
)

// Position returns one of job's Parent, for a caller that keeps it and closes it. job has its Browsers and,
// unless it has a Store, its Task. A Parent whose seats have no steps is a match that has yet to begin.
func (job Job) Position() *Position { return &Position{job: job} }

// Close discards the position's page.
func (p *Position) Close(cause error) { p.close(cause) }

// Stand brings the position to a decision, and leaves it there for any number of forks. Where the record
// ends earlier, the agents of specs, if there are any, play on to the decision, and what they play becomes the record.
// first, if set, plays the first seat in place of its spec's agent.
func (p *Position) Stand(ctx context.Context, decision int, specs []record.Spec, first tasks.Agent) error {
	recorded := record.PlannedSteps(p.job.Parent)
	if decision > recorded && specs == nil {
		return record.BadInput("run %s has only %d decisions", p.job.Parent[0].Run.ID, recorded)
	}
	if p.decision = min(decision, recorded); p.job.Store == nil {
		if err := p.reach(ctx); err != nil {
			return err
		}
	}
	if decision == p.decision {
		return nil
	}
	return p.playOn(ctx, decision, specs, first)
}

// Forks returns a run for each seat's spec that begins where the position stands.
func (p *Position) Forks(specs []record.Spec) []record.Run {
	runs := make([]record.Run, len(specs))
	for i, spec := range specs {
		if runs[i].Spec = spec; p.job.Parent[i].Run.ID != "" {
			runs[i].Fork = &record.Fork{Parent: p.job.Parent[i].Run.ID, At: p.decision}
		}
	}
	return runs
}

// playOn extends the record, from its end and in the position's own session.
func (p *Position) playOn(ctx context.Context, decision int, specs []record.Spec, first tasks.Agent) error {
	if saved := p.saved; saved != nil {
		p.saved = nil
		if err := saved.Drop(ctx); err != nil {
			return err
		}
	}
	job, runs, seats := p.job, p.Forks(specs), slices.Clone(p.job.Parent)
	if job.Agent = first; job.Store == nil {
		job.from = p
	}
	for i := range runs {
		runs[i].Spec.Limits.MaxDecisions, seats[i].Steps = decision-p.decision, slices.Clip(seats[i].Steps)
	}
	job.Hooks.AfterVerify = func(_ context.Context, _ tasks.Session, run record.Run, step record.Step) error {
		seat := &seats[run.Place().Index]
		seat.Steps = append(seat.Steps, record.Step{Index: step.Index, Plan: step.Plan, Outcome: step.Outcome})
		return nil
	}
	runs, err := RunSeats(ctx, job, runs)
	switch {
	case err == nil:
		return record.BadInput("the match ends after %d decisions", len(seats[0].Steps))
	case !errors.Is(err, ErrDecisions):
		return err
	}
	p.job.Parent, p.decision, p.steps = seats, decision, nil
	for i := range seats {
		seats[i].Run, p.steps = runs[i], append(p.steps, seats[i].Steps)
	}
	return nil
}
