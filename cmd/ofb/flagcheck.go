package main

import (
	"fmt"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// checkFlags refuses what pflag would silently drop: the first of two values, and
// an empty one, which is most often a shell variable that was never set.
func checkFlags(cmd *cobra.Command, args []string) error {
	fs := pflag.NewFlagSet(cmd.Name(), pflag.ContinueOnError)
	fs.AddFlagSet(cmd.Flags())
	seen := map[string]string{}
	return fs.ParseAll(args, func(flag *pflag.Flag, value string) error {
		_, repeats := flag.Value.(pflag.SliceValue)
		if first, again := seen[flag.Name]; again && first != value && !repeats {
			return fmt.Errorf("--%s takes one value, but is given %q and %q", flag.Name, first, value)
		}
		if seen[flag.Name] = value; value == "" {
			return fmt.Errorf("--%s is given an empty value: give it one, or leave it out", flag.Name)
		}
		return nil
	})
}
