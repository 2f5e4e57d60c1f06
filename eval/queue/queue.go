// Package queue plays an evaluation on many machines, through River and PostgreSQL. Evaluate queues
// its matches and gathers their runs; a Worker plays them, with the same eval.Runner as one process would.
//
// River hands out the jobs, retries them and rescues those of dead workers. This package keeps what
// River knows nothing of: each match's commits, which attempt may add to them, and the money.
package queue

import (
	"cmp"
	"context"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/pressly/goose/v3"
	"github.com/riverqueue/river/riverdriver/riverpgxv5"
	"github.com/riverqueue/river/rivermigrate"

	"github.com/ofb-project/ofb/internal/console"
	"github.com/ofb-project/ofb/internal/secret"
	"github.com/ofb-project/ofb/record"
)

const (
	// schema holds all that ofb and River keep in the database.
	schema = "ofb"

	// A process gives a sign of life every heartbeat, and is taken for dead after leaseTime without one.
	heartbeat = 2 * time.Second
	leaseTime = 15 * time.Second
	// alive is SQL that holds the time of the last one to leaseTime.
	alive = ` > now() - interval '15 seconds'`
	// maxSkew is how far a clock may be from the database's, since River compares the two.
	maxSkew = 5 * time.Second
	// poll is the time between two looks at what another process may have changed.
	poll = 100 * time.Millisecond

	connectTimeout = 10 * time.Second
	// callTimeout ends a call on a connection that has gone silent, and callPause is the wait before the next.
	callTimeout = 5 * time.Minute
	callPause   = 500 * time.Millisecond
	// idleInTransaction is how long a frozen process can hold a lock.
	idleInTransaction = "5s"

	// maxNote is the most characters of a message that go to another process.
	maxNote = 3000
)

//go:embed migrations/*.sql
var migrations embed.FS

var quiet = slog.New(slog.DiscardHandler)

// Queue is a PostgreSQL database that a team's processes share.
type Queue struct {
	pool   *pgxpool.Pool
	notify func(message string)
	// down is set from a failed call to the next that works.
	down atomic.Bool
}

// Parse reads a database's URL, and makes a secret of its password. One that has none takes the given password.
// No error quotes the URL.
func Parse(url, password string) (*pgxpool.Config, error) {
	url = strings.TrimSpace(url)
	config, err := pgxpool.ParseConfig(url)
	// After a slash in the password, the rest of it would be taken for the database, which errors name.
	if err != nil || !strings.HasPrefix(url, "postgres://") && !strings.HasPrefix(url, "postgresql://") || strings.Contains(config.ConnConfig.Database, "@") {
		return nil, record.BadInput("--queue takes a URL such as postgres://USER@HOST:5432/DATABASE; give the password in PGPASSWORD, or else percent-encode it")
	}
	c := config.ConnConfig
	if c.Password = cmp.Or(c.Password, password); c.Password != "" {
		secret.New(c.Password)
		secret.New(c.User + ":" + c.Password + "@" + c.Host) // a short one is unmistakable only within a URL
	}
	c.ConnectTimeout = cmp.Or(c.ConnectTimeout, connectTimeout)
	c.RuntimeParams["search_path"], c.RuntimeParams["idle_in_transaction_session_timeout"] = schema, idleInTransaction
	return config, nil
}

// Open connects, and creates or migrates the tables as needed. From then on every call outlasts a restart of the database, and notify hears of it.
func Open(ctx context.Context, config *pgxpool.Config, notify func(message string)) (*Queue, error) {
	pool, err := pgxpool.NewWithConfig(ctx, config)
	if err != nil {
		return nil, err
	}
	q := &Queue{pool: pool, notify: notify}
	err = q.prepare(ctx)
	for startingUp(err) && sleep(ctx, callPause) == nil {
		err = q.prepare(ctx)
	}
	if err != nil {
		pool.Close()
		if _, refused := errors.AsType[*pgconn.PgError](err); refused && !passing(err) {
			err = record.BadInput("%w", err)
		}
		return nil, record.Errorf(err, "cannot use the queue: %s", note(err))
	}
	return q, nil
}

func startingUp(err error) bool {
	refusal, is := errors.AsType[*pgconn.PgError](err)
	return is && refusal.Code == "57P03"
}

// Close closes the connections.
func (q *Queue) Close() { q.pool.Close() }

func (q *Queue) prepare(ctx context.Context) error {
	conn, err := pgx.ConnectConfig(ctx, q.pool.Config().ConnConfig)
	if err != nil {
		return err
	}
	defer conn.Close(ctx) // and with it the lock
	var now time.Time
	before := time.Now()
	if err := conn.QueryRow(ctx, `SELECT now()`).Scan(&now); err != nil {
		return err
	}
	if skew := max(before.Sub(now), time.Until(now)); skew > maxSkew {
		return record.BadInput("this machine's clock is %s from the database's: set both right", skew.Round(time.Second))
	}
	if _, err := conn.Exec(ctx, `SELECT pg_advisory_lock(hashtext('ofb migrations')); CREATE SCHEMA IF NOT EXISTS `+schema); err != nil {
		return err
	}
	return q.migrate(ctx)
}

func (q *Queue) migrate(ctx context.Context) error {
	db := stdlib.OpenDBFromPool(q.pool)
	defer db.Close()
	steps, _ := fs.Sub(migrations, "migrations") // the name is valid
	ours, err := goose.NewProvider(goose.DialectPostgres, db, steps)
	if err != nil {
		return err
	}
	have, know, err := ours.GetVersions(ctx)
	if err != nil {
		return err
	}
	if have > know {
		return record.BadInput("a newer ofb set it up (schema %d, and this ofb knows %d): upgrade ofb", have, know)
	}
	rivers, err := rivermigrate.New(riverpgxv5.New(q.pool), &rivermigrate.Config{Schema: schema, Logger: quiet})
	if err == nil {
		_, err = rivers.Migrate(ctx, rivermigrate.DirectionUp, nil)
	}
	if err == nil {
		_, err = ours.Up(ctx)
	}
	return err
}

// persist repeats a call until the database has answered it. It makes it once even if ctx has ended, so
// that a process which is told to stop can still record how. The call must bear being made twice.
func (q *Queue) persist(ctx context.Context, call func(context.Context) error) error {
	for {
		once, cancel := context.WithTimeout(context.WithoutCancel(ctx), callTimeout)
		err := call(once)
		cancel()
		if !passing(err) {
			if q.down.Swap(false) {
				q.notify("The queue answers again.")
			}
			return err
		}
		if !q.down.Swap(true) {
			q.notify(fmt.Sprintf("Waiting for the queue, which does not answer: %s", note(err)))
		}
		if err := sleep(ctx, callPause); err != nil {
			return err
		}
	}
}

// transact is persist for a transaction.
func (q *Queue) transact(ctx context.Context, change func(context.Context, pgx.Tx) error) error {
	return q.persist(ctx, func(ctx context.Context) error {
		return pgx.BeginFunc(ctx, q.pool, func(tx pgx.Tx) error { return change(ctx, tx) })
	})
}

// list is persist for a query, with a field of Row for each column.
func list[Row any](ctx context.Context, q *Queue, query string, args ...any) (all []Row, err error) {
	err = q.persist(ctx, func(ctx context.Context) error {
		rows, _ := q.pool.Query(ctx, query, args...) // rows has the error
		all, err = pgx.CollectRows(rows, pgx.RowToStructByPos[Row])
		return err
	})
	return all, err
}

// passing reports whether an error is of the connection or the server's state, and not an answer to the call.
func passing(err error) bool {
	if refusal, is := errors.AsType[*pgconn.PgError](err); is {
		// Connections, deadlocks, a lack of resources, a shutdown, and idleInTransaction.
		return slices.ContainsFunc([]string{"08", "40", "53", "57", "25P03"}, func(class string) bool { return strings.HasPrefix(refusal.Code, class) })
	}
	_, unreadable := errors.AsType[pgx.ScanArgError](err)
	return err != nil && !unreadable && !errors.Is(err, pgx.ErrNoRows) && !errors.Is(err, record.ErrInput) && !errors.Is(err, record.ErrInterrupted)
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
		return context.Cause(ctx)
	case <-time.After(d):
		return nil
	}
}

// note words an error for the database or a log, on one line and with no secret.
func note(err error) string {
	if err == nil {
		return ""
	}
	return fmt.Sprintf("%.*s", maxNote, console.OneLine(strings.ToValidUTF8(secret.Redact(err.Error()), "")))
}
