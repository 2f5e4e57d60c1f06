package train

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/ofb-project/ofb/harness"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/record/store"
	"github.com/ofb-project/ofb/tasks"
	"github.com/ofb-project/ofb/tasks/openfront/position"
)

const (
	// DefaultLimit is how many matches are open at once, unless the user says otherwise.
	DefaultLimit = 16
	// warmFor is how long a match that nobody plays stays open, for a reset to the same start.
	warmFor = 5 * time.Minute
	// waitForRoom covers a reset that overtakes the end of another episode.
	waitForRoom = 2 * time.Second
)

// ErrFull matches the error for an episode beyond the limit.
var ErrFull = errors.New("the server is full")

// Config is what the user decides, and no client can.
type Config struct {
	// Job has the Registry, the Browsers and Hooks.Notify.
	Job harness.Job
	// Data has the runs that an episode may start from, and takes those that are kept.
	Data *store.Folder
	// Spec is that of the client's seat, without its Agent and Settings. Its view is off, as checkpoints need.
	Spec record.Spec
	// Scenarios are those that a client may name. The first is the default.
	Scenarios []tasks.Scenario
	// Positions are those that a client may name.
	Positions map[string]position.Position
	// Limit is the most episodes at once, and the most open matches.
	Limit int
	// Keep stores episodes unless their Args say otherwise. AllowTest serves the seeds and positions of the test suites.
	Keep, AllowTest bool
}

// Server lends matches to the episodes of its sessions. It is safe for concurrent use.
type Server struct {
	Config
	room *semaphore.Weighted

	mu      sync.Mutex
	playing int
	// warm has the open matches that nobody plays, the longest unused first.
	warm []*match
}

// Serves reports whether a client may have a position.
func (c Config) Serves(p position.Position) bool {
	return (p.Game == record.Practice) == (c.Spec.Where == "") && (c.AllowTest || !IsTest(p.Scenario.Seed))
}

// match is a position in a page of its own, which one episode at a time forks. One whose episodes are kept has no page, as they replay.
type match struct {
	key string
	// draw says which of the start's settings it has.
	draw, decision int
	position       *harness.Position
	task           tasks.Task
	expiry         *time.Timer
}

// New returns a Server, which the caller closes after its sessions.
func New(c Config) *Server { return &Server{Config: c, room: semaphore.NewWeighted(int64(c.Limit))} }

// Load counts the episodes under way, and the matches that are open for a later one.
func (s *Server) Load() (playing, warm int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.playing, len(s.warm)
}

// Close discards the warm matches.
func (s *Server) Close() {
	for m := s.takeWarm(0); m != nil; m = s.takeWarm(0) {
		m.close(nil)
	}
}

// takeWarm returns the longest unused match, if more than so many are open.
func (s *Server) takeWarm(most int) *match {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.warm) == 0 || s.playing+len(s.warm) <= most {
		return nil
	}
	return s.remove(s.warm[0])
}

// remove takes m off the list of warm matches, or returns nil if it is not there. The caller holds mu.
func (s *Server) remove(m *match) *match {
	at := slices.Index(s.warm, m)
	if at < 0 {
		return nil
	}
	m.expiry.Stop()
	s.warm = slices.Delete(s.warm, at, at+1)
	return m
}

// enter makes room for an episode, and returns the warm match that is nearest before its start, if there is one. leave must follow.
func (s *Server) enter(ctx context.Context, st start) (nearest *match, err error) {
	patient, cancel := context.WithTimeout(ctx, waitForRoom)
	defer cancel()
	if s.room.Acquire(patient, 1) != nil {
		return nil, record.Errorf(ErrFull, "all %d episodes are under way: close one, or start ofb serve with more --episodes", s.Limit)
	}
	s.mu.Lock()
	for _, m := range s.warm {
		if m.key == st.key && m.decision <= st.decision && (nearest == nil || m.decision >= nearest.decision) {
			nearest = m
		}
	}
	s.remove(nearest)
	s.playing++
	s.mu.Unlock()
	s.takeWarm(s.Limit).close(nil)
	return nearest, nil
}

// leave ends an episode's stay. Its match, if it still has one, stays warm.
func (s *Server) leave(m *match) {
	defer s.room.Release(1)
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.playing--; m == nil {
		return
	}
	s.warm = append(s.warm, m)
	m.expiry = time.AfterFunc(warmFor, func() {
		s.mu.Lock()
		unused := s.remove(m)
		s.mu.Unlock()
		unused.close(nil)
	})
}

// open returns one of a start's matches, at its beginning.
func (s *Server) open(ctx context.Context, st start, draw int) (_ *match, err error) {
	job, m := s.Job, &match{key: st.key, draw: draw}
	if job.Parent = make([]record.Bundle, len(st.specs)); st.recorded != nil {
		if job.Parent, err = st.recorded(); err != nil {
			return nil, err
		}
		if len(job.Parent) != len(st.specs) {
			return nil, record.BadInput("the run has %d seats, and its scenario %d", len(job.Parent), len(st.specs))
		}
	}
	if st.keep {
		job.Store, err = s.Data.Open()
	} else if job.Task, err = job.Registry.NewTask(ctx, st.specsOf(draw)...); err == nil {
		m.task = job.Task
	}
	if err != nil {
		return nil, err
	}
	m.position = job.Position()
	return m, nil
}

// stand brings m to a start's decision.
func (s *Server) stand(ctx context.Context, m *match, st start) error {
	if m.decision = st.decision; st.recorded != nil {
		return m.position.Stand(ctx, st.decision, nil, nil)
	}
	specs := st.specsOf(m.draw)
	specs[st.seat] = s.scripted(leader, st.settings[m.draw])
	if st.mined == nil {
		return m.position.Stand(ctx, st.decision, specs, nil)
	}
	specs[0].Agent = record.Agent(record.ReplayAgent).With(st.mined.Name())
	if err := m.position.Stand(ctx, st.decision, specs, position.Player(st.mined.Picks)); err != nil || st.decision == 0 {
		return err
	}
	if hashes := m.position.Parent()[0].Steps[st.decision-1].Outcome.Hashes; hashes[len(hashes)-1].Value != st.mined.Hash {
		return record.Errorf(record.ErrRejected, "in this copy of the game, the picks of %s lead to another position", st.mined.Name())
	}
	return nil
}

// close does nothing to a nil match.
func (m *match) close(cause error) {
	if m == nil {
		return
	}
	if m.position.Close(cause); m.task != nil {
		_ = m.task.Close() // it only stops serving the game
	}
}

func (s *Server) notify(format string, args ...any) {
	if s.Job.Hooks.Notify != nil {
		s.Job.Hooks.Notify(fmt.Sprintf(format, args...))
	}
}
