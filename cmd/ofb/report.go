package main

import (
	"cmp"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ofb-project/ofb/eval/report"
	"github.com/ofb-project/ofb/internal/atomicfile"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/record/store"
)

func (a *app) reportCommand() *cobra.Command {
	var out reportOutput
	var matches bool
	cmd := &cobra.Command{
		Use:   "report [EVALUATION]",
		Short: "Score an evaluation, or every stored match",
		Example: "  ofb report twelve\n" +
			"  ofb report twelve -o twelve.html\n" +
			"  ofb report twelve -o twelve.tex --tables tables --charts charts\n" +
			"  ofb report twelve --matches -o matches.csv",
		Args: cobra.MaximumNArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			if a.json && cmp.Or(out.format, "json") != "json" || matches && (a.json || cmp.Or(out.format, "csv") != "csv") {
				return record.BadInput("--format, --json and --matches ask for different formats: keep one")
			}
			db, err := a.data.Existing()
			if err != nil {
				return err
			}
			if matches {
				out.format = formatMatches
			}
			r, err := report.Load(db, strings.Join(args, ""))
			if err != nil {
				return err
			}
			if err := a.saveParts(r, out); err != nil {
				return err
			}
			return a.writeReport(r, out.format)
		},
	}
	choiceVar(cmd.Flags(), &out.format, "format", "", "how to write it (default by the ending of -o, else text)", report.Formats...)
	cmd.Flags().BoolVar(&matches, "matches", false, "write CSV with a line for each run, not for each condition")
	cmd.Flags().StringVar(&out.tables, "tables", "", "also write each table as a LaTeX file in this `folder`")
	cmd.Flags().StringVar(&out.charts, "charts", "", "also write each chart as an SVG file in this `folder`")
	return cmd
}

// reportOutput is a format, and the folders for tables and charts.
type reportOutput struct{ format, tables, charts string }

func (a *app) saveParts(r report.Report, out reportOutput) error {
	if out.tables != "" {
		if err := a.saveFiles(out.tables, r.LaTeXTables()); err != nil {
			return record.BadInput("--tables: %v", err)
		}
	}
	if out.charts == "" {
		return nil
	}
	charts, err := r.SVGCharts()
	if err != nil {
		return err
	}
	if err := a.saveFiles(out.charts, charts); err != nil {
		return record.BadInput("--charts: %v", err)
	}
	return nil
}

// saveFiles replaces files of the same names, and leaves the rest of the folder alone.
func (a *app) saveFiles(dir string, files []report.File) error {
	if err := os.MkdirAll(dir, 0o750); err != nil {
		return err
	}
	var names []string
	for _, file := range files {
		f, err := atomicfile.Create(filepath.Join(dir, file.Name))
		if err != nil {
			return err
		}
		if _, err := io.WriteString(f, file.Content); err != nil {
			f.Discard()
			return err
		}
		if err := f.Commit(); err != nil {
			return err
		}
		names = append(names, file.Name)
	}
	a.Notef("Wrote to %s: %s", dir, cmp.Or(strings.Join(names, ", "), "nothing"))
	return nil
}

// formatMatches is the CSV of --matches.
const formatMatches = "matches"

func (a *app) printReport(db *store.Store, name, format string) error {
	r, err := report.Load(db, name)
	if err != nil {
		return err
	}
	return a.writeReport(r, format)
}

// writeReport chooses a format if it is given none. The report makes its own text safe for each.
func (a *app) writeReport(r report.Report, format string) error {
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
