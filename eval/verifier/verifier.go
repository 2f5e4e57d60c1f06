// Package verifier is `ofb verify`: it finds what a name means, plays it again,
// lets package verify and the task compare, and keeps the finding.
package verifier

import (
	"context"
	"fmt"
	"slices"

	"github.com/ofb-project/ofb/eval/files"
	"github.com/ofb-project/ofb/harness"
	"github.com/ofb-project/ofb/internal/textfile"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/record/store"
	"github.com/ofb-project/ofb/tasks/openfront/archive"
	"github.com/ofb-project/ofb/tasks/openfront/audit"
	"github.com/ofb-project/ofb/tasks/openfront/position"
	"github.com/ofb-project/ofb/verify"
)

// Verifier needs Job's Registry and Browsers. Its Hooks.Notify hears how far a replay is.
type Verifier struct {
	harness.Job
	Data    *store.Folder
	Machine record.Machine
	// Jobs is how many continuations of a position are played at once.
	Jobs int

	// rebuilt keeps what became of each position of an evaluation, by its key.
	rebuilt map[string]error
}

// IsEvaluation reports whether source is the name of a stored evaluation, or the path of a bundle.
func (v Verifier) IsEvaluation(source string) bool {
	return v.storeOf(source) != nil || files.IsBundle(textfile.ExpandHome(source))
}

func (v Verifier) storeOf(evaluation string) *store.Store {
	if db, _ := v.Data.IfAny(); db != nil { // reading the source as a run reports any error
		if names, _ := db.Evaluations(); slices.Contains(names, evaluation) {
			return db
		}
	}
	return nil
}

// Evaluation verifies an evaluation's plan and runs, and gives each finding to found.
func (v Verifier) Evaluation(ctx context.Context, source string, found func(verify.Report) error) (total *verify.Evaluation, err error) {
	db, total := v.storeOf(source), verify.NewEvaluation()
	v.rebuilt = map[string]error{}
	each := func(file archive.File) error {
		report := verify.Offline(file.Seats(), total.Plan)
		if report.OK && !verify.Replayable(file.Seats()...) {
			return nil
		}
		report, err := v.run(ctx, file, report, db != nil)
		if err != nil {
			return err
		}
		total.Add(report)
		return found(report)
	}
	if db != nil {
		err = files.ReadEvaluation(db, source, total.Begin, each)
	} else {
		err = files.ReadBundle(textfile.ExpandHome(source), total.Begin, each)
	}
	if err == nil && len(total.Runs) == 0 && total.OK {
		err = record.BadInput("%s has no run to verify", source)
	}
	return total, err
}

// Run verifies a stored run with all seats of its match, an export, a published run or a bare game record.
func (v Verifier) Run(ctx context.Context, source string) (verify.Report, error) {
	file, err := files.Read(v.Data, source)
	switch task, _ := v.Registry.Task(file.Run.Spec); {
	case err != nil:
		return verify.Report{}, err
	case file.Bare():
		return v.game(ctx, file.Game)
	case task.Once && file.Run.Trial == nil:
		return verify.Report{}, record.BadInput("a %s run cannot be played again, since its site has moved on", task.Name)
	case len(file.Verified()) == 0:
		return verify.Report{}, record.BadInput("run %s has no finished decision to verify", file.Run.ID)
	}
	var plan *verify.Plan
	if t := file.Run.Trial; t != nil && !files.IsFile(source) {
		db, _ := v.Data.Open() // the run came from it
		stored, err := db.Evaluation(t.Eval)
		if err != nil {
			return verify.Report{}, err
		}
		plan = verify.NewPlan(stored)
	}
	return v.run(ctx, file, verify.Offline(file.Seats(), plan), !files.IsFile(source))
}

// run replays a match that has passed the offline checks, and keeps the finding with each seat if it is a stored one.
func (v Verifier) run(ctx context.Context, file archive.File, found verify.Report, stored bool) (_ verify.Report, err error) {
	var audits []*audit.Run
	if task, _ := v.Registry.Task(file.Run.Spec); task.Once {
		found.Skip("replies, actions and the score, since a %s run is never played again", task.Name)
	} else if found.OK {
		err = v.open(ctx, file, func(m *match) error {
			defer func() { found, audits = m.report(), m.seats }()
			if err := m.replay(ctx, 0, len(file.Steps), func(fresh []record.Step) error {
				v.notify("verifying %.8s: decision %d of %d", file.Run.ID, fresh[0].Index+1, len(file.Steps))
				return nil
			}); err != nil {
				return err
			}
			return m.finish(ctx)
		})
	}
	if found.OK && err == nil && file.Run.Spec.Task == position.Name {
		p, _ := position.Of(file.Run.Spec) // it has just been played
		err = v.position(ctx, p, &found)
	}
	for i, b := range file.Seats() {
		if stored && err == nil {
			seat := verify.Run{Report: found, Stored: b}
			if audits != nil {
				seat.Replayed, seat.Contradicted = audits[i].Replayed, audits[i].Contradicted
			}
			err = v.keep(b.Run, &seat)
		}
	}
	return found, err
}

func (v Verifier) notify(format string, args ...any) {
	if v.Hooks.Notify != nil {
		v.Hooks.Notify(fmt.Sprintf(format, args...))
	}
}

func pruned(b record.Bundle) bool { return len(b.Steps) > 0 && b.Steps[0].Offer.Board.Frame == nil }

// keep marks a stored run, and gives it the map frames that it came without, or that were pruned.
func (v Verifier) keep(run record.Run, found *verify.Run) error {
	db, err := v.Data.Open()
	if err != nil {
		return err
	}
	if result := found.Replayed.Run.Result; !found.OK || run.Origin == "" && !pruned(found.Stored) || result == nil || result.Match == nil {
		return db.Amend(run.ID, found.Mark)
	}
	result := found.Replayed.Run.Result
	frames := map[int]*record.Frame{store.FinalFrame: result.Match.Board.Frame}
	for _, step := range found.Replayed.Steps {
		frames[step.Index] = step.Offer.Board.Frame
	}
	if err := db.AddFrames(run.ID, frames); err != nil {
		return err
	}
	return db.Amend(run.ID, func(run *record.Run) {
		switch found.Mark(run); {
		case run.Origin == "" || run.Result == nil || run.Result.Match == nil:
		case found.Foreign():
			run.Result.Match.Board.Standings = result.Match.Board.Standings
		case run.Status == record.Finished:
			// Prose is not compared, so a file's own must not head a verified run.
			run.Result.Summary, run.Reason = result.Summary, result.Summary
		default:
			run.Result = result // where it stood
			run.Result.Success = false
		}
	})
}
