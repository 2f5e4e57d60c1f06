package record

import "encoding/json"

// Step is one pass of the loop. Its parts are stored in field order, each
// before the next begins.
type Step struct {
	Index    int       `json:"index"`
	Offer    Offer     `json:"offer"`
	Attempts []Attempt `json:"attempts"`
	Plan     *Plan     `json:"plan"`    // nil until the agent has chosen
	Outcome  *Outcome  `json:"outcome"` // nil while the plan is pending
}

// Offer is what the extractor found at the start of a step.
type Offer struct {
	Tick        int             `json:"tick"`
	Observation json.RawMessage `json:"observation,omitempty"`
	Menu        []Entry         `json:"menu,omitempty"`
	// Board is for charts and reports. No agent sees it.
	Board Board `json:"board,omitzero"`
}

// Entry is one legal action.
type Entry struct {
	ID       string `json:"id"`
	Category string `json:"category"`
	Label    string `json:"label"`
	// Slots lists where the entry may be picked, counting from 1.
	Slots []int `json:"slots"`
	// Repeatable entries may fill both slots.
	Repeatable bool `json:"repeatable,omitempty"`
	// Note is what the ID leaves unsaid, in few words for a prompt.
	Note string `json:"note,omitempty"`
	// Target is the player that it concerns, Troops and Gold are what it spends, and Seconds is about how long a boat takes.
	Target  string `json:"target,omitempty"`
	Troops  int64  `json:"troops,omitempty"`
	Gold    int64  `json:"gold,omitempty"`
	Seconds int    `json:"seconds,omitempty"`
	// Intent is the game's own command, null for a hold. No agent sees it.
	Intent json.RawMessage `json:"intent,omitempty"`
}

// Board is a match at one tick.
type Board struct {
	// Standings cover the agent, first, and the largest living rivals.
	Standings []Standing `json:"standings,omitempty"`
	Frame     *Frame     `json:"frame,omitempty"`
}

// Standing is one player's strength. Troops are as the game's UI shows them.
type Standing struct {
	ID               string  `json:"id"`
	TerritoryPercent float64 `json:"territory_percent"`
	Troops           int64   `json:"troops"`
	MaxTroops        int64   `json:"max_troops"`
	Gold             int64   `json:"gold"`
}

// Frame is a small picture of who owns what.
type Frame struct {
	// Cell is the side of one cell in tiles. The grid is the map's size divided by it, rounded up.
	Cell int `json:"cell"`
	// Runs codes the grid row by row as pairs of unsigned varints, a value and
	// a length. Value 0 is water, 1 is empty land, and 2+i is Setup.Players[i].
	Runs  []byte   `json:"runs"`
	Units []Marker `json:"units,omitempty"`
}

// Marker is a structure or a ship on a Frame.
type Marker struct {
	Type  string `json:"type"`
	Owner int    `json:"owner"` // index into Setup.Players
	Tile  int    `json:"tile"`  // y*Width + x
}

// Plan is what the guard approved for a step. It is stored before anything is sent.
type Plan struct {
	Actions []Action `json:"actions"`
	// Claim is the agent's own words, unverified.
	Claim string `json:"claim"`
	// Notes are the agent's scratchpad, if it rewrote it.
	Notes *string `json:"notes,omitempty"`
	// Talk is the seat's message to its rivals, if it sent one.
	Talk *Talk `json:"talk,omitempty"`
	// Out is set by the loop for a seat that was asked nothing, since it is out of a shared match. Such a plan is no decision.
	Out bool `json:"out,omitempty"`
	// OverBudget is set by the loop on each fallback of a seat that has spent its own budget
	// in a shared match. It is the worst case of the attempt that its limits refused.
	OverBudget *Usage `json:"over_budget,omitempty"`
	// Fallback is set when the harness chose because the agent did not.
	Fallback bool `json:"fallback,omitempty"`
	// Repairs are what the reader mended in the replies behind the plan.
	Repairs Repairs `json:"repairs,omitempty"`
	// Rules is set on a plan that a fork took from a run under other rules, whose menu it came from.
	Rules string `json:"rules,omitempty"`
	// Inputs are the commands carried out in visual mode, in the screenshot's pixels.
	// A replay repeats them, so that the camera and open menus stand as the agent left them.
	Inputs []json.RawMessage `json:"inputs,omitempty"`
	// Dropped holds intents that the agent's inputs caused and the guard kept out.
	Dropped []json.RawMessage `json:"dropped,omitempty"`
	// Transcript is a tool conversation in full: the request, then each reply
	// followed by one tool message for each of its calls.
	Transcript []Message `json:"transcript,omitempty"`
}

// Talk is one message. It is only text, and reaches no engine.
type Talk struct {
	// To is "all", or a player such as "p2": pN is Setup.Players[N-1].
	To   string `json:"to"`
	Text string `json:"text"`
}

// IDs lists the plan's actions.
func (p Plan) IDs() []string {
	ids := make([]string, len(p.Actions))
	for i, action := range p.Actions {
		ids[i] = action.ID
	}
	return ids
}

// Action is one approved act: a menu entry, or an intent made with the mouse.
type Action struct {
	ID     string          `json:"id"`
	Label  string          `json:"label,omitempty"`
	Intent json.RawMessage `json:"intent,omitempty"`
}

// Next is the verifier's word on how the run goes on.
type Next string

// What may follow a step.
const (
	Continue Next = "continue"
	Retry    Next = "retry" // the goal was missed and another step may reach it
	Done     Next = "done"
)

// Outcome is what the verifier found after a step.
type Outcome struct {
	Next Next `json:"next"`
	// Reason is the verifier's word on the step as a whole, where a task has one.
	Reason string `json:"reason,omitempty"`
	Tick   int    `json:"tick"`
	// Checks are about the harness and the page. One that fails ends the run.
	Checks []Check `json:"checks"`
	// Verdicts may be about actions of earlier steps.
	Verdicts []Verdict `json:"verdicts"`
	Hashes   []Hash    `json:"hashes,omitempty"`
	// Abandoned is set where a session that is not stored ends at Tick, and one that is would play on without the agent.
	Abandoned bool `json:"-"`
}

// Check is one guarantee, tested against the page.
type Check struct {
	Name   string `json:"name"`
	OK     bool   `json:"ok"`
	Detail string `json:"detail,omitempty"`
}

// State is how far an action has got.
type State string

// An action without a verdict is Pending. Completed, Unsuccessful and Destroyed are final.
const (
	Pending      State = "pending"
	Started      State = "started"
	Completed    State = "completed"
	Unsuccessful State = "failed"
	Destroyed    State = "destroyed"
)

// Verdict is one finding about one action. Verdicts are only ever appended;
// an action's last is its current state.
type Verdict struct {
	Step   int    `json:"step"`
	Slot   int    `json:"slot"` // index into that step's Plan.Actions
	Action string `json:"action"`
	State  State  `json:"state"`
	Tick   int    `json:"tick"`
	// Code names the cause of a failure.
	Code     string `json:"code,omitempty"`
	Evidence string `json:"evidence"`
}

// Contradiction is an outcome as recorded, beside the engine's.
type Contradiction struct {
	Decision int    `json:"decision"`
	Slot     int    `json:"slot"` // from 1
	Action   string `json:"action"`
	Recorded State  `json:"recorded"`
	Found    State  `json:"found"`
	Evidence string `json:"evidence"`
}

// Hash is the engine's hash after a turn. It passes 2^53, and the engine sums it as a float.
type Hash struct {
	Turn  int     `json:"turn"`
	Value float64 `json:"value"`
}
