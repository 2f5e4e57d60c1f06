package main

import (
	"context"
	"fmt"
	"strings"

	"github.com/ofb-project/ofb/harness"
	"github.com/ofb-project/ofb/internal/console"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks"
	"github.com/ofb-project/ofb/tasks/hackernews"
)

// decisionsPerLogLine spaces progress lines where there is no terminal to redraw.
const decisionsPerLogLine = 10

// progress tells stderr how a run is going.
type progress struct {
	*app
	// claim is the last thing that the agent said.
	claim                string
	announced, forfeited bool
}

func (p *progress) hooks() harness.Hooks {
	return harness.Hooks{Opened: p.opened, Notify: p.Note, AfterVerify: p.verified}
}

func (p *progress) opened(run record.Run) {
	if p.announced {
		return
	}
	p.announced = true
	p.Notef("Run %s: %s plays %s", run.ID, agentName(run.Spec), subject(run))
	if run.Setup.Notice != "" {
		p.Note(run.Setup.Notice)
	}
}

func (p *progress) verified(_ context.Context, _ tasks.Session, run record.Run, step record.Step) error {
	if step.Plan.Claim != "" {
		p.claim = step.Plan.Claim
	}
	if run.Spec.Task == hackernews.Name {
		p.conversation(step)
		return nil
	}
	line := progressLine(run, step)
	if p.verbose {
		p.Note(line)
		p.detail(step)
	} else if !p.Status(line) && step.Index%decisionsPerLogLine == 0 {
		p.Note(line)
	}
	p.warn(step)
	return nil
}

// warn says when the agent's failures cost it a decision, or the rest of the match.
func (p *progress) warn(step record.Step) {
	switch n := len(step.Attempts); {
	case n > 0 && step.Attempts[n-1].Fault != nil:
		p.Notef("The agent failed decision %d: %.400s", step.Index, console.OneLine(step.Attempts[n-1].Fault.Message))
	case n == 0 && step.Plan.Fallback && !p.forfeited:
		p.forfeited = true
		p.Notef("After %d failed decisions in a row, the match is played out with holds, and scored.", harness.FailedStepsToForfeit)
	}
}

func (p *progress) detail(step record.Step) {
	for _, attempt := range step.Attempts {
		for line := range strings.Lines(attempt.Stderr) {
			p.Notef("  stderr: %s", console.OneLine(line))
		}
		if fault := attempt.Fault; fault != nil {
			p.Notef("  fault of the %s: %s", fault.Party, console.OneLine(fault.Message))
		}
	}
	for _, repair := range step.Plan.Repairs {
		p.Notef("  repaired: %s", console.OneLine(string(repair)))
	}
	if step.Plan.Claim != "" {
		p.Notef("  claim (unverified): %s", console.OneLine(step.Plan.Claim))
	}
	for _, v := range step.Outcome.Verdicts {
		p.Notef("  verdict: %s %s: %s", console.OneLine(v.Action), v.State, console.OneLine(v.Evidence))
	}
}

func progressLine(run record.Run, step record.Step) string {
	parts := []string{fmt.Sprintf("decision %d", step.Index)}
	if standings := step.Offer.Board.Standings; len(standings) > 0 {
		parts = append(parts, fmt.Sprintf("tick %d", step.Offer.Tick), fmt.Sprintf("%.1f%% of the land", standings[0].TerritoryPercent))
	}
	if run.Totals.ModelCalls > 0 || run.Totals.Usage.SelfReported {
		parts = append(parts, costText(run.Totals.Usage))
	}
	ids := step.Plan.IDs()
	if step.Plan.Fallback {
		ids = append(ids, "(fallback)")
	}
	if len(ids) > 0 {
		parts = append(parts, strings.Join(ids, " "))
	}
	return console.OneLine(strings.Join(parts, ", "))
}

// conversation prints an attempt's tool calls and refusals, and with --verbose their results.
func (p *progress) conversation(step record.Step) {
	p.Notef("Attempt %d", step.Index+1)
	var waiting []record.ToolCall
	for _, m := range step.Plan.Transcript {
		waiting = append(waiting, m.Calls...)
		if m.Role != "tool" {
			continue
		}
		p.Notef("  %.120s", console.OneLine(waiting[0].Name+" "+strings.TrimPrefix(waiting[0].Arguments, "{}")))
		if waiting = waiting[1:]; p.verbose || m.Refused != "" {
			p.Notef("    %.400s", console.OneLine(m.Text))
		}
	}
	if p.verbose || step.Plan.Claim == "" { // the faults say why there was no answer
		p.detail(step)
	}
	if step.Outcome.Next == record.Retry {
		p.Notef("  %s Trying again.", console.OneLine(step.Outcome.Reason))
	}
}
