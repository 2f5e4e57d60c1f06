// Package whatif tries every entry of one decision's menu, and ranks what the engine made of each.
package whatif

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/ofb-project/ofb/guard"
	"github.com/ofb-project/ofb/harness"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks"
)

const (
	// DefaultHorizon is the default number of decisions that `ofb fork --all` plays of each branch.
	DefaultHorizon = 5
	// MaxDefaultBranches caps how many it plays at once unless told otherwise.
	MaxDefaultBranches = 4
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

// Hold is what a user may call the hold of either slot.
const Hold = "hold"

// Pair completes the IDs that a user named to a pick of both slots, with a hold in the empty one.
func Pair(menu []record.Entry, ids ...string) ([]string, error) {
	var entries []record.Entry
	ids = slices.Clone(ids)
	for i, id := range ids {
		if id == Hold {
			id = cmp.Or(hold(menu, min(i+1, 2)), id)
			ids[i] = id
		}
		at := slices.IndexFunc(menu, func(e record.Entry) bool { return e.ID == id })
		if at < 0 {
			return nil, record.BadInput("%q is not on that decision's menu, which has %q", id, idsOf(menu))
		}
		entries = append(entries, menu[at])
	}
	switch {
	case len(entries) == 2:
		return ids, nil
	case len(entries) != 1:
		return nil, record.BadInput("a decision has two slots, not %d", len(ids))
	case slices.Contains(entries[0].Slots, 1):
		return []string{entries[0].ID, hold(menu, 2)}, nil
	}
	return []string{hold(menu, 1), entries[0].ID}, nil
}

// hold finds the entry that does nothing in a slot.
func hold(menu []record.Entry, slot int) string {
	for _, e := range menu {
		if (len(e.Intent) == 0 || string(e.Intent) == "null") && slices.Contains(e.Slots, slot) {
			return e.ID
		}
	}
	return ""
}

func idsOf(menu []record.Entry) []string {
	ids := make([]string, len(menu))
	for i, e := range menu {
		ids[i] = e.ID
	}
	return ids
}

// Branches lists what to try at a step: the pick that was made, then each entry alone.
func Branches(step record.Step) []Branch {
	var all []Branch
	add := func(actual bool, ids ...string) {
		pick, err := Pair(step.Offer.Menu, ids...)
		if err == nil && !slices.ContainsFunc(all, func(b Branch) bool { return slices.Equal(b.Pick, pick) }) {
			all = append(all, Branch{Pick: pick, Actual: actual})
		}
	}
	if step.Plan != nil {
		add(true, step.Plan.IDs()...)
	}
	for _, entry := range step.Offer.Menu {
		add(false, entry.ID)
	}
	return all
}

// Fork returns the Play that plays runs as a fork of job.Parent, with each pick for one of their seats.
// That seat's limits on cost and tokens hold over all branches and seats together.
func Fork(job harness.Job, runs []record.Run, seat int) Play {
	job.Budget, job.Backoff = guard.NewBudget(runs[seat].Spec.Limits, nil), new(harness.Backoff)
	return func(ctx context.Context, pick []string) (played record.Bundle, err error) {
		job, runs := job, slices.Clone(runs)
		runs[seat].Fork = &record.Fork{Parent: runs[seat].Fork.Parent, At: runs[seat].Fork.At, Pick: pick}
		job.Hooks.AfterVerify = func(_ context.Context, _ tasks.Session, run record.Run, step record.Step) error {
			if step.Plan.OverBudget != nil { // its holds would pass for play
				return record.Errorf(record.ErrLimit, "%sthe limit on cost or tokens is reached", run.Place().Label())
			}
			if run.Place().Index == seat {
				played.Steps = append(played.Steps, step)
			}
			return nil
		}
		if runs, err = harness.RunSeats(ctx, job, runs); runs != nil {
			played.Run = runs[seat]
		}
		if job.Store == nil {
			played.Run.ID = ""
		}
		return played, err
	}
}

// Play plays a fork with a forced pick up to its limit of decisions, and returns it.
type Play func(ctx context.Context, pick []string) (record.Bundle, error)

// Explore plays each branch, jobs at a time, and sorts them, the best first.
// It fails if any branch does: a ranking with a gap could name the wrong best.
func Explore(ctx context.Context, branches []Branch, jobs int, play Play) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(jobs)
	for i := range branches {
		group.Go(func() error {
			if ctx.Err() != nil {
				return context.Cause(ctx)
			}
			fork, err := play(ctx, branches[i].Pick)
			if err != nil && !errors.Is(err, harness.ErrDecisions) {
				return fmt.Errorf("%s: %w", branches[i].Pick[0], err)
			}
			return branches[i].score(fork)
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	rank(branches)
	return nil
}

func (b *Branch) score(fork record.Bundle) error {
	score := fork.Run.Score()
	if score == nil {
		return fmt.Errorf("%s: the branch has no score", b.Pick[0])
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
