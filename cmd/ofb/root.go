package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/ofb-project/ofb/harness"
	"github.com/ofb-project/ofb/record"
)

// group is the commands under one heading of the help.
type group struct {
	title    string
	commands []*cobra.Command
}

// groups lists every command, by what people come to do, in the order of the help.
func (a *app) groups() []group {
	return []group{
		{"Test a model", []*cobra.Command{a.runCommand(), a.resumeCommand(), a.probeCommand(), a.doctorCommand()}},
		{"Compare conditions, or run a tournament", []*cobra.Command{a.evalCommand(), a.reportCommand(), a.scenariosCommand(), a.mineCommand(), a.workerCommand()}},
		{"Understand a match", []*cobra.Command{a.runsCommand(), a.viewCommand(), a.reviewCommand(), a.forkCommand(), a.replayCommand(), a.verifyCommand()}},
		{"Bring an agent", []*cobra.Command{a.mcpCommand()}},
		{"Train", []*cobra.Command{a.serveCommand()}},
		{"Keep and share runs", []*cobra.Command{a.exportCommand(), a.importCommand(), a.pruneCommand()}},
		{"Extend ofb", []*cobra.Command{a.benchCommand()}},
	}
}

func (a *app) root(started *bool) *cobra.Command {
	root := &cobra.Command{
		Use:   "ofb",
		Short: "Let a language model play OpenFront in a real browser, and prove what happened",
		Long: "ofb lets a language model play OpenFront in a real browser, and proves what happened.\n\n" +
			"A RUN is an ID, a unique prefix of one, or `last`.\n" +
			"Flags beat the environment, which beats a .env file in the current folder.",
		Example: "  ofb run                                        a scripted agent plays a practice match\n" +
			"  ofb eval positions --model M --provider P      test a model, with no game or browser\n" +
			"  ofb eval hard --game ~/openfront --model M --provider P\n" +
			"  ofb eval versus --game ~/openfront --model M --provider P\n" +
			"  ofb run --agent 'exec:python3 agent.py'        your own program plays\n" +
			"  ofb view last",
		Version:       harness.Version(),
		SilenceUsage:  true,
		SilenceErrors: true,
		PersistentPreRunE: func(cmd *cobra.Command, args []string) error {
			if err := errors.Join(cmd.ValidateRequiredFlags(), cmd.ValidateFlagGroups(), checkFlags(cmd, a.args)); err != nil {
				return err
			}
			*started, a.flags = true, cmd.Flags()
			if err := a.settleFormat(cmd, args); err != nil {
				return err
			}
			inputs := slices.Clone(args)
			cmd.Flags().Visit(func(f *pflag.Flag) {
				if f.Name != "output" {
					inputs = append(inputs, strings.TrimPrefix(f.Value.String(), record.ReplayAgent+":"))
				}
			})
			return a.start(inputs)
		},
	}
	flags := root.PersistentFlags()
	flags.StringVar(&a.data.Dir, "data", "", "folder of the store, or $OFB_DATA (default ./ofb-data)")
	flags.BoolVar(&a.json, "json", false, "print the result as JSON")
	flags.StringVarP(&a.outPath, "output", "o", "", "write the result to `FILE`, not to stdout; its ending names the format, and .gz compresses it")
	for _, g := range a.groups() {
		root.AddGroup(&cobra.Group{ID: g.title, Title: g.title + ":"})
		for _, cmd := range g.commands {
			cmd.GroupID, cmd.Args, cmd.Flags().SortFlags = g.title, withUsage(cmd.Args), false
			root.AddCommand(cmd)
		}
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
