package train

import (
	"encoding/json"

	"github.com/ofb-project/ofb/harness"
	"github.com/ofb-project/ofb/record"
)

// Step is the answer to a reset or to a reply.
type Step struct {
	Observation Observation `json:"observation"`
	// Reward is nil after a reset. An episode's add up to its score.
	Reward   *Float   `json:"reward"`
	Done     bool     `json:"done"`
	Metadata Metadata `json:"metadata"`

	// played counts the decisions so far, and shown tells the question from any other.
	played int
	shown  string
}

// Metadata says which match an episode is.
type Metadata struct {
	// Game is "openfront" or "practice".
	Game     string `json:"game"`
	Scenario string `json:"scenario"`
	Seed     string `json:"seed"`
	// RunID is set if the episode is kept.
	RunID string `json:"run_id,omitempty"`
}

// Observation is a decision as a model reads it, and as data.
type Observation struct {
	Instructions string          `json:"instructions,omitempty" jsonschema:"the rules and the form of a reply; only after a reset"`
	Text         string          `json:"text" jsonschema:"what is new for the model: the decision and its menu, a refusal, or how the episode ended"`
	Messages     []Message       `json:"messages,omitempty" jsonschema:"the whole prompt that ofb would send a model"`
	ReplySchema  json.RawMessage `json:"reply_schema,omitempty" jsonschema:"the JSON Schema of a reply to this decision"`
	Decision     *int            `json:"decision,omitempty" jsonschema:"the open decision, from 0"`
	Facts        json.RawMessage `json:"facts,omitempty" jsonschema:"what the text says, as data"`
	Menu         []record.Entry  `json:"menu,omitempty" jsonschema:"the legal actions"`
	Refused      *Refusal        `json:"refused,omitempty" jsonschema:"why the last reply was not taken"`
	Played       *Played         `json:"played,omitempty" jsonschema:"what the last reply led to"`
	Score        *Float          `json:"score,omitempty" jsonschema:"the score as it stands, and the sum of the rewards; from the first decision played"`
	Result       *Result         `json:"result,omitempty" jsonschema:"how the episode ended"`
}

// Message is one turn, as chat templates take it.
type Message struct {
	Role    string `json:"role"`
	Content string `json:"content"`
}

// Messages lists a prompt's instructions and turns.
func Messages(p record.Prompt) []Message {
	messages := []Message{{"system", p.Instructions}}
	for _, m := range p.Messages {
		messages = append(messages, Message{m.Role, m.Text})
	}
	return messages
}

// Refusal is the guard's word on a reply.
type Refusal struct {
	Code    string `json:"code"`
	Message string `json:"message"`
}

// Played is a decision that was carried out. Verdicts were reached in its interval, and may be about earlier ones.
type Played struct {
	Decision int              `json:"decision"`
	Picks    []string         `json:"picks"`
	Fallback bool             `json:"fallback"`
	Verdicts []record.Verdict `json:"verdicts"`
}

// Result is where an episode ended. Truncated says that the horizon ended it, and not the match.
type Result struct {
	Truncated        bool    `json:"truncated"`
	Won              bool    `json:"won"`
	Eliminated       bool    `json:"eliminated"`
	Placement        int     `json:"placement"`
	TerritoryPercent float64 `json:"territory_percent"`
	Ticks            int     `json:"ticks"`
	FinalHash        float64 `json:"final_hash"`
}

// observe describes the live episode, of whose decisions the client has been told so many.
func (s *Session) observe(told int) Step {
	state, standing := s.live.state, s.live.standing
	setup := state.Run.Setup
	step := Step{Done: state.Ended, Metadata: Metadata{Game: setup.Game, Scenario: setup.Scenario, Seed: setup.Seed}, played: len(state.Played)}
	if s.start.keep {
		step.Metadata.RunID = state.Run.ID
	}
	o := &step.Observation
	if o.Score = (*Float)(standing.Score()); len(state.Played) > told {
		last := state.Played[told]
		o.Played = &Played{last.Index, last.Plan.IDs(), last.Plan.Fallback, append([]record.Verdict{}, last.Outcome.Verdicts...)}
		o.Refused = refusal(last.Attempts[len(last.Attempts)-1].Fault)
	}
	if state.Ended {
		m := standing.Result.Match
		o.Text = "The episode has ended: " + standing.Result.Summary + "."
		o.Result = &Result{state.Err != nil && !m.Eliminated, m.Won, m.Eliminated, m.Placement, m.TerritoryPercent, m.Ticks, m.FinalHash}
		return step
	}
	q := state.Question
	o.Messages, o.ReplySchema, o.Decision, o.Facts, o.Menu = Messages(q.Prompt), q.Prompt.Schema, &q.Step, q.Observation, q.Menu
	if o.Text, step.shown = o.Messages[len(o.Messages)-1].Content, shown(state); q.Refused != nil {
		o.Refused = refusal(q.Refused)
	}
	return step
}

func shown(state harness.State) string { return string(state.Question.Observation) }

func refusal(fault *record.Fault) *Refusal {
	if fault == nil {
		return nil
	}
	return &Refusal{fault.Code, fault.Message}
}
