package suite

import (
	"reflect"
	"slices"
	"strings"

	"github.com/ofb-project/ofb/record"
)

// Seats returns a condition for each of agents, with those of c's settings that concern it. An agent is as
// for Agent, or model:NAME. If pins is set, the server takes providers, and the name may end in @PROVIDER.
func (c Condition) Seats(agents []string, pins bool) ([]Condition, error) {
	if c.Agent != "" {
		return nil, record.BadInput("--agent plays alone, and --seat names every agent of a shared match: use --seat for each")
	}
	seats := make([]Condition, len(agents))
	for i, agent := range agents {
		seat := &seats[i]
		if seat.Agent = record.Agent(agent); seat.Agent.Kind() != record.ModelAgent || agent == record.ModelAgent {
			continue
		}
		seat.Agent, seat.Model = record.ModelAgent, seat.Agent.Arg()
		at := strings.LastIndex(seat.Model, "@")
		if pins && at >= 0 {
			seat.Model, seat.Provider = seat.Model[:at], seat.Model[at+1:]
		}
		if strings.TrimSpace(seat.Model) == "" || pins && at >= 0 && seat.Provider == "" {
			return nil, record.BadInput("--seat %.80q lacks a name: use model:NAME or model:NAME@PROVIDER", agent)
		}
	}
	for _, s := range c.given() {
		used := false
		for i := range seats {
			if field := reflect.ValueOf(&seats[i]).Elem().Field(s.index); field.IsZero() && s.concerns(seats[i].Agent.Kind()) {
				field.Set(reflect.ValueOf(c).Field(s.index))
				used = true
			}
		}
		if !used {
			return nil, record.BadInput("--%s has no use for any seat that --seat names: drop it", s.flag)
		}
	}
	return seats, nil
}

func (s setting) concerns(kind string) bool {
	if s.flag == "prompt" || s.flag == "memory" {
		return kind == record.ModelAgent || kind == record.ProgramAgent
	}
	return s.of == "" || slices.Contains(strings.Fields(s.of), kind)
}
