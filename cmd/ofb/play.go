package main

import (
	"context"
	"errors"

	"github.com/spf13/pflag"

	"github.com/ofb-project/ofb/harness"
	"github.com/ofb-project/ofb/record"
)

// playsRun annotates the commands that print an outcome with --json, however they end.
const playsRun = "playsRun"

// playFlags belong to the commands that play one run in front of the user.
type playFlags struct {
	browserFlags
	watch   watchFlags
	verbose bool
}

func (f *playFlags) add(fs *pflag.FlagSet) {
	f.browserFlags.add(fs)
	f.watch.add(fs)
	fs.BoolVarP(&f.verbose, "verbose", "v", false, "print every decision with its refusals and verdicts")
}

// play wires a run's Spec into a job, lets start play it, and prints how it ended.
func (a *app) play(ctx context.Context, f *playFlags, run record.Run, start func(context.Context, harness.Job) (record.Run, error)) error {
	spec := run.Spec
	if err := a.checkPrice(spec); err != nil {
		return err
	}
	ctx, spectator, err := a.spectate(ctx, f.watch, &f.browserFlags)
	if err != nil {
		return err
	}
	defer spectator.leave()
	wired, err := a.wire(ctx, spec)
	if err != nil {
		return err
	}
	defer wired.Close()
	if err := a.checkLimits(ctx, run); err != nil {
		return err
	}
	db, err := a.store()
	if err != nil {
		return err
	}
	browsers := f.pool(a)
	defer browsers.Close()

	watcher := &progress{app: a, verbose: f.verbose}
	run, err = start(ctx, harness.Job{Store: db, Browsers: browsers, Task: wired.Task, Agent: wired.Agent, Hooks: spectator.hooks(watcher.hooks())})
	if run.ID == "" {
		return err
	}
	return errors.Join(err, a.printOutcome(run, watcher.claim, a.nextCommand(ctx, run, err)))
}

// checkLimits says so if a model is unlikely to finish under the run's limits, and lets a person think again.
func (a *app) checkLimits(ctx context.Context, run record.Run) error {
	if run.Spec.Model == nil || run.Trial != nil {
		return nil
	}
	likely := a.likely(ctx, run)
	if likely.Usage.CostUnknown && run.Spec.Model.API != record.OpenRouter {
		a.notef("The model has no price (--input-price, --output-price): unless the server reports a cost, only --max-tokens bounds this run.")
	}
	short := likely.Fits(run.Spec.Limits, "--max-cost")
	if short == nil {
		return nil
	}
	a.notef("This run is unlikely to finish: %v.", short)
	if a.interactive() && !a.confirm(ctx, "Play until the cap stops it? `ofb resume` can go on from there.") {
		return record.Errorf(record.ErrInput, "nothing was played: %w", short)
	}
	return nil
}
