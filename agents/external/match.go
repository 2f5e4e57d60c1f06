package external

import (
	"context"
	"slices"
	"sync"

	"github.com/ofb-project/ofb/internal/secret"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks"
)

// match turns the loop inside out for an MCP client. To the loop it is an
// agent, whose Answer blocks until the client acts.
type match struct {
	cancel  context.CancelCauseFunc
	answers chan record.Attempt
	// over closes when the loop has returned.
	over chan struct{}

	mu    sync.Mutex
	state matchState
	// changed is closed, and replaced, at each change of state.
	changed chan struct{}
}

type matchState struct {
	run record.Run
	// question is set while the loop waits for the client.
	question *tasks.Question
	played   []played
	ended    bool
	err      error
}

// startMatch plays in the background until the run ends or ctx does.
func startMatch(ctx context.Context, play Play, request Request) *match {
	m := &match{answers: make(chan record.Attempt, 1), over: make(chan struct{}), changed: make(chan struct{})}
	ctx, m.cancel = context.WithCancelCause(ctx)
	go func() {
		defer close(m.over)
		defer m.cancel(nil)
		run, err := play(ctx, request, m, func(run record.Run) { m.update(func(s *matchState) { s.run = run }) })
		m.update(func(s *matchState) { s.run, s.err, s.ended, s.question = run, err, true, nil })
	}()
	return m
}

func (m *match) update(change func(*matchState)) {
	m.mu.Lock()
	defer m.mu.Unlock()
	change(&m.state)
	close(m.changed)
	m.changed = make(chan struct{})
}

// Answer waits for the client, for as long as it takes: game time stands still.
func (m *match) Answer(ctx context.Context, q *tasks.Question) (record.Attempt, error) {
	m.update(func(s *matchState) { s.question = q })
	select {
	case attempt := <-m.answers:
		return attempt, nil
	case <-ctx.Done():
		return record.Attempt{}, ctx.Err()
	}
}

func (m *match) Verified(step record.Step) {
	m.update(func(s *matchState) { s.played = append(s.played, playedOf(step)) })
}

// Ended has nothing to do: the run is taken when Play returns.
func (m *match) Ended(record.Run) {}

// settled waits until the loop has a question, or has ended.
func (m *match) settled(ctx context.Context) (matchState, error) {
	for {
		m.mu.Lock()
		state, changed := m.state, m.changed
		m.mu.Unlock()
		if state.question != nil || state.ended {
			state.played = slices.Clip(state.played)
			return state, nil
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return state, ctx.Err()
		}
	}
}

// answer hands the loop an answer to q, unless another call already has.
func (m *match) answer(q *tasks.Question, attempt record.Attempt) (taken bool) {
	attempt.Reply.Text = cleanLine(attempt.Reply.Text, secret.Unmistakable())
	m.update(func(s *matchState) {
		if taken = s.question == q; taken {
			s.question = nil
			m.answers <- attempt
		}
	})
	return taken
}

// stop interrupts the run, and waits until that is stored.
func (m *match) stop(why string) {
	m.cancel(record.Errorf(record.ErrInterrupted, "%s", why))
	<-m.over
}
