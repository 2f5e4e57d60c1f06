package openenv_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/ofb-project/ofb/browser"
	"github.com/ofb-project/ofb/eval/bench"
	"github.com/ofb-project/ofb/harness"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks/openfront"
	"github.com/ofb-project/ofb/tasks/openfront/archive"
	"github.com/ofb-project/ofb/tasks/openfront/gametest"
	"github.com/ofb-project/ofb/tasks/openfront/scenario"
)

// BenchmarkEpisode times, at a client, a warm reset to decision 30 of a stored match of expert's, and the 20 steps that followed in it.
// The yardsticks are the same reset by a replay, and the bare engine on those steps' turns. Both play them once before they are timed.
func BenchmarkEpisode(b *testing.B) {
	const from, steps = 30, 20
	for _, name := range []string{"japan", "twelve-03", "twelve-07"} {
		b.Run(name, func(b *testing.B) {
			game, s := gametest.Real(b), gametest.Scenario(b, name)
			r := newRig(b, game, s).start(b)
			c, job, spec := r.dial(b), r.Job, gametest.Spec(game, s)
			job.Store, _ = r.Data.Open()
			spec.Agent, spec.Limits.MaxDecisions = "expert", from+steps
			run, _ := harness.Run(b.Context(), job, record.Run{Spec: spec})
			played, err := job.Store.Bundle(run.ID)
			if check(b, err); run.Status != record.Stopped {
				b.Fatal(run.Reason)
			}
			reset := func() { c.reset(`{"run":"last","decision":%d,"horizon":%d}`, from, steps) }
			play := func() {
				var last gjson.Result
				for _, step := range played.Steps[from:] {
					last = c.must("step", step.Attempts[0].Reply.Text)
				}
				if hash := last.Get("observation.result.final_hash").Num; hash != run.Result.Match.FinalHash {
					b.Fatalf("the episode ends on the hash %.0f, and the run on %.0f", hash, run.Result.Match.FinalHash)
				}
			}
			var replay, warm, stepping, bare float64
			for b.Loop() {
				replay += seconds(reset)
				play()
				warm += seconds(reset)
				stepping += seconds(play)
				r.Episodes.Close()
				bare += race(b, played, from)
			}
			for unit, value := range map[string]float64{"ms/replay": replay, "ms/reset": warm, "ms/step": stepping / steps, "ms/ticks": bare / steps} {
				b.ReportMetric(1000*value/float64(b.N), unit)
			}
			b.ReportMetric(warm/replay, "reset/replay")
			b.ReportMetric(stepping/bare, "step/ticks")
		})
	}
}

func seconds(work func()) float64 {
	began := time.Now()
	work()
	return time.Since(began).Seconds()
}

// race returns the seconds that the bare engine takes over a run's turns from a decision on, the second time.
func race(b *testing.B, played record.Bundle, from int) (took float64) {
	ctx := b.Context()
	game, err := archive.GameOf(played)
	check(b, err)
	task, err := openfront.New(ctx, played.Run.Spec)
	check(b, err)
	defer task.Close()
	check(b, browsers.Use(ctx, func(chromium *browser.Browser) error {
		match, err := task.Start(ctx, chromium)
		check(b, err)
		defer match.Close()
		engine := match.Client.Actor
		_, err = engine.Race(ctx, game.Turns, played.Steps[from].Offer.Tick)
		check(b, err)
		saved, err := engine.Save(ctx)
		for range 2 {
			check(b, err)
			check(b, engine.Restore(ctx, saved))
			var d time.Duration
			d, err = engine.Race(ctx, game.Turns, played.Run.Result.Match.Ticks)
			took = d.Seconds()
		}
		return err
	}))
	return took
}

// BenchmarkMemory plays 1,000 episodes of two decisions, each over a connection of its own, with room for four matches.
// Every 25th has a new seed, and every 100th client vanishes. It weighs this process with the driver and the browser.
func BenchmarkMemory(b *testing.B) {
	s := scenario.Defaults()
	s.Map, s.Size = "Japan", "Compact"
	r := newRig(b, gametest.Real(b), s)
	r.Limit = 4
	r.start(b)
	for b.Loop() {
		for episode := 1; episode <= 1000; episode++ {
			c := r.dial(b)
			if step := c.reset(`{"seed":%d,"decision":3,"horizon":2}`, episode/25); episode%100 != 10 {
				c.finish(step)
			}
			check(b, c.conn.CloseNow())
			if episode%200 == 0 {
				b.ReportMetric(float64(bench.Megabytes()), fmt.Sprintf("MB@%04d", episode))
			}
		}
	}
}
