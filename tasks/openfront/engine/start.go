package engine

import "encoding/json"

// Start is what the game needs to begin a match. It is also the head of a game record's info.
type Start struct {
	GameID         string          `json:"gameID"`
	LobbyCreatedAt int64           `json:"lobbyCreatedAt"`
	Config         json.RawMessage `json:"config"`
	Players        []Human         `json:"players"`
}

// Human is a player that is not the engine's own.
type Human struct {
	ClientID       string  `json:"clientID"`
	Username       string  `json:"username"`
	ClanTag        *string `json:"clanTag"`
	IsLobbyCreator bool    `json:"isLobbyCreator"`
}
