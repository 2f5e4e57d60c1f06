package verifier

import (
	"context"

	"github.com/ofb-project/ofb/browser"
	"github.com/ofb-project/ofb/eval/files"
	"github.com/ofb-project/ofb/harness"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks"
	"github.com/ofb-project/ofb/tasks/openfront"
	"github.com/ofb-project/ofb/tasks/openfront/archive"
	"github.com/ofb-project/ofb/tasks/openfront/audit"
	"github.com/ofb-project/ofb/tasks/openfront/host"
	"github.com/ofb-project/ofb/tasks/openfront/scenario"
	"github.com/ofb-project/ofb/verify"
)

// open starts the task that a run played, on this machine, and begins its audit.
func (v Verifier) open(ctx context.Context, file archive.File, play func(tasks.Session, *audit.Run) error) (err error) {
	run, spec := file.Run, file.Run.Spec
	if spec.Machine = v.Machine; spec.Task == openfront.Name {
		if spec.Where, err = openfront.Where(run, spec.Where); err != nil {
			return err
		}
	}
	if v.Task, err = v.Registry.NewTask(ctx, spec); err != nil {
		return err
	}
	defer v.Task.Close()
	if menus, ok := v.Task.(*openfront.Task); ok && run.Origin == record.FromPublished {
		menus.TroopScale = 1
	}
	sources := verify.Sources{Agent: v.Registry.Auditor(ctx, run.Spec)}
	if run.Fork != nil && !files.IsFile(run.Fork.Parent) {
		parent, _ := files.Read(v.Data, run.Fork.Parent) // without it the run is partly verified
		sources.Parent = parent.Steps
	}
	return v.Look(ctx, spec, func(session tasks.Session) error {
		return play(session, audit.NewRun(file, v.Registry.Setup(spec, session.Setup()), sources))
	})
}

func finish(ctx context.Context, session tasks.Session, match *audit.Run, replayErr error) error {
	if replayErr != nil {
		return replayErr
	}
	results, err := session.Result(ctx)
	if err != nil {
		return err
	}
	return match.Finish(results[0])
}

// Watch replays a run for a person: it rushes to decision at, and calls show's BeforeCommit and
// AfterVerify for the rest. It stops at the first difference, which that step has as a failed check.
func (v Verifier) Watch(ctx context.Context, file archive.File, at int, show harness.Hooks) (report verify.Report, err error) {
	err = v.open(ctx, file, func(session tasks.Session, match *audit.Run) (err error) {
		defer func() { report = match.Report }()
		steps := file.Verified()
		for i := 0; i < len(steps) && match.OK && err == nil; i++ {
			v.notify("replaying %.8s: decision %d of 0 to %d", file.Run.ID, i, len(steps)-1)
			if i >= at {
				if err := show.BeforeCommit(ctx, session, file.Run, steps[i]); err != nil {
					return err
				}
			}
			err = harness.Audit(ctx, session, match.Run, steps[i:i+1], func(stored, fresh record.Step) error {
				if match.Step(stored, fresh); !match.OK {
					fresh.Outcome.Checks = append(fresh.Outcome.Checks, record.Check{Name: "record", Detail: match.FirstDifference})
				} else if i+1 < at {
					return nil
				}
				return show.AfterVerify(ctx, session, file.Run, fresh)
			})
		}
		if !match.OK {
			return err
		}
		return finish(ctx, session, match, err)
	})
	return report, err
}

func (v Verifier) game(ctx context.Context, game *archive.Game) (report verify.Report, err error) {
	var run record.Run
	name, size := audit.MapOf(game)
	if name == scenario.PracticeMap {
		run.Setup.Game = record.Practice
	}
	where, err := openfront.Where(run, v.Machine.Where)
	if err != nil {
		return report, err
	}
	hosted, err := host.Open(ctx, where)
	if err != nil {
		return report, err
	}
	defer hosted.Close()
	if _, err := hosted.Map(ctx, name, size); err != nil {
		return report, err
	}
	err = v.Browsers.Use(ctx, func(b *browser.Browser) error {
		report, err = audit.Game(ctx, b, hosted, game, v.Machine.View)
		return err
	})
	return report, err
}
