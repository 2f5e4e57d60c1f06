package main

import (
	"context"
	"errors"
	"math"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/ofb-project/ofb/eval"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/record/store"
	"github.com/ofb-project/ofb/tasks"
)

type evalFlags struct {
	flags *pflag.FlagSet

	name, label         string
	trials, seeds, jobs int
	maxCost             float64
	shard               eval.Shard
	dryRun, yes         bool
	sameAgent           bool

	game    gameFlags
	browser browserFlags
}

func (a *app) evalCommand() *cobra.Command {
	var f evalFlags
	cmd := &cobra.Command{
		Use:   "eval SUITE",
		Short: "Play conditions × scenarios × seeds × trials, and report on them",
		Long: "Eval plays a suite: twelve, write-up, smoke, a suite file, or one scenario by name or file.\n" +
			"Repeat the command to go on after an interruption; no scored trial is played again.\n" +
			"Another model or agent under the same name joins the same report.",
		Example: "  ofb eval twelve --game ~/openfront --agent greedy\n" +
			"  ofb eval twelve --game ~/openfront --model M --provider P --trials 3 --dry-run\n" +
			"  ofb eval smoke --game practice --agent hold",
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error { return a.evaluate(cmd.Context(), &f, args[0]) },
	}
	fs := cmd.Flags()
	fs.SortFlags, f.flags = false, fs
	f.game.add(fs, "off")
	fs.StringVar(&f.name, "name", "", "the evaluation's `NAME` (default the suite's)")
	fs.IntVar(&f.trials, "trials", 0, "play each seed `N` times (default the suite's, or 1)")
	fs.IntVar(&f.seeds, "seeds", 0, "add `N` fresh seeds to each scenario's own, the same for every condition")
	fs.IntVarP(&f.jobs, "jobs", "j", 0, "play `N` matches at once (default by cores, memory and agent)")
	fs.Float64Var(&f.maxCost, "max-cost", eval.DefaultMaxCostUSD, "stop before the whole evaluation may cost more than `USD`; 0 for no limit")
	fs.Var(&f.shard, "shard", "play one share of the trials, such as 2/3, under that share of --max-cost, and leave the rest to other machines")
	fs.BoolVar(&f.dryRun, "dry-run", false, "check everything, print the plan with its likely cost, and play nothing")
	fs.BoolVarP(&f.yes, "yes", "y", false, "replace trials whose definition has changed, without asking")
	fs.BoolVar(&f.sameAgent, "same-agent", false, "keep the scores of an exec: agent where ofb cannot tell whether it has changed")
	fs.StringVar(&f.label, "label", "", "the condition's `NAME` in reports (default the model's or the agent's)")
	new(conditionFlags).add(fs) // each condition reads those that apply to it: see conditionOf
	f.browser.add(fs)
	return cmd
}

func (f *evalFlags) check(a *app) error {
	switch {
	case f.game.game == "" && a.env("OFB_GAME") == "":
		return record.Errorf(record.ErrInput, "an evaluation needs an explicit game: pass --game DIR, or --game practice for ofb's own arena")
	case f.flags.Changed("trials") && f.trials < 1 || f.seeds < 0:
		return record.Errorf(record.ErrInput, "--trials takes 1 or more, and --seeds 0 or more")
	case f.flags.Changed("jobs") && (f.jobs < 1 || f.jobs > eval.MaxJobs):
		return record.Errorf(record.ErrInput, "--jobs takes 1 to %d", eval.MaxJobs)
	case !(f.maxCost >= 0) || math.IsInf(f.maxCost, 0):
		return record.Errorf(record.ErrInput, "--max-cost takes a number that is 0 or more")
	}
	return eval.CheckSize(max(f.trials, f.seeds))
}

func (a *app) evaluate(ctx context.Context, f *evalFlags, suiteName string) error {
	if err := f.check(a); err != nil {
		return err
	}
	plan, err := a.plan(ctx, f, suiteName)
	if err != nil {
		return err
	}
	if f.dryRun && !store.Exists(a.data) {
		return a.printPlan(f.outline(plan, eval.Standing{}, nil))
	}
	db, err := a.store()
	if err != nil {
		return err
	}
	name := plan.Evaluation.Name
	if !f.dryRun {
		release, err := db.ClaimEvaluation(name)
		if err != nil {
			return err
		}
		defer release()
	}
	stored, err := db.Evaluation(name)
	standing, standingErr := eval.ReadStanding(db, name)
	if err := errors.Join(err, standingErr); err != nil {
		return err
	}
	plan = plan.Carry(stored, standing)
	merged, changes := eval.Merge(stored, plan.Evaluation)
	o := f.outline(plan, standing, changes)
	if f.dryRun {
		return a.printPlan(o)
	}
	a.note(o.summary())
	if len(o.Changes) > 0 && !f.yes {
		if err := a.confirmChanges(ctx); err != nil {
			return err
		}
	}
	if err := db.PutEvaluation(merged); err != nil {
		return err
	}
	return a.playPlan(ctx, f, db, plan, o.Jobs)
}

// confirmChanges asks a person. A script must say --yes.
func (a *app) confirmChanges(ctx context.Context) error {
	const choices = "pass --yes to replace those trials, or --name or --label to keep both"
	if !a.interactive() {
		return record.Errorf(record.ErrInput, "a definition has changed: %s", choices)
	}
	if !a.confirm(ctx, "Replace those trials in the report, and play them again? Their runs stay in the store.") {
		return record.Errorf(record.ErrInput, "nothing was played: %s", choices)
	}
	return nil
}

// playPlan plays what is missing, and prints the report however that ends.
func (a *app) playPlan(ctx context.Context, f *evalFlags, db *store.Store, plan eval.Plan, jobs int) error {
	browsers := f.browser.pool(a)
	defer browsers.Close()
	playErr := eval.Runner{
		Store: db, Browsers: browsers, Version: version(), Jobs: jobs, MaxCostUSD: f.maxCost, Watch: newEvalProgress(a).show,
		Wire: func(ctx context.Context, spec record.Spec) (tasks.Task, tasks.Agent, func(), error) {
			wired, err := a.wire(ctx, spec)
			return wired.Task, wired.Agent, wired.Close, err
		},
	}.Run(ctx, plan)
	return errors.Join(playErr, a.printReport(db, plan.Evaluation.Name, ""))
}
