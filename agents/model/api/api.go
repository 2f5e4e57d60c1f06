// Package api is the contract between the model client and each API that it
// speaks. An API only translates: it sends nothing, and keeps no state.
package api

import (
	"math"
	"net/http"

	"github.com/tidwall/gjson"

	"github.com/ofb-project/ofb/record"
)

// API translates between ofb's records and one wire format.
type API interface {
	// Endpoint says where m is called, and how a key, which may be empty, is shown.
	Endpoint(m record.Model, key string) Endpoint
	// Abilities reads the body of the endpoint's listing. Given none, it returns what the API offers in general.
	Abilities(listing []byte) Abilities
	// Encode returns the body of a streaming request.
	Encode(r Request) ([]byte, error)
	// Decode reads the JSON events of a stream, or a whole response as one event.
	Decode(events []string) Response
}

// Endpoint is where a model is reached.
type Endpoint struct {
	// Call takes requests. Listing is free to get, and may describe the model.
	Call, Listing string
	Header        http.Header
}

// Abilities are what a model is known to take before it is called.
type Abilities struct {
	// Levels of reasoning, from the lowest. BudgetLevels can be had with Quirks.ThinkingBudget.
	Levels, BudgetLevels []string
	Quirks               record.Quirks
	// MaxOutputTokens is 0 if it is unknown.
	MaxOutputTokens int
	NoImages        bool
}

// Stop is why a reply ended.
type Stop int

// The reasons. NoStop is that of a stream which gave none.
const (
	NoStop Stop = iota
	Done
	OutputLimit
	ContextFull
	Refused
	// Malformed is output that the server could not read as the call or the format that it should be.
	Malformed
	// Aborted is the service's own failure.
	Aborted
)

// Response is what came back, as far as it came.
type Response struct {
	Model string
	// Providers lists each one that the response named.
	Providers      []string
	Text, Thoughts string
	Calls          []record.ToolCall
	Echo           []byte
	Stop           Stop
	// Complete is set once the reply is known to be whole.
	Complete bool
	// Begun is set if a reply was started, and FirstOutput counts the events up to its first token, or is 0.
	Begun       bool
	FirstOutput int
	// Usage has a cost only if Billed is set. Unless Counted is, more tokens may have been used.
	Usage           record.Usage
	Billed, Counted bool
	// Failure is an error that the server reported within the response.
	Failure gjson.Result
}

// Output notes that the event with this index carried some.
func (r *Response) Output(index int) {
	if r.FirstOutput == 0 {
		r.FirstOutput = index + 1
	}
}

// Bearer is the usual header for a key.
func Bearer(key string) http.Header {
	if key == "" {
		return http.Header{}
	}
	return http.Header{"Authorization": {"Bearer " + key}}
}

// Tokens bounds a count that a server gave.
func Tokens[N int32 | int64 | float64](n N) int { return int(min(max(n, 0), 1e9)) }

// Cost reads what OpenRouter and some gateways add to a usage.
func Cost(usage gjson.Result) (usd float64, known bool) {
	amount := func(path string) (float64, bool) {
		if value := usage.Get(path); value.Type == gjson.Number && value.Num >= 0 && value.Num <= math.MaxFloat32 {
			return value.Num, true
		}
		return 0, false
	}
	if usd, known = amount("cost"); !known {
		usd, known = amount("cost.total_cost") // Perplexity
	}
	if usage.Get("is_byok").Bool() {
		// cost is then only OpenRouter's fee. Otherwise the upstream figure repeats it.
		upstream, known := amount("cost_details.upstream_inference_cost")
		return usd + upstream, known
	}
	return usd, known
}

// Level is a level of reasoning, with the default room for a reply at it.
type Level struct {
	Name string
	// The output limit starts at OutputTokens, and grows up to Ceiling.
	OutputTokens, Ceiling int
	// Budget stands for the level where reasoning is given in tokens.
	Budget int
}

// Levels lists the levels of reasoning, from the lowest.
var Levels = []Level{
	{record.NoReasoning, 512, 32768, 0},
	{"minimal", 4096, 32768, 512},
	{"low", 4096, 32768, 1024},
	{"medium", 8192, 32768, 4096},
	{"high", 16384, 65536, 8192},
	{"xhigh", 32768, 131072, 16384},
	{"max", 32768, 131072, 24576},
}

// LevelNames lists the names of Levels.
func LevelNames() (names []string) {
	for _, level := range Levels {
		names = append(names, level.Name)
	}
	return names
}

// LevelNamed gives a server's own level the room of the lowest, which grows if it is needed.
func LevelNamed(name string) Level {
	for _, level := range Levels {
		if level.Name == name {
			return level
		}
	}
	return Levels[0]
}
