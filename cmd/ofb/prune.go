package main

import (
	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/record/store"
)

func (a *app) pruneCommand() *cobra.Command {
	var all bool
	cmd := &cobra.Command{
		Use:   "prune [RUN|EVALUATION]...",
		Short: "Remove screenshots and map frames, and keep scores and traces",
		Long: "Prune frees the space that pictures take. Reports do not change, and a pruned match still verifies.\n" +
			"Screenshots cannot be had back. Runs that are being played are left alone.",
		Example: "  ofb prune write-up\n  ofb prune --all",
		RunE: func(_ *cobra.Command, refs []string) error {
			if all == (len(refs) > 0) {
				return record.BadInput("name the runs or evaluations to prune, or pass --all")
			}
			db, err := a.data.Existing()
			if err != nil {
				return err
			}
			ids, err := prunable(db, refs)
			if err != nil {
				return err
			}
			pruned, err := db.Prune(ids)
			if err != nil {
				return err
			}
			if a.json {
				return a.PrintJSON(pruned)
			}
			a.Printf("Removed %s and %s (%s).\n", count(pruned.Images, "screenshot"), count(pruned.Frames, "frame"), humanize.Bytes(uint64(pruned.Bytes)))
			return nil
		},
	}
	cmd.Flags().BoolVar(&all, "all", false, "prune every stored run")
	return cmd
}

// prunable lists the runs that refs name, or all if there are none, but for those being played.
func prunable(db *store.Store, refs []string) (ids []string, err error) {
	var runs []record.Run
	if len(refs) == 0 {
		runs, err = db.Runs(store.Filter{})
	}
	for _, ref := range refs {
		named, isEval, err := db.Select(ref)
		if err == nil && !isEval {
			named, err = db.Seats(named[0].ID)
		}
		if err != nil {
			return nil, err
		}
		runs = append(runs, named...)
	}
	for _, run := range runs {
		if run.Status != record.Running {
			ids = append(ids, run.ID)
		}
	}
	return ids, err
}
