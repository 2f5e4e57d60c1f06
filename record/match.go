package record

import "fmt"

// Match is the score of a game.
type Match struct {
	Won                  bool    `json:"won"`
	Winner               string  `json:"winner"`   // a name; empty while undecided
	WinType              string  `json:"win_type"` // how Winner won: "conquest", "timer" or empty
	Placement            int     `json:"placement"`
	Players              int     `json:"players"`
	Eliminated           bool    `json:"eliminated"`
	TerritoryPercent     float64 `json:"territory_percent"`
	MeanTerritoryPercent float64 `json:"mean_territory_percent"`
	Ticks                int     `json:"ticks"`
	FinalHash            float64 `json:"final_hash"`
	Board                Board   `json:"board"`
}

// Summary words the score in one line.
func (m Match) Summary() string {
	how := map[string]string{"conquest": "by conquest", "timer": "on the timer"}[m.WinType]
	standing := fmt.Sprintf("placed %d of %d with %.1f%% of the land", m.Placement, m.Players, m.TerritoryPercent)
	if m.Eliminated {
		standing = fmt.Sprintf("eliminated, placed %d of %d", m.Placement, m.Players)
	}
	switch {
	case m.Won:
		return fmt.Sprintf("won %s at tick %d with %.1f%% of the land", how, m.Ticks, m.TerritoryPercent)
	case m.Winner != "":
		return fmt.Sprintf("lost: %s won %s at tick %d; %s", m.Winner, how, m.Ticks, standing)
	}
	return fmt.Sprintf("no winner by tick %d; %s", m.Ticks, standing)
}
