package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/ofb-project/ofb/browser"
	"github.com/ofb-project/ofb/internal/harness"
	"github.com/ofb-project/ofb/internal/record"
	"github.com/ofb-project/ofb/internal/store"
	"github.com/ofb-project/ofb/tasks/openfront/archive"
	"github.com/ofb-project/ofb/tasks/openfront/audit"
	"github.com/ofb-project/ofb/tasks/openfront/host"
	"github.com/ofb-project/ofb/tasks/openfront/scenario"
)

type verifier struct {
	*app
	game    gameFlags
	browser browserFlags

	// given holds what the flags say of the game.
	given    record.Spec
	browsers *harness.Pool
}

func (a *app) verifyCommand() *cobra.Command {
	v := verifier{app: a}
	cmd := &cobra.Command{
		Use:   "verify RUN|FILE|EVALUATION...",
		Short: "Play a recorded match again with no model, and compare",
		Long: "Verify takes a stored run or evaluation, an export, a published run or a bare OpenFront game record.\n" +
			"It plays the match again in the client, compares all that the record holds, and names the first difference.",
		Example: "  ofb verify last\n  ofb verify --game ~/openfront match.json",
		Args:    cobra.MinimumNArgs(1),
		RunE:    func(cmd *cobra.Command, args []string) error { return v.verifyAll(cmd.Context(), args) },
	}
	v.game.add(cmd.Flags(), "off")
	v.browser.add(cmd.Flags())
	return cmd
}

func (v *verifier) verifyAll(ctx context.Context, sources []string) error {
	if err := v.game.apply(v.app, &v.given); err != nil {
		return err
	}
	v.browsers = v.browser.pool(v.app)
	defer v.browsers.Close()
	failed := 0
	for _, source := range sources {
		ok, err := v.verifySource(ctx, source)
		if err != nil {
			return err
		}
		if !ok {
			failed++
		}
	}
	if failed > 0 {
		return record.Errorf(record.ErrRejected, "%d of %d did not verify", failed, len(sources))
	}
	return nil
}

func (v *verifier) verify(ctx context.Context, source string) (audit.Report, error) {
	file, err := v.readRun(source)
	if err != nil {
		return audit.Report{}, err
	}
	return v.verifyFile(ctx, file, !isFile(source))
}

// verifyFile keeps its finding if the run is a stored one.
func (v *verifier) verifyFile(ctx context.Context, file archive.File, stored bool) (audit.Report, error) {
	switch {
	case file.Bare():
		return v.verifyGame(ctx, file.Game)
	case file.Run.Spec.Task != taskOpenFront:
		return audit.Report{}, record.Errorf(record.ErrInput, "a %s run cannot be played again, since its site has moved on", file.Run.Spec.Task)
	case len(file.Verified()) == 0:
		return audit.Report{}, record.Errorf(record.ErrInput, "run %s has no finished decision to verify", file.Run.ID)
	}
	found, err := v.verifyRun(ctx, file)
	if err != nil {
		return audit.Report{}, err
	}
	if stored {
		err = v.keepFinding(file.Run, found)
	}
	return found.Report, err
}

func (v *verifier) verifyGame(ctx context.Context, game *archive.Game) (report audit.Report, err error) {
	var run record.Run
	name, size := audit.MapOf(game)
	if name == scenario.PracticeMap {
		run.Setup.Game = record.Practice
	}
	where, err := gameFor(run, v.given.Where)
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
	err = v.browsers.Use(ctx, func(b *browser.Browser) error {
		report, err = audit.Game(ctx, b, hosted, game, v.given.View)
		return err
	})
	return report, err
}

func (v *verifier) verifyRun(ctx context.Context, file archive.File) (found *audit.Run, err error) {
	task, err := v.recordedTask(ctx, file.Run, v.given)
	if err != nil {
		return nil, err
	}
	defer closeTask(task)
	err = v.browsers.Use(ctx, func(b *browser.Browser) error {
		session, err := task.Open(ctx, b)
		if err != nil {
			return err
		}
		defer session.Close()
		found = audit.NewRun(file, session.Setup())
		steps := file.Verified()
		err = harness.Replay(ctx, session, steps, func(stored, fresh record.Step) error {
			v.status(fmt.Sprintf("verifying %.8s: decision %d of %d", file.Run.ID, stored.Index+1, len(steps)))
			found.Step(stored, fresh)
			return nil
		})
		if errors.Is(err, record.ErrRejected) {
			found.Differ("%v", err)
		} else if err != nil {
			return err
		}
		result, err := session.Result(ctx)
		return errors.Join(err, found.Finish(result))
	})
	return found, err
}

// keepFinding marks a stored run, and gives one that was imported the map frames that it came without.
func (v *verifier) keepFinding(run record.Run, found *audit.Run) error {
	db, err := v.store()
	if err != nil {
		return err
	}
	final := found.Replayed.Run.Result.Match.Board
	if found.OK && run.Origin != "" {
		frames := map[int]*record.Frame{store.FinalFrame: final.Frame}
		for _, step := range found.Replayed.Steps {
			frames[step.Index] = step.Offer.Board.Frame
		}
		if err := db.AddFrames(run.ID, frames); err != nil {
			return err
		}
	}
	return db.Amend(run.ID, func(run *record.Run) {
		run.Verified, run.Contradicted = &found.OK, found.Contradicted
		if found.OK && run.Origin == record.FromPublished && run.Result != nil && run.Result.Match != nil {
			run.Result.Match.Board.Standings = final.Standings
		}
		// Prose is not compared, so a file's own must not head a verified run.
		if found.OK && run.Origin == record.FromExport && run.Result != nil {
			run.Result.Summary = found.Replayed.Run.Result.Summary
		}
	})
}

func (a *app) printAudit(source string, r audit.Report) error {
	if a.json {
		return a.printJSON(r)
	}
	verdict := "verified"
	if !r.OK {
		verdict = "NOT VERIFIED"
	}
	a.printf("%s: %s. Hashes %d/%d", oneLine(source), verdict, r.HashesMatched, r.HashesChecked)
	if r.MenusChecked > 0 {
		a.printf(", menus %d/%d, observations %d/%[2]d", r.MenusMatched, r.MenusChecked, r.ObservationsMatched)
	}
	a.printf(".\n")
	if !r.OK {
		a.printf("  first difference: %s\n", oneLine(r.FirstDifference))
	}
	for _, c := range r.Contradicted {
		a.printf("  contradicted: %s\n", oneLine(fmt.Sprintf("decision %d, slot %d, %s is recorded as %s; the engine shows %s (%s)",
			c.Decision, c.Slot, c.Action, c.Recorded, c.Found, c.Evidence)))
	}
	return nil
}
