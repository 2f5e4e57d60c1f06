package main

import (
	"cmp"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ofb-project/ofb/eval/files"
	"github.com/ofb-project/ofb/guard"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks"
	"github.com/ofb-project/ofb/tasks/hackernews"
	"github.com/ofb-project/ofb/tasks/openfront"
)

func (a *app) runCommand() *cobra.Command {
	var task, site, target string
	var dryRun bool
	cmd := &cobra.Command{
		Use:   "run [REQUEST]",
		Short: "Play one match, or carry out one request",
		Example: "  ofb run                                  greedy plays the practice arena\n" +
			"  ofb run --game ~/openfront --agent hold  a control plays the real game\n" +
			"  ofb run --game ~/openfront --model M --provider P\n" +
			"  ofb run --game ~/openfront --scenario versus-1 --seat model:M@P --seat greedy\n" +
			`  ofb run --task hackernews "upvote the servo story"`,
		Annotations: map[string]string{playsRun: "yes"},
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			var spec record.Spec
			var s tasks.Scenario
			switch request := strings.Join(args, " "); {
			case task == hackernews.Name:
				spec, err = a.request(hackernews.Settings{Request: request, Target: target}, site)
			case site+target != "":
				err = record.BadInput("--site and --target go with --task hackernews")
			case request != "":
				err = record.BadInput("a match takes no request, but got %q: requests go with --task hackernews", request)
			case a.condition.Agent.Kind() == record.ReplayAgent:
				spec, err = a.replayedMatch(a.condition.Agent.Arg())
			default:
				spec, s, err = a.match("", "")
			}
			if err != nil {
				return err
			}
			switch runs, err := a.newRuns(spec); {
			case err != nil:
				return s.Blame(err)
			case dryRun:
				return s.Blame(a.dryRun(cmd.Context(), record.Specs(runs)))
			default:
				return s.Blame(a.play(cmd.Context(), runs))
			}
		},
	}
	fs := cmd.Flags()
	choiceVar(fs, &task, "task", openfront.Name, "what to do", openfront.Name, hackernews.Name)
	a.machineFlags(fs, "on")
	a.scenarioFlags(fs)
	// No variable stands in for --site: a real account is used only when the command line names its site.
	fs.StringVar(&site, "site", "", "with --task hackernews, the site's `URL` (default the practice site)")
	fs.StringVar(&target, "target", "", "with --task hackernews, upvote this `STORY` whatever the request's wording: words of its title, or its rank")
	a.promptFlags(fs)
	a.agentFlags(fs)
	fs.StringArrayVar(&a.seats, "seat", nil, "one `AGENT` of a shared match, as for --agent, or model:NAME[@PROVIDER]; give 2 to 8")
	a.playFlags(fs)
	fs.BoolVar(&dryRun, "dry-run", false, "print the first request of each seat, and neither send nor store it")
	return cmd
}

func (a *app) request(settings hackernews.Settings, site string) (spec record.Spec, err error) {
	if a.game+a.scenario+a.seed != "" || a.flags.Changed("view") || a.condition.Mode == record.VisualMode {
		return spec, record.BadInput("--game, --view, --scenario, --seed and --mode are for matches, not for --task hackernews")
	}
	spec = record.Spec{Task: hackernews.Name, Limits: guard.DefaultLimits, Settings: settings.JSON()}
	if spec.Driver = a.job.Browsers.Options.Driver; site != "" && site != record.Practice {
		spec.Where, err = hackernews.Origin(site)
	}
	return spec, err
}

// replayedMatch is the match of the run that a replay: agent repeats.
func (a *app) replayedMatch(source string) (record.Spec, error) {
	if a.scenario+a.seed != "" {
		return record.Spec{}, record.BadInput("a replay agent plays in its own run's scenario: drop --scenario and --seed")
	}
	spec, _, matchErr := a.match("", "")
	file, err := files.Read(&a.data, source)
	if err := cmp.Or(matchErr, err); err != nil {
		return spec, err
	}
	if file.Run.Spec.Task != openfront.Name || file.Run.Spec.Mode != record.HarnessMode {
		return spec, record.BadInput("%s holds no picks from a menu", source)
	}
	spec.Settings = file.Run.Spec.Settings
	spec.Where, err = openfront.Where(file.Run, spec.Where)
	return spec, err
}
