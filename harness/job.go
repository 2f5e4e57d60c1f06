package harness

import (
	"context"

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
	// Task and Agent are made from the Registry, unless they are set.
	Task  tasks.Task
	Agent tasks.Agent
	// Parent has the steps that a fork inherits, where the Store does not.
	Parent []record.Step
	// Budget, if set, is a cap shared with other runs. It is charged only for
	// new attempts: what a resumed run spent earlier is for its owner to charge.
	Budget *guard.Budget
	// Backoff, if set, is shared with other runs, so that a rate limit slows them all.
	Backoff *Backoff
	Hooks   Hooks
}

// Hooks let a caller watch a run. Each may be nil, and none may change what it is given.
type Hooks struct {
	// Opened is called when the task is open and the run has its Setup, again after a restart.
	Opened func(run record.Run)
	// Notify reports a delay: a wait for the service, or a restart.
	Notify func(message string)
	// BeforeCommit is called when the step's plan is stored, and AfterVerify
	// when its outcome is. They may block; an error ends the run. Neither is
	// called for a step that is only replayed.
	BeforeCommit, AfterVerify StepHook
}

// StepHook sees a step, and the session that it is played in.
type StepHook func(ctx context.Context, session tasks.Session, run record.Run, step record.Step) error

// Wire makes the Task and the Agent that the job lacks, and so finds what is wrong with spec before a browser starts.
func (job Job) Wire(ctx context.Context, spec record.Spec) (_ Job, free func(), err error) {
	free = func() {}
	if job.Task == nil {
		if job.Task, err = job.Registry.NewTask(ctx, spec); err != nil {
			return job, nil, err
		}
		free = func() { _ = job.Task.Close() } // the run is stored by then
	}
	if job.Agent == nil {
		if job.Agent, err = job.Registry.NewAgent(ctx, spec); err != nil {
			free()
		}
	}
	return job, free, err
}

// Look opens spec's task, with no agent and no record, for as long as see takes.
func (job Job) Look(ctx context.Context, spec record.Spec, see func(tasks.Session) error) error {
	job.Agent = tasks.AgentFunc(nil)
	job, free, err := job.Wire(ctx, spec)
	if err != nil {
		return err
	}
	defer free()
	return job.Browsers.Use(ctx, func(b *browser.Browser) error {
		session, err := job.Task.Open(ctx, b)
		if err != nil {
			return err
		}
		defer session.Close()
		return see(session)
	})
}
