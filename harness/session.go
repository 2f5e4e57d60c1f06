package harness

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/ofb-project/ofb/browser"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks"
)

// resultAfterInterrupt is how long an interrupted run may take to read where it stands.
const resultAfterInterrupt = 500 * time.Millisecond

// playSession opens the task, replays what is stored and plays on to the end.
func (p *player) playSession(ctx context.Context, b *browser.Browser) error {
	session, err := p.Task.Open(ctx, b)
	if err != nil {
		return err
	}
	defer session.Close()
	if err := p.adoptSetup(session.Setup()); err != nil {
		return err
	}
	if err := p.catchUp(ctx, session); err != nil {
		return err
	}
	p.before = nil
	err = p.playOn(ctx, session)
	if errors.Is(err, browser.ErrCrashed) {
		return err
	}
	return p.conclude(ctx, session, err)
}

func (p *player) adoptSetup(setup record.Setup) error {
	setup = p.Registry.Setup(p.w.Run.Spec, setup)
	if len(p.w.Steps) > 0 {
		if err := sameSetup(p.w.Run.Setup, setup); err != nil {
			return err
		}
		// An earlier reader may have cost it decisions.
		setup.Reader, setup.Protocol = p.w.Run.Setup.Reader, p.w.Run.Setup.Protocol
	}
	p.w.Run.Setup = setup
	if err := p.w.Save(); err != nil {
		return err
	}
	if p.Hooks.Opened != nil {
		p.Hooks.Opened(p.w.Run)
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

// catchUp brings a new session to the run's last verified step.
func (p *player) catchUp(ctx context.Context, session tasks.Session) error {
	if err := Replay(ctx, session, p.verified(), Diverged); err != nil {
		return err
	}
	return p.inherit(ctx, session)
}

// verified returns the steps that have their outcome.
func (p *player) verified() []record.Step { return record.Bundle{Steps: p.w.Steps}.Verified() }

func (p *player) playOn(ctx context.Context, session tasks.Session) error {
	for {
		steps := p.verified()
		if len(steps) > 0 {
			last := steps[len(steps)-1]
			if err := failedCheck(last); err != nil || last.Outcome.Next == record.Done {
				return err
			}
		}
		if limit := p.w.Run.Spec.Limits.MaxDecisions; limit > 0 && len(steps) >= p.w.Run.Inherited()+limit {
			return record.Errorf(record.ErrLimit, "the limit on decisions, %d, is reached", limit)
		}
		if err := p.playStep(ctx, session, len(steps)); err != nil {
			return fmt.Errorf("decision %d: %w", len(steps), err)
		}
	}
}

func failedCheck(step record.Step) error {
	for _, check := range step.Outcome.Checks {
		if !check.OK {
			return record.Errorf(record.ErrRejected, "decision %d failed the check %q: %s", step.Index, check.Name, check.Detail)
		}
	}
	return nil
}

// playStep plays one step, or the parts of it that are not yet stored.
func (p *player) playStep(ctx context.Context, session tasks.Session, index int) error {
	turn, err := next(ctx, session)
	if err != nil {
		return err
	}
	if err := p.offer(index, turn.Offer); err != nil {
		return err
	}
	if err := p.decide(ctx, turn, index); err != nil {
		return err
	}
	if err := p.call(ctx, p.Hooks.BeforeCommit, session, index); err != nil {
		return err
	}
	outcomes, err := session.Play(ctx, []record.Plan{*p.w.Steps[index].Plan})
	if err != nil {
		return err
	}
	outcome := outcomes[0]
	if !slices.Contains([]record.Next{record.Continue, record.Retry, record.Done}, outcome.Next) {
		return record.BadInput("the task's Outcome.Next is %q: it must be record.Continue, Retry or Done", outcome.Next)
	}
	if err := p.w.Outcome(outcome); err != nil {
		return err
	}
	if follower, ok := p.Agent.(tasks.Follower); ok {
		follower.Verified(p.w.Steps[index])
	}
	return p.call(ctx, p.Hooks.AfterVerify, session, index)
}

// next opens a step. A run has one seat.
func next(ctx context.Context, session tasks.Session) (tasks.Turn, error) {
	if err := ctx.Err(); err != nil {
		return tasks.Turn{}, err
	}
	turns, err := session.Next(ctx)
	if err != nil || len(turns) != 1 {
		return tasks.Turn{}, cmp.Or(err, fmt.Errorf("the task offers %d turns to one agent", len(turns)))
	}
	return turns[0], nil
}

// decide stores a step's plan, unless an earlier session did.
func (p *player) decide(ctx context.Context, turn tasks.Turn, index int) error {
	if p.w.Steps[index].Plan != nil {
		return nil
	}
	ask := forced(p.w.Run.Fork, index)
	if ask == nil {
		ask = asker(p.verified(), func(q *tasks.Question, exchange, try int, accept func(record.Reply) error) (record.Attempt, error) {
			return p.respond(ctx, q, exchange, try, accept)
		})
	}
	plan, err := turn.Decide(ctx, ask)
	if err != nil {
		return err
	}
	return p.w.Plan(plan)
}

// offer stores a step's offer, unless an earlier session did.
func (p *player) offer(index int, offer record.Offer) error {
	if index == len(p.w.Steps) {
		return p.w.Offer(offer)
	}
	if stored := p.w.Steps[index].Offer; stored.Tick != offer.Tick {
		return record.Errorf(record.ErrRejected, "the replay stands at tick %d, and the stored run at tick %d", offer.Tick, stored.Tick)
	}
	return nil
}

func (p *player) call(ctx context.Context, hook StepHook, session tasks.Session, index int) error {
	if hook == nil {
		return nil
	}
	return hook(ctx, session, p.w.Run, p.w.Steps[index])
}

// conclude reads where the task stands, whether or not cause ended it early.
func (p *player) conclude(ctx context.Context, session tasks.Session, cause error) error {
	if ctx.Err() != nil {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(context.WithoutCancel(ctx), resultAfterInterrupt)
		defer cancel()
	}
	var result record.Result
	results, err := session.Result(ctx)
	if err == nil {
		result = results[0]
		err = checkScores(result.Scores(), p.w.Run.Trial != nil && cause == nil)
	}
	if err == nil {
		result.Success = result.Success && cause == nil
		p.w.Run.Result = &result
	}
	switch {
	case cause != nil:
		return cause
	case err != nil:
		return fmt.Errorf("read result: %w", err)
	case !result.Success && (p.w.Run.Trial == nil || result.Metrics == nil): // a trial that misses its goal is scored
		return record.Errorf(record.ErrRejected, "%s", result.Summary)
	}
	return nil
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
