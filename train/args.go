package train

import (
	"bytes"
	"encoding/json"
	"errors"
	"maps"
	"math/big"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/ofb-project/ofb/internal/yamlfile"
	"github.com/ofb-project/ofb/record"
)

const maxIDLength = 255

// Args say which episode a reset begins. Equal ones give equal episodes, and none names a path.
type Args struct {
	Scenario  string   `json:"scenario,omitempty" jsonschema:"a built-in scenario, or one that the server was given"`
	Seed      *Seed    `json:"seed,omitempty" jsonschema:"a whole number, from which a training seed follows, or a game's ID of 8 letters or digits; 0 by default"`
	Run       string   `json:"run,omitempty" jsonschema:"a stored run, in place of scenario and seed"`
	Position  string   `json:"position,omitempty" jsonschema:"one of the server's positions, in place of scenario, seed and decision"`
	Decision  Count    `json:"decision,omitempty" jsonschema:"the decision to begin at; expert plays up to it, unless a run did"`
	Horizon   Count    `json:"horizon,omitempty" jsonschema:"the most decisions to play; by default all"`
	Rivals    []string `json:"rivals,omitempty" jsonschema:"a scripted agent for each other seat"`
	Memory    string   `json:"memory,omitempty" jsonschema:"none, recent, notes or history"`
	Keep      *bool    `json:"keep,omitempty" jsonschema:"store the episode as a run"`
	TextOnly  bool     `json:"text_only,omitempty" jsonschema:"leave only instructions and text in observations"`
	EpisodeID string   `json:"episode_id,omitempty" jsonschema:"the client's own name for the episode"`
}

// Seed is a whole number, or else a game's ID.
type Seed struct {
	number *big.Int
	id     string
}

// Count is a number from 0.
type Count int

// A data frame makes 5.0 of 5. Past 15 digits it has lost some.
var wholeNumber = regexp.MustCompile(`^(-?\d{1,40})$|^(-?\d{1,15})\.0$`)

func whole(data []byte) (*big.Int, bool) {
	return new(big.Int).SetString(string(bytes.TrimSuffix(wholeNumber.Find(data), []byte(".0"))), 10)
}

// UnmarshalJSON reads a number or a string.
func (s *Seed) UnmarshalJSON(data []byte) error {
	var ok bool
	if s.number, ok = whole(data); ok || json.Unmarshal(data, &s.id) == nil && len(s.id) == seedLength {
		return nil
	}
	return errors.New("a whole number, or a string of 8 letters or digits")
}

// UnmarshalJSON reads a whole number.
func (c *Count) UnmarshalJSON(data []byte) error {
	n, ok := whole(data)
	if !ok || n.Sign() < 0 || n.BitLen() > 31 {
		return errors.New("a whole number from 0")
	}
	*c = Count(n.Int64())
	return nil
}

// ParseArgs reads a JSON object, which may be absent. A key that is null is left out, and one that is not known is refused.
func ParseArgs(data []byte) (args Args, err error) {
	var given map[string]json.RawMessage
	if len(bytes.TrimSpace(data)) > 0 && json.Unmarshal(data, &given) != nil {
		return args, record.BadInput("the arguments of reset must be a JSON object")
	}
	fields := map[string]reflect.Value{}
	for field, value := range reflect.ValueOf(&args).Elem().Fields() {
		fields[strings.TrimSuffix(field.Tag.Get("json"), ",omitempty")] = value
	}
	for _, key := range slices.Sorted(maps.Keys(given)) {
		field, known := fields[key]
		if !known {
			return args, record.BadInput("reset takes no %.60q%s", key, yamlfile.Suggest(key, slices.Sorted(maps.Keys(fields))))
		}
		if string(given[key]) == "null" {
			continue
		}
		if err := json.Unmarshal(given[key], field.Addr().Interface()); err != nil {
			return args, record.BadInput("%s takes %s, not %.60s", key, wanted(err), given[key])
		}
	}
	if len(args.EpisodeID) > maxIDLength {
		return args, record.BadInput("episode_id may have at most %d bytes", maxIDLength)
	}
	return args, nil
}

func wanted(err error) string {
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return map[reflect.Kind]string{reflect.String: "a string", reflect.Bool: "true or false", reflect.Slice: "a list of strings"}[mismatch.Type.Kind()]
	}
	return err.Error()
}
