package api

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"regexp"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/ofb-project/ofb/record"
)

// Request is one call of a model.
type Request struct {
	Model record.Model
	record.Prompt
	record.Settled
}

// NewRequest mends what would make a server reject the whole conversation, and fits the schema to the server.
func NewRequest(m record.Model, prompt record.Prompt, s record.Settled) Request {
	r := Request{Model: m, Prompt: prompt, Settled: s}
	if strings.TrimSpace(r.Instructions) == "" {
		r.Instructions = ""
	}
	r.Messages = make([]record.Message, len(prompt.Messages))
	for i, message := range prompt.Messages {
		r.Messages[i] = sendable(message, s.Quirks)
	}
	if s.Quirks.NoSystem && r.Instructions != "" && len(r.Messages) > 0 {
		r.Instructions, r.Messages[0].Text = "", r.Instructions+"\n\n"+r.Messages[0].Text
	}
	switch {
	case len(r.Schema) == 0:
		r.Quirks.Format = record.NoFormat
	case s.Quirks.NoBounds:
		r.Schema = json.RawMessage(describeBounds(gjson.ParseBytes(r.Schema)))
	}
	return r
}

func sendable(m record.Message, q record.Quirks) record.Message {
	if m.Image == nil && len(m.Calls) == 0 {
		m.Text = cmp.Or(m.Text, "(empty)")
	}
	if q.NoEcho {
		m.Echo = nil
	}
	m.Cache = m.Cache && q.CacheMarks
	calls := m.Calls
	m.Calls = nil
	for _, call := range calls {
		if !gjson.Valid(call.Arguments) || !gjson.Parse(call.Arguments).IsObject() {
			call.Arguments = "{}"
		}
		m.Calls = append(m.Calls, call)
	}
	return m
}

// Level is the level of reasoning to send, or "".
func (r Request) Level() string {
	if r.Quirks.NoReasoningField || r.Reasoning == record.ServerReasoning {
		return ""
	}
	return r.Reasoning
}

// Base64 is an image's data as requests carry it.
func Base64(image *record.Image) string { return base64.StdEncoding.EncodeToString(image.PNG) }

// DataURL is an image as a URL.
func DataURL(image *record.Image) string { return "data:image/png;base64," + Base64(image) }

// BoundKeyword matches the keywords of a schema that Quirks.NoBounds moves.
var BoundKeyword = regexp.MustCompile(`\b(m(in|ax)(Length|Items)|m(in|ax)imum)\b`)

// describeBounds moves lengths and ranges into descriptions, where the model
// still reads them. It keeps the order of
// properties, which is the order that the model writes them in.
func describeBounds(node gjson.Result) string {
	var members, notes []string
	switch {
	case node.IsArray():
		for _, item := range node.Array() {
			members = append(members, describeBounds(item))
		}
		return "[" + strings.Join(members, ",") + "]"
	case !node.IsObject():
		return node.Raw
	}
	for key, value := range node.ForEach {
		switch {
		case key.Str == "description" && value.Type == gjson.String:
			notes = append(notes, value.Str)
		case value.Type == gjson.Number && BoundKeyword.MatchString(key.Str):
			notes = append(notes, key.Str+": "+value.Raw+".")
		default:
			members = append(members, key.Raw+":"+describeBounds(value))
		}
	}
	if len(notes) > 0 {
		members = append(members, `"description":`+string(gjson.AppendJSONString(nil, strings.Join(notes, " "))))
	}
	return "{" + strings.Join(members, ",") + "}"
}
