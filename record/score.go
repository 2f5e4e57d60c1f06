package record

import (
	"encoding/json"
	"slices"
)

// Score names the metric that leads every report, and ScoreRule defines it.
const (
	Score     = "score"
	ScoreRule = "A conquest scores 80, plus 20 times the share of the match's time that is left; any other match scores " +
		"80 × the agent's land ÷ (its land + the largest rival's), where bots are no rivals and the rival counts as at least 5% of the land."
)

const (
	// ConquestScore is the least that a conquest scores, and more than any other match does.
	ConquestScore     = 80
	leastRivalPercent = 5
	ticksPerMinute    = 600
	// BoardSize is the most players that a Board lists.
	BoardSize = 12
)

// Score applies ScoreRule to the match as it stood when the run ended. It is never stored: it follows from what
// `ofb verify` checks. It is nil if the run is no match, or its record lacks the rivals' land, as a published run's does until it is verified.
func (r Run) Score() *float64 {
	if r.Result == nil || r.Result.Match == nil {
		return nil
	}
	m := r.Result.Match
	if m.Won && m.WinType == "conquest" {
		var scenario struct{ Minutes int }
		if json.Unmarshal(r.Spec.Settings, &scenario) != nil || scenario.Minutes <= 0 {
			return nil
		}
		left := 1 - float64(m.Ticks)/(float64(scenario.Minutes)*ticksPerMinute)
		return new(ConquestScore + (100-ConquestScore)*min(1, max(0, left)))
	}
	if m.Eliminated || m.TerritoryPercent <= 0 {
		return new(0.0)
	}
	rival, known := largestRival(m.Board.Standings, r.Setup.Players)
	if !known {
		return nil
	}
	return new(ConquestScore / (1 + max(rival, leastRivalPercent)/m.TerritoryPercent))
}

// largestRival reads a board, on which the agent is followed by the largest of the others.
func largestRival(board []Standing, players []Player) (percent float64, known bool) {
	if len(board) == 0 {
		return 0, false
	}
	isRival := func(p Player) bool { return p.Type != "BOT" && p.ID != board[0].ID }
	for _, s := range board[1:] {
		if slices.ContainsFunc(players, func(p Player) bool { return p.ID == s.ID && isRival(p) }) {
			return s.TerritoryPercent, true
		}
	}
	// Bots may have crowded a rival off the board. It then has no more than the last of them.
	return 0, len(board) < BoardSize || board[len(board)-1].TerritoryPercent <= leastRivalPercent || !slices.ContainsFunc(players, isRival)
}

// Metrics returns those of the run's result, with the Score of a match where it is known.
func (r Run) Metrics() Metrics {
	metrics := r.Result.Scores()
	if score := r.Score(); score != nil {
		metrics[Score] = *score
	}
	return metrics
}
