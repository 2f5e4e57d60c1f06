//go:build unix

// Package queuetest starts a PostgreSQL of a test's own.
package queuetest

import (
	"context"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
)

// Password is that of the only user.
const Password = "correct-horse-9-battery"

// Server listens on a socket in its own temporary folder, and on no port.
type Server struct {
	tb       testing.TB
	bin, dir string
	// owner is set under root, as whom PostgreSQL will not run.
	owner     *syscall.Credential
	process   *exec.Cmd
	databases int
}

// New starts a server that ends with the test, and skips the test if none is installed.
func New(tb testing.TB) *Server {
	tb.Helper()
	s := &Server{tb: tb}
	if path, err := exec.LookPath("initdb"); err == nil {
		s.bin = filepath.Dir(path)
	} else if debian, _ := filepath.Glob("/usr/lib/postgresql/*/bin/initdb"); debian != nil {
		s.bin = filepath.Dir(debian[len(debian)-1])
	} else {
		tb.Skip("PostgreSQL is not installed")
	}
	var err error
	s.dir, err = os.MkdirTemp("", "ofb-pg-") //nolint:usetesting // a socket's path must be short, and its owner must reach it
	s.check(err)
	tb.Cleanup(func() {
		s.Kill()
		_ = os.RemoveAll(s.dir)
	})
	if os.Geteuid() == 0 {
		nobody, err := user.Lookup("nobody")
		s.check(err)
		uid, _ := strconv.Atoi(nobody.Uid)
		gid, _ := strconv.Atoi(nobody.Gid)
		s.owner = &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}
		s.check(os.Chown(s.dir, uid, gid))
	}
	initdb := s.command("initdb", "-D", "data", "-U", "ofb", "-A", "scram-sha-256", "--pwfile", "password", "-E", "UTF8", "--no-locale", "--no-sync")
	s.check(os.WriteFile(filepath.Join(s.dir, "password"), []byte(Password), 0o644)) //nolint:gosec // it is no secret
	if out, err := initdb.CombinedOutput(); err != nil {
		tb.Fatalf("initdb: %v\n%s", err, out)
	}
	s.Start()
	return s
}

func (s *Server) check(err error) {
	s.tb.Helper()
	if err != nil {
		s.tb.Fatal(err)
	}
}

func (s *Server) command(name string, args ...string) *exec.Cmd {
	cmd := exec.Command(filepath.Join(s.bin, name), args...)
	cmd.Dir, cmd.SysProcAttr = s.dir, &syscall.SysProcAttr{Credential: s.owner, Setpgid: true}
	return cmd
}

func (s *Server) url(database string) string {
	return fmt.Sprintf("postgres://ofb:%s@/%s?host=%s", Password, database, url.QueryEscape(s.dir))
}

// Start starts the server, after Kill with a recovery, and waits until it answers.
func (s *Server) Start() {
	s.tb.Helper()
	s.process = s.command("postgres", "-D", "data", "-k", s.dir, "-h", "", "-c", "shared_buffers=32MB")
	s.check(s.process.Start())
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(20 * time.Millisecond) {
		conn, err := pgx.Connect(context.Background(), s.url("postgres"))
		if err == nil {
			_ = conn.Close(context.Background())
			return
		}
		if time.Now().After(deadline) {
			s.check(err)
		}
	}
}

// Kill has every process of the server exit at once, with no checkpoint and no word to its clients: a crash.
func (s *Server) Kill() {
	if s.process != nil {
		_ = s.process.Process.Signal(syscall.SIGQUIT)
		_ = s.process.Wait()
		s.process = nil
	}
}

// Database is an empty one on a Server.
type Database struct {
	URL string
	s   *Server
}

// Database creates one. It is not safe for concurrent use.
func (s *Server) Database() Database {
	s.tb.Helper()
	s.databases++
	name := fmt.Sprint("test", s.databases)
	Database{s.url("postgres"), s}.SQL("CREATE DATABASE " + name)
	return Database{s.url(name), s}
}

// SQL runs a statement, and returns its rows' values as text.
func (d Database) SQL(statement string, args ...any) string {
	d.s.tb.Helper()
	ctx := context.Background()
	conn, err := pgx.Connect(ctx, d.URL)
	if err != nil {
		d.s.tb.Errorf("%s: %v", statement, err)
		return ""
	}
	defer conn.Close(ctx)
	rows, _ := conn.Query(ctx, statement, args...)
	lines, err := pgx.CollectRows(rows, func(row pgx.CollectableRow) (string, error) {
		values, err := row.Values()
		return strings.TrimSpace(fmt.Sprintln(values...)), err
	})
	if err != nil {
		d.s.tb.Errorf("%s: %v", statement, err)
	}
	return strings.Join(lines, "\n")
}
