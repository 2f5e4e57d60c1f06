package queue

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/ofb-project/ofb/eval"
	"github.com/ofb-project/ofb/guard"
	"github.com/ofb-project/ofb/internal/console"
	"github.com/ofb-project/ofb/record"
)

// watch returns once nothing more will happen.
func (c *coordinator) watch(ctx context.Context) error {
	for c.moved = time.Now(); ; {
		if over, err := c.look(ctx); over || err != nil {
			return err
		}
		if err := sleep(ctx, poll); err != nil {
			return err
		}
	}
}

// look gathers the matches that have ended and shows the rest, and reports whether nothing more will happen.
// It reads only those in play, so it takes no longer when many are queued.
func (c *coordinator) look(ctx context.Context) (over bool, err error) {
	// In this order, so that a match that was played before the cap or a halt is seen.
	workers, err := list[workerRow](ctx, c.q, `SELECT name, stands FROM workers WHERE seen`+alive+` ORDER BY name`)
	if err != nil {
		return false, err
	}
	money, err := list[struct {
		Cost   float64
		Capped string
	}](ctx, c.q, `
		WITH beat AS (UPDATE evaluations SET seen = now() WHERE name = @evaluation AND round = @round AND seen < now() - interval '2 seconds')
		SELECT cost_usd, capped FROM evaluations WHERE name = @evaluation AND round = @round`, c.ids)
	if err != nil || len(money) == 0 {
		return false, cmp.Or(err, c.errTaken())
	}
	c.spent.CostUSD = money[0].Cost
	if err := c.follow(ctx); err != nil || len(c.open) == 0 {
		return true, err
	}
	halted := c.explain(workers)
	if refusal := money[0].Capped; refusal != "" {
		halted = record.Errorf(errors.Join(record.ErrLimit, guard.ErrShared), "%s; raise --max-cost", console.OneLine(refusal))
	}
	if halted != nil && len(c.playing) == 0 {
		c.cause = halted
		return true, nil
	}
	return false, nil
}

// follow brings the progress up to date.
func (c *coordinator) follow(ctx context.Context) error {
	rows, err := list[matchRow](ctx, c.q, `
		SELECT trial, worker, note, decisions, false FROM`+inPlay+`UNION ALL
		SELECT trial, worker, note, decisions, true FROM matches WHERE evaluation = @evaluation AND state = 'ended'`, c.ids)
	if err != nil {
		return err
	}
	before := c.playing
	c.playing = map[string]matchRow{}
	for _, row := range rows {
		m, was := c.open[row.Trial], before[row.Trial]
		delete(before, row.Trial)
		switch c.moved = time.Now(); {
		case row.Ended:
			err = cmp.Or(err, c.ended(ctx, m, row))
		case m != nil:
			if c.playing[row.Trial] = row; row != was {
				c.progress.Playing(m, row.Decisions)
			}
			if row.Note != was.Note && row.Note != "" {
				c.progress.Note(m, row.Note)
			}
		}
	}
	for trial := range before {
		c.progress.Paused(c.open[trial])
	}
	return err
}

// ended gathers a match that its worker is through with. It is nil if that is no news.
func (c *coordinator) ended(ctx context.Context, m *eval.Match, row matchRow) error {
	if m != nil {
		cause, err := c.gather(ctx, m)
		if err != nil {
			return err
		}
		if run := append(m.Runs, record.Run{})[0]; cause == nil && run.Status != record.Finished {
			m.Capped = run.Status == record.Stopped && run.Trial.Closed
			cause = errors.New(console.OneLine(cmp.Or(row.Note, run.Reason, "it ended without a run")))
		}
		if cause != nil && !m.Capped {
			cause = fmt.Errorf("worker %s: %w", console.OneLine(row.Worker), cause)
			c.cause = m.Blame(cause)
		}
		c.progress.Ended(m, cause)
		delete(c.open, row.Trial)
		c.lanes[laneOf(m)].matches--
	}
	_, err := list[struct{}](ctx, c.q, `UPDATE matches SET state = 'idle' WHERE evaluation = $1 AND trial = $2 AND state = 'ended'`, c.name, row.Trial)
	return err
}

type workerRow struct {
	Name   string
	Stands map[string]stand
}

// explain says once why matches wait. It returns an error if every lane that is left has failed on a worker, and no other takes it.
func (c *coordinator) explain(workers []workerRow) error {
	var halts []string
	hopeful, taken := false, false
	for _, queue := range slices.Sorted(maps.Keys(c.lanes)) {
		lane, halt, takers := c.lanes[queue], "", 0
		if lane.matches == 0 {
			continue
		}
		for _, w := range workers {
			s := w.Stands[queue]
			if s.Round != c.ids["round"] || s.Refusal == "" {
				takers++
				continue
			}
			why := console.OneLine(fmt.Sprintf("worker %s takes no match of %s: %s", w.Name, lane.conditions, s.Refusal))
			if c.say("W" + why[1:]); s.Halted {
				halt = why
			}
		}
		if taken = taken || takers > 0; takers > 0 || halt == "" {
			hopeful = true
		} else {
			halts = append(halts, halt)
		}
	}
	switch still := time.Since(c.moved); {
	case !hopeful:
		return errors.New(strings.Join(halts, "\n"))
	case len(workers) == 0 && still > heartbeat:
		c.say("Waiting for a worker: start `ofb worker` with the same --queue.")
	case !taken && still > heartbeat:
		c.say("Waiting for a worker that takes the matches that are left.")
	case still > leaseTime:
		c.say("Waiting: the workers are busy with other evaluations, or a dead worker's matches are yet to be rescued.")
	}
	return nil
}

func (c *coordinator) say(message string) {
	if !c.said[message] {
		c.said[message] = true
		c.q.notify(message)
	}
}
