package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"

	"github.com/dustin/go-humanize"

	"github.com/ofb-project/ofb/guard"
	"github.com/ofb-project/ofb/harness"
	"github.com/ofb-project/ofb/harness/whatif"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/record/store"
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

// forkAll plays template once for each entry of the menu. The limits on cost and tokens hold over all of them.
func (a *app) forkAll(ctx context.Context, f *forkFlags, parent record.Bundle, template record.Run) error {
	if err := a.checkPrice(template.Spec); err != nil {
		return err
	}
	template.Spec.Limits.MaxDecisions = f.horizon
	keep := f.keep || template.Spec.Model != nil || template.Spec.Program != nil
	db, discard, err := a.branchStore(parent, keep)
	if err != nil {
		return err
	}
	defer discard()
	shared := harness.Job{Store: db, Browsers: f.play.pool(a), Budget: guard.NewBudget(template.Spec.Limits, nil), Backoff: new(harness.Backoff)}
	shared.Hooks.Notify = a.note
	defer shared.Browsers.Close()

	branches := whatif.Branches(parent.Steps[f.at])
	a.notef("Trying %s at decision %d of %s", count(len(branches), "pick"), f.at, subject(parent.Run))
	var done atomic.Int32
	if err := whatif.Explore(ctx, branches, f.jobs, func(ctx context.Context, pick []string) (record.Bundle, error) {
		defer func() { a.status(fmt.Sprintf("%d of %d played", done.Add(1), len(branches))) }()
		run := template
		run.Fork = &record.Fork{Parent: parent.Run.ID, At: f.at, Pick: pick}
		return a.playBranch(ctx, shared, run)
	}); err != nil {
		return err
	}
	for i := range branches {
		if !keep {
			branches[i].RunID = ""
		}
	}
	return a.printRanking(ranking{parent.Run.ID, parent.Run.Setup.Game, f.at, f.horizon, agentName(template.Spec), branches})
}

// branchStore returns the user's store, or else a scratch one, so that dozens
// of branches that cost nothing to play again do not bury the user's runs.
func (a *app) branchStore(parent record.Bundle, keep bool) (db *store.Store, discard func(), err error) {
	if keep {
		db, err = a.store()
		return db, func() {}, err
	}
	dir, err := os.MkdirTemp("", "ofb-branches-")
	if err != nil {
		return nil, nil, err
	}
	if db, err = store.Open(dir); err != nil {
		return nil, nil, errors.Join(err, os.RemoveAll(dir))
	}
	discard = func() { _, _ = db.Close(), os.RemoveAll(dir) }
	if _, err := db.Import(parent); err != nil {
		discard()
		return nil, nil, err
	}
	return db, discard, nil
}

func (a *app) playBranch(ctx context.Context, job harness.Job, run record.Run) (record.Bundle, error) {
	wired, err := a.wire(ctx, run.Spec)
	if err != nil {
		return record.Bundle{}, err
	}
	defer wired.Close()
	job.Task, job.Agent = wired.Task, wired.Agent
	if run, err = harness.Run(ctx, job, run); run.ID == "" {
		return record.Bundle{}, err
	}
	played, readErr := job.Store.Slice(run.ID, run.Fork.At, run.Spec.Limits.MaxDecisions)
	return played, errors.Join(err, readErr)
}

func (a *app) printRanking(r ranking) error {
	if a.json {
		return a.printJSON(r)
	}
	actual := slices.IndexFunc(r.Branches, func(b whatif.Branch) bool { return b.Actual })
	rows := [][]string{{"RANK", "PICK", "VERDICT", "LAND", "CHANGE", "TROOPS", "GOLD", ""}}
	for i, b := range r.Branches {
		change := ""
		if actual >= 0 && i != actual {
			change = fmt.Sprintf("%+.2f", b.TerritoryPercent-r.Branches[actual].TerritoryPercent)
		}
		ids, states := shownPick(b)
		rows = append(rows, []string{
			strconv.Itoa(b.Rank), ids, states, fmt.Sprintf("%.2f%%", b.TerritoryPercent), change,
			humanize.Comma(b.Troops), humanize.Comma(b.Gold), branchNote(b),
		})
	}
	a.printTable(rows)
	a.printf("\nEach pick was followed by %s of %s. Ranked by win, land, troops, then gold.\n", count(r.Horizon-1, "decision"), r.Agent)
	if actual >= 0 {
		a.printf("The run's own pick ranks %d of %d. CHANGE is against it, in points of land.\n", r.Branches[actual].Rank, len(r.Branches))
	}
	return nil
}

// shownPick leaves out the hold that fills the other slot.
func shownPick(b whatif.Branch) (ids, states string) {
	var idList, stateList []string
	for slot, id := range b.Pick {
		if record.ActionKind(id) != "hold" {
			idList, stateList = append(idList, id), append(stateList, string(b.States[slot]))
		}
	}
	if idList == nil {
		return "hold", "-"
	}
	return strings.Join(idList, " + "), strings.Join(stateList, ", ")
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
