package main

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ofb-project/ofb/harness"
	"github.com/ofb-project/ofb/record"
)

type runFlags struct {
	task   string
	dryRun bool

	game     gameFlags
	scenario scenarioFlags
	site     siteFlags
	prompt   promptFlags
	agent    agentFlags
	limits   limitFlags
	play     playFlags
}

func (a *app) runCommand() *cobra.Command {
	var f runFlags
	cmd := &cobra.Command{
		Use:   "run [REQUEST]",
		Short: "Play one match, or carry out one request",
		Example: "  ofb run                                  greedy plays the practice arena\n" +
			"  ofb run --game ~/openfront --agent hold  a control plays the real game\n" +
			"  ofb run --game ~/openfront --model M --provider P\n" +
			`  ofb run --task hackernews "upvote the servo story"`,
		Annotations: map[string]string{playsRun: "yes"},
		RunE: func(cmd *cobra.Command, args []string) error {
			spec, err := f.spec(a, strings.Join(args, " "))
			if err != nil {
				return err
			}
			if f.dryRun {
				return f.scenario.file.Locate(a.dryRun(cmd.Context(), &f.play.browserFlags, spec))
			}
			run := record.Run{Version: version(), Spec: spec}
			err = a.play(cmd.Context(), &f.play, run, func(ctx context.Context, job harness.Job) (record.Run, error) {
				return harness.Run(ctx, job, run)
			})
			return f.scenario.file.Locate(err)
		},
	}
	fs := cmd.Flags()
	fs.SortFlags = false
	choiceVar(fs, &f.task, "task", taskOpenFront, "what to do", taskOpenFront, taskHackerNews)
	f.game.add(fs, "on")
	f.scenario.add(fs)
	f.site.add(fs)
	f.prompt.add(fs)
	f.agent.add(fs)
	f.limits.add(fs)
	f.play.add(fs)
	fs.BoolVar(&f.dryRun, "dry-run", false, "print the first request, and neither send nor store it")
	return cmd
}

func (f *runFlags) spec(a *app, request string) (record.Spec, error) {
	spec := record.Spec{Task: f.task}
	f.play.apply(&spec)
	if err := f.prompt.apply(&spec); err != nil {
		return spec, err
	}
	if err := f.limits.apply(&spec); err != nil {
		return spec, err
	}
	if err := f.applyTask(a, &spec, request); err != nil {
		return spec, err
	}
	err := f.agent.apply(a, &spec)
	return spec, err
}

// applyTask fills in what belongs to the task: Where and Settings.
func (f *runFlags) applyTask(a *app, spec *record.Spec, request string) error {
	if spec.Task == taskHackerNews {
		return f.applyRequest(spec, request)
	}
	if f.site != (siteFlags{}) {
		return record.Errorf(record.ErrInput, "--site and --target go with --task hackernews")
	}
	if request != "" {
		return record.Errorf(record.ErrInput, "a match takes no request, but got %q: requests go with --task hackernews", request)
	}
	if err := f.game.apply(a, spec); err != nil {
		return err
	}
	if source, ok := strings.CutPrefix(f.agent.agent, agentReplay); ok {
		return a.replayScenario(spec, source, f.scenario)
	}
	return f.scenario.apply(spec)
}
