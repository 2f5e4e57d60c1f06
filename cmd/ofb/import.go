package main

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ofb-project/ofb/eval"
	"github.com/ofb-project/ofb/eval/bundle"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/record/store"
	"github.com/ofb-project/ofb/record/trial"
	"github.com/ofb-project/ofb/tasks/openfront/archive"
	"github.com/ofb-project/ofb/verify"
)

// publishedEval is the evaluation that published runs join, so that one name reports on them or verifies them.
const publishedEval = "published"

// importer merges runs and plans into the store. Its JSON is the command's result.
type importer struct {
	app *app
	// plans are the stored ones, as far as they have been needed.
	plans map[string]*verify.Plan
	// forged has an error for each run that contradicts itself or its plan.
	forged []error

	Imported    int      `json:"imported"`
	Duplicates  int      `json:"duplicates"`
	Evaluations []string `json:"evaluations"`
	Errors      []string `json:"errors"`
}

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
			im := importer{app: a, plans: map[string]*verify.Plan{}, Evaluations: []string{}, Errors: []string{}}
			var failures []error
			for _, path := range paths {
				failures = append(failures, im.path(cmd.Context(), expandHome(path))...)
			}
			failures = append(failures, im.forged...)
			for _, err := range failures {
				im.Errors = append(im.Errors, err.Error())
			}
			return errors.Join(append(failures, im.print())...)
		},
	}
}

func (im *importer) print() error {
	if im.app.json {
		return im.app.printJSON(im)
	}
	im.app.printf("Imported %s; %d already stored.\n", count(im.Imported, "run"), im.Duplicates)
	for _, name := range im.Evaluations {
		im.app.printf("`ofb report %s` scores them, and `ofb verify %[1]s` checks them.\n", oneLine(name))
	}
	return nil
}

// path imports all that it can, so that one bad file does not keep out the rest.
func (im *importer) path(ctx context.Context, root string) (failures []error) {
	found := false
	fail := func(path string, err error) {
		if found = true; err != nil {
			failures = append(failures, fmt.Errorf("%s: %w", path, err))
		}
	}
	if info, err := os.Stat(root); err != nil || !info.IsDir() {
		fail(root, im.file(ctx, root))
		return failures
	}
	// The separator makes the walk follow a root that is a link.
	err := filepath.WalkDir(root+string(filepath.Separator), func(path string, entry fs.DirEntry, err error) error {
		name := strings.ToLower(filepath.Base(path))
		switch {
		case err != nil:
			fail(path, record.Errorf(record.ErrInput, "%w", err))
		case entry.IsDir() && store.Exists(path):
			fail(path, im.folder(ctx, path))
			return fs.SkipDir
		case !entry.IsDir() && name[0] != '.' && strings.HasSuffix(strings.TrimSuffix(name, ".gz"), ".json"):
			fail(path, im.file(ctx, path))
		}
		return ctx.Err()
	})
	if err != nil {
		fail(root, err)
	} else if !found {
		fail(root, record.Errorf(record.ErrInput, "it is no data folder, and holds no .json or .json.gz file"))
	}
	return failures
}

func (im *importer) file(ctx context.Context, path string) error {
	one := func(file archive.File, plan *verify.Plan) error {
		if file.Bare() {
			return record.Errorf(record.ErrInput, "a game record holds no decisions to score: `ofb verify` takes it")
		}
		return im.run(ctx, file.Bundle, plan)
	}
	if isBundle(path) {
		theirs := verify.NewEvaluation()
		return readBundle(path, func(plan record.Evaluation) error {
			if err := theirs.Begin(plan); err != nil {
				return err
			}
			return im.plan(plan)
		}, func(file archive.File) error { return one(file, theirs.Plan) })
	}
	file, err := archive.Read(path)
	if err != nil {
		return record.Errorf(record.ErrInput, "%s", strings.TrimPrefix(err.Error(), path+": "))
	}
	return one(file, nil)
}

func (im *importer) folder(ctx context.Context, dir string) error {
	other, err := store.Open(dir)
	if err != nil {
		return err
	}
	defer other.Close()
	if err := other.CheckLimits(); err != nil {
		return err
	}
	names, namesErr := other.Evaluations()
	runs, err := other.Runs(store.Filter{})
	if err := errors.Join(namesErr, err); err != nil {
		return err
	}
	for _, name := range names {
		plan, err := other.Evaluation(name)
		if err == nil {
			err = im.plan(plan)
		}
		if err != nil {
			return err
		}
	}
	for _, run := range slices.Backward(runs) {
		export, err := other.Export(run.ID)
		if err == nil {
			err = im.run(ctx, export.Bundle(), nil)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (im *importer) plan(theirs record.Evaluation) error {
	if err := eval.CheckName(theirs.Name); err != nil {
		return err
	}
	if len(theirs.Cells) > store.ImportCells {
		return record.Errorf(record.ErrInput, "its plan has more than %d pairs of a condition and a scenario, the limit for an import", store.ImportCells)
	}
	if err := verify.NewPlan(theirs).Err; err != nil {
		return record.Errorf(record.ErrRejected, "%w", err)
	}
	delete(im.plans, theirs.Name)
	db, err := im.app.store()
	if err != nil {
		return err
	}
	release, err := db.ClaimEvaluation(theirs.Name)
	if err != nil {
		return err
	}
	defer release()
	stored, err := db.Evaluation(theirs.Name)
	if err != nil {
		return err
	}
	return db.PutEvaluation(eval.Adopt(stored, theirs))
}

// run holds a trial to the plan that it came with, or else to the stored one.
func (im *importer) run(ctx context.Context, b record.Bundle, plan *verify.Plan) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	if b.Run.Origin == record.FromPublished && b.Run.Trial == nil {
		b.Run.Trial = &record.Trial{Eval: publishedEval, ID: b.Run.ID, Condition: trial.Label(b.Run.Spec)}
	}
	db, err := im.app.store()
	if err != nil {
		return err
	}
	if t := b.Run.Trial; plan == nil && t != nil {
		if im.plans[t.Eval] == nil {
			if im.plans[t.Eval], err = im.app.storedPlan(t.Eval); err != nil {
				return err
			}
		}
		plan = im.plans[t.Eval]
	}
	added, err := db.Import(b)
	if err != nil {
		return err
	}
	if found := verify.Offline(b, plan); !found.OK {
		im.forged = append(im.forged, record.Errorf(record.ErrRejected, "run %s failed verification: %s", b.Run.ID, oneLine(found.FirstDifference)))
		if added {
			err = db.Amend(b.Run.ID, found.Mark)
		}
	}
	if added {
		im.Imported++
	} else {
		im.Duplicates++
	}
	if t := b.Run.Trial; t != nil && !slices.Contains(im.Evaluations, t.Eval) {
		im.Evaluations = append(im.Evaluations, t.Eval)
	}
	return err
}

// isBundle reports whether path is the export of an evaluation. A pipe is not looked into, since that would drain it.
func isBundle(path string) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return false
	}
	content, err := archive.Open(path, math.MaxInt64)
	if err != nil {
		return false
	}
	defer content.Close()
	start, _ := bufio.NewReaderSize(content, 256).Peek(256) // a shorter file gives what it has
	return bundle.Begins(start)
}

// readBundle calls plan and then run for each run in the export of an evaluation.
func readBundle(path string, plan func(record.Evaluation) error, run func(archive.File) error) error {
	content, err := archive.Open(path, math.MaxInt64)
	if err != nil {
		return record.Errorf(record.ErrInput, "%w", err)
	}
	defer content.Close()
	return bundle.Read(content, plan, func(export json.RawMessage) error {
		content.Release()
		file, err := archive.Parse(export)
		if err != nil {
			return err
		}
		return run(file)
	})
}
