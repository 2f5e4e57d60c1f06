package engine

// Event is something that the game announces or plainly shows. From did it, and it happened to To; either is a player's ID or empty.
type Event struct {
	Tick int    `json:"tick"`
	Kind string `json:"kind"`
	From string `json:"from"`
	To   string `json:"to"`
	// Unit is a unit's type, or for a Gift, Troops or Gold.
	Unit string `json:"unit"`
	// Amount is a boat's troops, a structure's level or a gift's size. For a Betrayal it is 1 if From is now marked as a traitor.
	Amount float64 `json:"amount"`
}

// The kinds of event.
const (
	Betrayal        = "betrayal"
	AllianceRequest = "alliance_request"
	AllianceFormed  = "alliance_formed"
	AllianceExpired = "alliance_expired"
	Gift            = "gift"
	BoatLaunched    = "boat_launched"
	BoatLanded      = "boat_landed"
	BoatSunk        = "boat_sunk"
	BoatTurnedBack  = "boat_turned_back"
	NukeLaunched    = "nuke_launched"
	NukeHit         = "nuke_hit"
	NukeStopped     = "nuke_stopped"
	UnitCaptured    = "unit_captured"
	UnitDestroyed   = "unit_destroyed"
	Eliminated      = "eliminated"
)

// What a Gift is of.
const (
	Troops = "troops"
	Gold   = "gold"
)

// Threat is a boat or a nuke under way, of which the game has warned the agent.
type Threat struct {
	ID     int     `json:"id"`
	Type   string  `json:"type"`
	From   string  `json:"from"`
	Troops float64 `json:"troops"`
}
