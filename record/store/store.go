// Package store keeps runs in SQLite. Each part of a step is committed as it
// happens, so a process may die at any moment and lose nothing that it acted on.
//
// No method takes a context: each is short, and a run that is being cancelled
// must still be able to record how it ended.
package store

import (
	"context"
	"database/sql"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"
	"github.com/pressly/goose/v3"
	_ "modernc.org/sqlite" // the driver

	"github.com/ofb-project/ofb/record"
)

// busyTimeout is how long a write waits for another process's write.
const busyTimeout = 30 * time.Second

//go:embed migrations/*.sql
var migrations embed.FS

const fileName = "ofb.db"

// Store is one data folder. Any number of goroutines and processes may share it.
type Store struct {
	// Mirror, if set, is given what Writers and Amend are about to commit, and may refuse it. The seats of a match call it at once.
	Mirror func(Commit) error

	dir string
	// opened tells this Store's versions from another's.
	opened time.Time
	// db reads. Writes queue for the one connection of writes, because
	// SQLite's own waiting is by sleeping.
	db, writes *sql.DB
}

// Path is the database of the store in dir.
func Path(dir string) string { return filepath.Join(dir, fileName) }

// Exists reports whether dir holds a store.
func Exists(dir string) bool {
	_, err := os.Stat(Path(dir))
	return !errors.Is(err, fs.ErrNotExist)
}

// Open opens the store in dir, and creates or migrates it as needed.
func Open(dir string) (*Store, error) {
	steps, err := fs.Sub(migrations, "migrations")
	if err != nil {
		return nil, err
	}
	return open(dir, steps)
}

func open(dir string, steps fs.FS) (*Store, error) {
	s := &Store{dir: dir, opened: time.Now()}
	if err := s.connect(); err != nil {
		return nil, record.BadInput("cannot use the data folder %s: %w (choose another with --data)", dir, err)
	}
	if err := s.migrate(steps); err != nil {
		_ = s.Close()
		return nil, record.BadInput("cannot open the store in %s: %w", dir, err)
	}
	return s, nil
}

func (s *Store) connect() error {
	if err := os.MkdirAll(filepath.Join(s.dir, "locks"), 0o700); err != nil {
		return err
	}
	path, err := filepath.Abs(filepath.Join(s.dir, fileName))
	if err != nil {
		return err
	}
	options := url.Values{"_txlock": {"immediate"}, "_pragma": {
		fmt.Sprintf("busy_timeout(%d)", busyTimeout.Milliseconds()),
		"journal_mode(WAL)", "synchronous(NORMAL)", "foreign_keys(ON)",
	}}
	name := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"), RawQuery: options.Encode()}
	if s.db, err = sql.Open("sqlite", name.String()); err != nil {
		return err
	}
	if s.writes, err = sql.Open("sqlite", name.String()); err != nil {
		return err
	}
	s.writes.SetMaxOpenConns(1)
	return nil
}

// migrate applies each pending migration in a transaction of its own, under a
// lock, since two processes may open a new store at once.
func (s *Store) migrate(steps fs.FS) error {
	lock := flock.New(filepath.Join(s.dir, "locks", "migrations"))
	if err := lock.Lock(); err != nil {
		return err
	}
	defer lock.Close()

	provider, err := goose.NewProvider(goose.DialectSQLite3, s.db, steps)
	if err != nil {
		return err
	}
	have, know, err := provider.GetVersions(context.Background())
	switch {
	case err != nil:
		return err
	case have > know:
		return fmt.Errorf("a newer ofb wrote it (schema %d, and this ofb knows %d): upgrade ofb, or choose another folder with --data", have, know)
	case have < know:
		_, err = provider.Up(context.Background())
	}
	return err
}

// Dir is the data folder.
func (s *Store) Dir() string { return s.dir }

// Version changes whenever any process has written to the store. It costs next to nothing.
func (s *Store) Version() (string, error) {
	var others, own int64 // both are counted by the connection, and writes has only one
	err := s.writes.QueryRow(`SELECT data_version, total_changes() FROM pragma_data_version`).Scan(&others, &own)
	return fmt.Sprint(s.opened.UnixNano(), others, own), err
}

// Close closes the database. Writers must have ended first.
func (s *Store) Close() error { return errors.Join(s.db.Close(), s.writes.Close()) }

// write runs change in one transaction.
func (s *Store) write(change func(*sql.Tx) error) error { return s.writeWith("NORMAL", change) }

// writeWith takes SQLite's synchronous. NORMAL survives the death of the process. After FULL
// this commit and all before it also survive a power cut.
func (s *Store) writeWith(synchronous string, change func(*sql.Tx) error) error {
	if s == nil {
		return nil
	}
	err := s.transact(context.Background(), synchronous, change)
	if err != nil && !errors.Is(err, record.ErrInput) {
		return fmt.Errorf("write to the store in %s: %w", s.dir, err)
	}
	return err
}

func (s *Store) transact(ctx context.Context, synchronous string, change func(*sql.Tx) error) error {
	conn, err := s.writes.Conn(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	if _, err := conn.ExecContext(ctx, "PRAGMA synchronous = "+synchronous); err != nil {
		return err
	}
	tx, err := conn.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer tx.Rollback() //nolint:errcheck // it fails only after Commit
	if err := change(tx); err != nil {
		return err
	}
	return tx.Commit()
}

// each calls scan for every row of a query.
func each(q querier, scan func(*sql.Rows) error, query string, args ...any) error {
	rows, err := q.Query(query, args...)
	if err != nil {
		return fmt.Errorf("read store: %w", err)
	}
	defer rows.Close()
	for rows.Next() {
		if err := scan(rows); err != nil {
			return fmt.Errorf("read store: %w", err)
		}
	}
	return rows.Err()
}

// querier is a database or a transaction.
type querier interface {
	Query(query string, args ...any) (*sql.Rows, error)
}

// Check reads the whole database, and reports any damage.
func (s *Store) Check() error {
	var finding string
	err := s.db.QueryRow(`PRAGMA quick_check(1)`).Scan(&finding)
	if err == nil && finding != "ok" {
		err = errors.New(finding)
	}
	if err != nil {
		return fmt.Errorf("the store in %s is damaged: %w", s.dir, err)
	}
	return nil
}
