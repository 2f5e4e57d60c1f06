// Package external lets an agent that is no part of ofb play: a program that
// speaks JSON lines, or an MCP client. Both are tasks.Agent to the loop, and so
// meet the same guard, verifier and store as a model.
package external

import (
	"encoding/json"

	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks"
)

// decision is a question as an outside agent sees it.
type decision struct {
	Decision    int             `json:"decision"`
	Observation json.RawMessage `json:"observation"`
	Menu        []record.Entry  `json:"menu"`
	// Text is the same decision as a model reads it.
	Text string `json:"text,omitempty"`
	// History has the earlier turns of a conversation.
	History []record.Message `json:"history,omitempty"`
	// Refused is why the previous answer to this decision was not taken.
	Refused *refusal `json:"refused,omitempty"`
}

type refusal struct {
	Code    string `json:"code"`
	Message string `json:"message"`
}

func decisionOf(q *tasks.Question) decision {
	d := decision{Decision: q.Step, Observation: q.Observation, Menu: q.Menu, Refused: refusalOf(q.Refused)}
	if messages, now := q.Prompt.Messages, max(q.Prompt.LastCached(), 0); len(messages) > 0 { // a task need not word its questions
		d.Text, d.History = messages[now].Text, messages[:now]
	}
	return d
}

func refusalOf(fault *record.Fault) *refusal {
	if fault == nil {
		return nil
	}
	return &refusal{fault.Code, fault.Message}
}

// played is what came of a decision.
type played struct {
	Decision int      `json:"decision"`
	Actions  []string `json:"actions"`
	Fallback bool     `json:"fallback"`
	// Refused is the fault that caused a fallback.
	Refused *refusal `json:"refused,omitempty"`
	// Verdicts were reached in this interval, and may be about earlier decisions.
	Verdicts []record.Verdict `json:"verdicts"`
}

func playedOf(step record.Step) played {
	p := played{
		Decision: step.Index, Actions: step.Plan.IDs(), Fallback: step.Plan.Fallback,
		Verdicts: append([]record.Verdict{}, step.Outcome.Verdicts...),
	}
	if n := len(step.Attempts); n > 0 {
		p.Refused = refusalOf(step.Attempts[n-1].Fault)
	}
	return p
}

// ending is how a run ended.
type ending struct {
	Status record.Status `json:"status"`
	Reason string        `json:"reason"`
	Result *score        `json:"result"`
}

type score struct {
	Score            *float64 `json:"score"`
	Won              bool     `json:"won"`
	Winner           string   `json:"winner"`
	WinType          string   `json:"win_type"`
	Placement        int      `json:"placement"`
	Players          int      `json:"players"`
	TerritoryPercent float64  `json:"territory_percent"`
	Ticks            int      `json:"ticks"`
	FinalHash        float64  `json:"final_hash"`
}

func endingOf(run record.Run) ending {
	e := ending{Status: run.Status, Reason: run.Portable().Reason}
	if run.Result != nil && run.Result.Match != nil {
		m := run.Result.Match
		e.Result = &score{run.Score(), m.Won, m.Winner, m.WinType, m.Placement, m.Players, m.TerritoryPercent, m.Ticks, m.FinalHash}
	}
	return e
}
