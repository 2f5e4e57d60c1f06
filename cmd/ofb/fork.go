package main

import (
	"cmp"
	"context"
	"runtime"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/ofb-project/ofb/guard"
	"github.com/ofb-project/ofb/harness/whatif"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks/openfront"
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
			"With --all it tries every entry of that decision's menu, and ranks them.",
		Example: "  ofb fork last --at 40 --agent greedy\n" +
			"  ofb fork last --at 40 --pick expand:neutral:100\n" +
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
	fs.IntVar(&f.jobs, "jobs", min(runtime.NumCPU(), whatif.MaxDefaultBranches), "with --all, play `N` branches at once")
	fs.BoolVar(&f.keep, "keep", false, "with --all, store each branch as a run; those of a model or a program always are")
	a.machineFlags(fs, "on")
	a.promptFlags(fs)
	a.agentFlags(fs)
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
	parent, err := db.Bundle(ref)
	if err != nil {
		return err
	}
	if err := f.check(parent, a.flags); err != nil {
		return err
	}
	run := record.Run{Fork: &record.Fork{Parent: parent.Run.ID, At: f.at}}
	if run.Spec, err = a.forkSpec(f, parent.Run); err != nil {
		return err
	}
	if f.all {
		return a.forkAll(ctx, f, parent, run)
	}
	if f.pick != nil {
		if run.Fork.Pick, err = whatif.Pair(parent.Steps[f.at].Offer.Menu, f.pick...); err != nil {
			return err
		}
	}
	return a.play(ctx, run)
}

func (f *forkFlags) check(parent record.Bundle, fs *pflag.FlagSet) error {
	// A match that has not ended can also be forked at the decision that it had yet to make.
	last := parent.Run.Totals.Decisions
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

// forkSpec is the parent's match, under the flags that were given.
func (a *app) forkSpec(f *forkFlags, parent record.Run) (spec record.Spec, err error) {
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
	spec.Limits, spec.View = guard.DefaultLimits, spec.View && (!f.all || a.flags.Changed("view"))
	if cmp.Or(a.condition.Mode, spec.Mode) != spec.Mode {
		spec.Prompt, spec.Manual, spec.ImageWidth, spec.Grid = nil, false, 0, 0 // they were for the other mode
	}
	// An imported run's agent is never used: its author could have named any command or endpoint.
	if f.all || parent.Origin != "" || spec.Agent.Kind() == record.MCPAgent {
		spec.Agent, spec.Model, spec.Program = "", nil, nil
	}
	if f.all {
		spec.Agent = "hold"
	}
	err = a.applyCondition(&spec)
	return spec, err
}
