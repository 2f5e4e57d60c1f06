package mine

import (
	"context"
	"encoding/json"
	"errors"
	"math"
	"slices"

	"github.com/ofb-project/ofb/baselines/expert"
	"github.com/ofb-project/ofb/harness"
	"github.com/ofb-project/ofb/harness/review"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks"
	"github.com/ofb-project/ofb/tasks/openfront"
	"github.com/ofb-project/ofb/tasks/openfront/action"
	"github.com/ofb-project/ofb/tasks/openfront/position"
	"github.com/ofb-project/ofb/tasks/openfront/scenario"
)

// valuer values the entries of one match's decisions, each with a hold beside it.
type valuer struct {
	// job has the match as its Parent.
	job harness.Job
	review.Playout
	method record.Reviewed
	setup  record.Setup
	// hashes has the engine's before each decision.
	hashes []float64
}

// replay plays a match's picks through its menus, without the words that came with them.
func replay(ctx context.Context, job harness.Job, machine record.Machine, s scenario.Scenario, picks [][]string) (v valuer, err error) {
	spec := record.Spec{Task: openfront.Name, Machine: machine}
	if spec.Settings, err = json.Marshal(s); err != nil {
		return v, err
	}
	if v.Playout, v.method, err = expert.Valuing(spec, 1, 0); err != nil {
		return v, err
	}
	var match record.Bundle
	v.job, v.hashes = job, []float64{0}
	job.Agent = position.Player(picks)
	job.Hooks.AfterVerify = func(_ context.Context, _ tasks.Session, _ record.Run, step record.Step) error {
		match.Steps, v.hashes = append(match.Steps, step), append(v.hashes, lastHash(step))
		return nil
	}
	spec = v.Specs[0]
	spec.Limits.MaxDecisions = len(picks)
	if match.Run, err = harness.Run(ctx, job, record.Run{Spec: spec}); errors.Is(err, harness.ErrDecisions) {
		err = nil
	}
	if err == nil && len(match.Steps) < len(picks) {
		err = record.Errorf(record.ErrRejected, "the match ends after %d decisions", len(match.Steps))
	}
	v.job.Parent, v.setup = []record.Bundle{match}, match.Run.Setup
	return v, err
}

func lastHash(step record.Step) float64 { return step.Outcome.Hashes[len(step.Outcome.Hashes)-1].Value }

// offer returns a decision's observation and menu, as an agent gets them.
func (v valuer) offer(decision int) (json.RawMessage, []record.Entry) {
	offer := v.job.Parent[0].Steps[decision].Offer
	entries := slices.Clone(offer.Menu)
	for i := range entries {
		entries[i].Intent = nil
	}
	return offer.Observation, entries
}

// lost reports whether the agent is so far behind at a decision, or soon after, that hardly a pick will matter.
func (v valuer) lost(decision int) bool {
	const behind, soon = 5, 6
	steps := v.job.Parent[0].Steps
	board := steps[min(decision+soon, len(steps)-1)].Offer.Board.Standings
	return len(board) > 1 && behind*board[0].TerritoryPercent < board[1].TerritoryPercent
}

// score is where an entry leads under one continuation, to a hundredth of a point.
func (v valuer) score(ctx context.Context, at *harness.Position, decision int, e record.Entry, continuation int) (float64, error) {
	run, err := v.Play(ctx, at, decision, []string{e.ID, action.Hold2}, uint64(continuation), v.method.Horizon)
	if err != nil {
		return 0, err
	}
	return math.Round(100**run.Score()) / 100, nil
}
