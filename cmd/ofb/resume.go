package main

import (
	"cmp"

	"github.com/spf13/cobra"

	"github.com/ofb-project/ofb/harness"
	"github.com/ofb-project/ofb/record"
)

func (a *app) resumeCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "resume RUN",
		Short: "Continue a match that was interrupted, stopped or failed",
		Long: "Resume replays a run's stored turns, checks their hashes, and plays on with the same agent.\n" +
			"No stored reply is paid for twice. The run keeps its limits on cost and tokens unless\n" +
			"you give new ones, which count from its start. Its limit on decisions is lifted.\n" +
			"A shared match resumes whole, and flags apply to each seat; one that has spent its budget still holds.\n" +
			"A run of an evaluation keeps all its limits, and stays under the evaluation's cap.",
		Args:        cobra.ExactArgs(1),
		Annotations: map[string]string{playsRun: "yes"},
		RunE: func(cmd *cobra.Command, args []string) error {
			db, err := a.data.Existing()
			if err != nil {
				return err
			}
			runs, err := db.Seats(args[0])
			if err != nil {
				return err
			}
			for i := range runs {
				if err := cmp.Or(harness.Resumable(runs[i]), a.amend(&runs[i])); err != nil {
					return err
				}
			}
			return a.play(cmd.Context(), runs)
		},
	}
	fs := cmd.Flags()
	fs.StringVar(&a.game, "game", "", "the game's `DIR` or URL, if it has moved")
	a.browserFlags(fs)
	a.timeoutFlag(fs)
	a.playFlags(fs)
	return cmd
}

// amend changes a run's Spec by the flags that were given.
func (a *app) amend(run *record.Run) error {
	spec, c, options := &run.Spec, a.condition, &a.job.Browsers.Options
	if run.Trial == nil {
		spec.Limits.MaxDecisions = 0
	} else if c.MaxMatchCost != nil || cmp.Or(c.MaxTokens, c.MaxDecisions) != nil || c.Timeout != 0 && spec.Program != nil {
		return record.BadInput("run %s is a trial of the evaluation %s, and keeps its limits: "+
			"to raise the evaluation's cap, repeat its `ofb eval` command with a higher --max-cost", run.ID, run.Trial.Eval)
	}
	if m := spec.Model; m != nil {
		m.TimeoutS = cmp.Or(float64(c.Timeout), m.TimeoutS)
	} else if p := spec.Program; p != nil {
		p.TimeoutS = cmp.Or(float64(c.Timeout), p.TimeoutS)
	}
	spec.Driver = cmp.Or(valueOf(a.flags, "driver"), spec.Driver)
	options.Driver = spec.Driver
	given, err := a.machine()
	if a.game != "" {
		spec.Where = given.Where
	}
	return cmp.Or(err, c.ApplyLimits(spec))
}
