package engine

// Query is the second round of extraction: the costly questions that the menu
// needs answered for one State.
type Query struct {
	// EmptyLand asks for Answers.EmptyReachable.
	EmptyLand bool `json:"emptyLand,omitempty"`
	// Borders asks whom each of these players touches.
	Borders  []string       `json:"borders,omitempty"`
	Landings []LandingQuery `json:"landings,omitempty"`
	Sites    *SiteQuery     `json:"sites,omitempty"`
	// Posts asks for a Defense Post's site at the front with each of these players.
	Posts []string `json:"posts,omitempty"`
	// Dock asks where a warship can be built.
	Dock bool `json:"dock,omitempty"`
	// Stations asks where a warship can be sent: off each of these players' coasts.
	Stations []string   `json:"stations,omitempty"`
	Aims     []AimQuery `json:"aims,omitempty"`
}

// Empty reports whether there is nothing to ask.
func (q *Query) Empty() bool {
	return !q.EmptyLand && !q.Dock && q.Sites == nil && len(q.Borders)+len(q.Landings)+len(q.Posts)+len(q.Stations)+len(q.Aims) == 0
}

// LandingQuery asks for shores that a boat can reach.
type LandingQuery struct {
	// Target is a player's ID, NearestEmpty or LargestEmpty.
	Target string `json:"target"`
	// Sweep takes the one tile that the game's own closest-pair sweep finds.
	// Otherwise up to Tries shores are tried, nearest first.
	Sweep bool `json:"sweep,omitempty"`
	Tries int  `json:"tries,omitempty"`
	// MinDistance keeps a landing on a neighbour clear of the common border.
	MinDistance int `json:"minDistance,omitempty"`
	// MinTiles passes over smaller pieces of empty land.
	MinTiles int `json:"minTiles,omitempty"`
}

// Pieces of empty land that the agent does not border.
const (
	NearestEmpty = "neutral"
	LargestEmpty = "neutral-largest"
)

// SiteQuery asks where structures fit. The anchors are the spawn, then the
// tiles at these ranks by number among the agent's land, border and shore.
type SiteQuery struct {
	Types  []string `json:"types"`
	Land   []int    `json:"land"`
	Border []int    `json:"border"`
	Shore  []int    `json:"shore"`
	// Front asks for Answers.FrontSites too.
	Front bool `json:"front,omitempty"`
}

// AimQuery asks where a nuke would strike a player.
type AimQuery struct {
	Unit   string `json:"unit"`
	Target string `json:"target"`
	// Best seeks the most structures, clear of the agent and its allies.
	// Otherwise the aim is the player's lowest-numbered tile.
	Best bool `json:"best,omitempty"`
}

// Answers leave out whatever the engine would refuse.
type Answers struct {
	// EmptyReachable counts the empty tiles that the agent can walk to.
	EmptyReachable int `json:"emptyReachable"`
	// Borders has players' numbers.
	Borders map[string][]int `json:"borders"`
	// Landings on a player are its nearest shore; then that of its main land, if the nearest
	// is outlying; then the one by most structures, if that has more. Other targets have one.
	Landings map[string][]Landing `json:"landings"`
	// Sites holds, by type, the anchors that could be the farthest from the front, in anchor order.
	Sites map[string][]Site `json:"sites"`
	// FrontSites holds, by type, a site just behind the front.
	FrontSites map[string]Site    `json:"frontSites"`
	Posts      map[string]int     `json:"posts"`
	Dock       *int               `json:"dock"`
	Stations   map[string]Station `json:"stations"`
	Aims       []Aim              `json:"aims"`
}

// Landing is a shore that a boat can reach.
type Landing struct {
	Tile int `json:"tile"`
	// Ticks is about how long the voyage takes.
	Ticks int `json:"ticks"`
	// Warships lists the players, other than allies, that have one within range of the way.
	Warships []string `json:"warships"`
	// Outlying is set off a player's largest piece of land. Structures sums the levels of those near the site.
	Outlying   bool           `json:"outlying"`
	Structures map[string]int `json:"structures"`
	// Tiles is the size of a piece of empty land.
	Tiles int `json:"tiles"`
}

// Site is where the engine would put a structure ordered at Anchor.
type Site struct {
	Anchor int `json:"anchor"`
	Tile   int `json:"tile"`
	// Depth is the smaller Manhattan distance of the two to the front, 0 with no front.
	Depth int `json:"depth"`
}

// Station is water off a coast, and the nearest warship that can reach it.
type Station struct {
	Ship int `json:"ship"`
	Tile int `json:"tile"`
}

// Aim is a nuke's target, and what the player has in its blast.
type Aim struct {
	Unit       string `json:"unit"`
	Target     string `json:"target"`
	Tile       int    `json:"tile"`
	Structures int    `json:"structures"`
	// Share is the part of the blast that falls on the player's land.
	Share float64 `json:"share"`
	// Guarded is set within range of one of its SAM Launchers.
	Guarded bool `json:"guarded"`
}
