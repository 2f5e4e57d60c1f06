package openfront

import (
	"context"
	"slices"

	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks/openfront/engine"
	"github.com/ofb-project/ofb/tasks/openfront/scenario"
)

// chartedPlayers is how many players a chart follows at a time.
const chartedPlayers = 12

// Board is the match as it stands, for charts and the viewer.
func (m *Match) Board() record.Board {
	self := m.State.Self()
	rivals := slices.DeleteFunc(m.State.Ranking(), func(p *engine.Player) bool { return p == self })
	board := record.Board{Frame: m.State.Frame}
	for _, p := range append([]*engine.Player{self}, rivals[:min(len(rivals), chartedPlayers-1)]...) {
		board.Standings = append(board.Standings, record.Standing{
			ID: p.ID, TerritoryPercent: m.State.Percent(p.Tiles), Gold: p.Gold,
			Troops: engine.Shown(p.Troops), MaxTroops: engine.Shown(p.MaxTroops),
		})
	}
	return board
}

// Result scores the match as last verified.
func (m *Match) Result(context.Context) ([]record.Result, error) {
	state, self := m.State, m.State.Self()
	score := record.Match{
		Won: state.Winner == self.ID, Placement: placement(state), Players: len(state.Players), Eliminated: !self.Alive(),
		TerritoryPercent: state.Percent(state.FinalTiles), Ticks: state.Tick, FinalHash: state.Hash.Value, Board: m.Board(),
		MeanTerritoryPercent: engine.Round(100*m.tileTicks/float64(state.LandTiles*max(1, state.Tick-scenario.FirstDecision)), 3),
	}
	if winner := state.Player(state.Winner); winner != nil {
		score.Winner, score.WinType = winner.Name, "conquest"
		conquered := 100*winner.Tiles > engine.ConquestPercent*(state.LandTiles-state.FalloutTiles)
		if !conquered && state.Tick > m.Scenario.Minutes*60*scenario.TicksPerSecond {
			score.WinType = "timer"
		}
	}
	return []record.Result{{Success: state.Winner != "", Summary: score.Summary(), Match: &score}}, nil
}

// placement puts the engine's winner first, since land can change hands in the rest of that tick.
func placement(state *engine.State) int {
	self := state.Self()
	switch {
	case state.Winner == self.ID:
		return 1
	case !self.Alive():
		return 1 + state.Journal.Outlived
	case state.Winner != "":
		return max(2, 1+slices.Index(state.Ranking(), self))
	}
	return 1 + slices.Index(state.Ranking(), self)
}
