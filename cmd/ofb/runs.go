package main

import (
	"fmt"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/record/store"
	"github.com/ofb-project/ofb/tasks/openfront/position"
)

func (a *app) runsCommand() *cobra.Command {
	filter := store.Filter{Matches: true}
	cmd := &cobra.Command{
		Use:   "runs",
		Short: "List stored runs, the latest first",
		Args:  cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			if filter.Limit < 0 {
				return record.BadInput("--limit takes a number that is 0 or more")
			}
			var runs []record.Run
			db, err := a.data.IfAny()
			if db != nil {
				runs, err = db.Runs(filter)
			}
			matches := make([][]record.Run, len(runs))
			for i, run := range runs {
				if matches[i] = runs[i : i+1]; run.Seat != nil && err == nil {
					matches[i], err = db.Seats(run.ID)
				}
			}
			if err != nil {
				return err
			}
			return a.printRuns(matches)
		},
	}
	fs := cmd.Flags()
	fs.StringVar(&filter.Eval, "eval", "", "only the trials of the evaluation `NAME`")
	choiceVar(fs, (*string)(&filter.Status), "status", "", "only runs with this status",
		string(record.Running), string(record.Finished), string(record.Stopped), string(record.Failed), string(record.Interrupted))
	fs.IntVarP(&filter.Limit, "limit", "n", 0, "only the latest `N`")
	return cmd
}

// listed is a run in `ofb runs --json`.
type listed struct {
	outcome
	Started  string        `json:"started"`
	Agent    string        `json:"agent"`
	Scenario string        `json:"scenario,omitempty"`
	Seed     string        `json:"seed,omitempty"`
	Trial    *record.Trial `json:"trial,omitempty"`
	Origin   string        `json:"origin,omitempty"`
	Verified *bool         `json:"verified,omitempty"`
	// Verification also tells a run that is only partly verified.
	Verification record.Verification `json:"verification,omitempty"`
	Unchecked    []string            `json:"unchecked,omitempty"`
}

// printRuns takes the seats of each match. A row has the first seat's result, and the cost of all.
func (a *app) printRuns(matches [][]record.Run) error {
	if a.json {
		list := make([]listed, len(matches))
		for i, seats := range matches {
			r := seats[0]
			list[i] = listed{
				outcome: matchOutcome(seats), Started: r.Started.UTC().Format("2006-01-02T15:04:05Z"), Agent: agentName(r.Spec),
				Scenario: r.Setup.Scenario, Seed: r.Setup.Seed, Trial: r.Trial, Origin: r.Origin, Verified: r.Verified,
				Verification: r.Verification(), Unchecked: r.Unchecked,
			}
		}
		return a.PrintJSON(list)
	}
	if len(matches) == 0 {
		a.Notef("No such runs in %s. `ofb run` plays one.", a.data.Dir)
		return nil
	}
	rows := [][]string{{"RUN", "STARTED", "AGENT", "PLAYED", "STATUS", "SCORE", "RESULT", "DECISIONS", "COST", "NOTE"}}
	for _, seats := range matches {
		r, totals := seats[0], matchTotals(seats)
		rows = append(rows, []string{
			fmt.Sprintf("%.12s", r.ID), r.Started.Local().Format("2006-01-02 15:04"), fmt.Sprintf("%.40s", lineup(seats)), subject(r),
			string(r.Status), scoreText(r), resultText(r), strconv.Itoa(totals.Decisions), costText(totals.Usage), noteText(r),
		})
	}
	a.PrintTable(rows)
	return nil
}

func scoreText(run record.Run) string {
	if score := run.Score(); score != nil && run.Status == record.Finished {
		return fmt.Sprintf("%.1f", *score)
	}
	return "-"
}

func resultText(run record.Run) string {
	m := matchOf(run)
	switch {
	case run.Status != record.Finished:
		return "-"
	case m == nil && run.Result != nil && !run.Result.Success:
		return "not done"
	case run.Spec.Task == position.Name && run.Result != nil:
		return run.Result.Summary
	case m == nil:
		return "done"
	case m.Won:
		return fmt.Sprintf("won by %s, %.1f%%", m.WinType, m.TerritoryPercent)
	}
	return fmt.Sprintf("lost, %d of %d, %.1f%%", m.Placement, m.Players, m.TerritoryPercent)
}

func noteText(run record.Run) string {
	switch found := run.Verification(); {
	case found == record.NotVerified:
		return "failed `ofb verify`"
	case run.Origin != "":
		return "imported, " + string(found)
	case found == record.PartlyVerified:
		return string(found)
	case run.Fork != nil:
		return fmt.Sprintf("fork of %.12s at %d", run.Fork.Parent, run.Fork.At)
	case run.Trial != nil:
		return "eval " + run.Trial.Eval
	}
	return ""
}
