// Package gemini speaks the Gemini API's generateContent.
package gemini

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strings"

	"github.com/tidwall/gjson"
	"google.golang.org/genai"

	"github.com/ofb-project/ofb/agents/model/api"
	"github.com/ofb-project/ofb/record"
)

// API is generateContent.
type API struct{}

var versioned = regexp.MustCompile(`/v1(alpha|beta)?$`)

// Endpoint implements api.API.
func (API) Endpoint(m record.Model, key string) api.Endpoint {
	base, header := m.BaseURL, http.Header{}
	if !versioned.MatchString(base) {
		base += "/v1beta" // v1 lacks the previews and the aliases
	}
	if key != "" {
		header.Set("X-Goog-Api-Key", key)
	}
	model := base + "/models/" + url.PathEscape(strings.TrimPrefix(m.Name, "models/"))
	return api.Endpoint{Call: model + ":streamGenerateContent?alt=sse", Listing: model, Header: header}
}

// Abilities implements api.API. No level turns reasoning off: only the models that take a budget can do without.
func (API) Abilities(listing []byte) api.Abilities {
	a := api.Abilities{
		Levels: []string{"minimal", "low", "medium", "high", "xhigh"}, BudgetLevels: api.LevelNames(), Quirks: record.Quirks{NoBounds: true},
	}
	var info genai.Model
	if json.Unmarshal(listing, &info) == nil {
		a.MaxOutputTokens = api.Tokens(info.OutputTokenLimit)
	}
	return a
}

// request is the body that the SDK's client makes of these types. That client
// is not used, since it sorts the schema's properties and logs to stderr.
type request struct {
	System   *genai.Content         `json:"systemInstruction,omitempty"`
	Contents []content              `json:"contents"`
	Tools    []genai.Tool           `json:"tools,omitempty"`
	Config   genai.GenerationConfig `json:"generationConfig"`
}

// content is a genai.Content whose parts may also be raw JSON.
type content struct {
	Role  string `json:"role"`
	Parts []any  `json:"parts"`
}

// Encode implements api.API.
func (API) Encode(r api.Request) ([]byte, error) {
	body := request{Config: genai.GenerationConfig{MaxOutputTokens: int32(r.MaxOutputTokens)}}
	if r.Instructions != "" {
		body.System = &genai.Content{Parts: []*genai.Part{genai.NewPartFromText(r.Instructions)}}
	}
	if t := r.Model.Temperature; t != nil {
		body.Config.Temperature = new(float32(*t))
	}
	switch level := r.Level(); {
	case level == "":
	case r.Quirks.ThinkingBudget:
		body.Config.ThinkingConfig = &genai.ThinkingConfig{ThinkingBudget: new(int32(api.LevelNamed(level).Budget)), IncludeThoughts: level != record.NoReasoning}
	default:
		body.Config.ThinkingConfig = &genai.ThinkingConfig{ThinkingLevel: genai.ThinkingLevel(strings.ToUpper(level)), IncludeThoughts: true}
	}
	if r.Quirks.Format != record.NoFormat {
		body.Config.ResponseMIMEType = "application/json"
	}
	if r.Quirks.Format == "" {
		body.Config.ResponseJsonSchema = r.Schema
	}
	var functions []*genai.FunctionDeclaration
	for _, tool := range r.Tools {
		functions = append(functions, &genai.FunctionDeclaration{Name: tool.Name, Description: tool.Description, ParametersJsonSchema: tool.Parameters})
	}
	if functions != nil {
		body.Tools = []genai.Tool{{FunctionDeclarations: functions}}
	}
	var turn record.Message // the model's latest
	for _, m := range r.Messages {
		role := genai.RoleUser
		if m.Role == "assistant" {
			role, turn = genai.RoleModel, m
		}
		// The results of one turn's calls must share a message.
		if n := len(body.Contents); n == 0 || body.Contents[n-1].Role != role {
			body.Contents = append(body.Contents, content{Role: role})
		}
		list, err := parts(m, turn)
		if err != nil {
			return nil, err
		}
		last := &body.Contents[len(body.Contents)-1]
		last.Parts = append(last.Parts, list...)
	}
	return json.Marshal(body)
}

func parts(m, turn record.Message) (list []any, err error) {
	if m.Echo != nil {
		for _, part := range gjson.ParseBytes(m.Echo).Array() {
			list = append(list, json.RawMessage(part.Raw))
		}
		return list, nil
	}
	if m.Role == "tool" {
		return []any{result(m, turn)}, nil
	}
	if m.Text != "" {
		list = append(list, genai.NewPartFromText(m.Text))
	}
	if m.Image != nil {
		list = append(list, genai.NewPartFromBytes(m.Image.PNG, "image/png"))
	}
	for _, call := range m.Calls {
		part := genai.NewPartFromFunctionCall(call.Name, nil)
		if err := json.Unmarshal([]byte(call.Arguments), &part.FunctionCall.Args); err != nil {
			return nil, fmt.Errorf("call of %s: %w", call.Name, err)
		}
		list = append(list, part)
	}
	return list, nil
}

// result answers a call of turn by its name, and by its ID only if that was the server's own.
func result(m, turn record.Message) *genai.Part {
	response := &genai.FunctionResponse{Response: map[string]any{"output": m.Text}}
	for _, call := range turn.Calls {
		if call.ID == m.CallID {
			response.Name = call.Name
		}
	}
	for _, id := range gjson.GetBytes(turn.Echo, "#.functionCall.id").Array() {
		if id.Str == m.CallID {
			response.ID = id.Str
		}
	}
	return &genai.Part{FunctionResponse: response}
}
