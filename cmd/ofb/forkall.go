package main

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/ofb-project/ofb/harness/whatif"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks/openfront/action"
)

// ranking is what `ofb fork --all` prints.
type ranking struct {
	Parent  string `json:"parent"`
	Game    string `json:"game"`
	At      int    `json:"at"`
	Horizon int    `json:"horizon"`
	// Agent played the decisions that followed each pick.
	Agent    string          `json:"agent"`
	Branches []whatif.Branch `json:"branches"`
}

// forkAll plays runs once for each entry of one seat's menu. Branches that cost nothing
// to play again are not stored, so that dozens of them do not bury the user's runs.
func (a *app) forkAll(ctx context.Context, f *forkFlags, parents []record.Bundle, runs []record.Run, seat int) error {
	job, parent := a.job, parents[seat]
	if err := a.checkCaps(runs); err != nil {
		return err
	}
	for i := range runs {
		if runs[i].Spec.Limits.MaxDecisions = f.horizon; f.keep || runs[i].Spec.Prompted() {
			job.Store, _ = a.data.Open() // the parent came from it
		}
	}
	job.Parent, job.Hooks.Notify = parents, a.Note
	a.Notef("Trying every pick at decision %d of %s", f.at, subject(parent.Run))
	jobs := min(f.jobs, len(parent.Steps[f.at].Offer.Menu))
	branches, err := whatif.Explore(ctx, job, runs, seat, jobs, func(played, all int) { a.Status(fmt.Sprintf("%d of %d played", played, all)) })
	if err != nil {
		return err
	}
	return a.printRanking(ranking{parent.Run.ID, parent.Run.Setup.Game, f.at, f.horizon, lineup(runs), branches})
}

func (a *app) printRanking(r ranking) error {
	if a.json {
		return a.PrintJSON(r)
	}
	actual := slices.IndexFunc(r.Branches, func(b whatif.Branch) bool { return b.Actual })
	rows := [][]string{{"RANK", "PICK", "VERDICT", "SCORE", "CHANGE", "LAND", "TROOPS", "GOLD", ""}}
	for i, b := range r.Branches {
		change := ""
		if actual >= 0 && i != actual {
			change = fmt.Sprintf("%+.2f", b.Score-r.Branches[actual].Score)
		}
		rows = append(rows, []string{
			strconv.Itoa(b.Rank), pickText(b.Pick), pickStates(b), fmt.Sprintf("%.2f", b.Score), change, fmt.Sprintf("%.2f%%", b.TerritoryPercent),
			humanize.Comma(b.Troops), humanize.Comma(b.Gold), branchNote(b),
		})
	}
	a.PrintTable(rows)
	a.Printf("\nEach pick was followed by %s of %s. Ranked by score, land, troops, then gold.\n", count(r.Horizon-1, "decision"), r.Agent)
	if actual >= 0 {
		a.Printf("The run's own pick ranks %d of %d. CHANGE is against its score.\n", r.Branches[actual].Rank, len(r.Branches))
	}
	return nil
}

// pickStates has the verdict on each action that pickText shows.
func pickStates(b whatif.Branch) string {
	var states []string
	for slot, id := range b.Pick {
		if !action.IsHold(id) {
			states = append(states, string(b.States[slot]))
		}
	}
	return cmp.Or(strings.Join(states, ", "), "-")
}

func branchNote(b whatif.Branch) string {
	var notes []string
	switch {
	case b.Won:
		notes = append(notes, fmt.Sprintf("won at tick %d", b.Ticks))
	case b.Eliminated:
		notes = append(notes, "eliminated")
	}
	if b.RunID != "" {
		notes = append(notes, b.RunID)
	}
	if b.Actual {
		notes = append(notes, "<- the run's pick")
	}
	return strings.Join(notes, " ")
}
