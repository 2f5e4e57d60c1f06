package harness

import (
	"context"
	"slices"
	"sync"

	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks"
)

// Episode is a run that its caller steps through: the loop waits at each question. It is safe for concurrent use.
type Episode struct {
	cancel  context.CancelCauseFunc
	answers chan record.Attempt
	// over closes when the loop has returned.
	over chan struct{}

	mu    sync.Mutex
	state State
	// changed is closed, and replaced, at each change of state.
	changed chan struct{}
}

// State is where an episode stands: at a Question, or at its end.
type State struct {
	Run      record.Run
	Question *tasks.Question
	// Played has the steps since Reset.
	Played []record.Step
	// Ended is set with the error that Run would have returned.
	Ended bool
	Err   error
}

// Reset begins run, or resumes it if it has an ID, with the caller in place of job's agent. It lasts until it ends or ctx does.
func Reset(ctx context.Context, job Job, run record.Run) *Episode {
	return begin(ctx, 0, func(ctx context.Context, join func(*Job)) ([]record.Run, error) {
		if join(&job); run.ID == "" {
			return RunSeats(ctx, job, []record.Run{run})
		}
		return ResumeSeats(ctx, job, run.ID, []record.Spec{run.Spec})
	})
}

// Reset is Fork with the caller in one seat, whose run the episode's State describes. The position is the episode's until that has ended.
func (p *Position) Reset(ctx context.Context, runs []record.Run, seat int, change func(*Job)) *Episode {
	return begin(ctx, seat, func(ctx context.Context, join func(*Job)) ([]record.Run, error) {
		return p.Fork(ctx, runs, func(job *Job) {
			change(job)
			join(job)
		})
	})
}

// begin calls play, which passes its job to join and plays it.
func begin(ctx context.Context, seat int, play func(ctx context.Context, join func(*Job)) ([]record.Run, error)) *Episode {
	e := &Episode{answers: make(chan record.Attempt, 1), over: make(chan struct{}), changed: make(chan struct{})}
	ctx, e.cancel = context.WithCancelCause(ctx)
	go func() {
		defer close(e.over)
		defer e.cancel(nil)
		runs, err := play(ctx, func(job *Job) { e.join(job, seat) })
		e.update(func(s *State) {
			if s.Err, s.Ended, s.Question = err, true, nil; seat < len(runs) {
				s.Run = runs[seat]
			}
		})
	}()
	return e
}

// join seats the caller in a job. Its own AfterVerify is still called.
func (e *Episode) join(job *Job, seat int) {
	agents := append(job.Agents(), make([]tasks.Agent, seat)...)
	agents[seat] = tasks.AgentFunc(e.await)
	job.Agent, job.Rivals = agents[0], agents[1:]
	job.Hooks.Opened = func(run record.Run) {
		if run.Place().Index == seat {
			e.update(func(s *State) { s.Run = run })
		}
	}
	then := job.Hooks.AfterVerify
	job.Hooks.AfterVerify = func(ctx context.Context, session tasks.Session, run record.Run, step record.Step) error {
		if run.Place().Index == seat {
			e.update(func(s *State) { s.Run, s.Played = run, append(s.Played, step) })
		}
		if then == nil {
			return nil
		}
		return then(ctx, session, run, step)
	}
}

func (e *Episode) update(change func(*State)) {
	e.mu.Lock()
	defer e.mu.Unlock()
	change(&e.state)
	close(e.changed)
	e.changed = make(chan struct{})
}

// await waits for the caller, for as long as it takes: game time stands still.
func (e *Episode) await(ctx context.Context, q *tasks.Question) (record.Attempt, error) {
	e.update(func(s *State) { s.Question = q })
	select {
	case attempt := <-e.answers:
		return attempt, nil
	case <-ctx.Done():
		return record.Attempt{}, ctx.Err()
	}
}

// State waits until the loop has a question, or has ended.
func (e *Episode) State(ctx context.Context) (State, error) {
	for {
		e.mu.Lock()
		state, changed := e.state, e.changed
		e.mu.Unlock()
		if state.Question != nil || state.Ended {
			state.Played = slices.Clip(state.Played)
			return state, nil
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return state, ctx.Err()
		}
	}
}

// Step answers q, and returns the next State. It is an error if q is no longer open.
func (e *Episode) Step(ctx context.Context, q *tasks.Question, attempt record.Attempt) (State, error) {
	open := false
	e.update(func(s *State) {
		if open = q != nil && s.Question == q; open {
			s.Question = nil
			e.answers <- attempt
		}
	})
	if !open {
		return State{}, record.BadInput("that question is no longer open, and nothing was played")
	}
	return e.State(ctx)
}

// Stop interrupts the run unless it has ended, and waits until that is stored.
func (e *Episode) Stop(why string) {
	e.cancel(record.Errorf(record.ErrInterrupted, "%s", why))
	<-e.over
}
