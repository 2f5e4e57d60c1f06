package main

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/ofb-project/ofb/browser"
	"github.com/ofb-project/ofb/eval/files"
	"github.com/ofb-project/ofb/harness"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks/openfront"
	"github.com/ofb-project/ofb/verify"
)

func (a *app) replayCommand() *cobra.Command {
	var at int
	cmd := &cobra.Command{
		Use:   "replay RUN|FILE",
		Short: "Watch a recorded match in the game's own window",
		Long: "Replay plays a stored run, an export or a published run in the client's renderer, with each\n" +
			"choice, claim and verdict on an overlay. It checks the record as it goes, and stops at a difference.\n" +
			"Of a shared match it checks every seat, and the overlay has the one whose run you name.",
		Example: "  ofb replay last\n  ofb replay last --at 40 --speed 2 --step",
		Args:    cobra.ExactArgs(1),
		RunE:    func(cmd *cobra.Command, args []string) error { return a.replay(cmd.Context(), at, args[0]) },
	}
	fs := cmd.Flags()
	fs.IntVar(&at, "at", 0, "begin at decision `N`, counting from 0")
	a.watchFlags(fs)
	a.machineFlags(fs, "on")
	_, _ = fs.MarkHidden("view"), fs.MarkHidden("headed") // both are always on
	return cmd
}

func (a *app) replay(ctx context.Context, at int, source string) error {
	file, err := files.Read(&a.data, source)
	switch decisions := len(file.Verified()); {
	case err != nil:
		return err
	case valueOf(a.flags, "view") == "off":
		return record.BadInput("a replay is shown in the client's display: drop --view off, or use `ofb verify`")
	case file.Run.Spec.Task != openfront.Name || decisions == 0:
		return record.BadInput("%s holds no decisions of a match to replay", source)
	case at < 0 || at >= decisions:
		return record.BadInput("--at must be between 0 and %d for %s", decisions-1, source)
	}
	if err := verify.Record(file.Seats()...); err != nil {
		return record.Errorf(record.ErrRejected, "%s contradicts itself: %w", source, err)
	}
	a.job.Browsers.Options.Headed = true
	ctx, spectator, err := a.spectate(ctx)
	if err != nil {
		return err
	}
	defer spectator.stop(nil)
	v, err := a.verifier()
	if err != nil {
		return err
	}
	spectator.audience = audience{seat: file.SeatOf(source), only: true}
	found, err := v.Watch(ctx, file, spectator.seat, at, spectator.hooks(harness.Hooks{}))
	if errors.Is(context.Cause(ctx), browser.ErrClosed) {
		return nil // they have seen enough
	}
	if err != nil {
		return err
	}
	if err := a.printAudit(source, found); err != nil || found.OK {
		return err
	}
	return record.Errorf(record.ErrRejected, "the replay parts from the record")
}
