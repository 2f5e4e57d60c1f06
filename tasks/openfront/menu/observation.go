package menu

// Observation is what the agent knows at a decision. Fields marked omitempty
// or omitzero belong to the rule set that explains.
type Observation struct {
	ScenarioID           string  `json:"scenarioId"`
	Decision             int     `json:"decision"`
	Tick                 int     `json:"tick"`
	ElapsedSeconds       float64 `json:"elapsedSeconds"`
	TimeRemainingSeconds float64 `json:"timeRemainingSeconds"`
	LandTiles            int     `json:"landTiles"`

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
		EarlyAllianceWindowOpen  bool `json:"earlyAllianceWindowOpen"`
		HostileOpponentCount     int  `json:"hostileOpponentCount"`
		HostileSharedBorderCount int  `json:"hostileSharedBorderCount"`
	} `json:"diplomacy"`
	Boats []Boat `json:"boats,omitempty"`
}

// Boat is one of the agent's transports. Its target is nil for empty land.
type Boat struct {
	ID        int     `json:"id"`
	Troops    int64   `json:"troops"`
	Target    *string `json:"target"`
	Returning bool    `json:"returning"`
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
	// PendingRequest is "theirs" or "yours" while a request for an alliance is unanswered.
	PendingRequest        string `json:"pendingRequest,omitempty"`
	AllianceEndsInSeconds int    `json:"allianceEndsInSeconds,omitempty"`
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
	Tick     int      `json:"tick"`
	Strategy string   `json:"strategy"`
	Actions  []string `json:"actions"`
	Outcomes []string `json:"outcomes"`
}
