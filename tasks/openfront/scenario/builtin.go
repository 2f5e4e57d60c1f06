package scenario

import (
	"fmt"
	"slices"
	"strings"
)

// PracticeMap is the one map of the practice arena.
const PracticeMap = "Practice"

// Defaults returns the settings that a scenario has unless it says otherwise. It has no map.
func Defaults() Scenario {
	return Scenario{
		Size: "Normal", Seed: "OFBSEED1", Difficulty: "Medium", Nations: 3, Minutes: 20, Interval: 100,
		Rules: Full, Player: "Agent",
		Troops: TroopPolicy{ExpansionReserve: 0.15, CombatReserve: 0.35, EmergencyReserve: 0.15},
	}
}

// Builtins lists the scenarios that need no file.
func Builtins() []Scenario {
	japan := match("Japan", "JAPAN01A", 1613, 1133, "Medium", 3, 0, "Hokkaido, Shikoku, Kansai")
	japan.Name = "japan"
	published := japan.Under(Published)
	published.Name = "japan-v5"
	practice := Defaults()
	practice.Name, practice.Map, practice.Minutes = "practice", PracticeMap, 5
	smoke := japan
	smoke.Name, smoke.Minutes = "smoke", 2
	return slices.Concat([]Scenario{japan, published, practice, smoke}, Hard(), Twelve(), versus())
}

// versus lists short matches for several seats, on maps that differ in how much sea parts them.
func versus() (all []Scenario) {
	for i, gameMap := range []string{"Pangaea", "Australia", "Four Islands", "Iceland"} {
		s := Defaults()
		s.Name, s.Seed = fmt.Sprintf("versus-%d", i+1), fmt.Sprintf("VERSUS%02d", i+1)
		s.Map, s.Size, s.Nations, s.Bots, s.Minutes, s.Talk = gameMap, "Compact", 0, 8, 6, true
		all = append(all, s)
	}
	return all
}

// Builtin finds a scenario by name.
func Builtin(name string) (Scenario, bool) {
	all := Builtins()
	i := slices.IndexFunc(all, func(s Scenario) bool { return s.Name == name })
	if i < 0 {
		return Scenario{}, false
	}
	return all[i], true
}

// Twelve lists the harder scenarios of Fahim Ahmed's later benchmark.
func Twelve() []Scenario {
	all := []Scenario{
		match("Japan", "06xctrK5", 1613, 1133, "Medium", 3, 0, "Shikoku, Tokyo, Chubu"),
		match("Japan", "06xctrK4", 397, 2283, "Hard", 3, 2, "Kanto, Tokyo, Kyoto, Filipino Republics, Mapuche Regime"),
		match("Europe Classic", "06xctrK3", 729, 648, "Medium", 5, 0, "Portugal, Lithuania, Italy, Poland, Tunisia"),
		match("Europe Classic", "06xctrK2", 171, 171, "Hard", 3, 3,
			"France, Romania, Ukraine, Palmyrene Ascendancy, Romanov Assembly, Iroquois Sisterhood"),
		match("Four Islands", "05orqA4F", 403, 1296, "Medium", 3, 0, "Myrkwind, Lunareth, Sylvoria"),
		match("Four Islands", "06xctrK0", 1328, 322, "Hard", 1, 4, "Myrkwind, Danish Alliance, Zuni Hierarchy, York Kingdom, Hopi Army"),
		match("Great Lakes", "05orqA2F", 1120, 1098, "Medium", 5, 0, "Toronto, Goderich, Parry Sound, Rouyn-Noranda, Green Bay"),
		match("Great Lakes", "06xctrJM", 38, 326, "Hard", 3, 3,
			"Marquette, Marathon, Wausau, Tuareg Supremacy, Ptolemaic District, Almohad Protectorate"),
		match("Strait of Gibraltar", "06xctrJL", 1555, 258, "Medium", 3, 2, "Spain, Portugal, Rif, Stuart Duchy, Mongolian Monkdom"),
		match("Strait of Gibraltar", "06xctrJ6", 1287, 1175, "Hard", 1, 5,
			"Shilha, Rashidun Territory, Latin Colony, Norwegian Matriarchy, Wolof Free State, Kazakh Queendom"),
		match("World", "06xctrJ5", 990, 195, "Medium", 7, 0, "Cuba, South Africa, Japan, Peru, Chad, Oman, Antarctica"),
		match("World", "06xctrJ4", 1890, 775, "Hard", 5, 4,
			"India, Poland, Romania, Antarctica, Iran, Hittite Republic, British Monkdom, Mapuche Federation, Filipino Army"),
	}
	for i := range all {
		all[i].Name = fmt.Sprintf("twelve-%02d", i+1)
	}
	return all
}

func match(gameMap, seed string, x, y int, difficulty string, nations, bots int, opponents string) Scenario {
	s := Defaults()
	s.Map, s.Seed, s.Spawn, s.Difficulty = gameMap, seed, &Point{x, y}, difficulty
	s.Nations, s.Bots, s.Opponents = nations, bots, strings.Split(opponents, ", ")
	return s
}

// OnPracticeMap moves s to the practice arena, which has room for few rivals.
func (s Scenario) OnPracticeMap() Scenario {
	if s.Map != PracticeMap {
		s.Map, s.Spawn, s.Spawns, s.Opponents = PracticeMap, nil, nil, nil
	}
	s.Size, s.Nations, s.Bots, s.Room = "Normal", min(s.Nations+s.Bots, 5), 0, 0
	return s
}
