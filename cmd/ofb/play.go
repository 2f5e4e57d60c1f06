package main

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/ofb-project/ofb/agents/model"
	"github.com/ofb-project/ofb/eval"
	"github.com/ofb-project/ofb/guard"
	"github.com/ofb-project/ofb/harness"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks/openfront"
)

// playsRun annotates the commands that print an outcome with --json, however they end.
const playsRun = "playsRun"

// play plays the new runs of a match's seats, or resumes those that have IDs, in front of the user, and prints how it ended.
func (a *app) play(ctx context.Context, runs []record.Run) error {
	if err := a.checkCaps(runs); err != nil {
		return err
	}
	ctx, spectator, err := a.spectate(ctx)
	if err != nil {
		return err
	}
	defer spectator.stop(nil)
	job, free, err := a.job.Wire(ctx, record.Specs(runs)...)
	if err != nil {
		return err
	}
	defer free()
	for i, run := range runs {
		if err := a.checkLimits(ctx, run, record.Seat{Index: i, Of: len(runs)}, eval.Likely(job.Registry, run, job.Agents()[i])); err != nil {
			return err
		}
	}
	if job.Store, err = a.data.Open(); err != nil {
		return err
	}
	spectator.audience = audienceOf(runs)
	watcher := &progress{app: a, audience: spectator.audience}
	switch job.Hooks = spectator.hooks(watcher.hooks()); {
	case runs[0].ID == "":
		runs, err = harness.RunSeats(ctx, job, runs)
	case runs[0].Trial != nil:
		runs, err = eval.Resume(ctx, job, runs)
	default:
		runs, err = harness.ResumeSeats(ctx, job, runs[0].ID, record.Specs(runs))
	}
	if runs == nil {
		return err
	}
	return errors.Join(err, a.printOutcome(runs, watcher.claim, a.nextCommand(runs[0], eval.Likely(job.Registry, runs[0], job.Agent), err)))
}

func (a *app) checkCaps(runs []record.Run) error {
	for i, run := range runs {
		if err := a.job.Registry.CheckCap(run.Spec, run.Spec.Limits.MaxCostUSD); err != nil {
			return fmt.Errorf("%s%w", record.Seat{Index: i, Of: len(runs)}.Label(), err)
		}
	}
	return nil
}

// checkLimits says so if a model is unlikely to finish under the run's limits, and lets a person think again.
func (a *app) checkLimits(ctx context.Context, run record.Run, seat record.Seat, likely eval.Estimate) error {
	if run.Spec.Model == nil || run.Trial != nil {
		return nil
	}
	if likely.Usage.CostUnknown && run.Spec.Model.API != record.OpenRouter {
		a.Notef("%sThe model has no price (--input-price, --output-price): unless the server reports a cost, only --max-tokens bounds this run.", seat.Label())
	}
	short := likely.Fits(run.Spec.Limits, "--max-cost")
	if short == nil || run.Totals.OverBudget > 0 {
		return nil
	}
	warning, question := "This run is unlikely to finish", "Play until the cap stops it? `ofb resume` can go on from there."
	if seat.Of > 1 {
		warning, question = fmt.Sprintf("Seat %d is likely to spend its budget", seat.Index+1), "It then holds to the end, and is scored. Play?"
	}
	a.Notef("%s: %v.", warning, short)
	if a.Interactive() && (!likely.Starts(run.Spec.Limits) || !a.Confirm(ctx, question)) {
		return record.BadInput("nothing was played: %w", short)
	}
	return nil
}

// nextCommand is what to type after a run that ended with cause, if anything can succeed.
func (a *app) nextCommand(run record.Run, likely eval.Estimate, cause error) string {
	resume := a.command("resume", run.ID)
	// A run keeps its settings, so it would meet these faults again.
	setup, _ := errors.AsType[harness.SetupError](cause)
	lasting := slices.Contains([]string{model.BadRequest, model.UnknownModel, model.NoRoute, model.BadEndpoint}, setup.Code)
	switch {
	case errors.Is(cause, record.ErrInput) || lasting || run.Trial != nil && errors.Is(cause, record.ErrLimit):
		return ""
	case cause == nil || errors.Is(cause, record.ErrRejected) || run.Spec.Task != openfront.Name:
		return a.command("view", run.ID)
	case !errors.Is(cause, guard.ErrCost) && !errors.Is(cause, guard.ErrTokens):
		return resume
	}
	usd, tokens := likely.Enough()
	if limit := run.Spec.Limits.MaxCostUSD; errors.Is(cause, guard.ErrCost) || limit > 0 && usd > limit {
		resume += fmt.Sprintf(" --max-cost %g", raised(limit, usd))
	}
	if limit := run.Spec.Limits.MaxTokens; errors.Is(cause, guard.ErrTokens) || limit > 0 && tokens > limit {
		resume += fmt.Sprintf(" --max-tokens %d", raised(limit, tokens))
	}
	return resume
}

// raised doubles a limit that was reached although the estimate says that it is enough.
func raised[N int | float64](limit, enough N) N {
	if enough > limit {
		return enough
	}
	return 2 * limit
}
