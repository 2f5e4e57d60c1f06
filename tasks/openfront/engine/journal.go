package engine

import (
	"slices"

	"github.com/ofb-project/ofb/record"
)

// Journal is what the engine showed during the turns last played.
type Journal struct {
	// Turns are those that reached the engine with intents in them, of any seat.
	Turns  []Turn        `json:"turns"`
	Hashes []record.Hash `json:"hashes"`
	// Moments are taken after each of the ProbeTicks that follow an intent,
	// and whenever something that the agent set going begins, turns or ends.
	Moments []Moment `json:"moments"`
	// Outlived is how many players were left when the agent was eliminated, 0 until then.
	Outlived int `json:"outlived"`
}

// ProbeTicks is the longest that the engine takes to act on an intent: a nuke's three ticks.
const ProbeTicks = 3

// Moment is the agent's affairs at one tick.
type Moment struct {
	Tick   int     `json:"tick"`
	Alive  bool    `json:"alive"`
	Troops float64 `json:"troops"`
	Gold   int64   `json:"gold"`
	// Sent is the engine's running total of troops put into attacks.
	Sent float64 `json:"sent"`
	// Gained is the running total of tiles taken, by the ID of their last owner.
	Gained  map[string]int `json:"gained"`
	Attacks []Attack       `json:"attacks"`
	// Attackers are the players attacking the agent.
	Attackers []string `json:"attackers"`
	// Units are, in a Journal, those that are new, under way or named by an intent.
	Units     []Unit           `json:"units"`
	Ships     int              `json:"ships"`
	Prices    map[string]int64 `json:"prices"`
	Alliances []Alliance       `json:"alliances"`
	// Requests are the agent's for an alliance; one that is answered appears a last time.
	Requests []Request `json:"requests"`
	// Requesters are the players whose requests await the agent's answer.
	Requesters []string  `json:"requesters"`
	Embargoes  []Embargo `json:"embargoes"`
	// Unmet holds the engine's word on intents that were due to make a unit at this tick and did not.
	Unmet []Unmet `json:"unmet"`
}

// Unit is a structure, ship or bomb.
type Unit struct {
	ID    int    `json:"id"`
	Type  string `json:"type"`
	Tile  int    `json:"tile"`
	Level int    `json:"level"`
	// Target is where a ship or bomb is bound, or a warship's patrol.
	Target int `json:"target"`
	// TargetOwner holds that tile now.
	TargetOwner string  `json:"targetOwner"`
	Troops      float64 `json:"troops"`
	New         bool    `json:"new"`
	Building    bool    `json:"building"`
	Retreating  bool    `json:"retreating"`
	Upgradable  bool    `json:"upgradable"`
	// Struck marks a bomb that reached its target.
	Struck bool `json:"struck"`
	// Fate is empty while the agent has the unit.
	Fate string `json:"fate"`
}

// What can become of a unit.
const (
	Ended    = "ended" // by itself: it landed, went off, or lost its ground
	Sunk     = "destroyed"
	Captured = "captured"
)

// Alliance is one of the agent's.
type Alliance struct {
	With      string `json:"with"`
	Ends      int    `json:"ends"`
	Agreed    bool   `json:"agreed"` // the agent has asked to extend it
	Asked     bool   `json:"asked"`  // the ally has
	CanExtend bool   `json:"canExtend"`
}

// Request is one for an alliance.
type Request struct {
	To     string `json:"to"`
	Status string `json:"status"` // "pending", "accepted" or "rejected"
}

// Embargo is one of the agent's. The engine sets temporary ones on attackers.
type Embargo struct {
	Target    string `json:"target"`
	Since     int    `json:"since"`
	Temporary bool   `json:"temporary"`
}

// Unmet says whether the engine would build a unit on a tile, and who holds the tile.
type Unmet struct {
	Unit  string `json:"unit"`
	Tile  int    `json:"tile"`
	Owner string `json:"owner"`
	Legal bool   `json:"legal"`
}

func find[T any](list []T, match func(T) bool) *T {
	if i := slices.IndexFunc(list, match); i >= 0 {
		return &list[i]
	}
	return nil
}

// Attack finds one of the agent's attacks, or returns nil.
func (m *Moment) Attack(id string) *Attack {
	return find(m.Attacks, func(a Attack) bool { return a.ID == id })
}

// Unit finds a unit, or returns nil.
func (m *Moment) Unit(id int) *Unit { return find(m.Units, func(u Unit) bool { return u.ID == id }) }

// Alliance finds the one with a player, or returns nil.
func (m *Moment) Alliance(with string) *Alliance {
	return find(m.Alliances, func(a Alliance) bool { return a.With == with })
}

// Request finds the agent's to a player, or returns nil.
func (m *Moment) Request(to string) *Request {
	return find(m.Requests, func(r Request) bool { return r.To == to })
}

// Embargo finds the one on a player, or returns nil.
func (m *Moment) Embargo(target string) *Embargo {
	return find(m.Embargoes, func(e Embargo) bool { return e.Target == target })
}

// Refusal finds the engine's word on a unit that did not appear, or returns nil.
func (m *Moment) Refusal(unit string, tile int) *Unmet {
	return find(m.Unmet, func(u Unmet) bool { return u.Unit == unit && u.Tile == tile })
}
