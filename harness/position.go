package harness

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/ofb-project/ofb/browser"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks"
)

// Position holds a job's Parent at one decision after another, for forks to start from. Where the task is a
// tasks.Rewinder, a fork that is not stored starts from a checkpoint; any other replays. It is for one goroutine.
type Position struct {
	job Job
	// decision is the one that At was given.
	decision int

	session tasks.Session
	release func(error)
	// steps has each seat's up to where the session stood when it last followed the record.
	steps [][]record.Step
	saved tasks.Checkpoint
	// strayed is set while the session is off the record, and restored once it has been put back.
	strayed, restored bool
	// distrusted is set once a checkpoint has failed.
	distrusted bool
}

// Positions calls use with each of n positions of job's Parent at once. specs are those of the forks' seats.
func (job Job) Positions(ctx context.Context, n int, specs []record.Spec, use func(context.Context, *Position) error) (err error) {
	if job.Task == nil {
		if job.Task, err = job.Registry.NewTask(ctx, specs...); err != nil {
			return err
		}
		defer job.Task.Close()
	}
	if job.Browsers == nil {
		job.Browsers = new(Pool)
		defer job.Browsers.Close()
	}
	group, ctx := errgroup.WithContext(ctx)
	for range n {
		group.Go(func() error {
			p := &Position{job: job}
			defer p.close(nil)
			return use(ctx, p)
		})
	}
	return group.Wait()
}

// At calls work, in which Turns and Fork are those of a decision. Going forward is cheaper than going back.
// Afterwards the record must still follow from the checkpoint. If it does not, or the browser
// crashed, all that work found is void, and it is called again, with forks that replay if need be.
func (p *Position) At(ctx context.Context, decision int, work func() error) error {
	p.decision = decision
	for restarts := 0; ; {
		err := p.try(ctx, work)
		switch crashed := errors.Is(err, browser.ErrCrashed); {
		case err == nil || ctx.Err() != nil:
			return err
		case crashed && p.job.Store == nil && restarts < MaxRestarts:
			restarts++
			p.notify("%v; restarting it (%d of %d)", err, restarts, MaxRestarts)
		case !crashed && p.restored:
			p.distrusted = true
			p.notify("a checkpoint failed, so forks now replay from the start: %v", err)
		default:
			return err
		}
		p.close(err)
	}
}

func (p *Position) try(ctx context.Context, work func() error) error {
	if p.job.Store == nil { // or else only Turns needs a session
		if err := p.reach(ctx); err != nil {
			return err
		}
	}
	if err := work(); err != nil || !p.strayed && !p.restored {
		return err
	}
	if err := p.back(ctx); err != nil {
		return err
	}
	return p.follow(ctx, min(p.decision+1, record.PlannedSteps(p.job.Parent)))
}

// Turns returns each seat's turn at the decision. They are good until the next Fork.
func (p *Position) Turns(ctx context.Context) ([]tasks.Turn, error) {
	if err := p.reach(ctx); err != nil {
		return nil, err
	}
	return next(ctx, p.session, len(p.job.Parent))
}

// Parent has the seats of the match that it follows.
func (p *Position) Parent() []record.Bundle { return p.job.Parent }

// Setup is that of the forks, as far as it is known without a browser.
func (p *Position) Setup() record.Setup { return p.job.Task.Setup() }

// Fork is RunSeats for runs that fork at the decision or later. change, if set, gives the job its agents and hooks.
func (p *Position) Fork(ctx context.Context, runs []record.Run, change func(*Job)) (_ []record.Run, err error) {
	job := p.job
	if change != nil {
		change(&job)
	}
	if rewinder, ok := p.session.(tasks.Rewinder); ok && p.saved == nil && job.Store == nil && !p.distrusted {
		if p.saved, err = rewinder.Save(ctx); err != nil {
			return nil, err
		}
	}
	if p.saved != nil {
		if err := p.back(ctx); err != nil {
			return nil, err
		}
		job.from, p.strayed = p, true
	}
	return RunSeats(ctx, job, runs)
}

// reach brings the session to the decision.
func (p *Position) reach(ctx context.Context) (err error) {
	if p.session != nil && len(p.steps[0]) > p.decision {
		p.close(nil)
	}
	if p.session == nil {
		var b *browser.Browser
		if b, p.release, err = p.job.Browsers.lend(ctx); err != nil {
			return err
		}
		if p.session, err = p.job.Task.Open(ctx, b); err != nil {
			p.close(err)
			return err
		}
		p.steps = make([][]record.Step, len(p.job.Parent))
	}
	if err := p.back(ctx); err != nil {
		return err
	}
	return p.follow(ctx, p.decision)
}

// back returns from a fork.
func (p *Position) back(ctx context.Context) error {
	if !p.strayed {
		return nil
	}
	p.strayed, p.restored = false, true
	return p.saved.Restore(ctx)
}

// follow plays the record up to a decision, and checks its hashes.
func (p *Position) follow(ctx context.Context, to int) error {
	from, parent := len(p.steps[0]), p.job.Parent
	if to > record.PlannedSteps(parent) {
		return record.BadInput("run %s has only %d decisions", parent[0].Run.ID, record.PlannedSteps(parent))
	}
	if saved := p.saved; saved != nil && from < to {
		p.saved = nil
		if err := saved.Drop(ctx); err != nil {
			return err
		}
	}
	session := p.session
	if rewinder, ok := session.(tasks.Rewinder); ok {
		session = skipping{rewinder, len(parent)}
	}
	return Replay(ctx, session, parent, from, to, func(stored, fresh []record.Step) error {
		for i, step := range fresh {
			p.steps[i] = append(p.steps[i], step)
		}
		return Diverged(stored, fresh)
	})
}

// skipping is a session that makes no offers.
type skipping struct {
	tasks.Rewinder
	seats int
}

func (s skipping) Next(context.Context) ([]tasks.Turn, error) {
	return make([]tasks.Turn, s.seats), nil
}

func (s skipping) Play(ctx context.Context, plans []record.Plan) ([]record.Outcome, error) {
	return s.Skip(ctx, plans)
}

// adopt gives a fork the steps that led to the position.
func (p *Position) adopt(m *match) {
	for i, w := range m.ws {
		w.Steps = slices.Clip(p.steps[i])
	}
}

func (p *Position) close(cause error) {
	if p.session != nil {
		_ = p.session.Close() // nothing of it is kept
	}
	if p.release != nil {
		p.release(cause)
	}
	*p = Position{job: p.job, decision: p.decision, distrusted: p.distrusted}
}

func (p *Position) notify(format string, args ...any) {
	if p.job.Hooks.Notify != nil {
		p.job.Hooks.Notify(fmt.Sprintf(format, args...))
	}
}
