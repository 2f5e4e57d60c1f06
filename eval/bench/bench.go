// Package bench is `ofb bench`: it times ofb against the bare engine.
package bench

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

	"github.com/ofb-project/ofb/harness"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/record/store"
	"github.com/ofb-project/ofb/tasks/openfront"
)

// Parts lists what can be measured.
var Parts = []string{"match", "view", "wait", "visual", "seats", "eval"}

// Benchmark measures ofb in a store of its own, which it then removes. This program must be ofb, since it runs itself again.
type Benchmark struct {
	// Job has the Registry, the Browsers and Hooks.Notify.
	harness.Job
	Machine          record.Machine
	Environ          []string
	Scenarios, Parts []string
	Rounds, Matches  int
}

// Report is what was measured.
type Report struct {
	Game    string       `json:"game"`
	Cores   int          `json:"cores"`
	Rounds  int          `json:"rounds"`
	Matches []matchTimes `json:"matches,omitempty"`
	Visual  *visualTimes `json:"visual,omitempty"`
	Seats   *seatTimes   `json:"seats,omitempty"`
	Eval    *evalTimes   `json:"eval,omitempty"`
}

// Run measures the parts.
func (b *Benchmark) Run(ctx context.Context) (_ Report, err error) {
	if b.Rounds < 1 || b.Matches < 1 || slices.ContainsFunc(b.Parts, func(p string) bool { return !slices.Contains(Parts, p) }) {
		return Report{}, record.BadInput("--rounds and --matches take 1 or more, and --parts any of %s", strings.Join(Parts, ","))
	}
	dir, err := os.MkdirTemp("", "ofb-bench-")
	if err != nil {
		return Report{}, err
	}
	defer os.RemoveAll(dir)
	if b.Store, err = store.Open(dir); err != nil {
		return Report{}, err
	}
	defer b.Store.Close()
	return b.measure(ctx)
}

func (b *Benchmark) notify(format string, args ...any) { b.Hooks.Notify(fmt.Sprintf(format, args...)) }

func (b *Benchmark) wants(part string) bool { return slices.Contains(b.Parts, part) }

func (b *Benchmark) measure(ctx context.Context) (report Report, err error) {
	report = Report{Game: "openfront", Cores: runtime.GOMAXPROCS(0), Rounds: b.Rounds}
	defaults, shared := []string{"japan-v5", "twelve-03", "twelve-07"}, "versus-1"
	if b.Machine.Where == "" {
		report.Game, defaults, shared = "practice, not OpenFront", []string{record.Practice}, record.Practice
	}
	if b.Scenarios == nil {
		b.Scenarios = defaults
	} else if len(b.Scenarios) > 0 {
		shared = b.Scenarios[0]
	}
	for _, name := range b.Scenarios {
		if !b.wants("match") && !b.wants("view") && !b.wants("wait") {
			break
		}
		times, err := b.timeMatch(ctx, name)
		if err != nil {
			return report, fmt.Errorf("%s: %w", name, err)
		}
		report.Matches = append(report.Matches, times)
	}
	if b.wants("visual") {
		if report.Visual, err = b.timeVisual(ctx, b.Scenarios[0]); err != nil {
			return report, err
		}
	}
	if b.wants("seats") {
		if report.Seats, err = b.timeSeats(ctx, shared); err != nil {
			return report, err
		}
	}
	if b.wants("eval") {
		b.Browsers.Close()
		report.Eval, err = b.timeEval(ctx, b.Scenarios[0])
	}
	return report, err
}

func (b *Benchmark) spec(name string) (record.Spec, error) {
	spec := record.Spec{Task: openfront.Name, Mode: record.HarnessMode, Agent: "greedy", Machine: b.Machine}
	s, err := openfront.Scenario(name, "", b.Machine)
	if err == nil {
		spec.Settings, err = s.Settings(s.Seed)
	}
	return spec, err
}

// self runs this program again, on the same game, and decodes the JSON that it prints.
func (b *Benchmark) self(ctx context.Context, out any, args ...string) error {
	program, err := os.Executable()
	if err != nil {
		return err
	}
	cmd := exec.CommandContext(ctx, program, append(args, "--json", "--game", cmp.Or(b.Machine.Where, record.Practice), "--driver", b.Machine.Driver)...)
	var log strings.Builder
	cmd.Env, cmd.Stderr = b.Environ, &log
	printed, err := cmd.Output()
	if err != nil {
		return fmt.Errorf("ofb %s: %w: %s", args[0], err, log.String()[max(0, log.Len()-500):])
	}
	return json.Unmarshal(printed, out)
}
