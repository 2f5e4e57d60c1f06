package main

import (
	"context"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/ofb-project/ofb/eval"
	"github.com/ofb-project/ofb/eval/mine"
	"github.com/ofb-project/ofb/internal/console"
	"github.com/ofb-project/ofb/internal/textfile"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/record/store"
	"github.com/ofb-project/ofb/tasks/openfront"
	"github.com/ofb-project/ofb/tasks/openfront/position"
)

type mineFlags struct {
	into        string
	count, jobs int
}

func (a *app) mineCommand() *cobra.Command {
	var f mineFlags
	cmd := &cobra.Command{
		Use:   "mine RUN|EVALUATION...",
		Short: "Find the decisions of your matches that matter, and keep them as positions",
		Long: "Mine values a few decisions of each match as review does, and keeps those whose good and bad picks stay apart.\n" +
			"It needs the game and no model. The file grows as it goes: repeat the command to continue.\n" +
			"`ofb eval FILE --model M` then tests a model on them, with no game.",
		Example: "  ofb mine twelve --into mine.json.gz --count 20",
		Args:    cobra.MinimumNArgs(1),
		RunE:    func(cmd *cobra.Command, args []string) error { return a.mine(cmd.Context(), f, args) },
	}
	fs := cmd.Flags()
	fs.StringVar(&f.into, "into", "mine.json.gz", "add the positions to `FILE`")
	fs.IntVar(&f.count, "count", 100, "stop when the file has `N`")
	fs.IntVar(&f.jobs, "jobs", eval.ComputingJobs(), "mine `N` matches at once")
	a.gameFlag(fs)
	a.driverFlag(fs)
	return cmd
}

func (a *app) mine(ctx context.Context, f mineFlags, sources []string) (err error) {
	if f.count < 1 || f.count > position.MaxPositions || f.jobs < 1 || f.jobs > eval.MaxJobs {
		return record.BadInput("--count takes 1 to %d, and --jobs 1 to %d", position.MaxPositions, eval.MaxJobs)
	}
	if f.into = textfile.ExpandHome(f.into); !textfile.Meant("", f.into) || f.into == position.Builtin {
		return record.BadInput("--into takes a file's name with its ending, such as mine.json.gz")
	}
	m, order := mine.Miner{Job: a.job, Jobs: f.jobs}, mine.Order{Count: f.count}
	m.Job.Hooks.Notify = a.Note
	db, err := a.data.Existing()
	if err != nil {
		return err
	}
	if m.Machine, err = a.machine(); err != nil {
		return err
	}
	if order.Runs, err = minable(db, sources, &m.Machine); err != nil {
		return err
	}
	if _, err := os.Stat(f.into); err == nil {
		if order.Set, err = position.Load(f.into, ""); err != nil {
			return err
		}
	}
	if err := order.Set.Save(f.into); err != nil {
		return record.BadInput("%w", err)
	}
	noted := time.Now()
	order.Read, order.Keep = db.Bundle, func(set position.Set, tried int) error {
		line := fmt.Sprintf("%d of %d positions; %s tried", len(set.Positions), f.count, count(tried, "decision"))
		if !a.Status(line) && time.Since(noted) > time.Minute {
			noted = time.Now()
			a.Note(line)
		}
		return set.Save(f.into)
	}
	a.Notef("Mining %s into %s", count(len(order.Runs), "run"), f.into)
	set, err := m.Mine(ctx, order)
	switch {
	case err != nil && ctx.Err() != nil:
		return record.Errorf(record.ErrInterrupted, "interrupted with %d of %d: repeat the command to continue", len(set.Positions), f.count)
	case err != nil:
		return err
	}
	return a.printPositions(f.into, set)
}

// minable lists the runs that the sources name. Of an evaluation it takes those that it can. It finds their game for machine.
func minable(db *store.Store, sources []string, machine *record.Machine) (ids []string, err error) {
	for _, source := range sources {
		runs, _, err := db.Select(source)
		if err != nil {
			return nil, err
		}
		found := slices.DeleteFunc(slices.Clone(runs), func(run record.Run) bool { return mine.Minable(run) != nil })
		if len(found) == 0 {
			return nil, record.BadInput("%s has no match that one agent played from menus, and positions come from those", source)
		}
		for _, run := range found {
			where, err := openfront.Where(run, machine.Where)
			if err != nil {
				return nil, err
			}
			if where != "" {
				machine.Where = where
			}
			if !slices.Contains(ids, run.ID) {
				ids = append(ids, run.ID)
			}
		}
	}
	return ids, nil
}

// printPositions counts a set by each way of sorting it.
func (a *app) printPositions(file string, set position.Set) error {
	by := map[string]map[string]int{"kind": {}, "phase": {}, "map": {}, "family": {}}
	for _, family := range position.FamilyNames() {
		by["family"][family] = 0
	}
	for _, p := range set.Positions {
		by["kind"][p.Kind()]++
		by["phase"][p.Phase()]++
		by["map"][p.Scenario.Map]++
		for _, family := range position.Families(p.Observation, p.Menu) {
			by["family"][family]++
		}
	}
	if a.json {
		return a.PrintJSON(map[string]any{"file": file, "positions": len(set.Positions), "by": by})
	}
	a.Printf("%s has %s.\n", file, count(len(set.Positions), "position"))
	for _, sort := range []string{"kind", "phase", "map", "family"}[:4*min(1, len(set.Positions))] {
		var counts []string
		for _, name := range slices.Sorted(maps.Keys(by[sort])) {
			counts = append(counts, fmt.Sprintf("%s %d", console.OneLine(name), by[sort][name]))
		}
		a.Printf("By %s: %s.\n", sort, strings.Join(counts, ", "))
	}
	return nil
}
