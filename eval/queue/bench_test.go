//go:build unix

package queue

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/riverqueue/river/riverdriver"
	"github.com/riverqueue/river/riverdriver/riverpgxv5"

	"github.com/ofb-project/ofb/eval/queue/queuetest"
	"github.com/ofb-project/ofb/eval/suite"
)

// BenchmarkQueued times, with so many trials waiting, a job's fetch and claim, and one look at the
// progress while eight matches are in play. It reports their medians, and the time to queue all.
func BenchmarkQueued(b *testing.B) {
	server := queuetest.New(b)
	for _, trials := range []int{100, 10_000} {
		b.Run(fmt.Sprint(trials), func(b *testing.B) { timeQueued(b, server, trials) })
	}
}

func timeQueued(b *testing.B, server *queuetest.Server, trials int) {
	r, ctx := newRig(b, server.Database(), says), context.Background()
	r.Queued = true
	plan := r.plan(trials/2, r.model(), suite.Condition{Agent: "walker"})
	c := newCoordinator(r.q, r.Runner, plan)
	began := time.Now()
	if err := c.submit(ctx, must(c.begin(ctx, plan)).Pending); err != nil {
		b.Fatal(err)
	}
	queued := time.Since(began)
	w := &Worker{q: r.q, lanes: map[string]*lane{}, busy: map[jobAttempt]float64{}}
	for queue := range c.lanes {
		w.lanes[queue] = &lane{}
	}
	fetcher := router{riverpgxv5.New(r.q.pool), w}.GetExecutor()
	start := func() int64 {
		job := must(fetcher.JobGetAvailable(ctx, &riverdriver.JobGetAvailableParams{MaxToLock: 1, MaxAttemptedBy: 100, Schema: schema})).Jobs[0]
		var args matchJob
		if err := json.Unmarshal(job.EncodedArgs, &args); err != nil {
			b.Fatal(err)
		}
		if err := newLease(r.q, job, must(readSeats([]byte(args.Seats)))).claim(ctx, "bench"); err != nil {
			b.Fatal(err)
		}
		return job.ID
	}
	for range 7 {
		start()
	}
	var starts, looks []time.Duration
	for b.Loop() {
		began := time.Now()
		job := start()
		started := time.Now()
		if _, err := c.look(ctx); err != nil || len(c.playing) != 8 {
			b.Fatal(len(c.playing), err)
		}
		starts, looks = append(starts, started.Sub(began)), append(looks, time.Since(started))
		// It goes to the back, so that the queue keeps its length.
		must(r.q.pool.Exec(ctx, `UPDATE river_job SET state = 'available', attempt = 0, priority = $2, scheduled_at = now() WHERE id = $1`, job, freshPriority))
		must(r.q.pool.Exec(ctx, `DELETE FROM matches WHERE job = $1`, job))
	}
	for unit, all := range map[string][]time.Duration{"ms/start": starts, "ms/progress": looks, "ms/queueing": {queued}} {
		slices.Sort(all)
		b.ReportMetric(all[len(all)/2].Seconds()*1000, unit)
	}
}
