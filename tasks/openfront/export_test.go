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
	m := newMatch(c, s)
	m.State, m.sides[0].state = state, state
	session := newSession(m, engine.TroopScale)
	session.seats[0].instructions = prompt.Instructions(s)
	return session
}

// MatchOf returns the match that a session plays.
func MatchOf(s tasks.Session) *Match { return s.(*session).Match }

// Unstored has a session play as one that was saved does.
func Unstored(s tasks.Session) tasks.Session {
	MatchOf(s).unstored = true
	return s
}
