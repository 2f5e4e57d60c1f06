package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/ofb-project/ofb/eval/files"
	"github.com/ofb-project/ofb/internal/console"
)

func (a *app) importCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "import FILE|FOLDER...",
		Short: "Merge exports, published runs and other data folders into the store",
		Long: "Import takes exports of runs and of evaluations, published runs, folders of such files, and other\n" +
			"data folders. A run is stored once, and stays marked as unverified until `ofb verify` has passed.\n" +
			"One that contradicts itself or its plan is marked as failed, and counts in no report.",
		Example: "  ofb import twelve.json\n  ofb import published-runs/\n  ofb import /mnt/other/ofb-data",
		Args:    cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, paths []string) error {
			im, err := files.Import(cmd.Context(), &a.data, paths...)
			if a.json {
				return errors.Join(err, a.PrintJSON(im))
			}
			a.Printf("Imported %s; %d already stored.\n", count(im.Runs, "run"), im.Duplicates)
			for _, name := range im.Evaluations {
				a.Printf("`ofb report %s` scores them, and `ofb verify %[1]s` checks them.\n", console.OneLine(name))
			}
			return err
		},
	}
}
