// Package audit compares what a file or the store says of a match with what
// the engine does when it is played again: all that verify leaves to the game.
package audit

import (
	"fmt"
	"math"
	"slices"

	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks/openfront/archive"
	"github.com/ofb-project/ofb/tasks/openfront/engine"
	"github.com/ofb-project/ofb/verify"
)

// Run is the audit of a match with steps. Give it each step as it is replayed, then the result.
type Run struct{ *verify.Run }

// NewRun begins the audit of a seat whose replay has the given setup.
func NewRun(b record.Bundle, setup record.Setup, sources verify.Sources) *Run {
	return &Run{verify.NewRun(b, setup, sources)}
}

// menuChecks test what a version of the rules promises of its menus.
var menuChecks = []string{"offered", "reserve", "effects"}

// Step compares one stored step with its replay.
func (a *Run) Step(stored, fresh record.Step) {
	if a.OtherRules() {
		outcome := *fresh.Outcome
		outcome.Checks = slices.DeleteFunc(slices.Clone(outcome.Checks), func(c record.Check) bool { return slices.Contains(menuChecks, c.Name) })
		fresh.Outcome = &outcome
	} else if len(stored.Offer.Menu)+len(fresh.Offer.Menu) > 0 {
		a.MenusChecked++
		a.count(&a.ObservationsMatched, stored.Index, observationDifference(stored.Offer.Observation, fresh.Offer.Observation))
		a.count(&a.MenusMatched, stored.Index, menuDifference(stored.Offer.Menu, fresh.Offer.Menu))
	}
	if !a.Foreign() && !slices.Equal(stored.Offer.Board.Standings, fresh.Offer.Board.Standings) {
		a.Differ("decision %d: the standings are recorded as %v, and are %v", stored.Index, stored.Offer.Board.Standings, fresh.Offer.Board.Standings)
	}
	a.Run.Step(stored, fresh)
}

func (a *Run) count(matched *int, decision int, difference string) {
	if difference == "" {
		*matched++
	} else {
		a.Differ("decision %d: %s", decision, difference)
	}
}

// Finish compares the outcomes and the result, once every step is replayed.
func (a *Run) Finish(result record.Result) {
	a.Run.Finish(result)
	if run := a.Stored.Run; run.Status == record.Finished && result.Match != nil {
		a.compareResult(run.Result, result)
	}
}

// CompareGame holds a file's game record to the match that the finished audits of its seats gave.
func CompareGame(recorded *archive.Game, seats []*Run) error {
	replayed := make([]record.Bundle, len(seats))
	for i, seat := range seats {
		replayed[i] = seat.Replayed
	}
	game, err := archive.GameOf(replayed...)
	if game != nil {
		seats[0].compareGame(recorded, game)
	}
	return err
}

func (a *Run) compareResult(recorded *record.Result, found record.Result) {
	if recorded == nil || recorded.Match == nil || !found.Success {
		a.Differ("result: the run is recorded as finished, but its match has no end")
		return
	}
	was, now := recorded.Match, found.Match
	a.Same("result: won", was.Won, now.Won)
	a.Same("result: the winner", was.Winner, now.Winner)
	a.Same("result: the win type", was.WinType, now.WinType)
	a.Same("result: the placement", was.Placement, now.Placement)
	a.Same("result: the number of players", was.Players, now.Players)
	a.Same("result: eliminated", was.Eliminated, now.Eliminated)
	a.Same("result: the last tick", was.Ticks, now.Ticks)
	if !a.Foreign() || len(was.Board.Standings) > 0 { // a published run has none until it is verified
		a.Same("result: the last board", fmt.Sprint(was.Board.Standings), fmt.Sprint(now.Board.Standings))
	}
	if a.Foreign() {
		a.Same("result: the territory", engine.Round(was.TerritoryPercent, 3), now.TerritoryPercent)
		a.Same("result: the final hash", int64(math.Round(was.FinalHash)), int64(math.Round(now.FinalHash)))
		return
	}
	a.Same("result: the territory", was.TerritoryPercent, now.TerritoryPercent)
	a.Same("result: the final hash", was.FinalHash, now.FinalHash)
	a.Same("result: the alliances", fmt.Sprint(was.Alliances), fmt.Sprint(now.Alliances))
	a.Same("result: the mean territory", was.MeanTerritoryPercent, now.MeanTerritoryPercent)
}

// compareGame holds the file's game record to the match that its steps gave.
func (a *Run) compareGame(recorded, found *archive.Game) {
	a.Same("game record: gameID", recorded.Info.GameID, found.Info.GameID)
	a.Same("game record: num_turns", recorded.Info.NumTurns, found.Info.NumTurns)
	if difference := jsonDifference("config", recorded.Info.Config, found.Info.Config); difference != "" {
		a.Differ("game record: %s", difference)
	}
	compareWinner(&a.Report, recorded.Info.Winner, found.Info.Winner)
	silent := func(turn engine.Turn) bool { return len(turn.Intents) == 0 }
	was, now := slices.DeleteFunc(slices.Clone(recorded.Turns), silent), slices.DeleteFunc(found.Turns, silent)
	for i := range max(len(was), len(now)) {
		if i >= len(was) || i >= len(now) || was[i].Number != now[i].Number || !slices.EqualFunc(was[i].Intents, now[i].Intents, engine.SameIntent) {
			a.Differ("game record: from turn %d on, its intents are not those that the decisions chose", slices.Concat(was[min(i, len(was)):], now[min(i, len(now)):])[0].Number)
			break
		}
	}
	compareTurns(&a.Report, recorded.Turns, a.Hashes)
}
