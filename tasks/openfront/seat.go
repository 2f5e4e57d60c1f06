package openfront

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks/memory"
	"github.com/ofb-project/ofb/tasks/openfront/engine"
	"github.com/ofb-project/ofb/tasks/openfront/menu"
	"github.com/ofb-project/ofb/tasks/openfront/track"
)

// seat is one agent's part in a session. It is shown nothing of another seat but its inbox.
type seat struct {
	*side
	instructions string
	memory       memory.Memory
	// past has each decision played. news and inbox have the verdicts and the messages of the last.
	past  []decision
	news  []record.Verdict
	inbox []menu.Message
	// menu and prompt are those of the open decision, and nil once the seat is out. The prompt is without the memory.
	menu   *menu.Menu
	prompt record.Prompt
}

type decision struct {
	tick int
	plan record.Plan
}

func (s *seat) history() menu.History {
	return menu.History{Decision: len(s.past), Recent: s.recent(), Requests: s.requests(), Before: s.before, Messages: s.inbox}
}

func (s *seat) recent() (recent []menu.Recent) {
	for _, i := range s.memory.Recalled(len(s.past), s.news) {
		r := menu.Recent{Tick: s.past[i].tick, Strategy: s.past[i].plan.Claim, Said: s.past[i].plan.Talk}
		for _, c := range s.cases[i] {
			v := c.Latest()
			r.Actions, r.Outcomes = append(r.Actions, v.Action), append(r.Outcomes, fmt.Sprintf("%s: %s", v.State, v.Evidence))
		}
		recent = append(recent, r)
	}
	return recent
}

// requests sums up the requests for an alliance of the whole match.
func (s *seat) requests() map[string]menu.Requests {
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
