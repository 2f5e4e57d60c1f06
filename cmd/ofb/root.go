package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/ofb-project/ofb/agents/model"
	"github.com/ofb-project/ofb/internal/secret"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/record/store"
)

// commands lists every command, in the order of the help.
func (a *app) commands() []*cobra.Command {
	return []*cobra.Command{
		a.runCommand(),
		a.resumeCommand(),
		a.forkCommand(),
		a.mcpCommand(),
		a.verifyCommand(),
		a.replayCommand(),

		a.evalCommand(),
		a.reportCommand(),
		a.scenariosCommand(),

		a.runsCommand(),
		a.viewCommand(),
		a.exportCommand(),
		a.importCommand(),
		a.pruneCommand(),

		a.probeCommand(),
		a.doctorCommand(),
		a.benchCommand(),
	}
}

const defaultData = "ofb-data"

// app is one invocation: the system, the global flags, and what commands share.
type app struct {
	system
	console

	data, outPath string
	json          bool
	dotenv        map[string]string
	models        models

	// typed carries the lines of stdin once readLine has been called.
	typed chan string

	storeOnce sync.Once
	opened    *store.Store
	storeErr  error
}

func newApp(sys system) *app {
	a := &app{system: sys, console: console{out: &output{w: sys.stdout}, log: sys.stderr}}
	a.models.keys.Getenv, a.models.checked = a.env, map[string]*model.Client{}
	return a
}

func (a *app) root(started *bool) *cobra.Command {
	root := &cobra.Command{
		Use:   "ofb",
		Short: "Let a language model play OpenFront in a real browser, and prove what happened",
		Long: "ofb lets a language model play OpenFront in a real browser, and proves what happened.\n\n" +
			"Start with `ofb run`. A RUN is an ID, a unique prefix of one, or `last`.\n" +
			"Flags beat the environment, which beats a .env file in the current folder.",
		Version:       version(),
		SilenceUsage:  true,
		SilenceErrors: true,
		PersistentPreRunE: func(cmd *cobra.Command, args []string) error {
			if err := errors.Join(cmd.ValidateRequiredFlags(), cmd.ValidateFlagGroups(), checkFlags(cmd, a.args)); err != nil {
				return err
			}
			*started = true
			if err := a.settleFormat(cmd, args); err != nil {
				return err
			}
			inputs := slices.Clone(args)
			cmd.Flags().Visit(func(f *pflag.Flag) {
				if f.Name != "output" {
					inputs = append(inputs, strings.TrimPrefix(f.Value.String(), agentReplay))
				}
			})
			return a.start(inputs)
		},
	}
	flags := root.PersistentFlags()
	flags.StringVar(&a.data, "data", "", "folder of the store, or $OFB_DATA (default ./ofb-data)")
	flags.BoolVar(&a.json, "json", false, "print the result as JSON")
	flags.StringVarP(&a.outPath, "output", "o", "", "write the result to `FILE`, not to stdout; its ending names the format, and .gz compresses it")
	for _, cmd := range a.commands() {
		cmd.Args = withUsage(cmd.Args)
		root.AddCommand(cmd)
	}
	root.SetArgs(append([]string{}, a.args...)) // nil would mean os.Args
	root.SetIn(a.stdin)
	root.SetOut(a.stdout)
	root.SetErr(a.stderr)
	return root
}

// withUsage says which arguments a command takes, where cobra would only count them.
func withUsage(check cobra.PositionalArgs) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if check != nil && check(cmd, args) != nil {
			return fmt.Errorf("got %s, but the usage is `ofb %s`", count(len(args), "argument"), cmd.Use)
		}
		return nil
	}
}

func init() { cobra.EnableCommandSorting = false }

// start sets the app up. Any of the inputs may name a file that the command reads.
func (a *app) start(inputs []string) error {
	if err := a.loadEnv(); err != nil {
		return err
	}
	a.data = expandHome(cmp.Or(a.data, a.env("OFB_DATA"), defaultData))
	if a.outPath != "" && a.outPath != "-" {
		return a.out.redirect(expandHome(a.outPath), append([]string{store.Path(a.data), dotenvFile}, inputs...))
	}
	return nil
}

func (a *app) execute(ctx context.Context) error {
	started := false
	cmd, err := a.root(&started).ExecuteContextC(ctx)
	switch {
	case err != nil && !started:
		err = record.Errorf(record.ErrInput, "%w (see `%s --help`)", err, cmd.CommandPath())
		a.json = a.json || slices.Contains(a.args, "--json") // parsing may have stopped before it
	case err != nil && ctx.Err() != nil && !errors.Is(err, record.ErrInterrupted):
		err = context.Cause(ctx)
	}
	if err != nil && a.json && cmd.Annotations[playsRun] != "" && !a.out.used {
		_ = a.printJSON(outcomeOf(record.Run{Status: record.StatusAfter(err), Reason: errorText(err)}))
	}
	err = errors.Join(err, a.closeOutput(err))
	if a.opened != nil {
		_ = a.opened.Close() // every commit is already in the log
	}
	if err != nil {
		a.notef("ofb: %s", errorText(err))
	}
	return err
}

func (a *app) closeOutput(cause error) error {
	note, err := a.out.close(cause, a.stdout)
	if note != "" {
		a.note(note)
	}
	return err
}

// errorText keeps out a key that was typed in the wrong place, since errors quote their input.
func errorText(err error) string { return secret.Unmistakable().Redact(err.Error()) }

// store opens the data folder on first use, creating it if need be. The app closes it.
func (a *app) store() (*store.Store, error) {
	a.storeOnce.Do(func() { a.opened, a.storeErr = store.Open(a.data) })
	return a.opened, a.storeErr
}

// existingStore is store for commands that need a stored run, and should leave no empty folder behind.
func (a *app) existingStore() (*store.Store, error) {
	if !store.Exists(a.data) {
		return nil, record.Errorf(record.ErrInput, "there are no runs in %s: play one with `ofb run`, or name another folder with --data", a.data)
	}
	return a.store()
}
