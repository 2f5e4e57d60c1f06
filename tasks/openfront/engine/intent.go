package engine

import (
	"bytes"
	"encoding/json"
	"reflect"
)

// Turn is the commands of one tick, as in the game's own records.
type Turn struct {
	Number  int               `json:"turnNumber"`
	Intents []json.RawMessage `json:"intents"`
	Hash    *float64          `json:"hash,omitempty"`
}

// The types of intent that a menu can hold.
const (
	IntentAttack     = "attack"
	IntentBoat       = "boat"
	IntentRetreat    = "cancel_attack"
	IntentRecall     = "cancel_boat"
	IntentMove       = "move_warship"
	IntentBuild      = "build_unit"
	IntentUpgrade    = "upgrade_structure"
	IntentRequest    = "allianceRequest"
	IntentReject     = "allianceReject"
	IntentBreak      = "breakAlliance"
	IntentExtend     = "allianceExtension"
	IntentEmbargo    = "embargo"
	IntentGiveTroops = "donate_troops"
	IntentGiveGold   = "donate_gold"
	IntentSpawn      = "spawn"
)

// Intent is a command to the game. Each type uses few of the fields; the odd
// spellings are the game's.
type Intent struct {
	Type      string   `json:"type"`
	TargetID  Nullable `json:"targetID,omitzero"`
	Recipient string   `json:"recipient,omitempty"`
	Requestor string   `json:"requestor,omitempty"`
	Action    string   `json:"action,omitempty"`
	AttackID  string   `json:"attackID,omitempty"`
	Troops    float64  `json:"troops,omitempty"`
	Gold      int64    `json:"gold,omitempty"`
	Dst       *int     `json:"dst,omitempty"`
	Unit      string   `json:"unit,omitempty"`
	Tile      *int     `json:"tile,omitempty"`
	Structure int      `json:"unitId,omitempty"`
	Ship      int      `json:"unitID,omitempty"`
	Warships  []int    `json:"unitIds,omitempty"`
}

// Nullable is a player's ID that the game wants written as null when it means empty land.
type Nullable struct {
	ID  string
	set bool
}

// Target names a player, or empty land if id is empty.
func Target(id string) Nullable { return Nullable{id, true} }

// MarshalJSON writes the ID or null.
func (n Nullable) MarshalJSON() ([]byte, error) {
	if n.ID == "" {
		return []byte("null"), nil
	}
	return json.Marshal(n.ID)
}

// UnmarshalJSON reads an ID or null.
func (n *Nullable) UnmarshalJSON(data []byte) error {
	n.set = true
	return json.Unmarshal(data, &n.ID)
}

// JSON is the intent as the game takes it.
func (i Intent) JSON() json.RawMessage {
	data, _ := json.Marshal(i) // troops are finite
	return data
}

// Stamp returns an intent as one client's, whosever it says that it is. What is no JSON object stays as it is.
func Stamp(intent json.RawMessage, clientID string) json.RawMessage {
	var fields map[string]any
	if json.Unmarshal(intent, &fields) != nil || fields == nil {
		return intent
	}
	fields["clientID"] = clientID
	stamped, _ := json.Marshal(fields) // they came from JSON
	return stamped
}

// Sender returns the client that an intent is stamped with.
func Sender(intent json.RawMessage) string {
	var stamp struct{ ClientID string }
	_ = json.Unmarshal(intent, &stamp) // one without a stamp is nobody's
	return stamp.ClientID
}

// SameIntent reports whether two intents are the same command, whatever their
// layout and whichever client they are stamped with.
func SameIntent(a, b json.RawMessage) bool {
	if bytes.Equal(a, b) {
		return true
	}
	var x, y map[string]any
	if len(a) > 0 && json.Unmarshal(a, &x) != nil || len(b) > 0 && json.Unmarshal(b, &y) != nil {
		return false
	}
	delete(x, "clientID")
	delete(y, "clientID")
	return reflect.DeepEqual(x, y)
}
