package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/ofb-project/ofb/eval/bench"
)

func (a *app) benchCommand() *cobra.Command {
	var b bench.Benchmark
	cmd := &cobra.Command{
		Use:   "bench",
		Short: "Measure ofb against the bare engine",
		Long: "Bench plays greedy's match in each scenario, and times it in turn with the engine alone on the same turns.\n" +
			"It contacts no model and stores nothing. Run it on an idle machine; all parts take about 13 minutes on two cores.",
		Example: "  ofb bench --game ~/openfront --parts match --scenario japan",
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return a.bench(cmd.Context(), &b) },
	}
	fs := cmd.Flags()
	a.gameFlag(fs)
	fs.StringSliceVar(&b.Scenarios, "scenario", nil, "`NAMES` or files of scenarios (default japan-v5,twelve-03,twelve-07)")
	fs.StringSliceVar(&b.Parts, "parts", bench.Parts, "`PARTS` to measure")
	fs.IntVar(&b.Rounds, "rounds", 3, "take the median of `N` rounds")
	fs.IntVar(&b.Matches, "matches", 16, "play `N` matches at once in the eval part")
	a.browserFlags(fs)
	return cmd
}

func (a *app) bench(ctx context.Context, b *bench.Benchmark) (err error) {
	b.Job, b.Environ = a.job, a.environ
	b.Hooks.Notify = a.Note
	if b.Machine, err = a.machine(); err != nil {
		return err
	}
	r, err := b.Run(ctx)
	switch {
	case err != nil:
		return err
	case a.json:
		return a.PrintJSON(r)
	}
	a.Printf("Game: %s. %s; medians of %s. Times are seconds, with their ratio to the bare engine.\n", r.Game, count(r.Cores, "core"), count(r.Rounds, "round"))
	for _, m := range r.Matches {
		a.Printf("\n%s: %d ticks, %d decisions, %d MB at most\n", m.Scenario, m.Ticks, m.Decisions, m.MemoryMB)
		a.PrintTable(m.Table())
	}
	if v := r.Visual; v != nil {
		a.Printf("\nVisual step: %.2f s a screenshot, %.2f× one frame and its PNG (%.2f s; %.2f s as the client draws it)\n",
			v.Screenshot, v.Screenshot/v.Frame, v.Frame, v.StockFrame)
	}
	if s := r.Seats; s != nil {
		a.Printf("\n%d seats on %s, %d ticks: %.2f s with instant agents, %.2f× the bare engine's %.2f s (start %.2f, menus %.2f, play %.2f, rest %.2f)\n",
			s.Seats, s.Scenario, s.Ticks, s.Instant.Total, s.Instant.Total/s.Bare, s.Bare, s.Instant.Start, s.Instant.Menus, s.Instant.Play, s.Instant.Rest)
		a.Printf("with a model that takes 1 s in each seat, a decision takes %.2f s\n", s.Decision)
	}
	if e := r.Eval; e != nil {
		a.Printf("\nEvaluation: %d matches, %d calls of a model that takes 1 s\n", e.Matches, e.Calls)
		a.Printf("at once %.0f s, one after another %.0f s: %.1f× faster, %d MB a match, with the same hashes\n",
			e.Together, e.Serial, e.Serial/e.Together, e.MemoryMB/e.Matches)
	}
	return nil
}
