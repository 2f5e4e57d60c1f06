package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/ofb-project/ofb/browser"
	"github.com/ofb-project/ofb/harness"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks"
	"github.com/ofb-project/ofb/tasks/openfront/archive"
	"github.com/ofb-project/ofb/tasks/openfront/audit"
	"github.com/ofb-project/ofb/verify"
)

type replayFlags struct {
	at      int
	game    gameFlags
	browser browserFlags
	watch   watchFlags
}

func (a *app) replayCommand() *cobra.Command {
	var f replayFlags
	cmd := &cobra.Command{
		Use:   "replay RUN|FILE",
		Short: "Watch a recorded match in the game's own window",
		Long: "Replay plays a stored run, an export or a published run in the client's renderer, with each\n" +
			"choice, claim and verdict on an overlay. It checks the record as it goes, and stops at a difference.",
		Example: "  ofb replay last\n  ofb replay last --at 40 --speed 2 --step",
		Args:    cobra.ExactArgs(1),
		RunE:    func(cmd *cobra.Command, args []string) error { return a.replay(cmd.Context(), &f, args[0]) },
	}
	fs := cmd.Flags()
	fs.SortFlags = false
	fs.IntVar(&f.at, "at", 0, "begin at decision `N`, counting from 0")
	f.watch.add(fs)
	f.game.add(fs, "on")
	f.browser.add(fs)
	_, _ = fs.MarkHidden("view"), fs.MarkHidden("headed") // both are always on
	return cmd
}

func (a *app) replay(ctx context.Context, f *replayFlags, source string) error {
	file, err := a.readRun(source)
	switch decisions := len(file.Verified()); {
	case err != nil:
		return err
	case f.game.view == "off":
		return record.Errorf(record.ErrInput, "a replay is shown in the client's display: drop --view off, or use `ofb verify`")
	case file.Run.Spec.Task != taskOpenFront || decisions == 0:
		return record.Errorf(record.ErrInput, "%s holds no decisions of a match to replay", source)
	case f.at < 0 || f.at >= decisions:
		return record.Errorf(record.ErrInput, "--at must be between 0 and %d for %s", decisions-1, source)
	}
	if err := verify.Record(file.Bundle); err != nil {
		return record.Errorf(record.ErrRejected, "%s contradicts itself: %w", source, err)
	}
	var given record.Spec
	if err := f.game.apply(a, &given); err != nil {
		return err
	}
	f.browser.headed = true
	ctx, spectator, err := a.spectate(ctx, f.watch, &f.browser)
	if err != nil {
		return err
	}
	defer spectator.leave()
	task, err := a.recordedTask(ctx, file.Run, given)
	if err != nil {
		return err
	}
	defer closeTask(task)
	browsers := f.browser.pool(a)
	defer browsers.Close()

	var found *audit.Run
	err = browsers.Use(ctx, func(b *browser.Browser) error {
		session, err := task.Open(ctx, b)
		if err != nil {
			return err
		}
		defer session.Close()
		found = a.newAudit(file, session)
		return spectator.replay(ctx, session, file, f.at, found)
	})
	if errors.Is(context.Cause(ctx), browser.ErrClosed) {
		return nil // they have seen enough
	}
	if err != nil {
		return err
	}
	if err := a.printAudit(source, found.Report); err != nil || found.OK {
		return err
	}
	return record.Errorf(record.ErrRejected, "the replay parts from the record")
}

// replay rushes to decision at, and shows the rest up to the first difference.
func (s *spectator) replay(ctx context.Context, session tasks.Session, file archive.File, at int, found *audit.Run) error {
	steps := file.Verified()
	for i := 0; i < len(steps) && found.OK; i++ {
		s.status(fmt.Sprintf("replaying %.8s: decision %d of 0 to %d", file.Run.ID, i, len(steps)-1))
		if i >= at {
			if err := s.before(ctx, session, steps[i]); err != nil {
				return err
			}
		}
		if err := harness.Audit(ctx, session, found.Run, steps[i:i+1], func(stored, fresh record.Step) error {
			found.Step(stored, fresh)
			if i+1 < at && found.OK {
				return nil
			}
			if !found.OK {
				fresh.Outcome.Checks = append(fresh.Outcome.Checks, record.Check{Name: "record", Detail: found.FirstDifference})
			}
			return s.after(ctx, session, fresh)
		}); err != nil {
			return err
		}
	}
	if !found.OK {
		s.notef("The replay parts from the record: %s", oneLine(found.FirstDifference))
		s.linger(ctx)
		return nil
	}
	result, err := session.Result(ctx)
	return errors.Join(err, found.Finish(result))
}
