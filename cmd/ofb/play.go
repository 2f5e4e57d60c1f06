package main

import (
	"context"
	"errors"

	"github.com/spf13/pflag"

	"github.com/ofb-project/ofb/internal/harness"
	"github.com/ofb-project/ofb/internal/record"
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

// play wires spec into a job, lets start play it, and prints how it ended.
func (a *app) play(ctx context.Context, f *playFlags, spec record.Spec, start func(context.Context, harness.Job) (record.Run, error)) error {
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
	if m := spec.Model; m != nil && m.API == record.OpenAI && m.Prices == nil {
		a.notef("No prices are given (--input-price, --output-price): unless the server reports a cost, only --max-tokens bounds this run.")
	}
	db, err := a.store()
	if err != nil {
		return err
	}
	browsers := f.pool(a)
	defer browsers.Close()

	watcher := &progress{app: a, verbose: f.verbose}
	run, err := start(ctx, harness.Job{Store: db, Browsers: browsers, Task: wired.Task, Agent: wired.Agent, Hooks: spectator.hooks(watcher.hooks())})
	if run.ID == "" {
		return err
	}
	return errors.Join(err, a.printOutcome(run, watcher.claim, err))
}
