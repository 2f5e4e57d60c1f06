package bench

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/ofb-project/ofb/browser"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks"
)

// Phases is where a match's time went, in seconds.
type Phases struct {
	Total float64 `json:"total_s"`
	// Start is from a blank browser to the first decision.
	Start float64 `json:"start_s"`
	// Menus is the engine's queries, and the observation and menu.
	Menus float64 `json:"menus_s"`
	// Play is the engine's ticks, reading the state, and the verdicts.
	Play float64 `json:"play_s"`
	// Rest is the prompt, the agent, the guard and the store.
	Rest float64 `json:"rest_s"`
}

// stopwatch is a Task that times the one inside it.
type stopwatch struct {
	tasks.Task
	phases Phases
}

// time runs play, which must play the stopwatch once.
func (w *stopwatch) time(play func() error) (Phases, error) {
	w.phases = Phases{}
	stop := lap(&w.phases.Total)
	err := play()
	stop()
	p := w.phases
	p.Rest = p.Total - p.Start - p.Menus - p.Play
	return p, err
}

func lap(seconds *float64) (stop func()) {
	began := time.Now()
	return func() { *seconds += time.Since(began).Seconds() }
}

// Open times the start.
func (w *stopwatch) Open(ctx context.Context, b *browser.Browser) (tasks.Session, error) {
	defer lap(&w.phases.Start)()
	session, err := w.Task.Open(ctx, b)
	return timedSession{session, &w.phases}, err
}

type timedSession struct {
	tasks.Session
	phases *Phases
}

func (s timedSession) Next(ctx context.Context) ([]tasks.Turn, error) {
	defer lap(&s.phases.Menus)()
	return s.Session.Next(ctx)
}

func (s timedSession) Play(ctx context.Context, plans []record.Plan) ([]record.Outcome, error) {
	defer lap(&s.phases.Play)()
	return s.Session.Play(ctx, plans)
}

// median returns the sample whose key is the median, the lower of two.
func median[T any](samples []T, key func(T) float64) T {
	sorted := slices.SortedFunc(slices.Values(samples), func(a, b T) int { return cmp.Compare(key(a), key(b)) })
	return sorted[(len(sorted)-1)/2]
}
