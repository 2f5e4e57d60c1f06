package harness

import (
	"context"
	"fmt"

	"github.com/ofb-project/ofb/browser"
	"github.com/ofb-project/ofb/guard"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/record/store"
	"github.com/ofb-project/ofb/tasks"
)

// Job is what a run is played with. The caller owns all of it.
type Job struct {
	Registry Registry
	// Browsers lets runs share one. Without it each starts its own.
	Browsers *Pool
	// Store keeps the run. Run and Reset also play without one, and only Hooks then see the steps.
	Store *store.Store
	// Task, Agent and Rivals are made from the Registry, unless they are set.
	Task  tasks.Task
	Agent tasks.Agent
	// Rivals are the agents of a shared match's seats after the first, which is Agent's.
	Rivals []tasks.Agent
	// Parent has the seats of the match that a fork inherits from, where the Store does not.
	Parent []record.Bundle
	// Budget, if set, is a cap shared with other runs. It is charged only for
	// new attempts: what a resumed run spent earlier is for its owner to charge.
	Budget *guard.Budget
	// Backoff, if set, is shared with other runs, so that a rate limit slows them all.
	Backoff *Backoff
	Hooks   Hooks

	// from, if set, has the session that a fork plays on in.
	from *Position
}

// Hooks let a caller watch a run. Each may be nil, and none may change what it is given.
// In a shared match, those that take a run are called for each seat in order.
type Hooks struct {
	// Opened is called when the task is open and the run has its Setup, again after a restart.
	Opened func(run record.Run)
	// Notify reports a delay: a wait for the service, or a restart.
	Notify func(message string)
	// BeforeCommit is called when all the step's plans are stored, and AfterVerify
	// when its outcomes are. They may block; an error ends the run. Neither is
	// called for a step that is only replayed.
	BeforeCommit, AfterVerify StepHook
}

// StepHook sees a step, and the session that it is played in.
type StepHook func(ctx context.Context, session tasks.Session, run record.Run, step record.Step) error

// Agents lists the job's by seat.
func (job Job) Agents() []tasks.Agent { return append([]tasks.Agent{job.Agent}, job.Rivals...) }

// Wire makes the Task and the agents that the job lacks, and so finds what is wrong with the seats' specs before a browser starts.
func (job Job) Wire(ctx context.Context, specs ...record.Spec) (_ Job, free func(), err error) {
	if len(specs) < 1 || len(specs) > record.MaxSeats {
		return job, nil, record.BadInput("a match has 1 to %d seats, not %d", record.MaxSeats, len(specs))
	}
	free = func() {}
	if job.Task == nil {
		if job.Task, err = job.Registry.NewTask(ctx, specs...); err != nil {
			return job, nil, err
		}
		free = func() { _ = job.Task.Close() } // the run is stored by then
	}
	agents := make([]tasks.Agent, len(specs))
	copy(agents, job.Agents())
	for i, spec := range specs {
		if agents[i] != nil {
			continue
		}
		if agents[i], err = job.Registry.NewAgent(ctx, spec); err != nil {
			free()
			return job, nil, fmt.Errorf("%s%w", record.Seat{Index: i, Of: len(specs)}.Label(), err)
		}
	}
	job.Agent, job.Rivals = agents[0], agents[1:]
	return job, free, nil
}

// SetupOf completes the Setup of a session of job's Task for the run in one of its seats.
func (job Job) SetupOf(run record.Run, setup record.Setup) record.Setup {
	if task, ok := job.Task.(tasks.Shared); ok && run.Seat != nil {
		setup = task.SetupOf(run.Seat.Index, setup)
	}
	return job.Registry.Setup(run.Spec, setup)
}

// Look opens spec's task, with no agent and no record, for as long as see takes.
func (job Job) Look(ctx context.Context, spec record.Spec, see func(tasks.Session) error) error {
	job.Agent = tasks.AgentFunc(nil)
	job, free, err := job.Wire(ctx, spec)
	if err != nil {
		return err
	}
	defer free()
	return job.useBrowser(ctx, spec, func(b *browser.Browser) error {
		session, err := job.Task.Open(ctx, b)
		if err != nil {
			return err
		}
		defer session.Close()
		return see(session)
	})
}

// useBrowser calls work with a browser, if spec's task needs one.
func (job Job) useBrowser(ctx context.Context, spec record.Spec, work func(*browser.Browser) error) error {
	if kind, _ := job.Registry.Task(spec); kind.NoBrowser {
		return work(nil)
	}
	return job.Browsers.Use(ctx, work)
}
