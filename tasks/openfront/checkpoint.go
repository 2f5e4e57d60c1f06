package openfront

import (
	"context"
	"reflect"
	"slices"

	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks"
	"github.com/ofb-project/ofb/tasks/memory"
	"github.com/ofb-project/ofb/verify"
)

// Skip asks the engine nothing, unless a seat's conversation needs the prompt.
func (s *session) Skip(ctx context.Context, plans []record.Plan) ([]record.Outcome, error) {
	s.unstored = true
	s.draft()
	if slices.ContainsFunc(s.seats, func(seat *seat) bool { return seat.memory.Kind == memory.History }) {
		if _, err := s.Next(ctx); err != nil {
			return nil, err
		}
	}
	return s.Play(ctx, plans)
}

// checkpoint has the page's copy of a session by its ID, and Go's by value. A state never changes, and is shared.
type checkpoint struct {
	session  *session
	id       int
	match    Match
	sides    []side
	seats    []seat
	trackers []func()
	cases    map[*verify.Case]verify.Case
}

// Save cannot keep a match whose view is on.
func (s *session) Save(ctx context.Context) (_ tasks.Checkpoint, err error) {
	if s.State.View != nil {
		return nil, nil //nolint:nilnil // as tasks.Rewinder says
	}
	s.unstored, s.hashes = true, slices.Clip(s.hashes)
	c := &checkpoint{session: s, match: *s.Match, cases: map[*verify.Case]verify.Case{}}
	for _, seat := range s.seats {
		seat.cases, seat.past = slices.Clip(seat.cases), slices.Clip(seat.past) // so that no branch writes over another's
		c.sides, c.seats, c.trackers = append(c.sides, *seat.side), append(c.seats, *seat), append(c.trackers, seat.tracker.Save())
		for _, one := range slices.Concat(seat.cases...) {
			c.cases[one] = *one
		}
	}
	c.id, err = s.Client.Actor.Save(ctx)
	return c, err
}

func (c *checkpoint) Restore(ctx context.Context) error {
	s := c.session
	if err := s.Client.Actor.Restore(ctx, c.id); err != nil {
		return err
	}
	states, err := s.Client.Reader.States(ctx, false)
	if err != nil {
		return err
	}
	*s.Match = c.match
	for one, was := range c.cases {
		*one = was
	}
	for i, seat := range s.seats {
		*seat, *seat.side = c.seats[i], c.sides[i]
		c.trackers[i]()
		if states[i].Frame = seat.state.Frame; !reflect.DeepEqual(states[i], seat.state) {
			return record.Errorf(record.ErrRejected, "the game is not as it was saved at tick %d", s.State.Tick)
		}
	}
	return nil
}

func (c *checkpoint) Drop(ctx context.Context) error { return c.session.Client.Actor.Drop(ctx, c.id) }
