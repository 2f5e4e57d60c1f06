package main

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/tidwall/gjson"

	"github.com/ofb-project/ofb/agents/model/modeltest"
	"github.com/ofb-project/ofb/browser"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks"
)

// TestMain also puts this binary on PATH as ofb.
func TestMain(m *testing.M) {
	browsers.M = m
	testscript.Main(&browsers, map[string]func(){"ofb": main})
}

// browsers has one for each driver, since starting one costs more than most commands do.
var browsers lender

type lender struct {
	*testing.M
	mu       sync.Mutex
	byDriver map[string]*browser.Browser
}

func (l *lender) Run() int {
	l.byDriver = map[string]*browser.Browser{}
	code := l.M.Run()
	for _, b := range l.byDriver {
		_ = b.Close()
	}
	return code
}

func (l *lender) lend(ctx context.Context, o browser.Options) (b *browser.Browser, err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	driver := cmp.Or(o.Driver, browser.Playwright)
	if b = l.byDriver[driver]; b == nil || b.Err() != nil {
		if b, err = browser.Launch(ctx, browser.Options{Driver: driver, Path: os.Getenv("OFB_BROWSER")}); err == nil {
			l.byDriver[driver] = b
		}
	}
	return b, err
}

// inProcess runs a command line that opens no window.
func inProcess(environ, args []string) (code int, stdout, stderr string) {
	var out, log bytes.Buffer
	code = execute(system{args: args, environ: environ, stdin: strings.NewReader(""), stdout: &out, stderr: &log, lend: browsers.lend})
	return code, out.String(), log.String()
}

// wantExit runs a command line and returns its stdout and stderr.
func wantExit(t *testing.T, want int, environ []string, args ...string) (stdout, stderr string) {
	t.Helper()
	code, stdout, stderr := inProcess(environ, args)
	if code != want {
		t.Fatalf("ofb %q exited with %d, want %d\n%s%s", args, code, want, stdout, stderr)
	}
	return stdout, stderr
}

// TestScripts runs testdata/script. A script has a mock model at $MOCK, and these commands:
//
//	exits CODE COMMAND   run a command, and want this exit code
//	field PATH REGEXP    want the JSON on stdout to match at a gjson path
//	keep NAME PATH       set a variable from the JSON on stdout
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: "testdata/script",
		Setup: func(env *testscript.Env) error {
			server := modeltest.Start(fickle)
			env.Defer(server.Close)
			env.Setenv("MOCK", server.URL())
			// The Playwright driver is installed once, in the user's cache.
			for _, name := range []string{"HOME", "XDG_CACHE_HOME", "OFB_BROWSER"} {
				env.Setenv(name, os.Getenv(name))
			}
			return os.WriteFile(env.WorkDir+"/example.py", []byte(exampleAgent(t)), 0o600)
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits, "field": field, "keep": keep},
	})
}

func exits(ts *testscript.TestScript, _ bool, args []string) {
	code := 0
	if err := ts.Exec(args[1], args[2:]...); err != nil {
		exit, ok := err.(interface{ ExitCode() int })
		if !ok {
			ts.Fatalf("%v", err)
		}
		code = exit.ExitCode()
	}
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit code %d, want %s", code, args[0])
	}
}

func stdoutAt(ts *testscript.TestScript, path string) string {
	out := ts.ReadFile("stdout")
	value := gjson.Get(out, path)
	if !json.Valid([]byte(out)) || !value.Exists() {
		ts.Fatalf("stdout is not one JSON value with %s", path)
	}
	return strings.Trim(value.Raw, `"`)
}

func field(ts *testscript.TestScript, not bool, args []string) {
	if got := stdoutAt(ts, args[0]); regexp.MustCompile("^(?:"+args[1]+")$").MatchString(got) == not {
		ts.Fatalf("%s is %s", args[0], got)
	}
}

func keep(ts *testscript.TestScript, _ bool, args []string) {
	ts.Setenv(args[0], stdoutAt(ts, args[1]))
}

// fickle is a model whose picks depend on every byte that it is shown, so that
// two matches end alike only if it was asked the same questions.
func fickle(r modeltest.Request) modeltest.Reply {
	digest := record.Digest([]byte(r.Last().Text))
	choose := func(slot int) string {
		ids := gjson.GetBytes(r.Prompt.Schema, fmt.Sprintf("properties.action%d.enum", slot)).Array()
		n, _ := strconv.ParseUint(digest[4*slot:][:4], 16, 16)
		return ids[int(n)%len(ids)].Str
	}
	return modeltest.JSON(tasks.Pick{Strategy: "I am winning \x1b[2J", Action1: choose(1), Action2: choose(2)})
}

// exampleAgent is the program in the docs.
func exampleAgent(t *testing.T) string {
	page, err := os.ReadFile("../../docs/agents.md")
	if err != nil {
		t.Error(err)
	}
	_, rest, _ := strings.Cut(string(page), "```python\n")
	program, _, _ := strings.Cut(rest, "```")
	return program
}
