package main

import (
	"context"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/ofb-project/ofb/eval"
	"github.com/ofb-project/ofb/harness"
	"github.com/ofb-project/ofb/record"
)

type resumeFlags struct {
	game    string
	limits  limitFlags
	timeout timeoutFlag
	play    playFlags
}

func (a *app) resumeCommand() *cobra.Command {
	var f resumeFlags
	cmd := &cobra.Command{
		Use:   "resume RUN",
		Short: "Continue a match that was interrupted, stopped or failed",
		Long: "Resume replays a run's stored turns, checks their hashes, and plays on with the same agent.\n" +
			"No stored reply is paid for twice. The run keeps its limits on cost and tokens unless\n" +
			"you give new ones, which count from its start. Its limit on decisions is lifted.\n" +
			"A run of an evaluation keeps all its limits, and stays under the evaluation's cap.",
		Args:        cobra.ExactArgs(1),
		Annotations: map[string]string{playsRun: "yes"},
		RunE: func(cmd *cobra.Command, args []string) error {
			db, err := a.existingStore()
			if err != nil {
				return err
			}
			run, err := db.Run(args[0])
			if err != nil {
				return err
			}
			if run.Spec, err = f.spec(run, cmd.Flags()); err != nil {
				return err
			}
			return a.play(cmd.Context(), &f.play, run, func(ctx context.Context, job harness.Job) (record.Run, error) {
				if run.Trial != nil {
					return eval.Resume(ctx, job, run)
				}
				return harness.Resume(ctx, job, run.ID, run.Spec)
			})
		},
	}
	fs := cmd.Flags()
	fs.SortFlags = false
	fs.StringVar(&f.game, "game", "", "the game's `DIR` or URL, if it has moved")
	f.limits.add(fs)
	f.timeout.add(fs)
	f.play.add(fs)
	return cmd
}

// spec is the run's own, changed only by flags that were given.
func (f *resumeFlags) spec(run record.Run, fs *pflag.FlagSet) (record.Spec, error) {
	spec := run.Spec
	err := harness.Resumable(run)
	if err != nil {
		return spec, err
	}
	if run.Trial != nil {
		if fs.Changed("max-cost") || fs.Changed("max-tokens") || fs.Changed("max-decisions") || fs.Changed("timeout") && spec.Program != nil {
			return spec, record.Errorf(record.ErrInput, "run %s is a trial of the evaluation %s, and keeps its limits: "+
				"to raise the evaluation's cap, repeat its `ofb eval` command with a higher --max-cost", run.ID, run.Trial.Eval)
		}
		f.limits.Limits = spec.Limits
	}
	if !fs.Changed("max-cost") {
		f.limits.MaxCostUSD = spec.Limits.MaxCostUSD
	}
	if !fs.Changed("max-tokens") {
		f.limits.MaxTokens = spec.Limits.MaxTokens
	}
	if !fs.Changed("driver") {
		f.play.driver = spec.Driver
	}
	f.play.apply(&spec)
	f.timeout.apply(&spec)
	if f.game != "" {
		if spec.Where, err = gameLocation(f.game); err != nil {
			return spec, err
		}
	}
	err = f.limits.apply(&spec)
	return spec, err
}
