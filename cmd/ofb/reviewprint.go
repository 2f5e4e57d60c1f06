package main

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/ofb-project/ofb/harness/review"
	"github.com/ofb-project/ofb/harness/whatif"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks/openfront/action"
)

// shownTurningPoints is how many mistakes the text lists.
const shownTurningPoints = 10

// reviewed is what `ofb review` prints.
type reviewed struct {
	Run string `json:"run"`
	// Asked counts the decisions asked for, and TicksPlayed the ticks that this command tried out.
	Asked         int            `json:"asked"`
	TicksPlayed   int            `json:"ticks_played"`
	MeanLoss      float64        `json:"mean_loss"`
	TurningPoints []turningPoint `json:"turning_points"`
	Decisions     record.Review  `json:"decisions"`
}

type turningPoint struct {
	Decision int    `json:"decision"`
	Command  string `json:"command"`
}

func (a *app) printReview(run record.Run, asked int, found review.Progress) error {
	r := reviewed{run.ID, asked, found.Ticks, found.Review.MeanLoss(), []turningPoint{}, found.Review}
	mistakes := found.Review.Mistakes()
	for _, d := range mistakes {
		args := d.ForkArgs(run)
		if a.game != run.Spec.Where && a.flags.Changed("game") {
			args = append(args, "--game", a.game)
		}
		r.TurningPoints = append(r.TurningPoints, turningPoint{d.Decision, a.command(args...)})
	}
	if a.json {
		return a.PrintJSON(r)
	}
	tried := 0
	for _, d := range r.Decisions {
		tried += d.Tried()
	}
	a.PrintTable([][]string{
		{"Reviewed", fmt.Sprintf("%d of %s, with %s", len(r.Decisions), count(asked, "decision"), count(tried, "other pick"))},
		{"Mean loss", fmt.Sprintf("%.2f points of score a decision", r.MeanLoss)},
		{"Mistakes", strconv.Itoa(len(mistakes))},
	})
	if mistakes = mistakes[:min(len(mistakes), shownTurningPoints)]; len(mistakes) > 0 {
		rows := [][]string{{"DECISION", "LOSS", "SPREAD", "PLAYED", "BETTER"}}
		for _, d := range mistakes {
			rows = append(rows, []string{strconv.Itoa(d.Decision), fmt.Sprintf("%.1f", d.Loss), fmt.Sprintf("%.1f", d.Spread), pickText(d.Picks[0].Pick), pickText(d.Best)})
		}
		a.Printf("\n")
		a.PrintTable(rows)
		a.Printf("\nTo play on from the better pick:\n")
		for _, point := range r.TurningPoints[:len(mistakes)] {
			a.Printf("  %s\n", point.Command)
		}
	}
	if len(r.Decisions) < asked {
		a.Printf("\nThe time did not cover every decision: repeat the command with more --minutes.\n")
	}
	a.Printf("\nA pick's value is the score after %s or at the end, with expert playing on. See the graph: %s\n", count(r.Decisions[0].Horizon, "decision"), a.command("view", run.ID))
	return nil
}

// pickText leaves out the hold that fills the other slot.
func pickText(pick []string) string {
	return cmp.Or(strings.Join(slices.DeleteFunc(slices.Clone(pick), action.IsHold), " + "), whatif.Hold)
}
