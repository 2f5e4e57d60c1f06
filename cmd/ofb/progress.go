package main

import (
	"context"
	"fmt"
	"strings"

	"github.com/ofb-project/ofb/harness"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks"
)

// decisionsPerLogLine spaces progress lines where there is no terminal to redraw.
const decisionsPerLogLine = 10

// progress tells stderr how a run is going.
type progress struct {
	app     *app
	verbose bool
	// claim is the last thing that the agent said.
	claim                string
	announced, forfeited bool
}

func (p *progress) hooks() harness.Hooks {
	return harness.Hooks{Opened: p.opened, Notify: p.app.note, AfterVerify: p.verified}
}

func (p *progress) opened(run record.Run) {
	if p.announced {
		return
	}
	p.announced = true
	p.app.notef("Run %s: %s plays %s", run.ID, agentName(run.Spec), subject(run))
	if run.Setup.Notice != "" {
		p.app.note(run.Setup.Notice)
	}
}

func (p *progress) verified(_ context.Context, _ tasks.Session, run record.Run, step record.Step) error {
	if step.Plan.Claim != "" {
		p.claim = step.Plan.Claim
	}
	if run.Spec.Task == taskHackerNews {
		p.conversation(step)
		return nil
	}
	line := progressLine(run, step)
	if p.verbose {
		p.app.note(line)
		p.detail(step)
	} else if !p.app.status(line) && step.Index%decisionsPerLogLine == 0 {
		p.app.note(line)
	}
	p.warn(step)
	return nil
}

// warn says when the agent's failures cost it a decision, or the rest of the match.
func (p *progress) warn(step record.Step) {
	switch n := len(step.Attempts); {
	case n > 0 && step.Attempts[n-1].Fault != nil:
		p.app.notef("The agent failed decision %d: %.400s", step.Index, oneLine(step.Attempts[n-1].Fault.Message))
	case n == 0 && step.Plan.Fallback && !p.forfeited:
		p.forfeited = true
		p.app.notef("After %d failed decisions in a row, the match is played out with holds, and scored.", harness.FailedStepsToForfeit)
	}
}

func (p *progress) detail(step record.Step) {
	for _, attempt := range step.Attempts {
		for line := range strings.Lines(attempt.Stderr) {
			p.app.notef("  stderr: %s", oneLine(line))
		}
		if fault := attempt.Fault; fault != nil {
			p.app.notef("  fault of the %s: %s", fault.Party, oneLine(fault.Message))
		}
	}
	for _, repair := range step.Plan.Repairs {
		p.app.notef("  repaired: %s", oneLine(string(repair)))
	}
	if step.Plan.Claim != "" {
		p.app.notef("  claim (unverified): %s", oneLine(step.Plan.Claim))
	}
	for _, v := range step.Outcome.Verdicts {
		p.app.notef("  verdict: %s %s: %s", oneLine(v.Action), v.State, oneLine(v.Evidence))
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
	var ids []string
	for _, action := range step.Plan.Actions {
		ids = append(ids, action.ID)
	}
	if step.Plan.Fallback {
		ids = append(ids, "(fallback)")
	}
	if len(ids) > 0 {
		parts = append(parts, strings.Join(ids, " "))
	}
	return oneLine(strings.Join(parts, ", "))
}
