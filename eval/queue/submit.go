package queue

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/jackc/pgx/v5"
	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver/riverpgxv5"

	"github.com/ofb-project/ofb/eval"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/record/store"
)

// insertBatch is how many jobs are in memory at once.
const insertBatch = 500

// enter refuses an evaluation that another data folder is running. One on this folder has ended, since the caller holds its lock.
func (c *coordinator) enter(ctx context.Context) error {
	host, _ := os.Hostname() // the folder alone will do
	dir, err := filepath.Abs(c.Store.Dir())
	if err != nil {
		return err
	}
	entered, err := list[struct{ Round int }](ctx, c.q, `
		INSERT INTO evaluations (name, folder, seen, round) VALUES ($1, $2, now(), 1)
		ON CONFLICT (name) DO UPDATE SET folder = $2, seen = now(), round = evaluations.round + 1
		WHERE evaluations.folder = $2 OR NOT evaluations.seen`+alive+` RETURNING round`, c.name, record.Digest([]byte(host+"\n"+dir)))
	if err != nil {
		return err
	}
	if len(entered) == 0 {
		return c.errTaken()
	}
	c.ids = pgx.NamedArgs{"evaluation": c.name, "round": entered[0].Round, "lanes": lanesOf(c.name) + "%"}
	return nil
}

func (c *coordinator) errTaken() error {
	return record.BadInput("another ofb process is running the evaluation %q on this queue: wait for it, or choose another --name", c.name)
}

// change runs a transaction on the evaluation, unless a later command has it.
func (c *coordinator) change(ctx context.Context, change func(context.Context, pgx.Tx) error) error {
	return c.q.transact(ctx, func(ctx context.Context, tx pgx.Tx) error {
		err := tx.QueryRow(ctx, `SELECT FROM evaluations WHERE name = @evaluation AND round = @round FOR NO KEY UPDATE`, c.ids).Scan()
		if errors.Is(err, pgx.ErrNoRows) {
			return c.errTaken()
		} else if err != nil {
			return err
		}
		return change(ctx, tx)
	})
}

// submit makes the pending matches the evaluation's only jobs. Those that are being played go on undisturbed.
func (c *coordinator) submit(ctx context.Context, pending []*eval.Match) error {
	runs, err := c.Store.Runs(store.Filter{Eval: c.name})
	if err != nil {
		return err
	}
	here := spending{}
	for _, run := range runs {
		here.raise(run.ID, run.Totals.Usage)
	}
	for _, m := range pending {
		if m.Seats[0].Carried {
			return record.BadInput("an earlier ofb began a match of %s: finish it without --queue", m.Conditions())
		}
		if m.Runs != nil && c.inQueue[m.Runs[0].ID] < m.Runs[0].WallS {
			if err := c.upload(ctx, m); err != nil {
				return err
			}
		}
	}
	jobs, err := river.NewClient(riverpgxv5.New(c.q.pool), &river.Config{Schema: schema, Logger: quiet})
	if err != nil {
		return err
	}
	return c.change(ctx, func(ctx context.Context, tx pgx.Tx) error {
		// A batch of long prompts takes a while to build.
		if _, err := tx.Exec(ctx, `SET LOCAL idle_in_transaction_session_timeout = '1min'`); err != nil {
			return err
		}
		playing, err := c.withdraw(ctx, tx)
		if err == nil {
			err = c.openLanes(ctx, tx, pending)
		}
		if err == nil {
			err = c.insert(ctx, tx, jobs, slices.DeleteFunc(slices.Clone(pending), func(m *eval.Match) bool { return playing[m.ID()] }))
		}
		if err == nil {
			err = c.setCap(ctx, tx, maps.Clone(here))
		}
		return err
	})
}

// upload lets workers go on with a match that was played further here.
func (c *coordinator) upload(ctx context.Context, m *eval.Match) error {
	snapshot, err := c.Store.Snapshot(m.Runs[0].ID)
	if err != nil {
		return err
	}
	body, err := snapshot.Pack()
	if err != nil {
		return err
	}
	spent := spending{}
	for _, run := range m.Runs {
		spent[run.ID] = run.Totals.Usage
	}
	return c.change(ctx, func(ctx context.Context, tx pgx.Tx) error {
		var key int64
		if err := tx.QueryRow(ctx, `INSERT INTO matches (evaluation, trial, commits, spent, decisions) VALUES ($1, $2, 1, $3, $4)
			ON CONFLICT (evaluation, trial) DO UPDATE SET job = 0, state = 'idle', commits = 1, spent = matches.spent || $3, decisions = $4
			RETURNING key`, c.name, m.ID(), spent, eval.Decisions(m.Runs)).Scan(&key); err != nil {
			return err
		}
		_, err := tx.Exec(ctx, `WITH later AS (DELETE FROM commits WHERE match = $1 AND number > 1)
			INSERT INTO commits VALUES ($1, 1, $2) ON CONFLICT (match, number) DO UPDATE SET body = $2`, key, body)
		return err
	})
}

// withdraw removes the jobs of earlier commands, but for those of open matches that a worker has. It returns these by trial.
func (c *coordinator) withdraw(ctx context.Context, tx pgx.Tx) (playing map[string]bool, err error) {
	rows, _ := tx.Query(ctx, `SELECT id, queue, args ->> 'trial' FROM river_job WHERE queue LIKE @lanes AND state = 'running' FOR UPDATE`, c.ids) // rows has the error
	var id int64
	var queue, trial string
	kept, playing := []int64{}, map[string]bool{}
	if _, err := pgx.ForEachRow(rows, []any{&id, &queue, &trial}, func() error {
		if m := c.open[trial]; m != nil && laneOf(m) == queue {
			kept, playing[trial] = append(kept, id), true
		}
		return nil
	}); err != nil {
		return nil, err
	}
	_, err = tx.Exec(ctx, `
		WITH jobs AS (DELETE FROM river_job WHERE queue LIKE $2 AND id <> ALL ($3)), lanes AS (DELETE FROM lanes WHERE evaluation = $1)
		UPDATE matches SET state = 'idle', faults = 0, note = '' WHERE evaluation = $1 AND job <> ALL ($3) AND (state <> 'idle' OR faults > 0)`,
		c.name, c.ids["lanes"], kept)
	return playing, err
}

func (c *coordinator) openLanes(ctx context.Context, tx pgx.Tx, pending []*eval.Match) error {
	samples, seen := map[string][][]eval.Unit{}, map[[2]string]bool{}
	for _, m := range pending {
		d, lane := m.Seats[0].Definition, laneOf(m)
		if kind := [2]string{lane, fmt.Sprint(d["game.engine"], d["game.map"], d["game.rules"])}; !seen[kind] {
			seen[kind], samples[lane] = true, append(samples[lane], forWorkers(m.Seats, c.Machine.View))
		}
	}
	for lane, matches := range samples {
		text, _ := json.Marshal(matches) // records always marshal
		if _, err := tx.Exec(ctx, `INSERT INTO lanes VALUES ($1, $2, $3, $4)`, lane, c.name, c.ids["round"], text); err != nil {
			return err
		}
	}
	return nil
}

func (c *coordinator) insert(ctx context.Context, tx pgx.Tx, client *river.Client[pgx.Tx], matches []*eval.Match) error {
	for batch := range slices.Chunk(matches, insertBatch) {
		jobs := make([]river.InsertManyParams, len(batch))
		for i, m := range batch {
			seats, _ := json.Marshal(forWorkers(m.Seats, c.Machine.View)) // records always marshal
			opts := &river.InsertOpts{Queue: laneOf(m), Priority: freshPriority}
			if m.Runs != nil {
				opts.Priority = begunPriority
			}
			jobs[i] = river.InsertManyParams{Args: matchJob{m.ID(), string(seats)}, InsertOpts: opts}
		}
		if _, err := client.InsertManyFastTx(ctx, tx, jobs); err != nil {
			return err
		}
	}
	_, err := tx.Exec(ctx, `ANALYZE river_job`) // or the first workers would plan for an empty table
	return err
}

// setCap counts each run once against the cap, whether the store has it, the queue or both.
func (c *coordinator) setCap(ctx context.Context, tx pgx.Tx, all spending) error {
	rows, _ := tx.Query(ctx, `SELECT key, value FROM (SELECT spent FROM matches WHERE evaluation = $1) own, jsonb_each(spent)`, c.name) // rows has the error
	var run string
	var used record.Usage
	if _, err := pgx.ForEachRow(rows, []any{&run, &used}, func() error {
		all.raise(run, used)
		used = record.Usage{}
		return nil
	}); err != nil {
		return err
	}
	cost, total := all.sums()
	_, err := tx.Exec(ctx, `UPDATE evaluations SET cap_usd = $2, cost_usd = $3, used_usd = $4, capped = '' WHERE name = $1`, c.name, c.MaxCostUSD, cost, total)
	return err
}

// leave takes back every job, so that nothing more is spent.
func (c *coordinator) leave(ctx context.Context) error {
	return c.change(ctx, func(ctx context.Context, tx pgx.Tx) error {
		_, err := tx.Exec(ctx, `
			WITH jobs AS (DELETE FROM river_job WHERE queue LIKE @lanes), lanes AS (DELETE FROM lanes WHERE evaluation = @evaluation)
			UPDATE evaluations SET seen = '-infinity' WHERE name = @evaluation`, c.ids)
		return err
	})
}
