package verifier

import (
	"context"
	"errors"

	"github.com/ofb-project/ofb/eval/mine"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks"
	"github.com/ofb-project/ofb/tasks/openfront/position"
	"github.com/ofb-project/ofb/verify"
)

// Positions rebuilds every position of a set, and gives each finding to found.
func (v Verifier) Positions(ctx context.Context, source string, found func(verify.Report) error) (*verify.Evaluation, error) {
	set, err := position.Load(source, "")
	if err == nil && len(set.Positions) == 0 {
		err = record.BadInput("%s has no position to verify", source)
	}
	if err != nil {
		return nil, err
	}
	total := verify.NewEvaluation()
	for _, p := range set.Positions {
		if !v.hasGame(p) {
			return nil, record.BadInput("rebuilding positions needs the game: pass --game or set OFB_GAME")
		}
		report := verify.NewReport(p.Name())
		if err := v.position(ctx, p, &report); err != nil {
			return nil, err
		}
		total.Add(report)
		if err := found(report); err != nil {
			return nil, err
		}
	}
	return total, nil
}

func (v Verifier) hasGame(p position.Position) bool {
	return p.Game == record.Practice || v.Machine.Where != ""
}

// position rebuilds one if the game is at hand. Without it, only those that ofb ships are known to be true.
func (v Verifier) position(ctx context.Context, p position.Position, found *verify.Report) error {
	if !v.hasGame(p) {
		if !p.IsBuiltin() {
			found.Skip("the position and its values, which are not among those that ofb ships: pass --game to rebuild them")
		}
		return nil
	}
	err, known := v.rebuilt[p.Key()]
	if !known {
		v.notify("rebuilding %s and its values", p.Name())
		if err = (mine.Miner{Job: v.Job, Machine: v.Machine, Jobs: max(1, v.Jobs)}).Rebuild(ctx, p); v.rebuilt != nil {
			v.rebuilt[p.Key()] = err
		}
	}
	switch {
	case errors.Is(err, tasks.ErrNotReplayable):
		found.Skip("the position and its values, since %v", err)
	case errors.Is(err, record.ErrRejected):
		found.Differ("the position %s: %v", p.Name(), err)
	case err != nil:
		return err
	default:
		found.HashesChecked, found.HashesMatched = found.HashesChecked+1, found.HashesMatched+1
	}
	return nil
}
