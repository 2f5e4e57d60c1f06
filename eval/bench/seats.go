package bench

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/ofb-project/ofb/agents/model"
	"github.com/ofb-project/ofb/harness"
	"github.com/ofb-project/ofb/internal/secret"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks"
)

const (
	benchSeats = 4
	// slowDecisions is how many the slow models make.
	slowDecisions = 10
)

// seatTimes holds the medians of a match of four seats, in seconds.
type seatTimes struct {
	Scenario string  `json:"scenario"`
	Seats    int     `json:"seats"`
	Ticks    int     `json:"ticks"`
	Bare     float64 `json:"bare_engine_s"`
	// Instant has greedy in every seat, and the view off.
	Instant Phases `json:"instant_agents"`
	// Decision is a whole one, play included, with a model that takes 1 s in every seat.
	Decision float64 `json:"slow_models_decision_s"`
}

func (b *Benchmark) timeSeats(ctx context.Context, name string) (*seatTimes, error) {
	spec, err := b.spec(name)
	if err == nil {
		spec.Settings, err = b.Registry.Seated(spec, benchSeats)
	}
	if err != nil {
		return nil, err
	}
	var first record.Run
	var rounds []seatTimes
	for round := range b.Rounds + 1 { // the first warms the browser
		b.notify("%s with %d seats: round %d of %d", name, benchSeats, round, b.Rounds)
		run, phases, err := b.play(ctx, 0, slices.Repeat([]record.Spec{spec}, benchSeats)...)
		if err != nil {
			return nil, err
		}
		if round == 0 {
			first = run
			continue
		}
		bare, err := b.bare(ctx, first)
		if err := errors.Join(err, sameEnd(first, run.Result.Match.FinalHash)); err != nil {
			return nil, err
		}
		rounds = append(rounds, seatTimes{Bare: bare, Instant: phases})
	}
	decision, err := b.timeSlowSeats(ctx, spec)
	return &seatTimes{
		Scenario: name, Seats: benchSeats, Ticks: first.Result.Match.Ticks, Decision: decision,
		Bare:    median(rounds, func(t seatTimes) float64 { return t.Bare }).Bare,
		Instant: median(rounds, func(t seatTimes) float64 { return t.Instant.Total }).Instant,
	}, err
}

func (b *Benchmark) timeSlowSeats(ctx context.Context, spec record.Spec) (seconds float64, err error) {
	server := slowModel(time.Second)
	defer server.Close()
	spec.Agent, spec.Limits.MaxDecisions = record.ModelAgent, slowDecisions
	spec.Model = &record.Model{Name: "slow", API: record.OpenAI, BaseURL: server.URL}
	agent, err := model.New(*spec.Model, secret.Value{}, model.Needs{Schema: true}) // it is sent no key
	if err != nil {
		return 0, err
	}
	job := b.Job
	job.Agent, job.Rivals = agent, slices.Repeat([]tasks.Agent{agent}, benchSeats-1)
	var opened time.Time
	job.Hooks.Opened = func(record.Run) { opened = time.Now() }
	runs, err := harness.RunSeats(ctx, job, slices.Repeat([]record.Run{{Spec: spec}}, benchSeats))
	if err != nil && !errors.Is(err, harness.ErrDecisions) {
		return 0, err
	}
	decisions := 1
	for _, run := range runs {
		decisions = max(decisions, run.Totals.Decisions)
	}
	return time.Since(opened).Seconds() / float64(decisions), nil
}
