package main

import (
	"cmp"
	"context"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/ofb-project/ofb/eval/files"
	"github.com/ofb-project/ofb/internal/textfile"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/record/store"
	"github.com/ofb-project/ofb/train/dataset"
	"github.com/ofb-project/ofb/viewer"
)

func (a *app) exportCommand() *cobra.Command {
	var html bool
	var site, format string
	cmd := &cobra.Command{
		Use:   "export RUN|EVALUATION",
		Short: "Write a run or an evaluation as one JSON file that `ofb import` and `ofb verify` read, as pages, or as a data set",
		Example: "  ofb export last -o match.json\n  ofb export last --html -o match.html\n  ofb export twelve -o twelve.json\n  ofb export twelve --site site\n" +
			"  ofb export twelve --format jsonl -o decisions.jsonl",
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			a.Out.Streamed = true
			if a.json && cmp.Or(format, "json") != "json" {
				return record.BadInput("--format %s and --json ask for different formats: keep one", format)
			}
			format = cmp.Or(askedFormat(cmd), a.outFormat())
			if len(args) > 1 && format != "jsonl" {
				return record.BadInput("got %s, but only --format jsonl takes more than one", count(len(args), "argument"))
			}
			db, err := a.data.Existing()
			switch {
			case err != nil:
				return err
			case site != "":
				return a.exportSite(cmd.Context(), db, args[0], textfile.ExpandHome(site))
			case format == "jsonl":
				return dataset.Write(cmd.Context(), db, args, a.PrintJSON, a.Note)
			}
			html = format == "html"
			runs, isEval, err := db.Select(args[0])
			switch {
			case err != nil:
				return err
			case isEval && html:
				return a.printReport(db, args[0], "html")
			case isEval:
				return files.WriteEvaluation(cmd.Context(), a.Out, db, args[0], runs)
			case html:
				return viewer.WriteHTML(a.Out, db, runs[0].ID)
			}
			export, err := files.Export(db, runs[0].ID)
			if err := cmp.Or(cmd.Context().Err(), err); err != nil {
				return err
			}
			return a.PrintJSON(export)
		},
	}
	cmd.Flags().BoolVar(&html, "html", false, "write the run's page of the viewer, or the evaluation's report, as one file that opens offline (default if -o ends in .html)")
	cmd.Flags().StringVar(&site, "site", "", "write the evaluation's report, matches and bundle into `FOLDER`, as a static site")
	choiceVar(cmd.Flags(), &format, "format", "", "jsonl has a line for each decision, of any number of runs and evaluations (default json, or what -o ends in)", "json", "html", "jsonl")
	cmd.MarkFlagsMutuallyExclusive("html", "site", "format")
	return cmd
}

func (a *app) exportSite(ctx context.Context, db *store.Store, name, dir string) error {
	if a.outPath != "" {
		return record.BadInput("--site names where the site goes: drop -o")
	}
	matches, err := viewer.WriteSite(ctx, dir, db, name, files.WriteEvaluation)
	if err != nil {
		return err
	}
	index := filepath.Join(dir, viewer.SiteIndex)
	if a.json {
		return a.PrintJSON(map[string]any{"index": index, "matches": matches})
	}
	a.Printf("Wrote the report, %s and the bundle. Open %s, or put the folder on any static host.\n", count(matches, "match"), index)
	return nil
}
