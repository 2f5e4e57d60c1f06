package main

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ofb-project/ofb/harness"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/record/store"
)

// The parts of the benchmark.
const (
	benchMatch  = "match"
	benchView   = "view"
	benchWait   = "wait"
	benchVisual = "visual"
	benchEval   = "eval"
)

var benchParts = []string{benchMatch, benchView, benchWait, benchVisual, benchEval}

// benchmark measures ofb in a store of its own, which it then removes.
type benchmark struct {
	*app
	game             gameFlags
	browser          browserFlags
	scenarios, parts []string
	rounds, matches  int

	base     record.Spec
	dir      string
	db       *store.Store
	browsers *harness.Pool
}

type benchReport struct {
	Game    string       `json:"game"`
	Cores   int          `json:"cores"`
	Rounds  int          `json:"rounds"`
	Matches []matchTimes `json:"matches,omitempty"`
	Visual  *visualTimes `json:"visual,omitempty"`
	Eval    *evalTimes   `json:"eval,omitempty"`
}

func (a *app) benchCommand() *cobra.Command {
	b := benchmark{app: a}
	cmd := &cobra.Command{
		Use:   "bench",
		Short: "Measure ofb against the bare engine",
		Long: "Bench plays greedy's match in each scenario, and times it in turn with the engine alone on the same turns.\n" +
			"It contacts no model and stores nothing. Run it on an idle machine; all parts take about 13 minutes on two cores.",
		Example: "  ofb bench --game ~/openfront --parts match --scenario japan",
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return b.run(cmd.Context()) },
	}
	fs := cmd.Flags()
	fs.SortFlags = false
	fs.StringVar(&b.game.game, "game", "", "OpenFront checkout or build `DIR`, its URL, or \"practice\"; or $OFB_GAME")
	fs.StringSliceVar(&b.scenarios, "scenario", nil, "`NAMES` or files of scenarios (default japan-v5,twelve-03,twelve-07)")
	fs.StringSliceVar(&b.parts, "parts", benchParts, "`PARTS` to measure")
	fs.IntVar(&b.rounds, "rounds", 3, "take the median of `N` rounds")
	fs.IntVar(&b.matches, "matches", 16, "play `N` matches at once in the eval part")
	b.browser.add(fs)
	return cmd
}

func (b *benchmark) run(ctx context.Context) (err error) {
	if b.rounds < 1 || b.matches < 1 || slices.ContainsFunc(b.parts, func(p string) bool { return !slices.Contains(benchParts, p) }) {
		return record.Errorf(record.ErrInput, "--rounds and --matches take 1 or more, and --parts any of %s", strings.Join(benchParts, ","))
	}
	b.base = record.Spec{Task: taskOpenFront, Mode: modeHarness, Agent: "greedy", Driver: b.browser.driver}
	if err := b.game.apply(b.app, &b.base); err != nil {
		return err
	}
	if b.dir, err = os.MkdirTemp("", "ofb-bench-"); err != nil {
		return err
	}
	defer os.RemoveAll(b.dir)
	if b.db, err = store.Open(b.dir); err != nil {
		return err
	}
	defer b.db.Close()
	b.browsers = b.browser.pool(b.app)
	defer b.browsers.Close()
	report, err := b.measure(ctx)
	if err != nil {
		return err
	}
	if b.json {
		return b.printJSON(report)
	}
	b.printReport(report)
	return nil
}

func (b *benchmark) wants(part string) bool { return slices.Contains(b.parts, part) }

func (b *benchmark) measure(ctx context.Context) (report benchReport, err error) {
	report = benchReport{Game: "openfront", Cores: runtime.GOMAXPROCS(0), Rounds: b.rounds}
	defaults := []string{"japan-v5", "twelve-03", "twelve-07"}
	if b.base.Where == "" {
		report.Game, defaults = "practice, not OpenFront", []string{record.Practice}
	}
	if b.scenarios == nil {
		b.scenarios = defaults
	}
	for _, name := range b.scenarios {
		if !b.wants(benchMatch) && !b.wants(benchView) && !b.wants(benchWait) {
			break
		}
		times, err := b.timeMatch(ctx, name)
		if err != nil {
			return report, fmt.Errorf("%s: %w", name, err)
		}
		report.Matches = append(report.Matches, times)
	}
	if b.wants(benchVisual) {
		if report.Visual, err = b.timeVisual(ctx, b.scenarios[0]); err != nil {
			return report, err
		}
	}
	if b.wants(benchEval) {
		b.browsers.Close()
		report.Eval, err = b.timeEval(ctx, b.scenarios[0])
	}
	return report, err
}

func (b *benchmark) spec(name string) (record.Spec, error) {
	spec := b.base
	err := (&scenarioFlags{name: name}).apply(&spec)
	return spec, err
}

// self runs this program again, on the same game, and decodes the JSON that it prints.
func (b *benchmark) self(ctx context.Context, out any, args ...string) error {
	program, err := os.Executable()
	if err != nil {
		return err
	}
	cmd := exec.CommandContext(ctx, program, append(args, "--json", "--game", cmp.Or(b.base.Where, record.Practice), "--driver", b.browser.driver)...)
	var log strings.Builder
	cmd.Env, cmd.Stderr = b.environ, &log
	printed, err := cmd.Output()
	if err != nil {
		return fmt.Errorf("ofb %s: %w: %s", args[0], err, log.String()[max(0, log.Len()-500):])
	}
	return json.Unmarshal(printed, out)
}

func (b *benchmark) printReport(r benchReport) {
	b.printf("Game: %s. %s; medians of %s. Times are seconds, with their ratio to the bare engine.\n", r.Game, count(r.Cores, "core"), count(r.Rounds, "round"))
	for _, m := range r.Matches {
		b.printf("\n%s: %d ticks, %d decisions, %d MB at most\n", m.Scenario, m.Ticks, m.Decisions, m.MemoryMB)
		b.printTable(m.rows())
	}
	if v := r.Visual; v != nil {
		b.printf("\nVisual step: %.2f s a screenshot, %.2f× one frame and its PNG (%.2f s; %.2f s as the client draws it)\n",
			v.Screenshot, v.Screenshot/v.Frame, v.Frame, v.StockFrame)
	}
	if e := r.Eval; e != nil {
		b.printf("\nEvaluation: %d matches, %d calls of a model that takes 1 s\n", e.Matches, e.Calls)
		b.printf("at once %.0f s, one after another %.0f s: %.1f× faster, %d MB a match, with the same hashes\n",
			e.Together, e.Serial, e.Serial/e.Together, e.MemoryMB/e.Matches)
	}
}
