package openfront

import (
	"context"
	"fmt"
	"slices"

	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks/openfront/engine"
	"github.com/ofb-project/ofb/tasks/openfront/scenario"
)

// Board is the match as it stands for the first seat, for charts and the viewer.
func (m *Match) Board() record.Board { return m.board(m.State) }

func (m *Match) board(state *engine.State) record.Board {
	self := state.Self()
	rivals := slices.DeleteFunc(state.Ranking(), func(p *engine.Player) bool { return p == self })
	board := record.Board{Frame: state.Frame}
	for _, p := range append([]*engine.Player{self}, rivals[:min(len(rivals), record.BoardSize-1)]...) {
		board.Standings = append(board.Standings, record.Standing{
			ID: p.ID, TerritoryPercent: state.Percent(p.Tiles, m.withFallout), Gold: p.Gold,
			Troops: engine.Shown(p.Troops), MaxTroops: engine.Shown(p.MaxTroops),
		})
	}
	return board
}

// Result scores the match as last verified, for each seat.
func (m *Match) Result(context.Context) (results []record.Result, _ error) {
	for _, side := range m.sides {
		results = append(results, m.result(side))
	}
	return results, nil
}

func (m *Match) result(s *side) record.Result {
	state, self := s.state, s.state.Self()
	score := record.Match{
		Won: state.Winner == self.ID, Placement: placement(state), Players: len(state.Players), Eliminated: !self.Alive(),
		TerritoryPercent: state.Percent(state.FinalTiles, m.withFallout), Ticks: state.Tick, FinalHash: state.Hash.Value, Board: m.board(state),
		MeanTerritoryPercent: engine.Round(100*s.tileTicks/float64(state.LandTiles*max(1, state.Tick-scenario.FirstDecision)), 3),
	}
	if winner := state.Player(state.Winner); winner != nil {
		score.Winner, score.WinType = winner.Name, "conquest"
		conquered := 100*winner.Tiles > engine.ConquestPercent*state.Land(false)
		if !conquered && state.Tick > m.Scenario.Minutes*60*scenario.TicksPerSecond {
			score.WinType = "timer"
		}
	}
	if m.Scenario.Shared() {
		score.Alliances = new(s.alliances)
		score.Alliances.Kept = s.alliances.Made - s.alliances.Broken - s.betrayed
	}
	summary := score.Summary()
	if m.withFallout && state.FalloutTiles > 0 && self.Alive() {
		summary += fmt.Sprintf(", or %.1f%% of what is no fallout", state.Percent(state.FinalTiles, false))
	}
	return record.Result{Success: state.Winner != "" || m.unstored && m.allOut(), Summary: summary, Match: &score}
}

// countAlliances takes in the events of the state last read.
func (s *side) countAlliances() {
	self := s.state.Self().ID
	for _, e := range s.state.Events {
		switch {
		case e.From != self && e.To != self:
		case e.Kind == engine.AllianceFormed:
			s.alliances.Made++
		case e.Kind == engine.Betrayal && e.From == self:
			s.alliances.Broken++
		case e.Kind == engine.Betrayal:
			s.betrayed++
		}
	}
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
