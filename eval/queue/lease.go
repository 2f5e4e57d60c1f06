package queue

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/jackc/pgx/v5"
	"github.com/riverqueue/river/rivertype"

	"github.com/ofb-project/ofb/eval"
	"github.com/ofb-project/ofb/guard"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/record/store"
)

var (
	// errRecalled ends a match whose job River no longer gives to this worker. What was paid for is still stored.
	errRecalled = record.Errorf(record.ErrInterrupted, "the queue has taken the match back")
	// errReplaced ends one that another attempt has claimed, or whose latest commits the database has lost. Nothing more is stored.
	errReplaced = record.Errorf(record.ErrInterrupted, "another worker has taken the match over")
	// errNoRoomYet is the cap's refusal while calls are in flight, which mostly cost less than they hold.
	errNoRoomYet = errors.New("no room under the cap yet")
)

// Conditions for a lease's row in matches and in River's table. They take its ids.
const (
	ownMatch = ` evaluation = @evaluation AND trial = @trial AND job = @job AND matches.attempt = @attempt `
	ownJob   = ` id = @job AND river_job.attempt = @attempt AND river_job.state = 'running' `
	// inPlay selects the matches of an evaluation whose workers are alive.
	inPlay = ` matches JOIN river_job ON id = job AND river_job.attempt = matches.attempt AND river_job.state = 'running' AND attempted_at` + alive +
		` WHERE evaluation = @evaluation AND matches.state = 'playing' `
	lockEvaluation = `SELECT FROM evaluations WHERE name = @evaluation FOR NO KEY UPDATE`
)

// lease is one attempt's hold on a match. All that the match commits goes through it first.
type lease struct {
	q     *Queue
	seats []eval.Unit
	ids   pgx.NamedArgs
	// faults counts the tries that failed before this one.
	faults   int
	recalled atomic.Bool

	mu sync.Mutex
	// commits, spent and calling are as the database has them; calling lists the runs that have a call in flight.
	commits int
	spent   spending
	calling map[string]bool
	// unsent has the open step of a match that no one pays for.
	unsent []store.Part
	// broken is set once it is not known what the database has.
	broken error
}

func newLease(q *Queue, job *rivertype.JobRow, seats []eval.Unit) *lease {
	return &lease{q: q, seats: seats, calling: map[string]bool{}, ids: pgx.NamedArgs{
		"evaluation": seats[0].Trial.Eval, "trial": seats[0].Trial.ID, "job": job.ID, "attempt": job.Attempt,
	}}
}

func (l *lease) args(more pgx.NamedArgs) pgx.NamedArgs {
	maps.Copy(more, l.ids)
	return more
}

// claim shuts out every earlier attempt, and gives each model the level of reasoning that its condition has settled on.
func (l *lease) claim(ctx context.Context, worker string) error {
	var settled map[string]record.Settled
	err := l.q.transact(ctx, func(ctx context.Context, tx pgx.Tx) error {
		if err := tx.QueryRow(ctx, `SELECT settled FROM evaluations WHERE name = @evaluation AND capped = '' FOR NO KEY UPDATE`, l.ids).Scan(&settled); err != nil {
			return err
		}
		return tx.QueryRow(ctx, `
			WITH running AS (UPDATE river_job SET attempted_at = now(), priority = @begun WHERE`+ownJob+`RETURNING id, attempt)
			INSERT INTO matches (evaluation, trial, job, attempt, worker, state) SELECT @evaluation, @trial, id, attempt, @worker, 'playing' FROM running
			ON CONFLICT (evaluation, trial) DO UPDATE SET job = excluded.job, attempt = excluded.attempt, worker = @worker, state = 'playing', calling = false
			RETURNING commits, spent, faults`, l.args(pgx.NamedArgs{"worker": worker, "begun": begunPriority})).Scan(&l.commits, &l.spent, &l.faults)
	})
	if errors.Is(err, pgx.ErrNoRows) {
		return errRecalled
	}
	for i, u := range l.seats {
		if level, found := settled[u.Definition.Condition().Key()]; found && u.Spec.Model != nil && u.Spec.Model.Settled == nil {
			l.seats[i].Pin(level)
		}
	}
	return err
}

// keep renews the lease until ctx ends, or until another attempt has the match. River rescues a job by the age of its attempted_at.
func (l *lease) keep(ctx context.Context, lose context.CancelCauseFunc) {
	for sleep(ctx, heartbeat) == nil {
		held, err := list[struct{ Job, Match bool }](ctx, l.q, `
			WITH renewed AS (UPDATE river_job SET attempted_at = now() WHERE`+ownJob+`RETURNING id)
			SELECT EXISTS (SELECT FROM renewed), EXISTS (SELECT FROM matches WHERE`+ownMatch+`)`, l.ids)
		switch {
		case err != nil:
		case !held[0].Match:
			lose(errReplaced)
		case !held[0].Job:
			l.recalled.Store(true)
		}
	}
}

// tell passes a delay on to `ofb eval`, if the database takes it at once.
func (l *lease) tell(ctx context.Context, message string) {
	_, _ = l.q.pool.Exec(ctx, `UPDATE matches SET note = @note WHERE`+ownMatch, l.args(pgx.NamedArgs{"note": note(errors.New(message))}))
}

// commit returns once the database has c. It refuses a call that does not fit under the cap, and a new step of a recalled match.
func (l *lease) commit(ctx context.Context, c store.Commit) error {
	for {
		if err := l.offer(ctx, c); !errors.Is(err, errNoRoomYet) {
			return err
		}
		if err := sleep(ctx, poll); err != nil {
			return err
		}
	}
}

func (l *lease) offer(ctx context.Context, c store.Commit) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	opens, reserves := slices.ContainsFunc(c.Parts, store.Part.Opens), slices.ContainsFunc(c.Parts, store.Part.Reserves)
	switch {
	case l.broken != nil:
		return l.broken
	case (opens || reserves) && l.recalled.Load():
		return errRecalled
	case c.Runs == nil && !slices.ContainsFunc(c.Parts, store.Part.Closes) && !l.has(record.Spec.Prompted):
		l.unsent = append(l.unsent, c.Parts...)
		return nil
	}
	c.Parts = slices.Concat(l.unsent, c.Parts)
	e, err := l.entryOf(c)
	if err != nil {
		return err
	}
	// A program reserves nothing until it has named a cost.
	e.asks = reserves || opens && l.has(func(s record.Spec) bool { return s.Program != nil })
	e.free = c.Runs == nil && !l.has(record.Spec.Prompted)
	refusal, err := l.send(ctx, e)
	if l.broken = err; err != nil || refusal != nil {
		return errors.Join(err, refusal)
	}
	l.commits, l.spent, l.calling, l.unsent = l.commits+1, e.spent, e.calling, nil
	return nil
}

func (l *lease) has(is func(record.Spec) bool) bool {
	return slices.ContainsFunc(l.seats, func(u eval.Unit) bool { return is(u.Spec) })
}

// entry is a commit, and what follows from it.
type entry struct {
	body      []byte
	spent     spending
	calling   map[string]bool
	decisions int
	settled   map[string]*record.Settled
	// cost and used are added to the evaluation's. If it asks, then only under the cap.
	cost, used float64
	asks       bool
	// A free one does not wait for the database's disk. If a crash loses it, the next is refused, and another attempt plays it again.
	free bool
}

func (l *lease) entryOf(c store.Commit) (e entry, err error) {
	e = entry{spent: maps.Clone(l.spent), calling: maps.Clone(l.calling), decisions: eval.Decisions(c.Runs), settled: map[string]*record.Settled{}}
	for _, p := range c.Parts {
		e.spent[p.Run], e.decisions = p.Totals.Usage, max(e.decisions, p.Totals.Decisions)
		if delete(e.calling, p.Run); p.Reserves() {
			e.calling[p.Run] = true
		}
	}
	for _, run := range c.Runs {
		if m := run.Spec.Model; m != nil && m.Settled != nil {
			e.settled[l.seats[run.Place().Index].Definition.Condition().Key()] = m.Settled
		}
	}
	costBefore, usedBefore := l.spent.sums()
	cost, used := e.spent.sums()
	e.cost, e.used = cost-costBefore, used-usedBefore
	e.body, err = c.Pack()
	return e, err
}

// send appends an entry, unless the cap or River refuses.
func (l *lease) send(ctx context.Context, e entry) (refusal, err error) {
	args := l.args(pgx.NamedArgs{
		"number": l.commits + 1, "body": e.body, "spent": e.spent, "calling": len(e.calling) > 0, "decisions": e.decisions,
		"cost": e.cost, "used": e.used, "settled": e.settled, "free": e.free,
	})
	const appendIt = `
		WITH own AS (
			UPDATE matches SET commits = @number, spent = @spent, calling = @calling, decisions = greatest(decisions, @decisions)
			WHERE` + ownMatch + `AND commits >= @number - 1 RETURNING key),
		added AS (INSERT INTO commits SELECT key, @number, @body FROM own ON CONFLICT DO NOTHING)
		SELECT CASE WHEN @free THEN set_config('synchronous_commit', 'off', true) END FROM own`
	if !e.asks && e.cost == 0 && e.used == 0 && len(e.settled) == 0 {
		err = l.q.persist(ctx, func(ctx context.Context) error { return l.q.pool.QueryRow(ctx, appendIt, args).Scan(nil) })
	} else {
		err = l.q.transact(ctx, func(ctx context.Context, tx pgx.Tx) (err error) {
			var sent bool
			if sent, refusal, err = l.admit(ctx, tx, e); sent || refusal != nil || err != nil {
				return err
			}
			if _, err := tx.Exec(ctx, `UPDATE evaluations SET cost_usd = cost_usd + @cost, used_usd = used_usd + @used, settled = @settled::jsonb || settled
				WHERE name = @evaluation`, args); err != nil {
				return err
			}
			return tx.QueryRow(ctx, appendIt, args).Scan(nil)
		})
	}
	if errors.Is(err, pgx.ErrNoRows) {
		err = errReplaced
	}
	return refusal, err
}

// admit locks the evaluation's money, and says whether an earlier call has sent the entry, or what refuses it.
func (l *lease) admit(ctx context.Context, tx pgx.Tx, e entry) (sent bool, refusal, err error) {
	var limits record.Limits
	var before record.Usage
	if err := tx.QueryRow(ctx, `SELECT cap_usd, used_usd FROM evaluations WHERE name = @evaluation FOR NO KEY UPDATE`, l.ids).Scan(&limits.MaxCostUSD, &before.CostUSD); err != nil {
		return false, nil, err
	}
	var commits int
	var running bool
	err = tx.QueryRow(ctx, `SELECT commits, EXISTS (SELECT FROM river_job WHERE`+ownJob+`) FROM matches WHERE`+ownMatch, l.ids).Scan(&commits, &running)
	if sent = commits > l.commits; err != nil || sent || !e.asks {
		return sent, nil, err
	}
	if !running {
		return false, errRecalled, nil
	}
	whole := guard.NewBudget(limits, nil)
	whole.Charge(before)
	if _, refusal = guard.NewBudget(record.Limits{}, whole).Reserve(record.Usage{CostUSD: e.used}); refusal == nil {
		return false, nil, nil
	}
	capped, err := tx.Exec(ctx, `UPDATE evaluations SET capped = @refusal WHERE name = @evaluation AND NOT EXISTS (SELECT FROM`+inPlay+`AND calling)`,
		l.args(pgx.NamedArgs{"refusal": refusal.Error()}))
	if capped.RowsAffected() == 0 {
		refusal = errNoRoomYet
	}
	return false, refusal, err
}

// errUnreadable matches the error for commits that add up to no match.
var errUnreadable = errors.New("the queue's record of the match is damaged")

// played returns the seats of each run that a match has had in the queue, the earliest first.
func (q *Queue) played(ctx context.Context, evaluation, trial string) ([][]record.Bundle, error) {
	rows, err := list[struct{ Body []byte }](ctx, q,
		`SELECT body FROM commits WHERE match = (SELECT key FROM matches WHERE evaluation = $1 AND trial = $2) ORDER BY number`, evaluation, trial)
	if err != nil {
		return nil, err
	}
	packed := make([][]byte, len(rows))
	for i, row := range rows {
		packed[i] = row.Body
	}
	matches, err := store.Unfold(packed)
	if err != nil {
		return nil, fmt.Errorf("%w: %s", errUnreadable, note(err))
	}
	return matches, nil
}
