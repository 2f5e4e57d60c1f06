package openfront

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks"
	"github.com/ofb-project/ofb/tasks/memory"
	"github.com/ofb-project/ofb/tasks/openfront/engine"
	"github.com/ofb-project/ofb/tasks/openfront/menu"
	"github.com/ofb-project/ofb/tasks/openfront/prompt"
	"github.com/ofb-project/ofb/tasks/openfront/track"
)

// session plays a Match from menus.
type session struct {
	*Match
	instructions string
	troopScale   float64
	memory       memory.Memory
	// past has each decision played, and news the verdicts of the last interval.
	past []decision
	news []record.Verdict
	// menu and prompt are those of the open decision. The prompt is without the memory.
	menu   *menu.Menu
	prompt record.Prompt
}

type decision struct {
	tick int
	plan record.Plan
}

func (s *session) Setup() record.Setup { return fromMenus(s.SetupWith(s.instructions)) }

func (s *session) Next(ctx context.Context) ([]tasks.Turn, error) {
	m := menu.Draft(s.Scenario, s.State)
	answers, err := s.Client.Reader.Answer(ctx, m.Query())
	if err != nil {
		return nil, err
	}
	m.Complete(answers)
	seen := m.Observe(menu.History{Decision: s.Decision, Recent: s.recent(), Requests: s.requests()}, s.troopScale)
	observation, err := json.Marshal(seen)
	if err != nil {
		return nil, fmt.Errorf("encode observation: %w", err)
	}
	s.menu, s.prompt = m, prompt.Decision(s.instructions, seen, m)
	return []tasks.Turn{{
		Offer: record.Offer{Tick: s.State.Tick, Observation: observation, Menu: m.Offered(), Board: s.Board()},
		Decide: func(ctx context.Context, ask tasks.Ask) (record.Plan, error) {
			if s.lagging { // the view catches up while the agent thinks
				if err := s.Client.Actor.Feed(ctx); err != nil {
					return record.Plan{}, err
				}
			}
			return s.pick(m, &tasks.Question{Prompt: s.memory.Prompt(s.prompt, "action1", "action2"), Observation: observation}, ask)
		},
	}}, nil
}

func (s *session) recent() (recent []menu.Recent) {
	for _, i := range s.memory.Recalled(len(s.past), s.news) {
		r := menu.Recent{Tick: s.past[i].tick, Strategy: s.past[i].plan.Claim}
		for _, c := range s.cases[i] {
			v := c.Latest()
			r.Actions, r.Outcomes = append(r.Actions, v.Action), append(r.Outcomes, fmt.Sprintf("%s: %s", v.State, v.Evidence))
		}
		recent = append(recent, r)
	}
	return recent
}

// requests sums up the requests for an alliance of the whole match.
func (s *session) requests() map[string]menu.Requests {
	all := map[string]menu.Requests{}
	for i, d := range s.past {
		for slot, action := range d.plan.Actions {
			var intent engine.Intent
			if !strings.HasPrefix(action.ID, "alliance:request:") || json.Unmarshal(action.Intent, &intent) != nil {
				continue
			}
			result := s.cases[i][slot].Latest().Code
			if result != track.Accepted && result != track.Rejected {
				result = "other"
			}
			all[intent.Recipient] = menu.Requests{SentCount: all[intent.Recipient].SentCount + 1, LastResult: &result}
		}
	}
	return all
}
