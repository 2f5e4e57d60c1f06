package train

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"strings"
	"sync"

	"github.com/ofb-project/ofb/browser"
	"github.com/ofb-project/ofb/harness"
	"github.com/ofb-project/ofb/internal/secret"
	"github.com/ofb-project/ofb/record"
)

var (
	// ErrNoEpisode is the error for a step before a reset.
	ErrNoEpisode = errors.New("no episode is under way: reset first")
	errAway      = errors.New("the client is away")
)

// Session is one client's episodes, one after another. It is safe for concurrent use.
//
// An episode follows from its start and its replies. So a session that loses its match,
// to a crash or to Suspend, plays them again in another, and the client notices only the wait.
type Session struct {
	server *Server

	mu      sync.Mutex
	args    Args
	start   start
	replies []string
	// live is nil while the episode has no match. last is the latest answer, and nil before a reset.
	live *episode
	last *Step
	// paid is the sum of the rewards.
	paid Float
}

// State is OpenEnv's.
type State struct {
	EpisodeID string `json:"episode_id"`
	StepCount int    `json:"step_count"`
}

// Session returns one with no episode. The caller closes it.
func (s *Server) Session() *Session { return &Session{server: s} }

// Reset leaves the episode under way, unless args are bad on their face, and begins another.
func (s *Session) Reset(ctx context.Context, args Args) (Step, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	st, err := s.server.resolve(ctx, args)
	if err != nil {
		return Step{}, err
	}
	s.release(nil)
	args.EpisodeID = cmp.Or(args.EpisodeID, rand.Text())
	s.args, s.start, s.replies, s.last, s.paid = args, st, nil, nil, 0
	if err := s.play(ctx, nil); err != nil {
		return Step{}, err
	}
	step := s.observe(0)
	step.Observation.Instructions = s.live.state.Question.Prompt.Instructions
	return s.answer(step), nil
}

// Step plays a model's reply as it is. After the end it gives the last observation again, and no reward.
// After an error nothing was played, and the step may be tried again.
func (s *Session) Step(ctx context.Context, reply string) (Step, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.last == nil {
		return Step{}, ErrNoEpisode
	}
	if s.last.Done {
		again := *s.last
		again.Reward = new(Float)
		return again, nil
	}
	reply = secret.Unmistakable().Redact(strings.ToValidUTF8(reply, "\uFFFD"))
	if err := s.play(ctx, &reply); err != nil {
		return Step{}, err
	}
	s.replies = append(s.replies, reply)
	step := s.observe(s.last.played)
	step.Reward = new(Float)
	if score := step.Observation.Score; score != nil {
		*step.Reward, s.paid = *score-s.paid, *score
	}
	if step.Done {
		s.release(nil)
	}
	return s.answer(step), nil
}

func (s *Session) answer(step Step) Step {
	if s.args.TextOnly {
		step.Observation = Observation{Instructions: step.Observation.Instructions, Text: step.Observation.Text}
	}
	s.last = &step
	return step
}

// play brings the episode to where its replies led, and plays one more if there is one.
func (s *Session) play(ctx context.Context, reply *string) error {
	for restarts := 0; ; restarts++ {
		err := s.restore(ctx)
		if err == nil && reply != nil {
			err = s.live.step(ctx, *reply)
		}
		if err == nil {
			return nil
		}
		if s.release(err); !errors.Is(err, browser.ErrCrashed) || ctx.Err() != nil || restarts == harness.MaxRestarts {
			return err
		}
		s.server.notify("%v; restarting it (%d of %d)", err, restarts+1, harness.MaxRestarts)
	}
}

func (s *Session) restore(ctx context.Context) (err error) {
	if s.live != nil {
		return nil
	}
	s.live, err = s.server.begin(ctx, s.start, int(s.args.Horizon))
	for i := 0; i < len(s.replies) && err == nil; i++ {
		err = s.live.step(ctx, s.replies[i])
	}
	if err == nil && s.last != nil && (s.live.state.Ended || shown(s.live.state) != s.last.shown) {
		return record.Errorf(record.ErrRejected, "the episode was played again, and is not as it was")
	}
	return err
}

// State says how far the episode is. A refused step counts.
func (s *Session) State() State {
	s.mu.Lock()
	defer s.mu.Unlock()
	return State{s.args.EpisodeID, len(s.replies)}
}

// Suspend closes the match of a client that may have vanished. If it comes back, its episode goes on.
func (s *Session) Suspend() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.release(errAway)
}

// Close leaves the episode under way.
func (s *Session) Close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.release(nil)
	s.last = nil
}

func (s *Session) release(cause error) {
	if s.live != nil {
		s.live.end(cause)
		s.live = nil
	}
}
