package engine

import (
	"math"
	"math/big"
	"strconv"
)

// The engine's names for units.
const (
	City         = "City"
	DefensePost  = "Defense Post"
	Port         = "Port"
	Factory      = "Factory"
	SAMLauncher  = "SAM Launcher"
	MissileSilo  = "Missile Silo"
	Transport    = "Transport"
	Warship      = "Warship"
	AtomBomb     = "Atom Bomb"
	HydrogenBomb = "Hydrogen Bomb"
	MIRV         = "MIRV"
)

// Units by kind.
var (
	Structures = []string{City, DefensePost, Port, Factory, SAMLauncher, MissileSilo}
	Nukes      = []string{AtomBomb, HydrogenBomb, MIRV}
)

// Rules of the game.
const (
	MaxShips        = 3
	StructureGap    = 15 // tiles between two structures
	ConquestPercent = 80
	// TroopScale is how many engine troops the game's UI shows as one.
	TroopScale = 10
)

// Shown gives troops as the game's UI shows them.
func Shown(troops float64) int64 { return int64(math.Floor(troops / TroopScale)) }

// Round rounds as JavaScript's toFixed does: on the exact value, ties away from zero.
func Round(v float64, decimals int) float64 {
	rounded, _ := strconv.ParseFloat(new(big.Rat).SetFloat64(v).FloatString(decimals), 64) // always a number
	return rounded
}
