package main

import (
	"cmp"
	"context"
	"fmt"
	"math"

	"github.com/spf13/cobra"

	"github.com/ofb-project/ofb/eval/probe"
	"github.com/ofb-project/ofb/guard"
	"github.com/ofb-project/ofb/internal/console"
	"github.com/ofb-project/ofb/record"
)

func (a *app) probeCommand() *cobra.Command {
	var decisions int
	var dryRun bool
	cmd := &cobra.Command{
		Use:   "probe",
		Short: "Test what a model's providers advertise, and compare them",
		Long: "Probe sends each provider decisions from a match that greedy plays, then tempts the model to break\n" +
			"the schema and the output limit. It prints what it may spend before it sends anything.\n" +
			"--provider takes a list with commas, or `all` for every provider that fits.",
		Example: "  ofb probe --model M --provider all\n  ofb probe --model M --base-url http://127.0.0.1:8080/v1",
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return a.probe(cmd.Context(), decisions, dryRun) },
	}
	fs := cmd.Flags()
	a.modelFlags(fs)
	choiceVar(fs, &a.condition.Mode, "mode", "", "with visual, also send pictures to learn which --grid the model points in", record.HarnessMode, record.VisualMode)
	fs.IntVar(&a.condition.ImageWidth, "image-width", 0, "shrink those pictures to `N` pixels wide (default 1280)")
	fs.IntVar(&decisions, "decisions", probe.DefaultDecisions, "send each provider `N` ordinary decisions")
	optionalVar(fs, fs.Float64Var, &a.condition.MaxMatchCost, "max-cost", guard.DefaultLimits.MaxCostUSD, "stop before the whole probe may cost more than `USD`; 0 for no limit")
	fs.BoolVar(&dryRun, "dry-run", false, "print what it may spend, and send nothing")
	a.machineFlags(fs, "off")
	a.scenarioFlags(fs)
	return cmd
}

func (a *app) probe(ctx context.Context, decisions int, dryRun bool) error {
	spec, _, err := a.match("", "")
	if err := cmp.Or(err, a.condition.Apply(a.job.Registry, &spec)); err != nil {
		return err
	}
	probes, err := probe.Survey(ctx, a.job, &a.keys, spec, decisions)
	if err != nil {
		return err
	}
	if spec.Where == "" {
		a.Note("The decisions come from the practice arena. Pass --game for OpenFront's, whose size and cost differ.")
	}
	limits, reports := a.announce(probes, spec.Limits), []probe.Report{}
	if !dryRun {
		reports, err = probe.RunAll(ctx, probes, guard.NewBudget(limits, nil))
	}
	if a.json {
		return cmp.Or(a.PrintJSON(map[string]any{"model": spec.Model.Name, "practice": spec.Where == "", "max_cost_usd": limits.MaxCostUSD, "providers": reports}), err)
	}
	if len(reports) > 0 {
		a.PrintTable(probe.Table(reports))
		a.Printf("\n")
	}
	for _, r := range reports {
		a.Printf("%s\n", console.OneLine(r.Details()))
	}
	return err
}

// announce says what the probes may spend, and returns the limits that make it true.
func (a *app) announce(probes []*probe.Probe, limits record.Limits) record.Limits {
	var worst record.Usage
	for _, each := range probes {
		worst.Add(each.WorstCase())
	}
	most := math.Ceil(worst.CostUSD*1e4) / 1e4
	work := fmt.Sprintf("%d requests to %s", probes[0].Requests()*len(probes), count(len(probes), "provider"))
	switch {
	case worst.CostUnknown:
		a.Notef("%s may use up to %d tokens. The server lists no prices, so the cost is unknown.", work, worst.PromptTokens+worst.CompletionTokens)
	case limits.MaxCostUSD > 0 && most > limits.MaxCostUSD:
		a.Notef("%s may spend up to $%g, where --max-cost stops them. Their worst case is $%.4f.", work, limits.MaxCostUSD, most)
	default:
		a.Notef("%s may spend up to $%.4f.", work, most)
		limits.MaxCostUSD = cmp.Or(most, limits.MaxCostUSD)
	}
	return limits
}
