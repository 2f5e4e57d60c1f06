package menu

import "github.com/ofb-project/ofb/record"

// Observation is what the agent knows at a decision. Fields marked omitempty
// or omitzero belong to the rule set that explains.
type Observation struct {
	// Rules is the version of the rule set.
	Rules                string  `json:"rules,omitempty"`
	ScenarioID           string  `json:"scenarioId"`
	Decision             int     `json:"decision"`
	Tick                 int     `json:"tick"`
	ElapsedSeconds       float64 `json:"elapsedSeconds"`
	TimeRemainingSeconds float64 `json:"timeRemainingSeconds"`
	// LandTiles is what shares are taken of. FalloutTiles are no part of it.
	LandTiles    int `json:"landTiles"`
	FalloutTiles int `json:"falloutTiles,omitempty"`

	InstantVictoryTerritoryPercent int    `json:"instantVictoryTerritoryPercent"`
	TimerVictoryRule               string `json:"timerVictoryRule"`

	CurrentRank             int     `json:"currentRank"`
	IsTerritoryLeader       bool    `json:"isTerritoryLeader"`
	TerritoryLeader         Leader  `json:"territoryLeader"`
	TerritoryLeadPercent    float64 `json:"territoryLeadPercent"`
	TerritoryDeficitPercent float64 `json:"territoryDeficitPercent"`

	Self             Self       `json:"self"`
	Opponents        []Opponent `json:"opponents"`
	OpponentsLeftOut int        `json:"opponentsLeftOut,omitempty"`

	EmptyLand *EmptyLand       `json:"emptyLand,omitempty"`
	Prices    map[string]int64 `json:"prices,omitempty"`
	Withheld  []Withheld       `json:"withheld,omitempty"`

	// Events and Messages are those since the last decision.
	Events   []Event   `json:"events,omitempty"`
	Threats  []Threat  `json:"threats,omitempty"`
	Messages []Message `json:"messages,omitempty"`
	// Addressees are whom a message may be sent: ToAll, and each other seat. Without talk there are none.
	Addressees []string `json:"addressees,omitempty"`

	RecentDecisions []Recent `json:"recentDecisions"`
}

// Leader is the player with the most land.
type Leader struct {
	ID               string  `json:"id"`
	Name             string  `json:"name"`
	TerritoryPercent float64 `json:"territoryPercent"`
}

// Side is what is known of every player.
type Side struct {
	ID                   string         `json:"id"`
	Name                 string         `json:"name"`
	Type                 string         `json:"type"`
	Alive                bool           `json:"alive"`
	Tiles                int            `json:"tiles"`
	TerritoryPercent     float64        `json:"territoryPercent"`
	Gold                 int64          `json:"gold,string"`
	Troops               int64          `json:"troops"`
	MaxTroops            int64          `json:"maxTroops"`
	TroopCapacityPercent float64        `json:"troopCapacityPercent"`
	TroopGrowthPerSecond float64        `json:"troopGrowthPerSecond"`
	TotalIncomingTroops  int64          `json:"totalIncomingTroops"`
	TotalOutgoingTroops  int64          `json:"totalOutgoingTroops"`
	Units                map[string]int `json:"units"`
	IncomingAttacks      []Incoming     `json:"incomingAttacks"`
	OutgoingAttacks      []Outgoing     `json:"outgoingAttacks"`
}

// Force is an attack, whichever way it goes.
type Force struct {
	ID     string `json:"id"`
	Troops int64  `json:"troops"`
	Naval  bool   `json:"naval"`
}

// Incoming is an attack on a player.
type Incoming struct {
	Force
	From string `json:"from"`
}

// Outgoing is an attack by a player. Its target is nil for empty land.
type Outgoing struct {
	Force
	Target *string `json:"target"`
}

// Self is the agent.
type Self struct {
	Side
	Spawn struct {
		X int `json:"x"`
		Y int `json:"y"`
	} `json:"spawn"`
	Allies               []string `json:"allies"`
	Traitor              bool     `json:"traitor"`
	Immune               bool     `json:"immune"`
	TroopPolicyMode      string   `json:"troopPolicyMode"`
	ReserveFloorTroops   int64    `json:"reserveFloorTroops"`
	ReserveFloorPercent  float64  `json:"reserveFloorPercent"`
	SpendableTroops      int64    `json:"spendableTroops"`
	PerActionTroopBudget int64    `json:"perActionTroopBudget"`
	Diplomacy            struct {
		// EarlyAllianceWindowOpen belongs to the published rules: the game shows no such thing.
		EarlyAllianceWindowOpen  *bool `json:"earlyAllianceWindowOpen,omitempty"`
		HostileOpponentCount     int   `json:"hostileOpponentCount"`
		HostileSharedBorderCount int   `json:"hostileSharedBorderCount"`
	} `json:"diplomacy"`
	Boats []Boat `json:"boats,omitempty"`
	// GoldPerSecond is steady. TradeGold came on top of it since the last decision, and TilesChange is over that time too.
	GoldPerSecond int64 `json:"goldPerSecond,omitempty"`
	TradeGold     int64 `json:"tradeGold,omitempty"`
	TilesChange   int   `json:"tilesChange,omitempty"`
}

// Boat is one of the agent's transports. Its target is nil for empty land.
type Boat struct {
	ID               int     `json:"id"`
	Troops           int64   `json:"troops"`
	Target           *string `json:"target"`
	Returning        bool    `json:"returning"`
	ArrivesInSeconds int     `json:"arrivesInSeconds,omitempty"`
}

// Opponent is a living rival.
type Opponent struct {
	Side
	SharedBorder         bool    `json:"sharedBorder"`
	Allied               bool    `json:"allied"`
	CanAttack            bool    `json:"canAttack"`
	TroopsRelativeToSelf float64 `json:"troopsRelativeToSelf"`
	Relation             string  `json:"relation"`
	AllianceRequest      struct {
		Available bool     `json:"available"`
		History   Requests `json:"history"`
	} `json:"allianceRequest"`

	Direction   string `json:"direction,omitempty"`
	BorderTiles int    `json:"borderTiles,omitempty"`
	// TheirFortifiedPercent and YourFortifiedPercent say how much of that border each side's Defense Posts cover.
	TheirFortifiedPercent int `json:"theirFortifiedPercent,omitempty"`
	YourFortifiedPercent  int `json:"yourFortifiedPercent,omitempty"`
	// PendingRequest is "theirs" or "yours" while a request for an alliance is unanswered.
	PendingRequest        string `json:"pendingRequest,omitempty"`
	AllianceEndsInSeconds int    `json:"allianceEndsInSeconds,omitempty"`
	// PendingExtension is the same for an offer to extend the alliance.
	PendingExtension string `json:"pendingExtension,omitempty"`
	// Borders and Allies list its other neighbours and allies, of the players shown.
	Borders      []string `json:"borders,omitempty"`
	Allies       []string `json:"allies,omitempty"`
	Traitor      bool     `json:"traitor,omitempty"`
	Betrayals    int      `json:"betrayals,omitempty"`
	EmbargoesYou bool     `json:"embargoesYou,omitempty"`
}

// Requests sums up the agent's requests for an alliance with one player.
type Requests struct {
	SentCount int `json:"sentCount"`
	// LastResult is "accepted", "rejected", "other" (pending, failed or formed at once) or nil.
	LastResult *string `json:"lastResult"`
}

// EmptyLand is the land that nobody owns.
type EmptyLand struct {
	Tiles           int `json:"tiles"`
	ReachableByLand int `json:"reachableByLand"`
}

// Recent is an earlier decision, with what the verifier has found of it so far.
type Recent struct {
	Tick     int          `json:"tick"`
	Strategy string       `json:"strategy"`
	Actions  []string     `json:"actions"`
	Outcomes []string     `json:"outcomes"`
	Said     *record.Talk `json:"said,omitempty"`
}

// Event is something that By did, and that happened to To. Either may be empty.
type Event struct {
	Kind string `json:"kind"`
	By   string `json:"by,omitempty"`
	To   string `json:"to,omitempty"`
	Unit string `json:"unit,omitempty"`
	// Amount is a boat's troops, the levels of structures, a number of nukes or of tiles, or a gift's size.
	Amount int64 `json:"amount,omitempty"`
}

// The kinds of Event that are not the engine's.
const (
	// Traitor is a betrayal of someone else, of which a player sees only the mark.
	Traitor = "traitor"
	// LandLost has no By for tiles that a nuke laid waste.
	LandLost = "land_lost"
)

// Threat is a boat or a nuke on its way to the agent. The game does not time a MIRV.
type Threat struct {
	Unit             string `json:"unit"`
	From             string `json:"from"`
	Troops           int64  `json:"troops,omitempty"`
	ArrivesInSeconds int    `json:"arrivesInSeconds,omitempty"`
}

// Message is another seat's words, which may be false. To is the agent or ToAll.
type Message struct {
	From string `json:"from"`
	To   string `json:"to"`
	Text string `json:"text"`
}

// ToAll addresses every other seat.
const ToAll = "all"
