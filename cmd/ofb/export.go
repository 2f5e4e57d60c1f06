package main

import (
	"cmp"
	"context"

	"github.com/spf13/cobra"

	"github.com/ofb-project/ofb/eval/bundle"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/record/store"
	"github.com/ofb-project/ofb/tasks/openfront/archive"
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
			a.out.streamed = true
			db, err := a.existingStore()
			if err != nil {
				return err
			}
			html = html || a.outFormat() == "html"
			runs, isEval, err := selectRuns(db, args[0])
			switch {
			case err != nil:
				return err
			case isEval && html:
				return a.printReport(db, args[0], "html")
			case isEval:
				return a.exportEvaluation(cmd.Context(), db, args[0], runs)
			}
			export, err := exportOf(db, runs[0].ID)
			if err := cmp.Or(cmd.Context().Err(), err); err != nil {
				return err
			}
			if html {
				export.GameRecord = nil
				return viewer.WriteHTML(a.out, export)
			}
			return a.printJSON(export)
		},
	}
	cmd.Flags().BoolVar(&html, "html", false, "write the run's page of the viewer, or the evaluation's report, as one file that opens offline (default if -o ends in .html)")
	return cmd
}

func exportOf(db *store.Store, id string) (record.Export, error) {
	export, err := db.Export(id)
	if err == nil {
		export.GameRecord, err = archive.GameRecord(export.Bundle())
	}
	return export, err
}

func (a *app) exportEvaluation(ctx context.Context, db *store.Store, name string, runs []record.Run) error {
	plan, err := db.Evaluation(name)
	if err != nil {
		return err
	}
	return bundle.Write(a.out, plan, func(yield func(record.Export, error) bool) {
		for _, run := range runs {
			export, err := exportOf(db, run.ID)
			if !yield(export, cmp.Or(ctx.Err(), err)) {
				return
			}
		}
	})
}
