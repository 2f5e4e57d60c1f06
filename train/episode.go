package train

import (
	"cmp"
	"context"
	"errors"

	"github.com/ofb-project/ofb/harness"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks"
)

// errOut ends an episode that is not kept once its seat is eliminated, although rivals could play on.
var errOut = record.Errorf(errors.Join(record.ErrLimit, harness.ErrDecisions), "the seat is eliminated")

// episode is a fork of a match, under way. It holds one of the server's places until it ends.
type episode struct {
	server *Server
	match  *match
	loop   *harness.Episode
	state  harness.State
	// standing is the seat's run, with its Result as the last step left it. The loop sets it before it asks again.
	standing record.Run
}

// begin returns an episode at its first question.
func (s *Server) begin(ctx context.Context, st start, horizon int) (*episode, error) {
	warm, err := s.enter(ctx, st)
	if err != nil {
		return nil, err
	}
	e, first := &episode{server: s}, 0
	if warm != nil {
		// A checkpoint that does not give back the saved match is an error, like a crashed page. Both are cured by a replay.
		if err = e.fork(ctx, warm, st, horizon); err == nil {
			return e, nil
		}
		if first = warm.draw; ctx.Err() == nil && !errors.Is(err, record.ErrInput) {
			s.notify("a warm match failed, so it is played again from its start: %v", err)
		}
	}
	for draw := first; draw < len(st.settings); draw++ {
		var m *match
		if m, err = s.open(ctx, st, draw); err != nil {
			break
		}
		if err = e.fork(ctx, m, st, horizon); err == nil {
			return e, nil
		} else if !errors.Is(err, record.ErrInput) {
			break
		}
	}
	s.leave(nil)
	return nil, err
}

// fork starts the episode in m, or closes m.
func (e *episode) fork(ctx context.Context, m *match, st start, horizon int) (err error) {
	defer func() {
		if err != nil {
			m.close(err)
		}
	}()
	if err := e.server.stand(ctx, m, st); err != nil {
		return err
	}
	runs := m.position.Forks(st.specsOf(m.draw))
	for i := range runs {
		runs[i].Spec.Limits.MaxDecisions = horizon
	}
	e.match, e.loop = m, m.position.Reset(context.WithoutCancel(ctx), runs, st.seat, func(job *harness.Job) {
		job.Hooks.AfterVerify = func(ctx context.Context, session tasks.Session, run record.Run, _ record.Step) error {
			if run.Place().Index != st.seat {
				return nil
			}
			results, err := harness.Results(ctx, session, len(runs))
			if err != nil {
				return err
			}
			run.Result = &results[st.seat]
			if e.standing = run; run.Result.Match.Eliminated && !st.keep {
				return errOut
			}
			return nil
		}
	})
	if e.state, err = e.loop.State(ctx); err == nil && e.state.Ended {
		err = cmp.Or(e.fault(), record.BadInput("the match has ended for the seat by decision %d", st.decision))
	}
	if err != nil {
		e.loop.Stop("the episode did not begin")
	}
	return err
}

// step answers the open question.
func (e *episode) step(ctx context.Context, reply string) (err error) {
	// Whatever model is behind the client, ofb does not see its bill.
	attempt := record.Attempt{Reply: record.Reply{Text: reply}, Usage: record.Usage{CostUnknown: true}}
	e.state, err = e.loop.Step(ctx, e.state.Question, attempt)
	return cmp.Or(err, e.fault())
}

// fault is what ended the episode, unless that was the match's end or the horizon.
func (e *episode) fault() error {
	if errors.Is(e.state.Err, harness.ErrDecisions) {
		return nil
	}
	return e.state.Err
}

// end gives up the episode's place. Its match stays warm, unless there is a cause.
func (e *episode) end(cause error) {
	e.loop.Stop("the client left the episode")
	if cause != nil {
		e.match.close(cause)
		e.match = nil
	}
	e.server.leave(e.match)
}
