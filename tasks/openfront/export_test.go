package openfront

import (
	"github.com/ofb-project/ofb/tasks"
	"github.com/ofb-project/ofb/tasks/openfront/client"
	"github.com/ofb-project/ofb/tasks/openfront/engine"
	"github.com/ofb-project/ofb/tasks/openfront/prompt"
	"github.com/ofb-project/ofb/tasks/openfront/scenario"
)

// SessionAt returns a session that has just spawned into state, and reaches its game through page.
func SessionAt(s scenario.Scenario, state *engine.State, page client.Caller) tasks.Session {
	c := new(client.Client)
	c.Reader, c.Actor = client.Handles(page)
	return &session{Match: &Match{Client: c, Scenario: s, State: state}, instructions: prompt.Instructions(s), troopScale: engine.TroopScale}
}
