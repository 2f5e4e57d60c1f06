package main

import (
	"cmp"
	"fmt"
	"math"
	"strings"

	"github.com/dustin/go-humanize/english"

	"github.com/ofb-project/ofb/internal/console"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks/hackernews"
	"github.com/ofb-project/ofb/tasks/openfront"
)

// outcome is what run, resume and fork print with --json. What is not known is null.
type outcome struct {
	RunID            *string       `json:"run_id"`
	Task             *string       `json:"task"`
	Mode             *string       `json:"mode"`
	Game             *string       `json:"game"`
	Status           record.Status `json:"status"`
	Reason           string        `json:"reason"`
	Score            *float64      `json:"score"`
	Won              *bool         `json:"won"`
	WinType          *string       `json:"win_type"`
	Placement        *int          `json:"placement"`
	TerritoryPercent *float64      `json:"territory_percent"`
	Ticks            *int          `json:"ticks"`
	FinalHash        *float64      `json:"final_hash"`
	Decisions        int           `json:"decisions"`
	Fallbacks        int           `json:"fallbacks"`
	ModelCalls       int           `json:"model_calls"`
	CostUSD          *float64      `json:"cost_usd"`
	CostAtMostUSD    *float64      `json:"cost_at_most_usd,omitempty"`
	SelfReported     bool          `json:"cost_self_reported,omitempty"`
	WallS            float64       `json:"wall_s"`
	Fork             *record.Fork  `json:"fork,omitempty"`
	Seats            []seatOutcome `json:"seats,omitempty"`
	// An upvote run adds its claim, verdict and count.
	*hackernews.Report
}

func outcomeOf(run record.Run) outcome {
	o := outcome{
		RunID: orNull(run.ID), Task: orNull(run.Spec.Task), Mode: orNull(run.Spec.Mode), Game: orNull(run.Setup.Game),
		Score: run.Score(), Status: run.Status, Reason: run.Reason, Fork: run.Fork, Report: hackernews.ReportOf(run),
		Decisions: run.Totals.Decisions, Fallbacks: run.Totals.Fallbacks, ModelCalls: run.Totals.ModelCalls,
		SelfReported: run.Totals.Usage.SelfReported, WallS: math.Round(run.WallS*1000) / 1000,
	}
	if !run.Totals.Usage.CostUnknown {
		o.CostUSD = new(math.Round(run.Totals.Usage.CostUSD*1e9) / 1e9)
	}
	if u := run.Totals.Usage; u.HeldUSD > 0 {
		o.CostAtMostUSD = new(math.Ceil((u.CostUSD+u.HeldUSD)*1e9) / 1e9)
	}
	if m := matchOf(run); m != nil {
		o.Won, o.WinType, o.Placement = &m.Won, orNull(m.WinType), &m.Placement
		o.TerritoryPercent, o.Ticks, o.FinalHash = &m.TerritoryPercent, &m.Ticks, &m.FinalHash
	}
	return o
}

func orNull(text string) *string {
	if text == "" {
		return nil
	}
	return &text
}

func matchOf(run record.Run) *record.Match {
	if run.Result == nil {
		return nil
	}
	return run.Result.Match
}

// printOutcome prints how a match ended, and the command to type next.
func (a *app) printOutcome(runs []record.Run, claim, next string) error {
	if a.json {
		return a.PrintJSON(matchOutcome(runs))
	}
	run := runs[0]
	rows := [][]string{{"Run", fmt.Sprintf("%s, %s", run.ID, run.Status)}}
	if run.Setup.Game != "" {
		rows = append(rows, []string{"Played", lineup(runs) + " on " + subject(run)})
	}
	if run.Fork != nil {
		rows = append(rows, []string{"Fork of", fmt.Sprintf("%s at decision %d", run.Fork.Parent, run.Fork.At)})
	}
	if run.Seat == nil {
		rows = append(rows, resultRows(run, claim)...)
	} else if m := matchOf(run); m != nil && m.Winner != "" {
		rows = append(rows, []string{"Winner", fmt.Sprintf("%s, by %s at tick %d", m.Winner, m.WinType, m.Ticks)})
	}
	rows = append(rows, []string{"Effort", effortText(matchTotals(runs), run.WallS)})
	if next != "" {
		rows = append(rows, []string{"Next", next})
	}
	if run.Seat != nil {
		a.PrintTable(seatTable(runs))
		a.Printf("\n")
	}
	a.PrintTable(rows)
	return nil
}

func resultRows(run record.Run, claim string) (rows [][]string) {
	if score := run.Score(); score != nil {
		rows = append(rows, []string{"Score", fmt.Sprintf("%.1f of 100", *score)})
	}
	if report := hackernews.ReportOf(run); report != nil {
		rows, claim = append(rows, reportRows(report)...), ""
	} else if run.Result != nil {
		rows = append(rows, []string{"Verdict", run.Result.Summary})
	}
	if claim != "" {
		rows = append(rows, []string{"Claim", fmt.Sprintf("%q (the agent's last words, unverified)", console.OneLine(claim))})
	}
	return rows
}

func effortText(t record.Totals, wallS float64) string {
	parts := []string{count(t.Decisions, "decision"), count(t.Fallbacks, "fallback")}
	if t.ModelCalls > 0 {
		parts = append(parts, count(t.ModelCalls, "model call"))
	}
	if t.ModelCalls > 0 || t.Usage.SelfReported {
		parts = append(parts, costText(t.Usage))
	}
	return strings.Join(append(parts, fmt.Sprintf("%.1f s", wallS)), ", ")
}

func count(n int, noun string) string { return english.Plural(n, noun, "") }

func costText(u record.Usage) string {
	switch {
	case u.HeldUSD > 0:
		return fmt.Sprintf("$%.4f to $%.4f", u.CostUSD, math.Ceil((u.CostUSD+u.HeldUSD)*1e4)/1e4)
	case u.CostUnknown:
		return "cost unknown"
	case u.SelfReported:
		return fmt.Sprintf("$%.4f (self-reported)", u.CostUSD)
	}
	return fmt.Sprintf("$%.4f", u.CostUSD)
}

func agentName(spec record.Spec) string { return console.OneLine(spec.AgentName()) }

// subject names what a run played, and never lets practice pass for the real thing.
func subject(run record.Run) string {
	name := cmp.Or(run.Setup.Scenario, run.Spec.Task)
	if run.Spec.Mode == record.VisualMode {
		name += ", visual"
	}
	switch {
	case run.Setup.Game != record.Practice:
	case run.Spec.Task == openfront.Name:
		name = strings.Replace(name, record.Practice, "the arena", 1) + " (practice, not OpenFront)"
	default:
		name += " (practice site)"
	}
	return console.OneLine(name)
}

// reportRows puts what the agent says before what is true.
func reportRows(report *hackernews.Report) [][]string {
	claim, verdict := "none", "FAILED"
	if report.Claim != "" {
		claim = fmt.Sprintf("“%.600s”", console.OneLine(report.Claim))
	}
	if report.Verdict.Success {
		verdict = "OK"
	}
	rows := [][]string{{"Claim (unverified)", claim}, {"Verdict", verdict + ": " + report.Verdict.Reason}}
	label := "Candidates"
	for _, story := range report.Candidates {
		rows, label = append(rows, []string{label, fmt.Sprintf("%d. %s", story.Rank, story.Title)}), ""
	}
	site := report.Site
	if site == record.Practice {
		site = "the practice site"
	}
	return append(rows, []string{"Upvotes", fmt.Sprintf("%d verified by ofb for the account %q on %s", report.Upvotes, report.Account, site)})
}
