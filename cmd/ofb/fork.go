package main

import (
	"cmp"
	"context"
	"fmt"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/ofb-project/ofb/eval"
	"github.com/ofb-project/ofb/eval/suite"
	"github.com/ofb-project/ofb/guard"
	"github.com/ofb-project/ofb/harness/whatif"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks/openfront"
	"github.com/ofb-project/ofb/tasks/openfront/archive"
	"github.com/ofb-project/ofb/tasks/openfront/scenario"
)

type forkFlags struct {
	at, horizon, jobs int
	pick              []string
	all, keep         bool
}

func (a *app) forkCommand() *cobra.Command {
	var f forkFlags
	cmd := &cobra.Command{
		Use:   "fork RUN --at N",
		Short: "Replay a match to a decision, and play on differently",
		Long: "Fork replays a stored or imported match up to decision N, counted from 0, with no model, checks\n" +
			"its hashes, and plays on as a new run. What you do not name stays as in the parent.\n" +
			"With --all it tries every entry of that decision's menu, and ranks them.\n" +
			"A shared match keeps all its seats. --pick, --all, --agent and --model act for the seat whose run you name.",
		Example: "  ofb fork last --at 40 --agent greedy\n" +
			"  ofb fork last --at 40 --pick expand:neutral:100\n" +
			"  ofb fork last --at 40 --seat 2=greedy\n" +
			"  ofb fork last --at 40 --all",
		Args:        cobra.ExactArgs(1),
		Annotations: map[string]string{playsRun: "yes"},
		RunE:        func(cmd *cobra.Command, args []string) error { return a.fork(cmd.Context(), &f, args[0]) },
	}
	fs := cmd.Flags()
	fs.IntVar(&f.at, "at", 0, "the first decision, `N`, that is not the parent's")
	fs.StringArrayVar(&f.pick, "pick", nil, "play this menu `ID` at that decision, with a hold; give it twice to fill both slots")
	fs.BoolVar(&f.all, "all", false, "try each entry of that decision's menu, followed by holds unless you name an agent")
	fs.IntVar(&f.horizon, "horizon", whatif.DefaultHorizon, "with --all, play `N` decisions of each branch")
	fs.IntVar(&f.jobs, "jobs", eval.ComputingJobs(), "with --all, play `N` branches at once")
	fs.BoolVar(&f.keep, "keep", false, "with --all, store each branch as a run; those of a model or a program always are")
	a.machineFlags(fs, "on")
	a.promptFlags(fs)
	a.agentFlags(fs)
	fs.StringArrayVar(&a.seats, "seat", nil, "in a shared match, swap a seat as `N=AGENT`, counting from 1; may be repeated")
	a.playFlags(fs)
	_ = cmd.MarkFlagRequired("at") // it is declared just above
	for _, single := range []string{"pick", "max-decisions", "step", "speed", "verbose"} {
		cmd.MarkFlagsMutuallyExclusive("all", single)
	}
	return cmd
}

func (a *app) fork(ctx context.Context, f *forkFlags, ref string) error {
	db, err := a.data.Existing()
	if err != nil {
		return err
	}
	parents, err := db.Bundles(ref)
	if err != nil {
		return err
	}
	seat := archive.FileOf(parents).SeatOf(ref)
	if err := f.check(parents[seat], record.PlannedSteps(parents), a.flags); err != nil {
		return err
	}
	runs, err := a.forkSeats(f, parents, seat)
	if err != nil {
		return err
	}
	if f.all {
		return a.forkAll(ctx, f, parents, runs, seat)
	}
	if f.pick != nil {
		if runs[seat].Fork.Pick, err = a.forcedPick(ctx, f, parents, runs, seat); err != nil {
			return err
		}
		whatif.Meet(runs, parents, seat)
	}
	return a.play(ctx, runs)
}

// forcedPick completes --pick from the fork's menu, which is the parent's unless the rules have changed.
func (a *app) forcedPick(ctx context.Context, f *forkFlags, parents []record.Bundle, runs []record.Run, seat int) ([]string, error) {
	menu := parents[seat].Steps[f.at].Offer.Menu
	s, err := scenario.Of(runs[seat].Spec)
	if err == nil && s.RuleSet().Version != parents[seat].Run.Setup.Rules {
		job, specs := a.job, record.Specs(runs)
		job.Parent, specs[0].View = parents, false
		menu, err = whatif.Menu(ctx, job, specs, seat, f.at)
	}
	if err != nil {
		return nil, err
	}
	return whatif.Pair(menu, f.pick...)
}

func (f *forkFlags) check(parent record.Bundle, decisions int, fs *pflag.FlagSet) error {
	// A match that has not ended can also be forked at the decision that it had yet to make.
	last := decisions
	if parent.Run.Status == record.Finished {
		last--
	}
	switch needsMenu := f.all || f.pick != nil; {
	case parent.Run.Spec.Task != openfront.Name:
		return record.BadInput("only a match can be forked, and run %s is none", parent.Run.ID)
	case f.at < 0 || f.at > last:
		return record.BadInput("--at must be between 0 and %d for run %s", last, parent.Run.ID)
	case needsMenu && (f.at >= len(parent.Steps) || len(parent.Steps[f.at].Offer.Menu) == 0):
		return record.BadInput("run %s has no menu at decision %d to pick from", parent.Run.ID, f.at)
	case !f.all && (fs.Changed("horizon") || fs.Changed("jobs") || f.keep):
		return record.BadInput("--horizon, --jobs and --keep go with --all")
	case f.horizon < 1 || f.jobs < 1:
		return record.BadInput("--horizon and --jobs must be 1 or more")
	}
	return nil
}

// forkSeats returns the fork's runs. Without --seat, the flags that say who plays are for the named seat.
func (a *app) forkSeats(f *forkFlags, parents []record.Bundle, named int) ([]record.Run, error) {
	swaps, err := a.swaps(len(parents))
	if err != nil {
		return nil, err
	}
	if len(parents) > 1 && a.condition.Mode == record.VisualMode {
		return nil, record.BadInput("a shared match is played from menus: drop --mode visual")
	}
	runs, c := make([]record.Run, len(parents)), a.condition
	for i, parent := range parents {
		spec, err := a.forkSpec(f, parent.Run, i == named)
		switch swap, swapped := swaps[i]; {
		case err != nil:
			return nil, err
		case swapped:
			err = swap.Apply(a.job.Registry, &spec)
		case i == named && swaps == nil && (len(parents) == 1 || spec.Agent != "" || c.NamesAgent()):
			err = a.applyCondition(&spec)
		case spec.Agent == "":
			err = record.BadInput("ofb starts no model or program that an imported match names: give --seat %d=AGENT", i+1)
		default:
			err = suite.Condition{MaxMatchCost: c.MaxMatchCost, MaxTokens: c.MaxTokens, MaxDecisions: c.MaxDecisions}.Apply(a.job.Registry, &spec)
		}
		if err != nil {
			return nil, fmt.Errorf("%s%w", parent.Run.Place().Label(), err)
		}
		runs[i] = record.Run{Spec: spec, Fork: &record.Fork{Parent: parent.Run.ID, At: f.at}}
	}
	return runs, checkPeople(runs)
}

// forkedMatch is a run's spec for a fork of it on this machine.
func (a *app) forkedMatch(parent record.Run) (spec record.Spec, err error) {
	spec, practice := parent.Spec, parent.Setup.Game == record.Practice
	if a.game = cmp.Or(a.game, spec.Where); a.game == "" && practice {
		a.game = record.Practice
	}
	switch spec.Machine, err = a.machine(); {
	case err != nil:
		return spec, err
	case practice && spec.Where != "":
		return spec, record.BadInput("run %s was played in the practice arena: drop --game", parent.ID)
	case !practice && spec.Where == "":
		return spec, record.BadInput("run %s was played on OpenFront: name the game with --game or OFB_GAME", parent.ID)
	}
	spec.Limits = guard.DefaultLimits
	spec.Settings, err = openfront.ForkSettings(parent)
	return spec, err
}

// forkSpec is a seat's match under the flags that were given, with its agent if that may play on.
func (a *app) forkSpec(f *forkFlags, parent record.Run, named bool) (record.Spec, error) {
	spec, err := a.forkedMatch(parent)
	if err != nil {
		return spec, err
	}
	spec.View = spec.View && (!f.all || a.flags.Changed("view"))
	if cmp.Or(a.condition.Mode, spec.Mode) != spec.Mode {
		spec.Prompt, spec.Manual, spec.ImageWidth, spec.Grid = nil, false, 0, 0 // they were for the other mode
	}
	switch kind, _ := a.job.Registry.Agent(spec); {
	case parent.Seat != nil && kind.Scripted && (!f.all || !named):
		spec.Model, spec.Program = nil, nil
	case f.all:
		spec.Agent, spec.Model, spec.Program = "hold", nil, nil
	// An imported run's agent is never used: its author could have named any command or endpoint.
	case parent.Origin != "" || spec.Agent.IsClient():
		spec.Agent, spec.Model, spec.Program = "", nil, nil
	}
	return spec, nil
}
