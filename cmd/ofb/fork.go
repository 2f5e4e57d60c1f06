package main

import (
	"cmp"
	"context"
	"runtime"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/ofb-project/ofb/agents/external"
	"github.com/ofb-project/ofb/harness"
	"github.com/ofb-project/ofb/harness/whatif"
	"github.com/ofb-project/ofb/record"
)

type forkFlags struct {
	at   int
	pick []string

	all, keep     bool
	horizon, jobs int

	game   gameFlags
	prompt promptFlags
	agent  agentFlags
	limits limitFlags
	play   playFlags

	changed func(flag string) bool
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
	f.add(cmd.Flags())
	_ = cmd.MarkFlagRequired("at") // it is declared just above
	for _, single := range []string{"pick", "max-decisions", "step", "speed", "verbose"} {
		cmd.MarkFlagsMutuallyExclusive("all", single)
	}
	return cmd
}

func (f *forkFlags) add(fs *pflag.FlagSet) {
	fs.SortFlags = false
	fs.IntVar(&f.at, "at", 0, "the first decision, `N`, that is not the parent's")
	fs.StringArrayVar(&f.pick, "pick", nil, "play this menu `ID` at that decision, with a hold; give it twice to fill both slots")
	fs.BoolVar(&f.all, "all", false, "try each entry of that decision's menu, followed by holds unless you name an agent")
	fs.IntVar(&f.horizon, "horizon", whatif.DefaultHorizon, "with --all, play `N` decisions of each branch")
	fs.IntVar(&f.jobs, "jobs", min(runtime.NumCPU(), whatif.MaxDefaultBranches), "with --all, play `N` branches at once")
	fs.BoolVar(&f.keep, "keep", false, "with --all, store each branch as a run; those of a model or a program always are")
	f.game.add(fs, "on")
	f.prompt.add(fs)
	f.agent.add(fs)
	f.limits.add(fs)
	f.play.add(fs)
	f.changed = fs.Changed
}

func (a *app) fork(ctx context.Context, f *forkFlags, ref string) error {
	db, err := a.existingStore()
	if err != nil {
		return err
	}
	parent, err := db.Bundle(ref)
	if err != nil {
		return err
	}
	if err := f.check(parent); err != nil {
		return err
	}
	run := record.Run{Version: version(), Fork: &record.Fork{Parent: parent.Run.ID, At: f.at}}
	if run.Spec, err = f.spec(a, parent.Run); err != nil {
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
	return a.play(ctx, &f.play, run, func(ctx context.Context, job harness.Job) (record.Run, error) {
		return harness.Run(ctx, job, run)
	})
}

func (f *forkFlags) check(parent record.Bundle) error {
	// A match that has not ended can also be forked at the decision that it had yet to make.
	last := parent.Run.Totals.Decisions
	if parent.Run.Status == record.Finished {
		last--
	}
	switch needsMenu := f.all || f.pick != nil; {
	case parent.Run.Spec.Task != taskOpenFront:
		return record.Errorf(record.ErrInput, "only a match can be forked, and run %s is none", parent.Run.ID)
	case f.at < 0 || f.at > last:
		return record.Errorf(record.ErrInput, "--at must be between 0 and %d for run %s", last, parent.Run.ID)
	case needsMenu && (f.at >= len(parent.Steps) || len(parent.Steps[f.at].Offer.Menu) == 0):
		return record.Errorf(record.ErrInput, "run %s has no menu at decision %d to pick from", parent.Run.ID, f.at)
	case !f.all && (f.changed("horizon") || f.changed("jobs") || f.keep):
		return record.Errorf(record.ErrInput, "--horizon, --jobs and --keep go with --all")
	case f.horizon < 1 || f.jobs < 1:
		return record.Errorf(record.ErrInput, "--horizon and --jobs must be 1 or more")
	}
	return nil
}

// spec is the parent's match, under the flags that were given.
func (f *forkFlags) spec(a *app, parent record.Run) (record.Spec, error) {
	was := parent.Spec
	spec := record.Spec{Task: was.Task, Settings: was.Settings, Prompt: was.Prompt, ImageWidth: was.ImageWidth, Grid: was.Grid}
	if f.changed("mode") && f.prompt.mode != was.Mode {
		spec.Prompt, spec.ImageWidth, spec.Grid = nil, 0, 0 // they were for the other mode
	} else {
		f.prompt.mode = was.Mode
		if !f.changed("manual") {
			f.prompt.manual = was.Manual
		}
	}
	f.play.apply(&spec)
	if err := cmp.Or(f.prompt.apply(&spec), f.limits.apply(&spec), f.applyGame(a, parent, &spec)); err != nil {
		return spec, err
	}
	err := f.applyAgent(a, parent, &spec)
	return spec, err
}

func (f *forkFlags) applyGame(a *app, parent record.Run, spec *record.Spec) error {
	practice := parent.Setup.Game == record.Practice
	if f.game.game = cmp.Or(f.game.game, parent.Spec.Where); f.game.game == "" && practice {
		f.game.game = record.Practice
	}
	if f.all && !f.changed("view") {
		f.game.view = "off"
	}
	err := f.game.apply(a, spec)
	switch {
	case err != nil:
		return err
	case practice && spec.Where != "":
		return record.Errorf(record.ErrInput, "run %s was played in the practice arena: drop --game", parent.ID)
	case !practice && spec.Where == "":
		return record.Errorf(record.ErrInput, "run %s was played on OpenFront: name the game with --game or OFB_GAME", parent.ID)
	}
	return nil
}

func (f *forkFlags) applyAgent(a *app, parent record.Run, spec *record.Spec) (err error) {
	was := parent.Spec
	switch {
	case f.agent.given():
	case f.all:
		f.agent.agent = "hold"
	// An imported run's agent is never used: its author could have named any command or endpoint.
	case parent.Origin == "" && !strings.HasPrefix(was.Agent, external.MCPPrefix):
		spec.Agent, spec.Model = was.Agent, was.Model
		if was.Program != nil {
			spec.Program, err = external.Describe(was.Agent, *was.Program)
		}
		return err
	}
	return f.agent.apply(a, spec)
}
