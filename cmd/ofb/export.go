package main

import (
	"cmp"

	"github.com/spf13/cobra"

	"github.com/ofb-project/ofb/eval/files"
	"github.com/ofb-project/ofb/viewer"
)

func (a *app) exportCommand() *cobra.Command {
	var html bool
	cmd := &cobra.Command{
		Use:     "export RUN|EVALUATION",
		Short:   "Write a run or an evaluation as one JSON file that `ofb import` and `ofb verify` read, or as a page",
		Example: "  ofb export last -o match.json\n  ofb export last --html -o match.html\n  ofb export twelve -o twelve.json",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			a.Out.Streamed = true
			db, err := a.data.Existing()
			if err != nil {
				return err
			}
			html = html || a.outFormat() == "html"
			runs, isEval, err := db.Select(args[0])
			switch {
			case err != nil:
				return err
			case isEval && html:
				return a.printReport(db, args[0], "html")
			case isEval:
				return files.WriteEvaluation(cmd.Context(), a.Out, db, args[0], runs)
			}
			export, err := files.Export(db, runs[0].ID)
			if err := cmp.Or(cmd.Context().Err(), err); err != nil {
				return err
			}
			if html {
				export.GameRecord = nil
				return viewer.WriteHTML(a.Out, export)
			}
			return a.PrintJSON(export)
		},
	}
	cmd.Flags().BoolVar(&html, "html", false, "write the run's page of the viewer, or the evaluation's report, as one file that opens offline (default if -o ends in .html)")
	return cmd
}
