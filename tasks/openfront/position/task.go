package position

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/ofb-project/ofb/browser"
	"github.com/ofb-project/ofb/guard"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks"
	"github.com/ofb-project/ofb/tasks/openfront"
	"github.com/ofb-project/ofb/tasks/openfront/action"
	"github.com/ofb-project/ofb/tasks/openfront/menu"
	"github.com/ofb-project/ofb/tasks/openfront/prompt"
)

// Name is the Task of a record.Spec.
const Name = "position"

// notice ends the message of every position. A change to it, or to how a pick is scored, raises the protocol's "position".
const notice = "\nThis decision takes one pick from this short menu, as action1; action2 must be " + action.Hold2 + ". It is scored by where you stand two minutes later."

// Kind registers the task. A suite names sets of positions, and each position is a scenario.
var Kind = tasks.Kind{
	Name: Name, Like: openfront.Name, NoBrowser: true, Scenarios: scenarios,
	Decisions: func(record.Spec) int { return 1 },
	New: func(_ context.Context, spec record.Spec) (tasks.Task, error) {
		p, err := Of(spec)
		if err != nil {
			return nil, err
		}
		t := task{p, prompt.Instructions(p.Scenario)}
		if spec.Prompt != nil {
			t.instructions = *spec.Prompt
		}
		return t, nil
	},
}

// settings are a run's. Reports go by its labels, which follow from the content.
type settings struct {
	labels
	Content Position `json:"content"`
}

type labels struct {
	Name   string `json:"name"`
	Kind   string `json:"kind"`
	Phase  string `json:"phase"`
	Sample string `json:"sample"`
}

func (p Position) labels() labels { return labels{p.Name(), p.Kind(), p.Phase(), p.Match()} }

// Of returns the valid position that a run's settings hold.
func Of(spec record.Spec) (Position, error) {
	var s settings
	err := json.Unmarshal(spec.Settings, &s)
	if err == nil {
		err = s.Content.Check()
	}
	if err == nil && s.labels != s.Content.labels() {
		err = fmt.Errorf("it is filed as %v, and is %v", s.labels, s.Content.labels())
	}
	if err != nil {
		return s.Content, record.BadInput("position: %w", err)
	}
	return s.Content, nil
}

func scenarios(name, dir string) (all []tasks.Scenario, err error) {
	set, err := Load(name, dir)
	if err == nil && len(set.Positions) == 0 {
		err = record.BadInput("%s has no positions", name)
	}
	if err != nil {
		return nil, err
	}
	for _, p := range set.Positions {
		all = append(all, tasks.Scenario{Name: p.Name(), Settings: func(string) (json.RawMessage, error) { return json.Marshal(settings{p.labels(), p}) }})
	}
	return all, nil
}

type task struct {
	Position
	instructions string
}

func (t task) Setup() record.Setup {
	setup := record.Setup{
		Game: t.Game, Scenario: t.Name(), Rules: t.Rules, MapName: t.Scenario.Map, Engine: t.Engine, PromptHash: openfront.PromptHash(t.instructions),
		Protocol: record.Protocol{"position": 1, "strategy_length": guard.StrategyLength},
	}
	if t.Game == record.Practice {
		setup.Notice = openfront.PracticeNotice
	}
	return setup
}

func (t task) Open(context.Context, *browser.Browser) (tasks.Session, error) {
	return &session{task: t, picked: -1}, nil
}

func (task) Close() error { return nil }

type session struct {
	task
	// picked is a place in the Menu, once one is.
	picked int
}

// Offered is a menu for the first slot alone, as an agent gets it.
func Offered(entries []record.Entry) []record.Entry {
	entries = slices.Clone(entries)
	for i := range entries {
		entries[i].Slots, entries[i].Repeatable = []int{1}, false
	}
	return slices.Insert(entries, 1, record.Entry{ID: action.Hold2, Category: entries[0].Category, Label: "Hold the second slot", Slots: []int{2}})
}

// Ask returns the question of a decision whose first slot takes one of some entries, without its prompt.
func Ask(observation json.RawMessage, entries []record.Entry) *tasks.Question {
	q := &tasks.Question{Observation: observation, Menu: Offered(entries)}
	q.Allows = func(first, second string) bool {
		_, err := guard.Offered(q.Menu, first, second)
		return err == nil
	}
	return q
}

func (s *session) Next(context.Context) ([]tasks.Turn, error) {
	var seen menu.Observation
	err := json.Unmarshal(s.Observation, &seen)
	decide := func(_ context.Context, ask tasks.Ask) (record.Plan, error) {
		q, plan := Ask(s.Observation, s.Menu), s.plan(action.Hold1)
		q.Prompt, plan.Fallback = prompt.Decision(s.instructions, seen, q.Menu), true
		q.Prompt.Messages[0].Text += notice
		_, err := ask(q, func(reply record.Reply) error {
			var picked tasks.Pick
			repairs, err := guard.PickForm(q.Menu).Read(reply, &picked)
			if err == nil {
				_, err = guard.Offered(q.Menu, picked.Action1, picked.Action2)
			}
			if err == nil {
				plan = s.plan(picked.Action1)
				plan.Claim, plan.Repairs = picked.Strategy, repairs
			}
			return err
		})
		return plan, err
	}
	return []tasks.Turn{{Offer: record.Offer{Tick: seen.Tick, Observation: s.Observation, Menu: Offered(s.Menu)}, Decide: decide}}, err
}

func (s *session) find(id string) int {
	return slices.IndexFunc(s.Menu, func(e record.Entry) bool { return e.ID == id })
}

func (s *session) plan(id string) record.Plan {
	return record.Plan{Actions: []record.Action{{ID: id, Label: s.Menu[s.find(id)].Label}}}
}

func (s *session) Play(_ context.Context, plans []record.Plan) ([]record.Outcome, error) {
	if ids := plans[0].IDs(); len(ids) == 1 {
		s.picked = s.find(ids[0])
	}
	if s.picked < 0 {
		return nil, tasks.NotReplayable("the stored plan is not one entry of the position's menu")
	}
	values, best := s.Values(), s.Best()
	evidence := fmt.Sprintf("worth %.1f; the best, %s, is worth %.1f, and a random pick %.1f", values[s.picked], s.Menu[best].ID, values[best], values[best]-s.Stake())
	return []record.Outcome{{Next: record.Done, Verdicts: []record.Verdict{{Action: s.Menu[s.picked].ID, State: record.Completed, Evidence: evidence}}}}, nil
}

func (s *session) Result(context.Context) ([]record.Result, error) {
	if s.picked < 0 {
		return []record.Result{{Summary: "nothing was picked"}}, nil
	}
	metrics := s.Metrics(s.picked)
	summary := fmt.Sprintf("%s scores %.0f", s.Menu[s.picked].ID, metrics[record.Score])
	if best := s.Best(); best != s.picked {
		summary += ", and the best is " + s.Menu[best].ID
	}
	return []record.Result{{Success: true, Summary: summary, Metrics: metrics}}, nil
}
