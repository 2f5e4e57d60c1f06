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
	audience
	// claim is the last thing that the agent said.
	claim string
	// announced and holding are by seat. runs and steps gather those of one decision.
	announced, holding [record.MaxSeats]bool
	runs               []record.Run
	steps              []record.Step
}

func (p *progress) hooks() harness.Hooks {
	return harness.Hooks{Opened: p.opened, Notify: p.notify, AfterVerify: p.verified}
}

// notify keeps the words of a rival's server from a person who plays, since they may quote a request.
func (p *progress) notify(message string) {
	for i := range record.MaxSeats {
		if seat := (record.Seat{Index: i, Of: record.MaxSeats}); !p.sees(seat) && strings.HasPrefix(message, seat.Label()) {
			message = seat.Label() + "waiting for its service"
		}
	}
	p.Note(message)
}

func (p *progress) opened(run record.Run) {
	seat := run.Place()
	if p.announced[seat.Index] {
		return
	}
	p.announced[seat.Index] = true
	if run.Seat == nil {
		p.Notef("Run %s: %s plays %s", run.ID, agentName(run.Spec), subject(run))
	} else {
		if seat.Index == 0 {
			p.Notef("Run %s: %d seats play %s", run.ID, seat.Of, subject(run))
		}
		p.Notef("  %s%s as %s%s", seat.Label(), agentName(run.Spec), console.OneLine(seatName(run)), budgetText(run.Spec))
	}
	if run.Setup.Notice != "" && seat.Index == seat.Of-1 {
		p.Note(run.Setup.Notice)
	}
}

func budgetText(spec record.Spec) string {
	if !spec.Prompted() || spec.Limits.MaxCostUSD == 0 {
		return ""
	}
	return fmt.Sprintf(", with $%g of its own; once that is spent it holds, and is scored", spec.Limits.MaxCostUSD)
}

func (p *progress) verified(_ context.Context, _ tasks.Session, run record.Run, step record.Step) error {
	seat := run.Place()
	if !p.sees(seat) {
		return nil
	}
	if step.Plan.Claim != "" {
		p.claim = step.Plan.Claim
	}
	if run.Spec.Task == hackernews.Name {
		p.conversation(step)
		return nil
	}
	if !p.verbose {
		p.brief(run, step)
	} else if !step.Plan.Out {
		p.Note(seat.Label() + progressLine(run, step))
		p.detail(step)
	}
	p.warn(seat, step)
	return nil
}

// brief shows one line for a decision, however many seats made it.
func (p *progress) brief(run record.Run, step record.Step) {
	if p.runs, p.steps = append(p.runs, run), append(p.steps, step); !p.last(run.Place()) {
		return
	}
	line := progressLine(run, step)
	if len(p.runs) > 1 {
		line = seatsLine(p.runs, p.steps)
	}
	if p.runs, p.steps = nil, nil; !p.Status(line) && step.Index%decisionsPerLogLine == 0 {
		p.Note(line)
	}
}

func seatsLine(runs []record.Run, steps []record.Step) string {
	words := []string{fmt.Sprintf("decision %d, tick %d, land", steps[0].Index, steps[0].Offer.Tick)}
	for _, step := range steps {
		if standings := step.Offer.Board.Standings; len(standings) > 0 {
			words = append(words, fmt.Sprintf("%.1f%%", standings[0].TerritoryPercent))
		}
	}
	line := strings.Join(words, " ")
	if t := matchTotals(runs); t.ModelCalls > 0 || t.Usage.SelfReported {
		line += ", " + costText(t.Usage)
	}
	return line
}

// warn says when the agent's failures or its budget cost it a decision, or the rest of the match.
func (p *progress) warn(seat record.Seat, step record.Step) {
	switch n, holding := len(step.Attempts), &p.holding[seat.Index]; {
	case *holding:
	case step.Plan.OverBudget != nil:
		*holding = true
		p.Notef("Seat %d has spent its budget: from decision %d it holds, and is scored.", seat.Index+1, step.Index)
	case n > 0 && step.Attempts[n-1].Fault != nil:
		p.Notef("%sThe agent failed decision %d: %.400s", seat.Label(), step.Index, console.OneLine(step.Attempts[n-1].Fault.Message))
	case n == 0 && step.Plan.Fallback:
		*holding = true
		p.Notef("%sAfter %d failed decisions in a row, the match is played out with holds, and scored.", seat.Label(), harness.FailedStepsToForfeit)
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
	if talk := step.Plan.Talk; talk != nil {
		p.Notef("  to %s: %s", console.OneLine(talk.To), console.OneLine(talk.Text))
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
