package scenario

import "fmt"

// Hard lists short matches on Compact maps, each of a kind in which skill changes the score. They were chosen on other seeds.
func Hard() (all []Scenario) {
	for i, h := range []struct {
		name, gameMap, difficulty    string
		nations, bots, minutes, gold int
		room                         float64
	}{
		{"crowd-pangaea", "Pangaea", "Medium", 7, 100, 8, 0, 1},
		{"crowd-world", "World", "Easy", 18, 100, 8, 0, 1},
		{"crowd-oceania", "Oceania", "Medium", 5, 60, 8, 0, 1},
		{"crowd-japan", "Japan", "Medium", 3, 100, 8, 0, 1},
		{"crowd-denmark", "Danish Straits", "Medium", 4, 60, 8, 0, 1},
		{"islands-four", "Four Islands", "Medium", 3, 4, 8, 0, 1},
		{"islands-faroe", "Faroe Islands", "Hard", 3, 4, 8, 0, 1},
		{"islands-oceania", "Oceania", "Hard", 4, 4, 7, 0, 1},
		{"islands-japan", "Japan", "Hard", 3, 4, 8, 0, 1},
		{"neighbour-pangaea", "Pangaea", "Hard", 1, 2, 8, 0, 0.5},
		{"neighbour-onion", "Onion", "Hard", 2, 2, 6, 0, 0.5},
		{"neighbour-bosphorus", "Bosphorus Straits", "Hard", 1, 2, 7, 0, 0.5},
		{"neighbour-oceania", "Oceania", "Hard", 1, 2, 6, 0, 0.4},
		{"neighbour-denmark", "Danish Straits", "Medium", 2, 2, 8, 0, 0.5},
		{"neighbour-bering", "Bering Strait", "Hard", 1, 2, 8, 0, 0.6},
		{"gold-onion", "Onion", "Hard", 3, 2, 6, 10_000_000, 1},
		{"gold-faroe", "Faroe Islands", "Hard", 2, 2, 7, 10_000_000, 1},
		{"gold-four", "Four Islands", "Medium", 3, 2, 8, 10_000_000, 1},
		{"impossible-pangaea", "Pangaea", "Impossible", 2, 4, 8, 0, 1.5},
		{"impossible-onion", "Onion", "Impossible", 1, 4, 7, 0, 1.5},
		{"impossible-oceania", "Oceania", "Impossible", 2, 4, 7, 0, 1.5},
		{"impossible-faroe", "Faroe Islands", "Impossible", 2, 4, 8, 0, 1.5},
		{"impossible-japan", "Japan", "Impossible", 2, 4, 8, 0, 1.5},
		{"impossible-bosphorus", "Bosphorus Straits", "Impossible", 1, 4, 8, 0, 1.5},
	} {
		s := Defaults()
		s.Name, s.Seed, s.Map, s.Size, s.Difficulty = h.name, fmt.Sprintf("TESTH%03d", i+1), h.gameMap, "Compact", h.difficulty
		s.Nations, s.Bots, s.Minutes, s.StartingGold, s.Room = h.nations, h.bots, h.minutes, h.gold, h.room
		all = append(all, s)
	}
	return all
}
