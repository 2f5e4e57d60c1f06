// Package scenario says which match is played and under which rules.
package scenario

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/ofb-project/ofb/record"
)

// Scenario fixes everything about a match but the agent.
type Scenario struct {
	Name string `json:"name"`
	Map  string `json:"map"`
	Size string `json:"size"`
	// Seed is the game's ID, which seeds the engine.
	Seed string `json:"seed"`
	// Spawn is the first seat's. It is chosen from the seed when nil.
	Spawn *Point `json:"spawn,omitempty"`
	// Room, unless 0, has the seed choose a lone agent's spawn so that it has so many times a nation's land to itself.
	Room float64 `json:"room,omitempty"`
	// Seats is the number of agents, or 0 for one. Spawns has a place for each, or else they are chosen from the seed.
	Seats  int     `json:"seats,omitempty"`
	Spawns []Point `json:"spawns,omitempty"`
	// Talk lets the seats send each other messages.
	Talk         bool   `json:"talk,omitempty"`
	Difficulty   string `json:"difficulty"`
	Nations      int    `json:"nations"`
	Bots         int    `json:"bots"`
	Minutes      int    `json:"minutes"`
	StartingGold int    `json:"starting_gold,omitempty"`
	// Interval is the number of ticks between decisions.
	Interval int         `json:"interval"`
	Rules    string      `json:"rules"`
	Troops   TroopPolicy `json:"troops"`
	// Opponents, if given, are the names that the engine must produce.
	Opponents []string `json:"opponents,omitempty"`
	// Player is the name of an agent that plays alone. It does not affect play.
	Player string `json:"player"`
}

// Point is a place on the map, in tiles.
type Point struct {
	X int `json:"x"`
	Y int `json:"y"`
}

// TroopPolicy decides how many troops the menu may spend, and on whom.
type TroopPolicy struct {
	// The reserves are shares of troop capacity that no action may spend.
	ExpansionReserve float64 `json:"expansion_reserve"`
	CombatReserve    float64 `json:"combat_reserve"`
	EmergencyReserve float64 `json:"emergency_reserve"`
	// MinCapacity withholds offence while troops are under this share of capacity. 0 turns it off.
	MinCapacity float64 `json:"min_capacity"`
	// WeakerOnly withholds offence against a rival with at least as many troops.
	WeakerOnly bool `json:"weaker_only"`
	// MinForce withholds an attack smaller than this share of the defender's troops. 0 turns it off.
	MinForce float64 `json:"min_force"`
	// DefendOnly withholds expansion and offence in an emergency.
	DefendOnly bool `json:"defend_only,omitempty"`
}

// WithSeed returns s under another seed, for which its roster is unknown.
func (s Scenario) WithSeed(seed string) Scenario {
	if seed != s.Seed {
		s.Seed, s.Opponents = seed, nil
	}
	return s
}

// FieldError is a setting that no match can have.
type FieldError struct {
	Field   string // its JSON name, dotted when nested
	Problem string
}

func (e *FieldError) Error() string { return e.Field + ": " + e.Problem }

// The game's own choices and limits.
var (
	Sizes        = []string{"Normal", "Compact"}
	Difficulties = []string{"Easy", "Medium", "Hard", "Impossible"}
	seedPattern  = regexp.MustCompile(`^[A-Za-z0-9]{8}$`)
	namePattern  = regexp.MustCompile(`^[A-Za-z0-9_ .]{3,27}$`)
)

// Validate returns a *FieldError for the first setting that the game would not take.
func (s Scenario) Validate() error {
	for _, check := range []struct{ field, problem string }{
		{"map", unless(s.Map != "", "is missing")},
		{"size", oneOf(s.Size, Sizes)},
		{"seed", unless(seedPattern.MatchString(s.Seed), "%q is not 8 letters or digits, such as JAPAN01A", s.Seed)},
		{"difficulty", oneOf(s.Difficulty, Difficulties)},
		{"nations", between(s.Nations, 0, 400)},
		{"bots", between(s.Bots, 0, 400)},
		{"seats", between(s.Seats, 0, record.MaxSeats)},
		{"seats", unless(s.Seats <= 1 || s.Rules != Published, "the published rules are for one seat")},
		{"spawns", unless(s.Spawns == nil || s.Spawn == nil, "give either spawn or spawns")},
		{"spawns", unless(s.Spawns == nil || s.Seats == 0 || len(s.Spawns) == s.Seats, "there are %d for %d seats", len(s.Spawns), s.Seats)},
		{"room", between(s.Room, 0, 10)},
		{"room", unless(s.Room == 0 || s.Spawn == nil && s.Spawns == nil, "give either room or a spawn")},
		{"room", unless(s.Room == 0 || s.Nations > 0, "needs a nation to compare with")},
		{"minutes", between(s.Minutes, 1, 120)},
		{"starting_gold", between(s.StartingGold, 0, 1_000_000_000)},
		{"interval", between(s.Interval, 10, 1200)},
		{"rules", oneOf(s.Rules, []string{Full, Published})},
		{"troops.expansion_reserve", between(s.Troops.ExpansionReserve, 0, 1)},
		{"troops.combat_reserve", between(s.Troops.CombatReserve, 0, 1)},
		{"troops.emergency_reserve", between(s.Troops.EmergencyReserve, 0, 1)},
		{"troops.min_capacity", between(s.Troops.MinCapacity, 0, 1)},
		{"troops.min_force", between(s.Troops.MinForce, 0, 1)},
		{"player", unless(namePattern.MatchString(s.Player), "%q is not 3 to 27 letters, digits, spaces, dots or underscores", s.Player)},
	} {
		if check.problem != "" {
			return &FieldError{check.field, check.problem}
		}
	}
	return nil
}

func unless(ok bool, format string, args ...any) string {
	if ok {
		return ""
	}
	return fmt.Sprintf(format, args...)
}

func oneOf(v string, choices []string) string {
	return unless(slices.Contains(choices, v), "%q is not one of %s", v, strings.Join(choices, ", "))
}

func between[T int | float64](v, lo, hi T) string {
	return unless(v >= lo && v <= hi, "%v is not between %v and %v", v, lo, hi)
}

// The match's clock, in ticks of a tenth of a second.
const (
	// FirstDecision follows the spawn and two empty turns.
	FirstDecision  = 3
	TicksPerSecond = 10
)

// Decisions is the most that a match can have.
func (s Scenario) Decisions() int {
	return (s.Minutes*60*TicksPerSecond + s.Interval - 1) / s.Interval
}

// LastTick is a bound by which the engine, which checks every tenth turn, has named a winner.
func (s Scenario) LastTick() int { return s.Minutes*60*TicksPerSecond + 20 }
