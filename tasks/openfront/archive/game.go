package archive

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks/openfront"
	"github.com/ofb-project/ofb/tasks/openfront/engine"
	"github.com/ofb-project/ofb/tasks/openfront/release"
	"github.com/ofb-project/ofb/tasks/openfront/scenario"
)

// importTurns is the longest game record; the engine ends any match by 170 minutes.
const importTurns = 200_000

// Game is a match in OpenFront's own format.
type Game struct {
	Info Info `json:"info"`
	// Turns lists, in order, those with intents or a hash.
	Turns     []engine.Turn `json:"turns"`
	Version   string        `json:"version"`
	GitCommit string        `json:"gitCommit"`
	Subdomain string        `json:"subdomain"`
	Domain    string        `json:"domain"`
}

// Info is how a Game began and ended.
type Info struct {
	engine.Start
	// Players stand in for Start's, with the one field more that the game's schema requires.
	Players  []Player `json:"players"`
	Began    int64    `json:"start"`
	Ended    int64    `json:"end"`
	Duration float64  `json:"duration"`
	NumTurns int      `json:"num_turns"`
	// Winner is ["player", clientID] or ["nation", name].
	Winner        []string `json:"winner,omitempty"`
	LobbyFillTime float64  `json:"lobbyFillTime"`
}

// Player is a human in a Game.
type Player struct {
	engine.Human
	PersistentID *string `json:"persistentID"`
}

func parseGame(data []byte) (*Game, error) {
	var game Game
	if err := json.Unmarshal(data, &game); err != nil {
		return nil, fmt.Errorf("game record: %w", err)
	}
	info := &game.Info
	if info.NumTurns < 1 || info.NumTurns > importTurns {
		return nil, fmt.Errorf("game record: num_turns is %d, and must be from 1 to %d", info.NumTurns, importTurns)
	}
	if info.GameID == "" || len(info.Config) == 0 {
		return nil, errors.New("game record: its info needs a gameID and a config")
	}
	last := -1
	for _, turn := range game.Turns {
		if turn.Number <= last || turn.Number >= info.NumTurns {
			return nil, fmt.Errorf("game record: turn %d is out of order, or past the %d turns of num_turns", turn.Number, info.NumTurns)
		}
		last = turn.Number
	}
	for _, p := range info.Players {
		info.Start.Players = append(info.Start.Players, p.Human)
	}
	return &game, nil
}

// GameRecord is a run's match as JSON, or nothing if it has none.
func GameRecord(seats ...record.Bundle) (json.RawMessage, error) {
	game, err := GameOf(seats...)
	if game == nil {
		return nil, err
	}
	return json.Marshal(game)
}

// GameOf writes the verified steps of a match as a Game, given the run of each seat. It returns nil for a
// run of another task, and for one that never verified a step.
func GameOf(seats ...record.Bundle) (*Game, error) {
	b := seats[0]
	steps := b.Verified()
	for _, seat := range seats {
		steps = steps[:min(len(steps), len(seat.Verified()))]
	}
	if len(b.Run.Setup.Players) == 0 || len(steps) == 0 {
		return nil, nil
	}
	s, err := scenario.Of(b.Run.Spec)
	if err != nil {
		return nil, err
	}
	if len(seats) != len(s.Names()) || len(b.Run.Setup.Players) < len(seats) {
		return nil, record.BadInput("run %s has %d seats, and %d are at hand", b.Run.ID, len(s.Names()), len(seats))
	}
	s.Map = b.Run.Setup.MapName
	start, ticks := openfront.StartOf(s), steps[len(steps)-1].Outcome.Tick
	played := time.Duration(ticks) * time.Second / scenario.TicksPerSecond
	game := &Game{
		Version: "v0.0.2", GitCommit: release.Named(b.Run.Setup.Release).Commit, Subdomain: "ofb", Domain: "localhost", Turns: turnsOf(seats, len(steps)),
		Info: Info{
			Start: start, NumTurns: ticks,
			Began: b.Run.Started.UnixMilli(), Ended: b.Run.Started.Add(played).UnixMilli(), Duration: played.Truncate(time.Second).Seconds(),
		},
	}
	for _, human := range start.Players {
		game.Info.Players = append(game.Info.Players, Player{Human: human})
	}
	if result := b.Run.Result; result != nil && result.Match != nil {
		won := slices.IndexFunc(seats, func(seat record.Bundle) bool { return seat.Run.Result.Scores()[record.WinRate] == 1 })
		game.Info.Winner = Winner(start, won, result.Match.Winner)
	}
	return game, nil
}

// Winner words a result as a Game does: a human by client ID, another player by name. place is the winner's among the players, or -1.
func Winner(start engine.Start, place int, name string) []string {
	switch {
	case place >= 0 && place < len(start.Players):
		return []string{"player", start.Players[place].ClientID}
	case name != "":
		return []string{"nation", name}
	}
	return nil
}

func turnsOf(seats []record.Bundle, steps int) []engine.Turn {
	setup := seats[0].Run.Setup
	spawns := []int{setup.Spawn}
	for _, p := range setup.Players[1:len(seats)] {
		spawns = append(spawns, p.Spawn)
	}
	turns := map[int]engine.Turn{0: openfront.SpawnTurn(spawns...)}
	for i, step := range seats[0].Steps[:steps] {
		var actions [][]record.Action
		for _, seat := range seats {
			actions = append(actions, seat.Steps[i].Plan.Actions)
		}
		if turn := openfront.DecisionTurn(i, step.Offer.Tick, actions); len(turn.Intents) > 0 {
			turns[turn.Number] = turn
		}
	}
	for _, step := range seats[0].Steps[:steps] {
		for _, hash := range step.Outcome.Hashes {
			turns[hash.Turn] = engine.Turn{Number: hash.Turn, Intents: append([]json.RawMessage{}, turns[hash.Turn].Intents...), Hash: &hash.Value}
		}
	}
	return slices.SortedFunc(maps.Values(turns), func(a, b engine.Turn) int { return a.Number - b.Number })
}
