package openenv

import (
	"encoding/json"
	"maps"
	"reflect"
	"slices"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/ofb-project/ofb/harness"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/train"
)

// standard is the version of OpenEnv's HTTP API.
const standard = "1.0.0"

// action has exactly one required field, into which verifiers puts a reply that is no JSON object.
// Its title is none of those that verifiers takes for MCP tools.
var action = object{
	"title": "Reply", "type": "object", "required": []string{"reply"},
	"description": "Send the JSON object that the instructions ask for as it is, or any text that holds it as reply.",
	"properties":  object{"reply": object{"type": "string"}},
}

// documents returns those that describe the server, by path.
func documents(c train.Config) map[string]any {
	var scenarios []string
	for _, s := range c.Scenarios {
		scenarios = append(scenarios, s.Name)
	}
	positions := []string{}
	for _, name := range slices.Sorted(maps.Keys(c.Positions)) {
		if c.Serves(c.Positions[name]) {
			positions = append(positions, name)
		}
	}
	game, description := "openfront", "Win a match of OpenFront by picking from a menu of legal actions. Rewards add up to a verified score from 0 to 100."
	if c.Spec.Where == "" {
		game, description = record.Practice, description+" This server plays the practice arena, which is not OpenFront."
	}
	step := object{"type": "object", "required": []string{"action"}, "properties": object{"action": action, "episode_id": object{"type": "string"}}}
	return map[string]any{
		"/metadata": object{"name": "ofb", "description": description, "version": harness.Version(), "game": game, "scenarios": scenarios, "positions": positions},
		"/schema":   object{"action": action, "observation": schemaOf[train.Observation](), "state": schemaOf[train.State]()},
		"/openapi.json": object{"openapi": "3.1.0", "info": object{"title": "ofb", "version": standard}, "paths": object{
			"/reset":    operation("post", "Begin an episode", schemaOf[train.Args](), schemaOf[train.Step]()),
			"/step":     operation("post", "Answer the open decision", step, schemaOf[train.Step]()),
			"/state":    operation("get", "Count the steps of the episode that ?episode_id names", nil, schemaOf[train.State]()),
			"/health":   operation("get", "Count the episodes under way", nil, object{}),
			"/metadata": operation("get", "Name the game, the scenarios and the positions", nil, object{}),
			"/schema":   operation("get", "Describe actions, observations and the state", nil, object{}),
		}},
	}
}

func operation(method, summary string, request, response any) object {
	content := func(schema any) object { return object{"application/json": object{"schema": schema}} }
	o := object{"summary": summary, "responses": object{"200": object{"description": "OK", "content": content(response)}}}
	if request != nil {
		o["requestBody"] = object{"content": content(request)}
	}
	return object{method: o}
}

func schemaOf[T any]() *jsonschema.Schema {
	schema, err := jsonschema.For[T](&jsonschema.ForOptions{TypeSchemas: map[reflect.Type]*jsonschema.Schema{
		reflect.TypeFor[json.RawMessage](): {Type: "object"},
		reflect.TypeFor[train.Seed]():      {Types: []string{"integer", "string"}},
	}})
	if err != nil {
		panic(err) // the types are fixed
	}
	return schema
}
