// Package engine holds the facts that ofb reads from the game, the questions
// it asks, and the commands it sends. Troops are in engine units, ten times
// what the game's UI shows. A tile is y*width + x.
package engine

import (
	"slices"

	"github.com/ofb-project/ofb/record"
)

// State is the game between two ticks, as one seat has it. "The agent" is that seat's.
type State struct {
	// Seat is the agent's place among the Players.
	Seat int `json:"seat"`
	Tick int `json:"tick"`
	// Hash is the latest; the engine takes one after every tenth turn.
	Hash      record.Hash `json:"hash"`
	Width     int         `json:"width"`
	Height    int         `json:"height"`
	LandTiles int         `json:"landTiles"`
	// FalloutTiles do not count towards a conquest.
	FalloutTiles int    `json:"falloutTiles"`
	Winner       string `json:"winner"`
	// FinalTiles is the agent's land when the engine named the winner, which
	// it does early in a tick. Until then it is the agent's land now.
	FinalTiles int `json:"finalTiles"`
	// Players are in engine order, the dead too. The seats are first.
	Players []Player `json:"players"`
	// Own lists all of the agent's structures and ships.
	Own     Moment        `json:"own"`
	Spawn   int           `json:"spawn"`
	Immune  bool          `json:"immune"`
	Border  Border        `json:"border"`
	Journal Journal       `json:"journal"`
	Frame   *record.Frame `json:"frame"`
	// Wages is the gold that each tick brings, and Earned the running total from trade.
	Wages  int64 `json:"wages"`
	Earned int64 `json:"earned"`
	// Lost is the running total of the agent's tiles that were taken, by the ID of their next owner.
	Lost map[string]int `json:"lost"`
	// Events are those of the turns last played, whomever they concern.
	Events  []Event  `json:"events"`
	Threats []Threat `json:"threats"`
	// Due has the tick at which a boat or a bomb will arrive, by its ID.
	Due map[int]int `json:"due"`
	// View is the page's own idea of the game, nil with the view off.
	View *View `json:"-"`
}

// Self is the agent.
func (s *State) Self() *Player { return &s.Players[s.Seat] }

// Player finds a player by the engine's ID, or returns nil.
func (s *State) Player(id string) *Player {
	i := slices.IndexFunc(s.Players, func(p Player) bool { return p.ID == id })
	if i < 0 {
		return nil
	}
	return &s.Players[i]
}

// Name is what people call the owner with this ID.
func (s *State) Name(id string) string {
	if p := s.Player(id); p != nil {
		return p.Name
	}
	return "empty land"
}

// XY gives a tile's coordinates.
func (s *State) XY(tile int) (x, y int) { return tile % s.Width, tile / s.Width }

// Distance is the Manhattan distance between two tiles.
func (s *State) Distance(a, b int) int {
	x0, y0 := s.XY(a)
	x1, y1 := s.XY(b)
	return max(x0-x1, x1-x0) + max(y0-y1, y1-y0)
}

// Ranking lists the living by territory, ties in engine order.
func (s *State) Ranking() []*Player {
	var living []*Player
	for i := range s.Players {
		if p := &s.Players[i]; p.Alive() {
			living = append(living, p)
		}
	}
	slices.SortStableFunc(living, func(a, b *Player) int { return b.Tiles - a.Tiles })
	return living
}

// Land is the tiles of which a share is taken. The game's own rule leaves out fallout.
func (s *State) Land(withFallout bool) int {
	if withFallout {
		return s.LandTiles
	}
	return max(1, s.LandTiles-s.FalloutTiles)
}

// Percent is a number of tiles as a share of the Land, to three decimals.
func (s *State) Percent(tiles int, withFallout bool) float64 {
	return Round(float64(tiles)/float64(s.Land(withFallout))*100, 3)
}

// Player is one side. The fields from Contact on are its standing with the agent.
type Player struct {
	// Number counts from 1 in engine order.
	Number    int     `json:"number"`
	ID        string  `json:"id"`
	Name      string  `json:"name"`
	Type      string  `json:"type"`
	Tiles     int     `json:"tiles"`
	Troops    float64 `json:"troops"`
	MaxTroops float64 `json:"maxTroops"`
	// Growth is in troops per tick.
	Growth    float64 `json:"growth"`
	Gold      int64   `json:"gold"`
	Traitor   bool    `json:"traitor"`
	Betrayals int     `json:"betrayals"`
	// Allies has their numbers.
	Allies []int `json:"allies"`
	// Units sums the levels of each type, and Building those of them that are under construction.
	Units    map[string]int `json:"units"`
	Building map[string]int `json:"building"`
	Incoming []Attack       `json:"incoming"`
	Outgoing []Attack       `json:"outgoing"`
	// Center is the middle of its largest piece of land.
	Center int `json:"center"`

	// Contact counts the agent's tiles that touch this player.
	Contact int `json:"contact"`
	// Fortified and Guarded are the shares of those that its Defense Posts cover, and the agent's.
	Fortified float64 `json:"fortified"`
	Guarded   float64 `json:"guarded"`
	// Attitude is this player's to the agent, from 0 (hostile) to 3 (friendly), and Relation the reverse.
	Attitude   int  `json:"attitude"`
	Relation   int  `json:"relation"`
	Embargoes  bool `json:"embargoes"`
	TakesGifts bool `json:"takesGifts"`
	Attackable bool `json:"attackable"`
	CanRequest bool `json:"canRequest"`
}

// The types of player.
const (
	HumanType  = "HUMAN"
	NationType = "NATION"
	BotType    = "BOT"
)

// Alive reports whether the player holds land.
func (p *Player) Alive() bool { return p.Tiles > 0 }

// Attack is an army on the move. Target is empty for empty land.
type Attack struct {
	ID     string  `json:"id"`
	From   string  `json:"from"`
	Target string  `json:"target"`
	Troops float64 `json:"troops"`
	// Source is the tile where a naval attack landed, nil for one over land.
	Source     *int `json:"source"`
	Retreating bool `json:"retreating"`
}

// Border counts the agent's edge tiles.
type Border struct {
	Tiles int `json:"tiles"`
	Shore int `json:"shore"`
	// Empty counts those that touch empty land.
	Empty int `json:"empty"`
}

// View is what the page's own model of the game holds.
type View struct {
	Tick    int          `json:"tick"`
	Players []ViewPlayer `json:"players"`
}

// ViewPlayer is a player as the page has it.
type ViewPlayer struct {
	ID     string  `json:"id"`
	Tiles  int     `json:"tiles"`
	Troops float64 `json:"troops"`
	Gold   int64   `json:"gold"`
}
