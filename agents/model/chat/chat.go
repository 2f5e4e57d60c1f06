// Package chat speaks chat completions, as OpenAI, OpenRouter and compatible servers do.
package chat

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/shared"
	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"github.com/ofb-project/ofb/agents/model/api"
	"github.com/ofb-project/ofb/record"
)

// API is chat completions.
type API struct {
	// Variants are the routes that OpenRouter would match to the pin, and must not.
	Variants []string
}

// Endpoint implements api.API. OpenRouter lists its models to anyone, so a key is tried elsewhere.
func (API) Endpoint(m record.Model, key string) api.Endpoint {
	e := api.Endpoint{Call: m.BaseURL + "/chat/completions", Listing: m.BaseURL + "/models", Header: api.Bearer(key)}
	if m.API == record.OpenRouter {
		e.Listing = m.BaseURL + "/key"
	}
	return e
}

// Abilities implements api.API. These listings say nothing of them.
func (API) Abilities([]byte) api.Abilities { return api.Abilities{Levels: api.LevelNames()} }

// pin holds OpenRouter to one provider, and that provider to every field of the request.
type pin struct {
	Only              []string `json:"only"`
	Ignore            []string `json:"ignore,omitempty"`
	AllowFallbacks    bool     `json:"allow_fallbacks"`
	RequireParameters bool     `json:"require_parameters"`
}

// Encode implements api.API.
func (a API) Encode(r api.Request) ([]byte, error) {
	params, err := params(r)
	if err != nil {
		return nil, err
	}
	body, err := params.MarshalJSON()
	set := func(path string, value any) {
		var setErr error
		body, setErr = sjson.SetBytes(body, path, value)
		err = errors.Join(err, setErr)
	}
	set("stream", true)
	switch level := r.Level(); {
	case level == "":
	case r.Model.API == record.OpenRouter:
		set("reasoning.effort", level)
	case level == record.NoReasoning && r.Quirks.ThinkingOff != "":
		set("thinking.type", r.Quirks.ThinkingOff)
	default:
		set("reasoning_effort", level)
	}
	if r.Model.API == record.OpenRouter {
		set("provider", pin{Only: []string{r.Model.Provider}, Ignore: a.Variants, RequireParameters: true})
	}
	for i, m := range r.Messages {
		at := i + len(params.Messages) - len(r.Messages)
		switch {
		case !m.Cache:
		case !RoutesToAnthropic(r.Model):
			set(fmt.Sprintf("messages.%d.content.0.prompt_cache_breakpoint.mode", at), "explicit")
		case i == r.LastCached():
			set(fmt.Sprintf("messages.%d.content.0.cache_control.type", at), "ephemeral")
		}
		for path, value := range gjson.ParseBytes(m.Echo).ForEach {
			set(fmt.Sprintf("messages.%d.%s", at, path.Str), json.RawMessage(value.Raw))
		}
	}
	return body, err
}

// RoutesToAnthropic reports whether m is one of Anthropic's at OpenRouter, which passes on Anthropic's marks for the cache.
func RoutesToAnthropic(m record.Model) bool {
	return m.API == record.OpenRouter && strings.HasPrefix(m.Name, "anthropic/")
}

func params(r api.Request) (openai.ChatCompletionNewParams, error) {
	params := openai.ChatCompletionNewParams{Model: r.Model.Name, Messages: messages(r)}
	if limit := openai.Int(int64(r.MaxOutputTokens)); r.Quirks.CompletionTokens {
		params.MaxCompletionTokens = limit
	} else {
		params.MaxTokens = limit
	}
	if t := r.Model.Temperature; t != nil {
		params.Temperature = openai.Float(*t)
	}
	if r.Model.API == record.OpenAI && !r.Quirks.NoStreamOptions {
		params.StreamOptions.IncludeUsage = openai.Bool(true)
	}
	if r.Quirks.CacheOff {
		params.PromptCacheOptions.Mode = "explicit"
	}
	switch r.Quirks.Format {
	case "":
		params.ResponseFormat.OfJSONSchema = &shared.ResponseFormatJSONSchemaParam{
			JSONSchema: shared.ResponseFormatJSONSchemaJSONSchemaParam{Name: "reply", Strict: openai.Bool(true), Schema: r.Schema},
		}
	case record.AnyJSON:
		params.ResponseFormat.OfJSONObject = &shared.ResponseFormatJSONObjectParam{}
	}
	for _, tool := range r.Tools {
		function := shared.FunctionDefinitionParam{Name: tool.Name, Description: openai.String(tool.Description)}
		if err := json.Unmarshal(tool.Parameters, &function.Parameters); err != nil {
			return params, fmt.Errorf("tool %s: %w", tool.Name, err)
		}
		params.Tools = append(params.Tools, openai.ChatCompletionFunctionTool(function))
	}
	return params, nil
}

// messages puts the fixed part first, so that providers can cache it.
func messages(r api.Request) []openai.ChatCompletionMessageParamUnion {
	var list []openai.ChatCompletionMessageParamUnion
	if r.Instructions != "" {
		list = append(list, openai.SystemMessage(r.Instructions))
	}
	for _, m := range r.Messages {
		switch m.Role {
		case "assistant":
			list = append(list, assistantMessage(m))
		case "tool":
			list = append(list, openai.ToolMessage(m.Text, m.CallID))
		default:
			list = append(list, userMessage(m))
		}
	}
	return list
}

func userMessage(m record.Message) openai.ChatCompletionMessageParamUnion {
	if m.Image == nil && !m.Cache {
		return openai.UserMessage(m.Text)
	}
	var parts []openai.ChatCompletionContentPartUnionParam
	if m.Text != "" {
		parts = append(parts, openai.TextContentPart(m.Text))
	}
	if m.Image != nil {
		parts = append(parts, openai.ImageContentPart(openai.ChatCompletionContentPartImageImageURLParam{URL: api.DataURL(m.Image)}))
	}
	return openai.UserMessage(parts)
}

func assistantMessage(m record.Message) openai.ChatCompletionMessageParamUnion {
	var message openai.ChatCompletionAssistantMessageParam
	if m.Text != "" {
		message.Content.OfString = openai.String(m.Text)
	}
	for _, call := range m.Calls {
		message.ToolCalls = append(message.ToolCalls, openai.ChatCompletionMessageToolCallUnionParam{
			OfFunction: &openai.ChatCompletionMessageFunctionToolCallParam{
				ID:       call.ID,
				Function: openai.ChatCompletionMessageFunctionToolCallFunctionParam{Name: call.Name, Arguments: call.Arguments},
			},
		})
	}
	return openai.ChatCompletionMessageParamUnion{OfAssistant: &message}
}
