package queue

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/riverqueue/river/riverdriver"
	"github.com/riverqueue/river/riverdriver/riverpgxv5"
	"github.com/riverqueue/river/rivertype"

	"github.com/ofb-project/ofb/eval"
	"github.com/ofb-project/ofb/internal/console"
)

// recheckAfter is how long a worker's refusal stands, since a server may come up or a file be mended.
const recheckAfter = 15 * time.Second

// lane is what a worker knows of one.
type lane struct {
	stand
	checked time.Time
	// share is the part of this machine that one of its matches takes.
	share float64
	// faults counts its failed tries in a row.
	faults int
}

type laneRow struct {
	Queue, Evaluation string
	Round             int
}

// survey takes a stand on each lane that is new, and forgets those that are closed or capped.
func (w *Worker) survey(ctx context.Context) error {
	rows, err := list[laneRow](ctx, w.q, `SELECT queue, name, lanes.round FROM lanes JOIN evaluations ON name = evaluation WHERE capped = ''`)
	if err != nil {
		return err
	}
	rounds := map[string]int{}
	var due []laneRow
	w.mu.Lock()
	for _, row := range rows {
		rounds[row.Queue] = row.Round
		if l := w.lanes[row.Queue]; l == nil || l.Round != row.Round || l.Refusal != "" && !l.Halted && time.Since(l.checked) > recheckAfter {
			due = append(due, row)
		}
	}
	maps.DeleteFunc(w.lanes, func(queue string, l *lane) bool { return rounds[queue] != l.Round })
	w.mu.Unlock()
	// All at one time, so that the order of play is the plan's from the start.
	judged := map[string]*lane{}
	for _, row := range due {
		judged[row.Queue] = w.judge(ctx, row.Queue)
		judged[row.Queue].Round = row.Round
	}
	if ctx.Err() != nil || due == nil {
		return context.Cause(ctx)
	}
	w.mu.Lock()
	for _, row := range due {
		if l, was := judged[row.Queue], w.lanes[row.Queue]; l.Refusal != "" && (was == nil || was.Refusal != l.Refusal) {
			w.q.notify(fmt.Sprintf("This worker leaves matches of %s to others: %s", console.OneLine(row.Evaluation), l.Refusal))
		}
	}
	maps.Copy(w.lanes, judged)
	w.mu.Unlock()
	w.publish(ctx)
	return nil
}

// judge checks a lane's samples as it would check each match.
func (w *Worker) judge(ctx context.Context, queue string) *lane {
	var samples []json.RawMessage
	rows, err := list[struct{ Samples []byte }](ctx, w.q, `SELECT samples FROM lanes WHERE queue = $1`, queue)
	if len(rows) > 0 {
		err = json.Unmarshal(rows[0].Samples, &samples)
	}
	l := &lane{share: 1}
	for i := 0; i < len(samples) && err == nil; i++ {
		var seats []eval.Unit
		if seats, err = readSeats(samples[i]); err != nil {
			break
		}
		var r eval.Runner
		var free func()
		if r, free, err = w.wire(ctx, seats); err == nil {
			l.share = 1 / float64(cmp.Or(w.Jobs, r.DefaultJobs(seats)))
			free()
		}
	}
	l.Refusal, l.checked = note(err), time.Now()
	return l
}

// refuse takes no more of a lane's matches. If it halts, that holds until the next `ofb eval`.
func (w *Worker) refuse(ctx context.Context, queue, why string, halts bool) {
	w.mu.Lock()
	if l := w.lanes[queue]; l != nil && !l.Halted {
		l.Refusal, l.Halted, l.checked = why, halts, time.Now()
	}
	w.mu.Unlock()
	w.publish(ctx)
}

// count adds failed tries to a lane's, or with none starts again. It reports whether there are now too many.
func (w *Worker) count(queue string, faults int) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	l := cmp.Or(w.lanes[queue], new(lane))
	if l.faults += faults; faults == 0 {
		l.faults = 0
	}
	return l.faults >= eval.TrialTries*eval.FailedTrialsToHalt
}

// takes returns the share of each lane that the worker takes a match from now. There is none while it is full.
func (w *Worker) takes() map[string]float64 {
	w.mu.Lock()
	defer w.mu.Unlock()
	free, shares := 1.0, map[string]float64{}
	for _, share := range w.busy {
		free -= share
	}
	for queue, l := range w.lanes {
		if l.Refusal == "" && free > 1e-9 {
			shares[queue] = l.share
		}
	}
	return shares
}

type jobAttempt struct {
	job     int64
	attempt int
}

// occupy sets the share of this machine that a job takes, which is 0 once it has ended.
func (w *Worker) occupy(job *rivertype.JobRow, share float64) {
	w.mu.Lock()
	defer w.mu.Unlock()
	key := jobAttempt{job.ID, job.Attempt}
	if w.busy[key] = share; share == 0 {
		delete(w.busy, key)
	}
}

// router has River's one producer fetch from all the lanes that a worker takes, in the order of the plan.
// With a producer for each, River would bound the matches of a lane, and not those of a machine.
type router struct {
	*riverpgxv5.Driver
	w *Worker
}

func (r router) GetExecutor() riverdriver.Executor { return routed{r.Driver.GetExecutor(), r.w} }

type routed struct {
	riverdriver.Executor
	w *Worker
}

func (r routed) JobGetAvailable(ctx context.Context, params *riverdriver.JobGetAvailableParams) (*riverdriver.JobGetAvailableResult, error) {
	all := &riverdriver.JobGetAvailableResult{}
	// Two workers that want one lane's last job cost a turn of this loop.
	for range params.MaxToLock + 1 {
		shares, one := r.w.takes(), *params
		if one.MaxToLock = 1; len(shares) == 0 || len(all.Jobs) == params.MaxToLock {
			break
		}
		var got *riverdriver.JobGetAvailableResult
		err := r.w.q.pool.QueryRow(ctx, `
			SELECT lane FROM jsonb_object_keys($1) lane, LATERAL (
				SELECT priority, scheduled_at, id FROM river_job WHERE state = 'available' AND queue = lane AND scheduled_at <= now()
				ORDER BY priority, scheduled_at, id LIMIT 1) first
			ORDER BY priority, scheduled_at, id LIMIT 1`, shares).Scan(&one.Queue)
		if err == nil {
			got, err = r.Executor.JobGetAvailable(ctx, &one)
		}
		if errors.Is(err, pgx.ErrNoRows) || err != nil && all.Jobs != nil {
			break
		} else if err != nil {
			return nil, err
		}
		for _, job := range got.Jobs {
			r.w.occupy(job, shares[one.Queue])
		}
		all.Jobs = append(all.Jobs, got.Jobs...)
	}
	return all, nil
}
