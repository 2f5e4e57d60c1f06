package queue

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/gofrs/flock"
	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver/riverpgxv5"

	"github.com/ofb-project/ofb/eval"
	"github.com/ofb-project/ofb/harness"
	"github.com/ofb-project/ofb/record"
)

// Worker plays queued matches. Set its exported fields, and call Run once.
type Worker struct {
	// Runner has the Registry, the Browsers, the Machine, Jobs and Pause. Its models' keys must be confined.
	eval.Runner
	// Dir is a data folder. Each match has a store of its own in it, for as long as it is played.
	Dir string
	// Allow lists the agents that it may run beside models and scripted ones. Programs among them
	// run in ProgramDir, and may be passed the variables in AgentEnv.
	Allow      []record.Agent
	ProgramDir string
	AgentEnv   []string

	q       *Queue
	name    string
	scratch string
	// life ends when the worker is told to stop.
	life context.Context

	mu    sync.Mutex
	lanes map[string]*lane
	// busy has the share of this machine that each fetched job takes.
	busy map[jobAttempt]float64
}

// Run plays until ctx ends, and then hands its matches back.
func (w *Worker) Run(ctx context.Context, q *Queue) error {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	host, _ := os.Hostname() // a name without it will do
	w.q, w.life, w.name = q, ctx, fmt.Sprintf("%.60s-%s", host, strings.ToLower(rand.Text()[:6]))
	w.lanes, w.busy, w.Backoff = map[string]*lane{}, map[jobAttempt]float64{}, &harness.Backoff{First: w.Pause}
	remove, err := w.makeScratch()
	if err != nil {
		return record.BadInput("cannot use the data folder %s: %w (choose another with --data)", w.Dir, err)
	}
	defer remove()

	workers := river.NewWorkers()
	river.AddWorker(workers, &player{w: w})
	client, err := river.NewClient(router{riverpgxv5.New(q.pool), w}, &river.Config{
		ID: w.name, Schema: schema, Workers: workers, Logger: quiet,
		Queues:        map[string]river.QueueConfig{river.QueueDefault: {MaxWorkers: cmp.Or(w.Jobs, eval.MaxJobs)}},
		FetchCooldown: river.FetchCooldownMin, FetchPollInterval: poll,
		// River rescues no job that has no timeout. A match ignores it, and renews its lease.
		JobTimeout: leaseTime, RescueStuckJobsAfter: leaseTime,
	})
	if err == nil {
		err = client.Start(ctx)
	}
	if err != nil {
		return err
	}
	q.notify(fmt.Sprintf("Worker %s is waiting for matches.", w.name))
	var present sync.WaitGroup
	present.Go(func() { w.attend(ctx) })
	for err == nil {
		err = cmp.Or(w.survey(ctx), sleep(ctx, 2*poll))
	}
	stop(err)
	<-client.Stopped()
	present.Wait()
	return context.Cause(ctx)
}

// makeScratch makes this worker's folder, and removes those that killed workers have left.
func (w *Worker) makeScratch() (remove func(), err error) {
	root := filepath.Join(w.Dir, "workers")
	if err := os.MkdirAll(root, 0o700); err != nil {
		return nil, err
	}
	w.scratch = filepath.Join(root, w.name)
	own := flock.New(w.scratch + ".lock")
	if err := own.Lock(); err != nil {
		return nil, err
	}
	removeUnder := func(lock *flock.Flock) {
		_, _, _ = os.RemoveAll(strings.TrimSuffix(lock.Path(), ".lock")), lock.Close(), os.Remove(lock.Path()) // the next worker tries again
	}
	entries, _ := os.ReadDir(root) // it was just written to
	for _, entry := range entries {
		if lock := flock.New(filepath.Join(root, entry.Name()+".lock"), flock.SetFlag(os.O_RDWR)); entry.IsDir() {
			if free, _ := lock.TryLock(); free {
				removeUnder(lock)
			}
		}
	}
	return func() { removeUnder(own) }, os.Mkdir(w.scratch, 0o700)
}

// attend tells each `ofb eval` that this worker is there, until it is not.
func (w *Worker) attend(ctx context.Context) {
	for w.publish(ctx); sleep(ctx, heartbeat) == nil; {
		w.publish(ctx)
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Second)
	defer cancel()
	_, _ = w.q.pool.Exec(ctx, `DELETE FROM workers WHERE name = $1 OR seen < now() - interval '1 day'`, w.name) // it would soon be taken for dead
}

func (w *Worker) publish(ctx context.Context) {
	stands := map[string]stand{}
	w.mu.Lock()
	for queue, l := range w.lanes {
		stands[queue] = l.stand
	}
	w.mu.Unlock()
	_, _ = list[struct{}](ctx, w.q, `INSERT INTO workers VALUES ($1, now(), $2) ON CONFLICT (name) DO UPDATE SET seen = now(), stands = $2`,
		w.name, stands) // the next heartbeat repeats it
}
