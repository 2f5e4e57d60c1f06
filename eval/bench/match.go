package bench

import (
	"context"
	"fmt"
	"time"

	"github.com/ofb-project/ofb/baselines/visual"
	"github.com/ofb-project/ofb/browser"
	"github.com/ofb-project/ofb/harness"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks"
	"github.com/ofb-project/ofb/tasks/openfront"
	"github.com/ofb-project/ofb/tasks/openfront/archive"
)

// matchTimes holds one scenario's medians, in seconds.
type matchTimes struct {
	Scenario  string `json:"scenario"`
	Ticks     int    `json:"ticks"`
	Decisions int    `json:"decisions"`
	// MemoryMB is ofb, the driver and the browser together, with the view off.
	MemoryMB int     `json:"memory_mb"`
	Bare     float64 `json:"bare_engine_s"`
	ViewOff  Phases  `json:"view_off,omitzero"`
	Process  float64 `json:"whole_process_s,omitempty"`
	ViewOn   Phases  `json:"view_on,omitzero"`
	// Waiting has the view on and a slow model, and leaves out the page's start and the model's own time.
	Waiting Phases `json:"slow_model,omitzero"`
}

// Table has a row for each way of playing, under a header.
func (m matchTimes) Table() [][]string {
	rows := [][]string{{"", "TIME", "RATIO", "START", "MENUS", "PLAY", "REST"}}
	add := func(name string, p Phases) {
		row := []string{name, fmt.Sprintf("%.2f", p.Total), fmt.Sprintf("%.2f×", p.Total/m.Bare)}
		for _, phase := range []float64{p.Start, p.Menus, p.Play, p.Rest} {
			if p.Play > 0 {
				row = append(row, fmt.Sprintf("%.2f", phase))
			}
		}
		if p.Total > 0 {
			rows = append(rows, row)
		}
	}
	add("bare engine", Phases{Total: m.Bare})
	add("view off, running browser", m.ViewOff)
	add("view off, whole process", Phases{Total: m.Process})
	add("view on, running browser", m.ViewOn)
	add("view on, added to a 1 s model", m.Waiting)
	return rows
}

// timeMatch plays the match once for its turns and its memory, then times each way of playing it in turn.
func (b *Benchmark) timeMatch(ctx context.Context, name string) (matchTimes, error) {
	spec, err := b.spec(name)
	if err != nil {
		return matchTimes{}, err
	}
	var first record.Run
	memory, err := peakMemory(func() (err error) {
		first, _, err = b.play(ctx, 0, spec)
		return err
	})
	if err != nil {
		return matchTimes{}, err
	}
	var rounds []matchTimes
	for round := range b.Rounds {
		b.notify("%s: round %d of %d", name, round+1, b.Rounds)
		times, err := b.round(ctx, name, first, round == 0)
		if err != nil {
			return matchTimes{}, err
		}
		rounds = append(rounds, times)
	}
	return matchTimes{
		Scenario: name, Ticks: first.Result.Match.Ticks, Decisions: first.Totals.Decisions, MemoryMB: memory,
		Bare:    median(rounds, func(m matchTimes) float64 { return m.Bare }).Bare,
		ViewOff: median(rounds, func(m matchTimes) float64 { return m.ViewOff.Total }).ViewOff,
		Process: median(rounds, func(m matchTimes) float64 { return m.Process }).Process,
		ViewOn:  median(rounds, func(m matchTimes) float64 { return m.ViewOn.Total }).ViewOn,
		Waiting: rounds[0].Waiting,
	}, nil
}

// round takes one sample of each part. The slow model's match is long enough to be taken only once.
func (b *Benchmark) round(ctx context.Context, name string, first record.Run, slowToo bool) (t matchTimes, err error) {
	if t.Bare, err = b.bare(ctx, first); err != nil {
		return t, err
	}
	again := func(view bool, wait time.Duration) (Phases, error) {
		spec := first.Spec
		spec.View = view
		run, phases, err := b.play(ctx, wait, spec)
		if err != nil {
			return phases, err
		}
		return phases, sameEnd(first, run.Result.Match.FinalHash)
	}
	if b.wants("match") {
		if t.ViewOff, err = again(false, 0); err != nil {
			return t, err
		}
		if t.Process, err = b.process(ctx, name, first); err != nil {
			return t, err
		}
	}
	if b.wants("view") {
		if t.ViewOn, err = again(true, 0); err != nil {
			return t, err
		}
	}
	if b.wants("wait") && slowToo && name == b.Scenarios[0] {
		t.Waiting, err = again(true, time.Second)
		waited := float64(first.Totals.Decisions)
		t.Waiting.Total, t.Waiting.Start, t.Waiting.Rest = t.Waiting.Total-t.Waiting.Start-waited, 0, t.Waiting.Rest-waited
	}
	return t, err
}

func sameEnd(first record.Run, hash float64) error {
	if want := first.Result.Match.FinalHash; hash != want {
		return record.Errorf(record.ErrRejected, "the same match ended on the hash %.0f, and then on %.0f", want, hash)
	}
	return nil
}

// play returns the first seat of a match, whose agent is slowed by wait.
func (b *Benchmark) play(ctx context.Context, wait time.Duration, specs ...record.Spec) (run record.Run, phases Phases, err error) {
	job, free, err := b.Wire(ctx, specs...)
	if err != nil {
		return run, phases, err
	}
	defer free()
	agent, watch := job.Agent, &stopwatch{Task: job.Task}
	job.Task, job.Agent = watch, tasks.AgentFunc(func(ctx context.Context, q *tasks.Question) (record.Attempt, error) {
		time.Sleep(wait)
		return agent.Answer(ctx, q)
	})
	phases, err = watch.time(func() (err error) {
		runs := make([]record.Run, len(specs))
		for i, spec := range specs {
			runs[i].Spec = spec
		}
		if runs, err = harness.RunSeats(ctx, job, runs); err == nil {
			run = runs[0]
		}
		return err
	})
	return run, phases, err
}

// bare times the engine's own tick loop on a run's turns.
func (b *Benchmark) bare(ctx context.Context, run record.Run) (seconds float64, err error) {
	seats, err := b.Store.Bundles(run.ID)
	if err != nil {
		return 0, err
	}
	game, err := archive.GameOf(seats...)
	if err != nil {
		return 0, err
	}
	task, err := openfront.New(ctx, run.Spec)
	if err != nil {
		return 0, err
	}
	defer task.Close()
	err = b.Browsers.Use(ctx, func(chromium *browser.Browser) error {
		took, err := task.Race(ctx, chromium, game.Turns, game.Info.NumTurns)
		seconds = took.Seconds()
		return err
	})
	return seconds, err
}

func (b *Benchmark) process(ctx context.Context, name string, first record.Run) (float64, error) {
	var ended struct {
		FinalHash float64 `json:"final_hash"`
	}
	began := time.Now()
	if err := b.self(ctx, &ended, "run", "--data", b.Store.Dir(), "--scenario", name, "--agent", string(first.Spec.Agent), "--view", "off"); err != nil {
		return 0, err
	}
	return time.Since(began).Seconds(), sameEnd(first, ended.FinalHash)
}

// visualTimes holds the medians of visual.Cost, in seconds.
type visualTimes struct {
	Screenshot float64 `json:"screenshot_s"`
	Frame      float64 `json:"frame_s"`
	StockFrame float64 `json:"stock_frame_s"`
}

func (b *Benchmark) timeVisual(ctx context.Context, name string) (*visualTimes, error) {
	const decisionsPerRound = 5
	b.notify("%s: visual steps", name)
	spec, err := b.spec(name)
	if err != nil {
		return nil, err
	}
	spec.Mode, spec.View = record.VisualMode, true
	task, err := visual.New(ctx, spec)
	if err != nil {
		return nil, err
	}
	defer task.Close()
	var cost visual.Cost
	err = b.Browsers.Use(ctx, func(chromium *browser.Browser) error {
		cost, err = task.Measure(ctx, chromium, decisionsPerRound*b.Rounds)
		return err
	})
	return &visualTimes{cost.Screenshot.Seconds(), cost.Frame.Seconds(), cost.StockFrame.Seconds()}, err
}
