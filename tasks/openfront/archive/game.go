package archive

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks/openfront"
	"github.com/ofb-project/ofb/tasks/openfront/engine"
	"github.com/ofb-project/ofb/tasks/openfront/host"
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
func GameRecord(b record.Bundle) (json.RawMessage, error) {
	game, err := GameOf(b)
	if game == nil {
		return nil, err
	}
	return json.Marshal(game)
}

// GameOf writes the verified steps of a match as a Game. It returns nil for a
// run of another task, and for one that never verified a step.
func GameOf(b record.Bundle) (*Game, error) {
	steps := b.Verified()
	if len(b.Run.Setup.Players) == 0 || len(steps) == 0 {
		return nil, nil
	}
	s, err := scenario.Of(b.Run.Spec)
	if err != nil {
		return nil, err
	}
	s.Map = b.Run.Setup.MapName
	start, ticks := openfront.StartOf(s), steps[len(steps)-1].Outcome.Tick
	played := time.Duration(ticks) * time.Second / scenario.TicksPerSecond
	game := &Game{
		Version: "v0.0.2", GitCommit: host.Commit, Subdomain: "ofb", Domain: "localhost", Turns: turnsOf(b.Run.Setup.Spawn, steps),
		Info: Info{
			Start: start, Players: []Player{{Human: start.Players[0]}}, NumTurns: ticks,
			Began: b.Run.Started.UnixMilli(), Ended: b.Run.Started.Add(played).UnixMilli(), Duration: played.Truncate(time.Second).Seconds(),
		},
	}
	if result := b.Run.Result; result != nil && result.Match != nil {
		game.Info.Winner = Winner(result.Match.Won, openfront.ClientID, result.Match.Winner)
	}
	return game, nil
}

// Winner words a result as a Game does: the human by client ID, another player by name.
func Winner(human bool, clientID, name string) []string {
	switch {
	case human:
		return []string{"player", clientID}
	case name != "":
		return []string{"nation", name}
	}
	return nil
}

func turnsOf(spawn int, steps []record.Step) []engine.Turn {
	turns := map[int]engine.Turn{}
	add := func(number int, intent json.RawMessage, hash *float64) {
		turn, ok := turns[number]
		if !ok {
			turn = engine.Turn{Number: number, Intents: []json.RawMessage{}}
		}
		var fields map[string]any
		if json.Unmarshal(intent, &fields) == nil && fields != nil {
			fields["clientID"] = openfront.ClientID
			stamped, _ := json.Marshal(fields) // they came from JSON
			turn.Intents = append(turn.Intents, stamped)
		}
		turn.Hash = cmp.Or(hash, turn.Hash)
		if len(turn.Intents) > 0 || turn.Hash != nil {
			turns[number] = turn
		}
	}
	add(0, openfront.SpawnTurn(spawn).Intents[0], nil)
	for _, step := range steps {
		for _, action := range step.Plan.Actions {
			add(step.Offer.Tick, action.Intent, nil)
		}
		for _, hash := range step.Outcome.Hashes {
			add(hash.Turn, nil, &hash.Value)
		}
	}
	return slices.SortedFunc(maps.Values(turns), func(a, b engine.Turn) int { return a.Number - b.Number })
}
