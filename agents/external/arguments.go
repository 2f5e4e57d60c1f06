package external

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/tidwall/gjson"

	"github.com/ofb-project/ofb/guard"
	"github.com/ofb-project/ofb/record"
)

// takePick reads a protocol's own fields from text, and returns the pick that
// comes with them. The guard judges it as it would a model's, but asks for no note.
func takePick(form guard.Form, text string, into any) (record.Reply, error) {
	reply, err := form.Take(text, into)
	if reply.Text != "{}" && !gjson.Get(reply.Text, "strategy").Exists() {
		reply.Text = `{"strategy":"",` + reply.Text[1:]
	}
	return reply, err
}

// tool is what an MCP tool takes and does. The SDK would refuse arguments that
// have one reading but break the schema, so they come unread.
type tool struct {
	schema *jsonschema.Schema
	handle func(ctx context.Context, client string, arguments json.RawMessage) (any, error)
}

func schemaOf[In any]() *jsonschema.Schema {
	schema, _ := jsonschema.For[In](nil) // the inputs are flat structs
	return schema
}

// reading makes a tool whose arguments are an In.
func reading[In any](handle func(ctx context.Context, client string, in In) (any, error)) tool {
	schema := schemaOf[In]()
	var form guard.Form
	for _, name := range schema.PropertyOrder {
		form = append(form, guard.Field{Name: name, Type: guard.Type(schema.Properties[name].Type)})
	}
	return tool{schema, func(ctx context.Context, client string, arguments json.RawMessage) (any, error) {
		var in In
		repairs, err := form.ReadArguments(string(arguments), &in)
		switch {
		case err != nil:
			return nil, err
		case len(form) > 0 && slices.Contains(repairs, record.ExtraKey):
			// Every argument is optional, so a misspelt one would pass for its default.
			return nil, fmt.Errorf("this tool takes only %q", schema.PropertyOrder)
		}
		return handle(ctx, client, in)
	}}
}
