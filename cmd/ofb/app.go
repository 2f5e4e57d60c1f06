package main

import (
	"cmp"
	"context"
	"errors"
	"os"
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"
	"github.com/spf13/pflag"

	"github.com/ofb-project/ofb/agents/model"
	"github.com/ofb-project/ofb/browser"
	"github.com/ofb-project/ofb/eval/suite"
	"github.com/ofb-project/ofb/harness"
	"github.com/ofb-project/ofb/internal/console"
	"github.com/ofb-project/ofb/internal/secret"
	"github.com/ofb-project/ofb/internal/textfile"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/record/store"
)

const (
	defaultData = "ofb-data"
	dotenvFile  = ".env"
)

// app is one invocation: the system, and what its flags say.
type app struct {
	system
	console.Console
	// job has the Registry and the Browsers.
	job  harness.Job
	data store.Folder
	keys model.Keys

	flags   *pflag.FlagSet
	outPath string
	json    bool
	dotenv  map[string]string

	game, view, scenario, seed string
	condition                  suite.Condition
	seats                      []string
	speed                      float64
	step, verbose              bool
}

func newApp(sys system) *app {
	a := &app{system: sys, Console: console.Console{Out: &console.Output{W: sys.stdout}, Log: sys.stderr, In: sys.stdin}}
	a.keys.Getenv = a.env
	a.job = harness.Job{Registry: newRegistry(a), Browsers: &harness.Pool{Options: browser.Options{Notify: a.Note}}}
	if pool := a.job.Browsers; sys.lend != nil {
		pool.Launch = func(ctx context.Context) (*browser.Browser, error) { return sys.lend(ctx, pool.Options) }
	}
	return a
}

// env returns a variable from the environment or else from .env. One that is
// set but empty hides the file's.
func (a *app) env(name string) string {
	for _, pair := range slices.Backward(a.environ) {
		if value, ok := strings.CutPrefix(pair, name+"="); ok {
			return value
		}
	}
	return a.dotenv[name]
}

// start reads .env, whose values never enter the process's environment, and opens -o. Any of the inputs may name a file that the command reads.
func (a *app) start(inputs []string) error {
	// A folder of that name is someone's Python environment.
	if info, err := os.Stat(dotenvFile); err == nil && !info.IsDir() {
		text, err := textfile.Read(dotenvFile)
		if err == nil {
			a.dotenv, err = textfile.ParseDotenv(text)
		}
		if err != nil {
			return err
		}
	}
	for _, name := range append(model.KeyVariables(), "HN_PASSWORD", tokenVariable) {
		secret.New(a.env(name)) // it is redacted, whether or not the command uses it
	}
	a.data.Dir = textfile.ExpandHome(cmp.Or(a.data.Dir, a.env("OFB_DATA"), defaultData))
	a.job.Browsers.Options.Path = textfile.ExpandHome(a.env("OFB_BROWSER"))
	if a.outPath != "" && a.outPath != "-" {
		return a.Out.Redirect(textfile.ExpandHome(a.outPath), append([]string{store.Path(a.data.Dir), dotenvFile}, inputs...))
	}
	return nil
}

func (a *app) execute(ctx context.Context) error {
	started := false
	cmd, err := a.root(&started).ExecuteContextC(ctx)
	switch {
	case err != nil && !started:
		err = record.BadInput("%w (see `%s --help`)", err, cmd.CommandPath())
		a.json = a.json || slices.Contains(a.args, "--json") // parsing may have stopped before it
	case err != nil && ctx.Err() != nil && !errors.Is(err, record.ErrInterrupted):
		err = context.Cause(ctx)
	}
	if err != nil && a.json && cmd.Annotations[playsRun] != "" && !a.Out.Used {
		_ = a.PrintJSON(outcomeOf(record.Run{Status: record.StatusAfter(err), Reason: errorText(err)}))
	}
	err = errors.Join(err, a.closeOutput(err))
	if a.lend == nil {
		a.job.Browsers.Close()
	}
	_ = a.data.Close() // every commit is already in the log
	if err != nil {
		a.Notef("ofb: %s", errorText(err))
	}
	return err
}

// closeOutput takes a verdict or a limit for a result like any other.
func (a *app) closeOutput(cause error) error {
	note, err := a.Out.Close(cause, !slices.Contains([]int{exitOK, exitRejected, exitLimit}, exitCode(cause)), a.stdout)
	if note != "" {
		a.Note(note)
	}
	return err
}

// command words an ofb command for a shell, with this one's data folder.
func (a *app) command(args ...string) string {
	if a.data.Dir != textfile.ExpandHome(cmp.Or(a.env("OFB_DATA"), defaultData)) {
		args = append(slices.Clip(args), "--data", a.data.Dir)
	}
	return "ofb " + shellescape.QuoteCommand(args)
}

// errorText keeps out a key that was typed in the wrong place, since errors quote their input.
func errorText(err error) string { return secret.Unmistakable().Redact(err.Error()) }
