package visual

import (
	"context"
	"slices"
	"time"

	"github.com/ofb-project/ofb/baselines/screen"
	"github.com/ofb-project/ofb/browser"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks"
)

// Cost holds the medians that Measure took.
type Cost struct {
	// Screenshot is all of ofb's time for a command: guarding it, the input,
	// settling, one frame and its PNG.
	Screenshot time.Duration
	// Frame is one frame and its PNG alone.
	Frame time.Duration
	// StockFrame is the same with the blank work that ofb skips.
	StockFrame time.Duration
}

// Measure plays decisions of one click each, and times the three costs in turn within each.
func (t *Task) Measure(ctx context.Context, b *browser.Browser, decisions int) (Cost, error) {
	s, err := t.open(ctx, b)
	if err != nil {
		return Cost{}, err
	}
	defer func() { _ = s.Close() }()
	// Beside the spawn, so that the click expands.
	x, y := float64(t.display.Width*7/10), float64(t.display.Height/2)
	click := record.Reply{Text: screen.Reply{Command: screen.Click, X: &x, Y: &y}.Text()}
	once := func(_ *tasks.Question, accept func(record.Reply) error) (bool, error) { return false, accept(click) }

	var samples [3][]time.Duration
	for next := record.Continue; len(samples[0]) < max(1, decisions) && next == record.Continue; {
		turns, err := s.Next(ctx)
		if err != nil {
			return Cost{}, err
		}
		var plan record.Plan
		for i, work := range []func() error{
			func() (err error) { plan, err = turns[0].Decide(ctx, once); return err },
			func() error { _, err := s.input.still.Yardstick(ctx, false); return err },
			func() error { _, err := s.input.still.Yardstick(ctx, true); return err },
		} {
			began := time.Now()
			if err := work(); err != nil {
				return Cost{}, err
			}
			samples[i] = append(samples[i], time.Since(began))
		}
		outcomes, err := s.Play(ctx, []record.Plan{plan})
		if err != nil {
			return Cost{}, err
		}
		next = outcomes[0].Next
	}
	return Cost{median(samples[0]), median(samples[1]), median(samples[2])}, nil
}

func median(samples []time.Duration) time.Duration {
	slices.Sort(samples)
	return samples[len(samples)/2]
}
