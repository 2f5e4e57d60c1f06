package harness

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"time"

	"github.com/ofb-project/ofb/browser"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks"
)

// resultAfterInterrupt is how long an interrupted run may take to read where it stands.
const resultAfterInterrupt = 500 * time.Millisecond

func (m *match) playSession(ctx context.Context, b *browser.Browser) error {
	session, err := m.Task.Open(ctx, b)
	if err != nil {
		return err
	}
	defer session.Close()
	return m.playIn(ctx, session)
}

// playIn replays what is stored and plays on to the end.
func (m *match) playIn(ctx context.Context, session tasks.Session) error {
	if err := m.adoptSetup(session.Setup()); err != nil {
		return err
	}
	if err := m.catchUp(ctx, session); err != nil {
		return err
	}
	m.before = nil
	err := m.playOn(ctx, session)
	if errors.Is(err, browser.ErrCrashed) {
		return err
	}
	return m.conclude(ctx, session, err)
}

func (m *match) adoptSetup(shared record.Setup) error {
	for _, w := range m.ws {
		setup := m.SetupOf(w.Run, shared)
		if len(w.Steps) > 0 {
			if err := sameSetup(w.Run.Setup, setup); err != nil {
				return err
			}
			// An earlier reader may have cost it decisions.
			setup.Reader, setup.Protocol = w.Run.Setup.Reader, w.Run.Setup.Protocol
		}
		w.Run.Setup = setup
	}
	if err := m.ws.Save(); err != nil || m.Hooks.Opened == nil {
		return err
	}
	for _, w := range m.ws {
		m.Hooks.Opened(w.Run)
	}
	return nil
}

// sameSetup keeps one run from being played under two sets of conditions.
func sameSetup(was, now record.Setup) error {
	if was.Protocol != nil && !maps.Equal(was.Protocol, now.Protocol) {
		return tasks.NotReplayable("the run began under the protocol %v, and this ofb has %v: play on with `ofb fork`", was.Protocol, now.Protocol)
	}
	for _, field := range []struct{ name, was, now string }{
		{"game", was.Game, now.Game}, {"engine", was.Engine, now.Engine}, {"map", was.Map, now.Map},
		{"rule set", was.Rules, now.Rules}, {"prompt", was.PromptHash, now.PromptHash},
	} {
		if field.was != field.now {
			return tasks.NotReplayable("the %s has changed since the run began (%.16s, now %.16s): restore it, or play on with `ofb fork`",
				field.name, field.was, field.now)
		}
	}
	return nil
}

// catchUp brings a session to the match's last verified step.
func (m *match) catchUp(ctx context.Context, session tasks.Session) error {
	if m.from != nil {
		m.from.adopt(m)
	} else if err := Replay(ctx, session, m.ws.Bundles(), 0, m.verified(), Diverged); err != nil {
		return err
	}
	return m.inherit(ctx, session)
}

// verified counts the steps that have their outcomes.
func (m *match) verified() int { return len(record.Bundle{Steps: m.ws[0].Steps}.Verified()) }

func (m *match) playOn(ctx context.Context, session tasks.Session) error {
	for {
		played := m.verified()
		if played > 0 {
			last := record.StepsAt(m.ws.Bundles(), played-1)
			if err := failedCheck(last); err != nil || last[0].Outcome.Next == record.Done {
				return err
			}
		}
		for _, w := range m.ws {
			if limit := w.Run.Spec.Limits.MaxDecisions; limit > 0 && played >= w.Run.Inherited()+limit {
				return record.Errorf(errors.Join(record.ErrLimit, ErrDecisions), "the limit on decisions, %d, is reached", limit)
			}
		}
		if err := m.playStep(ctx, session, played); err != nil {
			return fmt.Errorf("decision %d: %w", played, err)
		}
	}
}

// ErrDecisions matches the error of a run that its limit on decisions stopped.
var ErrDecisions = errors.New("the limit on decisions")

// failedCheck looks at each seat's part of one step.
func failedCheck(steps []record.Step) error {
	for i, step := range steps {
		for _, check := range step.Outcome.Checks {
			if !check.OK {
				return record.Errorf(record.ErrRejected, "%sdecision %d failed the check %q: %s",
					record.Seat{Index: i, Of: len(steps)}.Label(), step.Index, check.Name, check.Detail)
			}
		}
	}
	return nil
}

// conclude reads where the task stands, whether or not cause ended it early.
func (m *match) conclude(ctx context.Context, session tasks.Session, cause error) error {
	if ctx.Err() != nil {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(context.WithoutCancel(ctx), resultAfterInterrupt)
		defer cancel()
	}
	trial := m.ws[0].Run.Trial != nil
	results, err := Results(ctx, session, len(m.ws))
	for _, result := range results {
		err = cmp.Or(err, checkScores(result.Scores(), trial && cause == nil))
	}
	if err != nil {
		return cmp.Or(cause, fmt.Errorf("read result: %w", err))
	}
	for _, result := range results {
		if cause == nil && !result.Success && (!trial || result.Metrics == nil) { // a trial that misses its goal is scored
			cause = record.Errorf(record.ErrRejected, "%s", result.Summary)
		}
	}
	for i, result := range results {
		result.Success = result.Success && cause == nil
		m.ws[i].Run.Result = &result
	}
	return cause
}

// Results is a session's Result, which must have one for each of so many seats.
func Results(ctx context.Context, session tasks.Session, seats int) ([]record.Result, error) {
	results, err := session.Result(ctx)
	if err == nil && len(results) != seats {
		return nil, tasks.NotReplayable("the task's Result is for %d seats, not %d", len(results), seats)
	}
	return results, err
}

func checkScores(scores record.Metrics, needed bool) error {
	if needed && len(scores) == 0 {
		return record.BadInput("a trial needs a score, and the task's Result has no Metrics")
	}
	for name, value := range scores {
		if math.IsNaN(value) || math.IsInf(value, 0) || record.IsRate(name) && (value < 0 || value > 1) {
			return record.BadInput("the metric %q cannot be %v", name, value)
		}
	}
	return nil
}
