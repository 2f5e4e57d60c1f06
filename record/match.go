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
	// Alliances is set for a seat of a shared match.
	Alliances *Alliances `json:"alliances,omitempty"`
}

// Alliances counts those of one seat. Broken are the ones that this seat broke.
type Alliances struct {
	Made   int `json:"made"`
	Kept   int `json:"kept"`
	Broken int `json:"broken"`
}

// The metrics of a match. Points are 100 for first place and 0 for last.
const (
	WinRate       = "win_rate"
	Placement     = "placement"
	Points        = "match_points"
	Territory     = "territory_percent"
	MeanTerritory = "mean_territory_percent"
)

// Metrics scores the match.
func (m Match) Metrics() Metrics {
	metrics := Metrics{
		WinRate: 0, Placement: float64(m.Placement), Points: 100 * float64(m.Players-m.Placement) / float64(max(1, m.Players-1)),
		Territory: m.TerritoryPercent, MeanTerritory: m.MeanTerritoryPercent,
	}
	if m.Won {
		metrics[WinRate] = 1
	}
	return metrics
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
