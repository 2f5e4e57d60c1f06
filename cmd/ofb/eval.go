package main

import (
	"cmp"
	"context"
	"errors"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ofb-project/ofb/baselines"
	"github.com/ofb-project/ofb/eval"
	"github.com/ofb-project/ofb/eval/queue"
	"github.com/ofb-project/ofb/eval/suite"
	"github.com/ofb-project/ofb/internal/console"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks/openfront"
	"github.com/ofb-project/ofb/tasks/openfront/position"
)

type evalFlags struct {
	eval.Runner
	name                   string
	queue                  queueURL
	seeds                  int
	dryRun, yes, sameAgent bool
}

func (a *app) evalCommand() *cobra.Command {
	var f evalFlags
	cmd := &cobra.Command{
		Use:   "eval SUITE",
		Short: "Play conditions × scenarios × seeds × trials, and report on them",
		Long: "Eval plays a suite: positions, hard, twelve, versus, write-up, smoke, upvote, a suite file, a file of positions,\nor one scenario by name or file.\n" +
			"Repeat the command to go on after an interruption; no scored trial is played again.\n" +
			"Another model or agent under the same name joins the same report.",
		Example: "  ofb eval positions --model M\n" +
			"  ofb eval hard --game ~/openfront --agent greedy\n" +
			"  ofb eval twelve --game ~/openfront --model M --provider P --trials 3 --dry-run\n" +
			"  ofb eval versus --game ~/openfront --model M\n" +
			"  ofb eval smoke --game practice --agent hold",
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error { return a.evaluate(cmd.Context(), &f, args[0]) },
	}
	fs := cmd.Flags()
	a.machineFlags(fs, "off")
	fs.StringVar(&f.name, "name", "", "the evaluation's `NAME` (default the suite's)")
	fs.IntVar(&a.condition.Trials, "trials", 0, "play each seed `N` times (default the suite's, or 1)")
	fs.IntVar(&f.seeds, "seeds", 0, "add `N` fresh seeds to each scenario's own, the same for every condition")
	fs.IntVarP(&f.Jobs, "jobs", "j", 0, "play `N` matches at once (default by cores, memory and agent)")
	fs.Float64Var(&f.MaxCostUSD, "max-cost", eval.DefaultMaxCostUSD, "stop before the whole evaluation may cost more than `USD`; 0 for no limit")
	fs.Var(&f.Shard, "shard", "play one share of the trials, such as 2/3, under that share of --max-cost, and leave the rest to other machines")
	fs.Var(&f.queue, "queue", "leave the matches to the workers on this PostgreSQL database, and gather their results: see ofb worker")
	fs.BoolVar(&f.dryRun, "dry-run", false, "check everything, print the plan with its likely cost, and play nothing")
	fs.BoolVarP(&f.yes, "yes", "y", false, "replace trials whose definition has changed, without asking")
	fs.BoolVar(&f.sameAgent, "same-agent", false, "keep the scores of an exec: agent where ofb cannot tell whether it has changed")
	fs.StringVar(&a.condition.Name, "label", "", "the condition's `NAME` in reports (default the model's or the agent's)")
	a.promptFlags(fs)
	a.agentFlags(fs)
	a.limitFlags(fs, "max-match-cost")
	return cmd
}

func (a *app) evaluate(ctx context.Context, f *evalFlags, name string) error {
	s, err := loadSuite(name)
	if err != nil {
		return err
	}
	if s.Name = cmp.Or(f.name, s.Name); a.flags.Changed("seeds") {
		s.Seeds = f.seeds
	}
	if err := a.checkEval(f, s); err != nil {
		return err
	}
	var q *queue.Queue
	if f.Queued = !f.queue.Empty(); f.Queued {
		if q, err = a.openQueue(ctx, f.queue); err != nil {
			return err
		}
		defer q.Close()
	}
	f.Job, f.Watch, a.keys.Remote = a.job, newEvalProgress(a).show, f.Queued
	f.SameAgent = func(ctx context.Context, name, doubt string) (bool, error) {
		return a.sameAgent(ctx, f, console.OneLine(name), doubt)
	}
	if f.Store, err = a.data.IfAny(); err != nil {
		return err
	}
	plan, err := f.Plan(ctx, s, a.condition)
	if err != nil {
		return err
	}
	if f.dryRun {
		o, err := f.Outline(plan)
		switch {
		case err != nil:
			return err
		case a.json:
			return a.PrintJSON(o)
		}
		a.PrintTable(o.Table())
		a.Printf("\n%s\nThe estimates are for typical prompts, and matches that go their full length.\n", o.Summary())
		return nil
	}
	if f.Store, err = a.data.Open(); err != nil {
		return err
	}
	return a.runEval(ctx, f, q, plan)
}

// runEval plays a plan here, or else on a queue. The report is printed however the play ends.
func (a *app) runEval(ctx context.Context, f *evalFlags, q *queue.Queue, plan eval.Plan) (err error) {
	approved := false
	f.Approve = func(ctx context.Context, o eval.Outline) (err error) {
		switch a.Note(o.Summary()); {
		case f.yes:
		case o.LeftOnQueue:
			err = record.BadInput("workers may still be playing this evaluation, and the cap would not see what they spend: " +
				"repeat the command with its --queue, or pass --yes if that queue is gone")
		case len(o.Changes) > 0:
			err = a.confirmChanges(ctx)
		}
		approved = err == nil
		return err
	}
	if q != nil {
		err = q.Evaluate(ctx, f.Runner, plan)
	} else {
		err = f.Run(ctx, plan)
	}
	if approved {
		err = errors.Join(err, a.printReport(f.Store, plan.Evaluation.Name, ""))
	}
	return err
}

// loadSuite also takes a file of positions.
func loadSuite(name string) (suite.Suite, error) {
	if name != position.Builtin && position.IsSet(name) {
		stem, _, _ := strings.Cut(filepath.Base(name), ".json")
		return suite.Suite{Name: stem, Task: position.Name, Scenarios: []string{name}}, nil
	}
	return suite.Load(name, openfront.Kind)
}

// checkEval refuses flags that do not fit the suite, and gives f its Machine.
func (a *app) checkEval(f *evalFlags, s suite.Suite) (err error) {
	conditions, _ := s.Fill(a.condition) // planning reports it
	has := func(is func(suite.Condition) bool) bool { return slices.ContainsFunc(conditions, is) }
	switch matches := cmp.Or(s.Task, openfront.Name) == openfront.Name; {
	case matches && a.game == "" && a.env("OFB_GAME") == "":
		return record.BadInput("an evaluation needs an explicit game: pass --game DIR, or --game practice for ofb's own arena")
	case !matches && s.Task != position.Name && (cmp.Or(a.game, record.Practice) != record.Practice || a.flags.Changed("view")):
		return record.BadInput("--game and --view are for matches, and this suite's task is %s", s.Task)
	case a.flags.Changed("trials") && a.condition.Trials < 1 || f.seeds < 0:
		return record.BadInput("--trials takes 1 or more, and --seeds 0 or more")
	case !f.queue.Empty() && slices.ContainsFunc([]string{"jobs", "shard", "headed"}, a.flags.Changed):
		return record.BadInput("with --queue the workers share out the matches: drop --shard, and give --jobs and --headed to `ofb worker`")
	case !(f.MaxCostUSD >= 0) || math.IsInf(f.MaxCostUSD, 0):
		return record.BadInput("--max-cost takes a number that is 0 or more")
	case has(func(c suite.Condition) bool { return c.Agent == baselines.HumanName }):
		return record.BadInput("a person plays one match at a time: use `ofb run --agent human`")
	case conditions != nil && f.sameAgent && !has(func(c suite.Condition) bool { return c.Agent.Kind() == record.ProgramAgent }):
		return record.BadInput("--same-agent goes with --agent exec:COMMAND")
	case !matches:
		a.game = record.Practice
	case conditions != nil && !has(func(c suite.Condition) bool { return c.Mode != record.VisualMode }):
		err = a.checkView(record.VisualMode)
	}
	if err == nil {
		f.Machine, err = a.machine()
	}
	return cmp.Or(a.checkJobs(f.Jobs), err, eval.CheckSize(max(a.condition.Trials, f.seeds)))
}

// confirmChanges asks a person. A script must say --yes.
func (a *app) confirmChanges(ctx context.Context) error {
	const choices = "pass --yes to replace those trials, or --name or --label to keep both"
	if !a.Interactive() {
		return record.BadInput("a definition has changed: %s", choices)
	}
	if !a.Confirm(ctx, "Replace those trials in the report, and play them again? Their runs stay in the store.") {
		return record.BadInput("nothing was played: %s", choices)
	}
	return nil
}

// sameAgent settles a doubt by the flags, or else asks a person.
func (a *app) sameAgent(ctx context.Context, f *evalFlags, name, doubt string) (bool, error) {
	const choices = "pass --same-agent to keep its scores and go on, or --yes to play it anew"
	switch {
	case f.sameAgent:
		return true, nil
	case doubt == "":
		a.Notef("%s keeps its stored scores: its command, its files and the code that they import are unchanged. "+
			"ofb sees no installed package, variable or service; if one of those changed it, pass a new --agent-version.", name)
		return true, nil
	case f.yes:
		return false, nil
	}
	a.Notef("ofb cannot tell whether %s has changed since it last played: %s.", name, console.OneLine(doubt))
	if f.dryRun {
		a.Note("This plan takes it to be the same.")
		return true, nil
	}
	if a.Interactive() && a.Confirm(ctx, "Is it the same agent? Its scores are then kept.") {
		return true, nil
	}
	return true, cmp.Or(ctx.Err(), record.BadInput("nothing was played: %s", choices))
}
