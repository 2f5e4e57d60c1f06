package bench

import (
	"context"
	"maps"
	"strconv"
	"time"

	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/record/store"
)

// evalTimes is one evaluation, played both ways, in seconds.
type evalTimes struct {
	Matches  int     `json:"matches"`
	Calls    int     `json:"model_calls"`
	Together float64 `json:"together_s"`
	// Serial is the matches played one by one with an instant model, plus a second for each call.
	Serial float64 `json:"serial_s"`
	// MemoryMB is the peak of all matches together.
	MemoryMB int `json:"memory_mb"`
}

func (b *Benchmark) timeEval(ctx context.Context, name string) (*evalTimes, error) {
	t := &evalTimes{Matches: b.Matches}
	var together, alone map[string]float64
	var err error
	t.MemoryMB, err = peakMemory(func() (err error) {
		together, t.Together, _, err = b.evaluation(ctx, name, "together", b.Matches, time.Second)
		return err
	})
	if err != nil {
		return nil, err
	}
	if alone, t.Serial, t.Calls, err = b.evaluation(ctx, name, "alone", 1, 0); err != nil {
		return nil, err
	}
	t.Serial += float64(t.Calls)
	if len(alone) != b.Matches || !maps.Equal(together, alone) {
		return nil, record.Errorf(record.ErrRejected, "matches played together ended on %v, and alone on %v", together, alone)
	}
	return t, nil
}

// evaluation plays a scenario under fresh seeds, and returns the final hash of each.
func (b *Benchmark) evaluation(ctx context.Context, scenario, name string, jobs int, wait time.Duration) (hashes map[string]float64, seconds float64, calls int, err error) {
	b.notify("%s: %d matches, %s", scenario, b.Matches, name)
	server := slowModel(wait)
	defer server.Close()
	began := time.Now()
	if err := b.self(ctx, new(any), "eval", scenario, "--data", b.Store.Dir(), "--name", name, "--seeds", strconv.Itoa(b.Matches-1),
		"--jobs", strconv.Itoa(jobs), "--model", "bench", "--base-url", server.URL); err != nil {
		return nil, 0, 0, err
	}
	seconds = time.Since(began).Seconds()
	runs, err := b.Store.Runs(store.Filter{Eval: name, Status: record.Finished})
	hashes = map[string]float64{}
	for _, run := range runs {
		hashes[run.Setup.Seed] = run.Result.Match.FinalHash
		calls += run.Totals.ModelCalls
	}
	return hashes, seconds, calls, err
}
