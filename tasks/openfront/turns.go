package openfront

import (
	"encoding/json"
	"fmt"

	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks/openfront/engine"
	"github.com/ofb-project/ofb/tasks/openfront/scenario"
)

// ClientID is a seat's in the game's turns.
func ClientID(seat int) string {
	if seat == 0 {
		return "LLMAGENT"
	}
	return fmt.Sprint("LLMSEAT", seat+1)
}

// StartOf words a scenario as the game's single-player screen would.
func StartOf(s scenario.Scenario) engine.Start {
	config := map[string]any{
		"gameMap": s.Map, "gameMapSize": s.Size, "gameMode": "Free For All", "gameType": "Singleplayer",
		"difficulty": s.Difficulty, "nations": s.Nations, "bots": s.Bots, "maxTimerValue": s.Minutes,
		"donateGold": s.Shared(), "donateTroops": s.Shared(), "infiniteGold": false, "infiniteTroops": false,
		"instantBuild": false, "randomSpawn": false,
	}
	if s.Nations == 0 {
		config["nations"] = "disabled"
	}
	if s.StartingGold > 0 {
		config["startingGold"] = s.StartingGold
	}
	text, _ := json.Marshal(config) // plain values always marshal
	start := engine.Start{GameID: s.Seed, Config: text}
	for seat, name := range s.Names() {
		start.Players = append(start.Players, engine.Human{ClientID: ClientID(seat), Username: name, IsLobbyCreator: seat == 0})
	}
	return start
}

// SpawnTurn is the first turn of a match, given a tile for each seat.
func SpawnTurn(tiles ...int) (turn engine.Turn) {
	for seat, tile := range tiles {
		turn.Intents = append(turn.Intents, engine.Stamp(engine.Intent{Type: engine.IntentSpawn, Tile: &tile}.JSON(), ClientID(seat)))
	}
	return turn
}

// DecisionTurn is the turn that holds each seat's actions. The order of intents changes what comes of them, so the seat that
// goes first rotates, and after each round the direction changes: every seat is ahead of every other as often as behind it.
func DecisionTurn(decision, tick int, actions [][]record.Action) engine.Turn {
	turn, n := engine.Turn{Number: tick}, len(actions)
	for place := range n {
		if decision/n%2 == 1 {
			place = n - 1 - place
		}
		seat := (decision + place) % n
		for _, action := range actions[seat] {
			if len(action.Intent) > 0 {
				turn.Intents = append(turn.Intents, engine.Stamp(action.Intent, ClientID(seat)))
			}
		}
	}
	return turn
}
