package archive

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks"
	"github.com/ofb-project/ofb/tasks/openfront/action"
)

type publishedDecision struct {
	Tick                                int
	Observation                         json.RawMessage
	Candidates                          []record.Entry
	Strategy, Provider                  string
	SelectedActionIDs, AppliedActionIDs []string
	ActionOutcomes                      []struct {
		ActionID, Detail, FailureCode string
		Status                        record.State
		StartedAtTick, ResolvedAtTick int
	}
	AttemptFailures []publishedFailure
	AttemptTimings  []struct {
		Attempt, CompletionTokens int
		TotalMS                   float64
		TimeToFirstTokenMS        *float64
	}
	Fallback     bool
	PromptTokens int
	CostUSD      float64
}

type publishedFailure struct {
	Attempt           int
	Code, Message     string
	RejectedActionIDs []string
}

func (d publishedDecision) step(index int, seen publishedObservation) record.Step {
	menu := d.menu()
	plan := &record.Plan{Claim: d.Strategy, Fallback: d.Fallback}
	for _, id := range d.AppliedActionIDs {
		action := record.Action{ID: id}
		if i := slices.IndexFunc(menu, func(e record.Entry) bool { return e.ID == id }); i >= 0 {
			action.Label, action.Intent = menu[i].Label, menu[i].Intent
		}
		plan.Actions = append(plan.Actions, action)
	}
	outcome := &record.Outcome{Next: record.Continue}
	for slot, o := range d.ActionOutcomes {
		outcome.Verdicts = append(outcome.Verdicts, record.Verdict{
			Step: index, Slot: slot, Action: o.ActionID, State: o.Status, Code: o.FailureCode, Evidence: o.Detail,
			Tick: cmp.Or(o.ResolvedAtTick, o.StartedAtTick, d.Tick),
		})
	}
	return record.Step{
		Index: index, Attempts: d.attempts(), Plan: plan, Outcome: outcome,
		Offer: record.Offer{Tick: d.Tick, Observation: d.Observation, Menu: menu, Board: seen.board()},
	}
}

// menu adds what the files leave to the protocol: each entry's slots and uses.
func (d publishedDecision) menu() []record.Entry {
	menu := slices.Clone(d.Candidates)
	for i := range menu {
		e := &menu[i]
		switch {
		case e.ID == action.Hold2:
			e.Slots = []int{2}
		case e.ID == action.Hold1 || e.Category == "build" || e.Category == "upgrade":
			e.Slots = []int{1}
		default:
			e.Slots = []int{1, 2}
		}
		e.Repeatable = slices.Contains([]string{"expand", "attack", "boat"}, e.Category)
		if string(e.Intent) == "null" {
			e.Intent = nil
		}
	}
	return menu
}

// attempts rebuilds each reply from the IDs that it picked, since the files
// hold no raw text. They give prompt tokens and cost only for a whole
// decision, so its last attempt carries both.
func (d publishedDecision) attempts() []record.Attempt {
	var attempts []record.Attempt
	for i, t := range d.AttemptTimings {
		a := record.Attempt{
			Called: true, Provider: d.Provider, LatencyMS: t.TotalMS, FirstTokenMS: t.TimeToFirstTokenMS,
			Usage: record.Usage{CompletionTokens: t.CompletionTokens},
			Reply: pickReply(d.Strategy, d.SelectedActionIDs),
		}
		for _, f := range d.AttemptFailures {
			if f.Attempt == t.Attempt {
				a.Fault, a.Reply = f.fault(), pickReply("", f.RejectedActionIDs)
			}
		}
		if i == len(d.AttemptTimings)-1 {
			a.Usage.PromptTokens, a.Usage.CostUSD = d.PromptTokens, d.CostUSD
		}
		attempts = append(attempts, a)
	}
	return attempts
}

func pickReply(strategy string, ids []string) record.Reply {
	if len(ids) != 2 {
		return record.Reply{}
	}
	return tasks.Pick{Strategy: strategy, Action1: ids[0], Action2: ids[1]}.Attempt().Reply
}

func (f publishedFailure) fault() *record.Fault {
	fault := &record.Fault{Party: record.ByAgent, Code: f.Code, Message: f.Message}
	if f.Code == "request_error" {
		fault.Party = record.ByService
		if strings.HasPrefix(f.Message, "OpenRouter 429") {
			fault.Code = record.RateLimited
		}
	}
	return fault
}
