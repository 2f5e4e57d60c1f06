package main

import (
	"cmp"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ofb-project/ofb/eval/report"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/record/store"
)

func (a *app) reportCommand() *cobra.Command {
	var format string
	var matches bool
	cmd := &cobra.Command{
		Use:   "report [EVALUATION]",
		Short: "Score an evaluation, or every stored match",
		Example: "  ofb report twelve\n" +
			"  ofb report twelve -o twelve.html\n" +
			"  ofb report twelve --matches -o matches.csv",
		Args: cobra.MaximumNArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			if a.json && cmp.Or(format, "json") != "json" || matches && (a.json || cmp.Or(format, "csv") != "csv") {
				return record.BadInput("--format, --json and --matches ask for different formats: keep one")
			}
			db, err := a.data.Existing()
			if err != nil {
				return err
			}
			if matches {
				format = formatMatches
			}
			return a.printReport(db, strings.Join(args, ""), format)
		},
	}
	choiceVar(cmd.Flags(), &format, "format", "", "how to write it (default by the ending of -o, else text)", report.Formats...)
	cmd.Flags().BoolVar(&matches, "matches", false, "write CSV with a line for each run, not for each condition")
	return cmd
}

// formatMatches is the CSV of --matches.
const formatMatches = "matches"

// printReport chooses a format if it is given none. The report makes its own text safe for each.
func (a *app) printReport(db *store.Store, name, format string) error {
	r, err := report.Load(db, name)
	if err != nil {
		return err
	}
	if len(r.Rows) == 0 {
		a.Notef("No match is stored in %s. `ofb eval` plays some.", a.data.Dir)
	}
	switch {
	case format == formatMatches:
		return r.MatchesCSV(a.Out)
	case format == "" && a.json:
		return a.PrintJSON(r)
	}
	return r.Write(a.Out, cmp.Or(format, a.outFormat(), "text"))
}
