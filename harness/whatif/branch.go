package whatif

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/ofb-project/ofb/harness"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks"
)

// Branch is one pick, and where it had led at the horizon.
type Branch struct {
	// Rank counts from 1. Branches that ended alike share one.
	Rank int      `json:"rank"`
	Pick []string `json:"pick"`
	// Actual marks the pick that the run itself made.
	Actual           bool    `json:"actual"`
	Score            float64 `json:"score"`
	Won              bool    `json:"won"`
	Eliminated       bool    `json:"eliminated"`
	Placement        int     `json:"placement"`
	TerritoryPercent float64 `json:"territory_percent"`
	Troops           int64   `json:"troops"`
	Gold             int64   `json:"gold"`
	Ticks            int     `json:"ticks"`
	FinalHash        float64 `json:"final_hash"`
	// States has the last verdict on each action of Pick.
	States []record.State `json:"states"`
	RunID  string         `json:"run_id,omitempty"`
}

// branches lists what to try on a menu: the pick that was made, if it is on offer, then each entry alone.
func branches(menu []record.Entry, plan *record.Plan) []Branch {
	var all []Branch
	add := func(actual bool, ids ...string) {
		pick, err := Pair(menu, ids...)
		if err == nil && !slices.ContainsFunc(all, func(b Branch) bool { return slices.Equal(b.Pick, pick) }) {
			all = append(all, Branch{Pick: pick, Actual: actual})
		}
	}
	if plan != nil {
		add(true, plan.IDs()...)
	}
	for _, entry := range menu {
		add(false, entry.ID)
	}
	return all
}

func (b *Branch) play(ctx context.Context, p *harness.Position, runs []record.Run, seat int) error {
	var fork record.Bundle
	stored := false
	runs = slices.Clone(runs)
	runs[seat].Fork = &record.Fork{Parent: runs[seat].Fork.Parent, At: runs[seat].Fork.At, Pick: b.Pick}
	runs, err := p.Fork(ctx, runs, func(job *harness.Job) {
		stored = job.Store != nil
		job.Hooks.AfterVerify = func(_ context.Context, _ tasks.Session, run record.Run, step record.Step) error {
			if step.Plan.OverBudget != nil { // its holds would pass for play
				return record.Errorf(record.ErrLimit, "%sthe limit on cost or tokens is reached", run.Place().Label())
			}
			if run.Place().Index == seat {
				fork.Steps = append(fork.Steps, step)
			}
			return nil
		}
	})
	if err != nil && !errors.Is(err, harness.ErrDecisions) {
		return err
	}
	if fork.Run = runs[seat]; !stored {
		fork.Run.ID = ""
	}
	return b.score(fork)
}

func (b *Branch) score(fork record.Bundle) error {
	score := fork.Run.Score()
	if score == nil {
		return errors.New("the branch has no score")
	}
	m := fork.Run.Result.Match
	b.Score = *score
	b.RunID, b.Won, b.Eliminated, b.Placement = fork.Run.ID, m.Won, m.Eliminated, m.Placement
	b.TerritoryPercent, b.Ticks, b.FinalHash = m.TerritoryPercent, m.Ticks, m.FinalHash
	if standings := m.Board.Standings; len(standings) > 0 {
		b.Troops, b.Gold = standings[0].Troops, standings[0].Gold
	}
	b.States = slices.Repeat([]record.State{record.Pending}, len(b.Pick))
	for _, step := range fork.Steps {
		for _, v := range step.Outcome.Verdicts {
			if v.Step == fork.Run.Fork.At && v.Slot < len(b.States) {
				b.States[v.Slot] = v.State
			}
		}
	}
	return nil
}

func rank(branches []Branch) {
	slices.SortStableFunc(branches, compare)
	for i := range branches {
		if branches[i].Rank = i + 1; i > 0 && compare(branches[i-1], branches[i]) == 0 {
			branches[i].Rank = branches[i-1].Rank
		}
	}
}

// compare goes by score, then by land, troops and gold. Of the eliminated, the last to fall is first.
func compare(a, b Branch) int {
	if a.Eliminated && b.Eliminated {
		return cmp.Compare(a.Placement, b.Placement)
	}
	return cmp.Or(cmp.Compare(b.Score, a.Score), cmp.Compare(b.TerritoryPercent, a.TerritoryPercent), cmp.Compare(b.Troops, a.Troops), cmp.Compare(b.Gold, a.Gold))
}
