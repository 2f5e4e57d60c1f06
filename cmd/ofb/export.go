package main

import (
	"github.com/spf13/cobra"

	"github.com/ofb-project/ofb/internal/viewer"
	"github.com/ofb-project/ofb/tasks/openfront/archive"
)

func (a *app) exportCommand() *cobra.Command {
	var html bool
	cmd := &cobra.Command{
		Use:     "export RUN",
		Short:   "Write a run as one JSON file that `ofb import` and `ofb verify` read, or as a page",
		Example: "  ofb export last -o match.json\n  ofb export last --html -o match.html",
		Args:    cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			db, err := a.existingStore()
			if err != nil {
				return err
			}
			export, err := db.Export(args[0])
			if err != nil {
				return err
			}
			if html {
				return viewer.WriteHTML(a.out, export)
			}
			if export.GameRecord, err = archive.GameRecord(export.Bundle()); err != nil {
				return err
			}
			return a.printJSON(export)
		},
	}
	cmd.Flags().BoolVar(&html, "html", false, "write the run's page of the viewer, as one file that opens offline")
	return cmd
}
