package main

import (
	"github.com/spf13/cobra"
)

func (a *app) exportCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "export RUN",
		Short:   "Write a run as one JSON file that `ofb import` and `ofb verify` read",
		Example: "  ofb export last -o match.json",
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
			return a.printJSON(export)
		},
	}
}
