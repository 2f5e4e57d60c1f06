package viewer

import (
	"cmp"
	"encoding/json"
	"slices"

	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks/openfront/action"
)

// timeline is all that a page needs to scrub through a run without asking
// again. The bulky parts of a step (observation, menu, bodies) are left out.
type timeline struct {
	Run record.Run `json:"run"`
	// Agent is the condition's name in an evaluation, and Player always that of the model or program.
	Agent     string     `json:"agent"`
	Player    string     `json:"player"`
	Decisions []decision `json:"decisions"`
	Flags     []flag     `json:"flags"`
	Holds     holds      `json:"holds"`
	// Score is where the match stood when the run ended.
	Score *float64 `json:"score,omitempty"`
	// Seats and Messages are those of a shared match, the run's own among them.
	Seats    []contestant `json:"seats,omitempty"`
	Messages []said       `json:"messages,omitempty"`
	Review   *review      `json:"review,omitempty"`
}

type decision struct {
	Tick  int          `json:"tick"`
	Board record.Board `json:"board"`
	// Inherited is set before a fork's own first decision.
	Inherited *maker `json:"inherited,omitempty"`
	// Planned is false while the agent is still choosing.
	Planned   bool           `json:"planned"`
	Claim     string         `json:"claim"`
	Notes     *string        `json:"notes,omitempty"`
	Out       bool           `json:"out,omitempty"`
	Fallback  bool           `json:"fallback"`
	Repairs   record.Repairs `json:"repairs,omitempty"`
	Actions   []played       `json:"actions"`
	Attempts  int            `json:"attempts"`
	Exchanges int            `json:"exchanges"` // each has one attempt or more
	Called    bool           `json:"called"`
	Provider  string         `json:"provider"`
	LatencyMS float64        `json:"latency_ms"`
	Usage     record.Usage   `json:"usage"`
	Shots     []shot         `json:"shots,omitempty"`
}

type played struct {
	ID string `json:"id"`
	// Means decides how it is drawn.
	Means string `json:"means"`
	Label string `json:"label"`
	target
	// Verdicts are all those about this action, from whichever later step, oldest first.
	Verdicts []record.Verdict `json:"verdicts"`
}

// target is what an action is aimed at. Either part may be missing.
type target struct {
	Player *int `json:"player,omitempty"` // index into Setup.Players
	Tile   *int `json:"tile,omitempty"`
}

// shot is a screenshot with the agent's answer to it.
type shot struct {
	Image string `json:"image"`
	// Reply is the command as it was carried out if Played is set, and otherwise the agent's text.
	Reply  string        `json:"reply"`
	Played bool          `json:"played,omitempty"`
	Fault  *record.Fault `json:"fault,omitempty"`
}

func newShot(a record.Attempt, plan *record.Plan) shot {
	if a.Fault == nil && plan != nil && a.Exchange >= 0 && a.Exchange < len(plan.Inputs) {
		return shot{Image: a.Image.Hash, Reply: string(plan.Inputs[a.Exchange]), Played: true}
	}
	return shot{Image: a.Image.Hash, Reply: a.Reply.Text, Fault: a.Fault}
}

// agentOf tells apart the conditions of one model.
func agentOf(run record.Run) string {
	if run.Trial != nil {
		return cmp.Or(run.Trial.Condition, run.Spec.AgentName())
	}
	return run.Spec.AgentName()
}

func newTimeline(b record.Bundle, makers map[int]*maker) timeline {
	t := timeline{Run: b.Run, Agent: agentOf(b.Run), Player: b.Run.Spec.AgentName(), Score: b.Run.Score(), Decisions: newDecisions(b)}
	for i := range t.Decisions {
		t.Decisions[i].Inherited = makers[i]
	}
	t.Flags, t.Holds = findFlags(b, t.Decisions)
	return t
}

func newDecisions(b record.Bundle) []decision {
	all := make([]decision, len(b.Steps))
	for i, step := range b.Steps {
		all[i] = newDecision(step, b.Run.Setup.Players)
	}
	for _, step := range b.Steps {
		if step.Outcome == nil {
			continue
		}
		for _, v := range step.Outcome.Verdicts {
			// An imported file may point anywhere.
			if v.Step >= 0 && v.Step < len(all) && v.Slot >= 0 && v.Slot < len(all[v.Step].Actions) {
				a := &all[v.Step].Actions[v.Slot]
				a.Verdicts = append(a.Verdicts, v)
			}
		}
	}
	return all
}

func newDecision(step record.Step, players []record.Player) decision {
	d := decision{Tick: step.Offer.Tick, Board: step.Offer.Board, Attempts: len(step.Attempts), Actions: []played{}}
	for _, a := range step.Attempts {
		d.Exchanges = max(d.Exchanges, a.Exchange+1)
		d.Called = d.Called || a.Called
		d.Provider = cmp.Or(a.Provider, d.Provider)
		d.LatencyMS += a.LatencyMS
		d.Usage.Add(a.Usage)
		if a.Image != nil {
			d.Shots = append(d.Shots, newShot(a, step.Plan))
		}
	}
	if step.Plan == nil {
		return d
	}
	d.Planned, d.Claim, d.Fallback, d.Repairs = true, step.Plan.Claim, step.Plan.Fallback, step.Plan.Repairs
	d.Notes, d.Out = step.Plan.Notes, step.Plan.Out
	for _, a := range step.Plan.Actions {
		d.Actions = append(d.Actions, played{
			ID: a.ID, Means: action.Means(a.ID), Label: cmp.Or(a.Label, a.ID),
			target: targetOf(a.Intent, players), Verdicts: []record.Verdict{},
		})
	}
	return d
}

func targetOf(intent json.RawMessage, players []record.Player) (t target) {
	var id string
	id, t.Tile = action.Target(intent)
	if i := slices.IndexFunc(players, func(p record.Player) bool { return p.ID == id }); i >= 0 {
		t.Player = &i
	}
	return t
}

// last is the action's current verdict.
func (a played) last() record.Verdict {
	if len(a.Verdicts) == 0 {
		return record.Verdict{State: record.Pending}
	}
	return a.Verdicts[len(a.Verdicts)-1]
}
