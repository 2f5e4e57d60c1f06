package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/ofb-project/ofb/browser"
	"github.com/ofb-project/ofb/harness"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/record/store"
	"github.com/ofb-project/ofb/tasks/openfront/archive"
	"github.com/ofb-project/ofb/tasks/openfront/audit"
	"github.com/ofb-project/ofb/tasks/openfront/host"
	"github.com/ofb-project/ofb/tasks/openfront/scenario"
	"github.com/ofb-project/ofb/verify"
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
			"It plays the match again in the client, checks each link from the plan through prompts and replies to the score,\n" +
			"and names the first difference. No record can prove " + verify.Unprovable + ".",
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
	if !v.json && failed < len(sources) {
		v.printf("No record can prove %s.\n", verify.Unprovable)
	}
	if failed > 0 {
		return record.Errorf(record.ErrRejected, "%d of %d did not verify", failed, len(sources))
	}
	return nil
}

func (v *verifier) verifyOne(ctx context.Context, source string) (verify.Report, error) {
	file, err := v.readRun(source)
	switch {
	case err != nil:
		return verify.Report{}, err
	case file.Bare():
		return v.verifyGame(ctx, file.Game)
	case file.Run.Spec.Task != taskOpenFront:
		return verify.Report{}, record.Errorf(record.ErrInput, "a %s run cannot be played again, since its site has moved on", file.Run.Spec.Task)
	case len(file.Verified()) == 0:
		return verify.Report{}, record.Errorf(record.ErrInput, "run %s has no finished decision to verify", file.Run.ID)
	}
	var plan *verify.Plan
	if !isFile(source) && file.Run.Trial != nil {
		if plan, err = v.storedPlan(file.Run.Trial.Eval); err != nil {
			return verify.Report{}, err
		}
	}
	return v.verifyRun(ctx, file, verify.Offline(file.Bundle, plan), !isFile(source))
}

// verifyRun replays a run that has passed the offline checks, and keeps the finding if the run is a stored one.
func (v *verifier) verifyRun(ctx context.Context, file archive.File, offline verify.Report, stored bool) (report verify.Report, err error) {
	found := &verify.Run{Report: offline}
	if offline.OK {
		if found, err = v.replayRun(ctx, file); err != nil {
			return report, err
		}
	}
	if stored {
		err = v.keepFinding(file.Run, found)
	}
	return found.Report, err
}

func (v *verifier) verifyGame(ctx context.Context, game *archive.Game) (report verify.Report, err error) {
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

func (v *verifier) replayRun(ctx context.Context, file archive.File) (found *verify.Run, err error) {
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
		match := v.newAudit(file, session)
		found = match.Run
		if err := harness.Audit(ctx, session, found, file.Steps, func(stored, fresh record.Step) error {
			v.status(fmt.Sprintf("verifying %.8s: decision %d of %d", file.Run.ID, stored.Index+1, len(file.Steps)))
			match.Step(stored, fresh)
			return nil
		}); err != nil {
			return err
		}
		result, err := session.Result(ctx)
		return errors.Join(err, match.Finish(result))
	})
	return found, err
}

// keepFinding marks a stored run, and gives one that was imported the map frames that it came without.
func (v *verifier) keepFinding(run record.Run, found *verify.Run) error {
	db, err := v.store()
	if err != nil {
		return err
	}
	if !found.OK || run.Origin == "" {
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
		case run.Result == nil || run.Result.Match == nil:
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

func (a *app) printAudit(source string, r verify.Report) error {
	if a.json {
		return a.printJSON(r)
	}
	verdict := string(r.Verification)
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
	for _, link := range r.Unchecked {
		a.printf("  not checked: %s\n", oneLine(link))
	}
	for _, c := range r.Contradicted {
		a.printf("  contradicted: %s\n", oneLine(fmt.Sprintf("decision %d, slot %d, %s is recorded as %s; the engine shows %s (%s)",
			c.Decision, c.Slot, c.Action, c.Recorded, c.Found, c.Evidence)))
	}
	return nil
}
