package files

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ofb-project/ofb/eval"
	"github.com/ofb-project/ofb/internal/console"
	"github.com/ofb-project/ofb/internal/textfile"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/record/store"
	"github.com/ofb-project/ofb/record/trial"
	"github.com/ofb-project/ofb/tasks/openfront/archive"
	"github.com/ofb-project/ofb/verify"
)

// publishedEval is the evaluation that published runs join, so that one name reports on them or verifies them.
const publishedEval = "published"

// maxCells bounds a plan.
const maxCells = 10_000

// Imported is what Import has done.
type Imported struct {
	Runs        int      `json:"imported"`
	Duplicates  int      `json:"duplicates"`
	Evaluations []string `json:"evaluations"`
	Errors      []string `json:"errors"`

	data *store.Folder
	// plans are the stored ones, as far as they have been needed.
	plans map[string]*verify.Plan
	// forged has an error for each run that contradicts itself or its plan.
	forged []error
}

// Import merges exports, bundles, published runs, folders of them and other data folders into data.
func Import(ctx context.Context, data *store.Folder, paths ...string) (*Imported, error) {
	im := &Imported{data: data, plans: map[string]*verify.Plan{}, Evaluations: []string{}, Errors: []string{}}
	var failures []error
	for _, path := range paths {
		failures = append(failures, im.path(ctx, textfile.ExpandHome(path))...)
	}
	failures = append(failures, im.forged...)
	for _, err := range failures {
		im.Errors = append(im.Errors, err.Error())
	}
	return im, errors.Join(failures...)
}

// path imports all that it can, so that one bad file does not keep out the rest.
func (im *Imported) path(ctx context.Context, root string) (failures []error) {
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
			fail(path, record.BadInput("%w", err))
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
		fail(root, record.BadInput("it is no data folder, and holds no .json or .json.gz file"))
	}
	return failures
}

func (im *Imported) file(ctx context.Context, path string) error {
	one := func(file archive.File, plan *verify.Plan) error {
		if file.Bare() {
			return record.BadInput("a game record holds no decisions to score: `ofb verify` takes it")
		}
		return im.run(ctx, file.Seats(), plan)
	}
	if IsBundle(path) {
		theirs := verify.NewEvaluation()
		return ReadBundle(path, func(plan record.Evaluation) error {
			if err := theirs.Begin(plan); err != nil {
				return err
			}
			return im.plan(plan)
		}, func(file archive.File) error { return one(file, theirs.Plan) })
	}
	file, err := archive.Read(path)
	if err != nil {
		return record.BadInput("%s", strings.TrimPrefix(err.Error(), path+": "))
	}
	return one(file, nil)
}

func (im *Imported) folder(ctx context.Context, dir string) error {
	other, err := store.Open(dir)
	if err != nil {
		return err
	}
	defer other.Close()
	if err := other.CheckLimits(); err != nil {
		return err
	}
	names, namesErr := other.Evaluations()
	runs, err := other.Runs(store.Filter{Matches: true})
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
			err = im.run(ctx, export.Seats(), nil)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (im *Imported) plan(theirs record.Evaluation) error {
	if err := eval.CheckName(theirs.Name); err != nil {
		return err
	}
	if len(theirs.Cells) > maxCells {
		return record.BadInput("its plan has more than %d pairs of a condition and a scenario, the limit for an import", maxCells)
	}
	if err := verify.NewPlan(theirs).Err; err != nil {
		return record.Errorf(record.ErrRejected, "%w", err)
	}
	delete(im.plans, theirs.Name)
	db, err := im.data.Open()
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

// run imports the seats of one match. It holds a trial to the plan that it came with, or else to the stored one.
func (im *Imported) run(ctx context.Context, seats []record.Bundle, plan *verify.Plan) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	b := &seats[0]
	if err := verify.Seated(seats...); err != nil {
		im.forged = append(im.forged, record.Errorf(record.ErrRejected, "run %.80q is not imported: %w", b.Run.ID, err))
		return nil
	}
	if b.Run.Origin == record.FromPublished && b.Run.Trial == nil {
		b.Run.Trial = &record.Trial{Eval: publishedEval, ID: b.Run.ID, Condition: trial.Label(b.Run.Spec)}
	}
	db, err := im.data.Open()
	if err != nil {
		return err
	}
	if t := b.Run.Trial; plan == nil && t != nil {
		if im.plans[t.Eval] == nil {
			stored, err := db.Evaluation(t.Eval)
			if err != nil {
				return err
			}
			im.plans[t.Eval] = verify.NewPlan(stored)
		}
		plan = im.plans[t.Eval]
	}
	added, err := db.Import(seats...)
	if err != nil {
		return err
	}
	if found := verify.Offline(seats, plan); !found.OK {
		im.forged = append(im.forged, record.Errorf(record.ErrRejected, "run %s failed verification: %s", b.Run.ID, console.OneLine(found.FirstDifference)))
		for i := 0; i < len(seats) && added && err == nil; i++ {
			err = db.Amend(seats[i].Run.ID, found.Mark)
		}
	}
	if added {
		im.Runs++
	} else {
		im.Duplicates++
	}
	if t := b.Run.Trial; t != nil && !slices.Contains(im.Evaluations, t.Eval) {
		im.Evaluations = append(im.Evaluations, t.Eval)
	}
	return err
}
