package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// choice is a flag that takes one of a few words.
type choice struct {
	value   *string
	options []string
}

func choiceVar(fs *pflag.FlagSet, p *string, name, initial, usage string, options ...string) {
	*p = initial
	fs.Var(choice{p, options}, name, usage)
}

func (c choice) String() string { return *c.value }
func (c choice) Type() string   { return strings.Join(c.options, "|") }

func (c choice) Set(word string) error {
	if !slices.Contains(c.options, word) {
		return fmt.Errorf("use %s", strings.Join(c.options, " or "))
	}
	*c.value = word
	return nil
}

// optionalVar declares a flag of pflag's kind, such as fs.IntVar, and points *p at its value only if it is given.
func optionalVar[T any](fs *pflag.FlagSet, declare func(*T, string, T, string), p **T, name string, usual T, usage string) {
	value := new(T)
	declare(value, name, usual, usage)
	flag := fs.Lookup(name)
	flag.Value = optional{flag.Value, func() { *p = value }}
}

type optional struct {
	pflag.Value
	given func()
}

func (o optional) Set(text string) error {
	o.given()
	return o.Value.Set(text)
}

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
