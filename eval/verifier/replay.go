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

// open starts the task that a file's seats played, on this machine, and begins their audit.
func (v Verifier) open(ctx context.Context, file archive.File, play func(*match) error) (err error) {
	machine, seats := v.Machine, file.Seats()
	if file.Run.Spec.Task == openfront.Name {
		if machine.Where, err = openfront.Where(file.Run, machine.Where); err != nil {
			return err
		}
	}
	specs := make([]record.Spec, len(seats))
	for i, b := range seats {
		specs[i] = b.Run.Spec
		specs[i].Machine = machine
	}
	if v.Task, err = v.Registry.NewTask(ctx, specs...); err != nil {
		return err
	}
	defer v.Task.Close()
	if game, ok := v.Task.(interface{ MeasureAs(record.Run) }); ok {
		game.MeasureAs(file.Run)
	}
	var parents []record.Bundle
	if fork := file.Run.Fork; fork != nil && !files.IsFile(fork.Parent) {
		parent, _ := files.Read(v.Data, fork.Parent) // without it the run is partly verified
		parents = parent.Seats()
	}
	return v.Look(ctx, specs[0], func(session tasks.Session) error {
		m := &match{session: session, game: file.Game, found: verify.NewReport(file.Run.ID)}
		for i, b := range seats {
			sources := verify.Sources{Agent: v.Registry.Auditor(ctx, b.Run.Spec)}
			if i < len(parents) {
				sources.Parent = parents[i].Steps
			}
			m.seats = append(m.seats, audit.NewRun(b, v.SetupOf(b.Run, session.Setup()), sources))
		}
		return play(m)
	})
}

// Watch replays a match for a person: it rushes to decision at, and calls show's BeforeCommit and
// AfterVerify for one seat's part of the rest. It stops at the first difference, which that step has as a failed check.
func (v Verifier) Watch(ctx context.Context, file archive.File, seat, at int, show harness.Hooks) (report verify.Report, err error) {
	shown := file.Seats()[seat]
	err = v.open(ctx, file, func(m *match) (err error) {
		defer func() { report = m.report() }()
		steps := shown.Verified()
		for i := 0; i < len(steps) && m.ok() && err == nil; i++ {
			v.notify("replaying %.8s: decision %d of 0 to %d", file.Run.ID, i, len(steps)-1)
			if i >= at {
				if err := show.BeforeCommit(ctx, m.session, shown.Run, steps[i]); err != nil {
					return err
				}
			}
			err = m.replay(ctx, i, i+1, func(fresh []record.Step) error {
				if outcome := fresh[seat].Outcome; !m.ok() {
					outcome.Checks = append(outcome.Checks, record.Check{Name: "record", Detail: m.found.FirstDifference})
				} else if i+1 < at {
					return nil
				}
				return show.AfterVerify(ctx, m.session, shown.Run, fresh[seat])
			})
		}
		if err != nil || !m.ok() {
			return err
		}
		return m.finish(ctx)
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
