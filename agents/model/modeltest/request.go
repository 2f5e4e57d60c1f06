package modeltest

import (
	"encoding/base64"
	"encoding/json"
	"net/http"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/ofb-project/ofb/record"
)

// Request is one completion request, as the server got it.
type Request struct {
	// N counts the server's completion requests from 0.
	N         int
	API, Body string
	Header    http.Header
	// Prompt is decoded from Body, images included.
	Prompt record.Prompt
}

// Get reads a field of the body by its gjson path, such as "provider.only.0".
func (r Request) Get(path string) gjson.Result { return gjson.Get(r.Body, path) }

// Last returns the last message.
func (r Request) Last() record.Message { return r.Prompt.Messages[len(r.Prompt.Messages)-1] }

// firstOf returns the first of fields that the body has.
func (r Request) firstOf(fields ...string) string {
	if at := slices.IndexFunc(fields, func(field string) bool { return r.Get(field).Exists() }); at >= 0 {
		return fields[at]
	}
	return ""
}

// route applies a request's pin as OpenRouter does under require_parameters.
func (s *Server) route(r Request) (route Route, problem string) {
	pin := r.Get("provider.only.0").Str
	at := slices.IndexFunc(s.Routes, func(route Route) bool {
		ignored := slices.ContainsFunc(r.Get("provider.ignore").Array(), func(slug gjson.Result) bool { return slug.Str == route.Slug })
		return !ignored && (route.Slug == pin || strings.HasPrefix(route.Slug, pin+"/"))
	})
	if at < 0 {
		return route, "No allowed providers are available for the selected model."
	}
	route = s.Routes[at]
	for _, field := range []string{"max_tokens", "max_completion_tokens", "temperature", "reasoning", "response_format", "tools"} {
		if r.Get(field).Exists() && !slices.Contains(route.Parameters, field) {
			return route, "No endpoints found that can handle the requested parameters."
		}
	}
	return route, ""
}

func promptIn(api string, body gjson.Result) (prompt record.Prompt) {
	if speaks, ok := native[api]; ok {
		return speaks.prompt(body)
	}
	for _, m := range body.Get("messages").Array() {
		if m.Get("role").Str == "system" {
			prompt.Instructions += m.Get("content").Str
		} else {
			prompt.Messages = append(prompt.Messages, messageIn(m))
		}
	}
	if schema := body.Get("response_format.json_schema.schema"); schema.Exists() {
		prompt.Schema = json.RawMessage(schema.Raw)
	}
	for _, f := range body.Get("tools.#.function").Array() {
		prompt.Tools = append(prompt.Tools, record.Tool{
			Name: f.Get("name").Str, Description: f.Get("description").Str, Parameters: json.RawMessage(f.Get("parameters").Raw),
		})
	}
	return prompt
}

func messageIn(m gjson.Result) record.Message {
	message := record.Message{Role: m.Get("role").Str, Text: m.Get("content").Str, CallID: m.Get("tool_call_id").Str}
	for _, part := range m.Get("content").Array() {
		message.Text += part.Get("text").Str
		if data, ok := strings.CutPrefix(part.Get("image_url.url").Str, "data:image/png;base64,"); ok {
			message.Image = imageIn(data)
		}
	}
	for _, call := range m.Get("tool_calls").Array() {
		message.Calls = append(message.Calls, record.ToolCall{
			ID: call.Get("id").Str, Name: call.Get("function.name").Str, Arguments: call.Get("function.arguments").Str,
		})
	}
	return message
}

func imageIn(data string) *record.Image {
	png, _ := base64.StdEncoding.DecodeString(data) // a test then sees a broken image
	return record.NewImage(png)
}
