// Package responses speaks OpenAI's Responses API.
package responses

import (
	"encoding/json"
	"fmt"

	"github.com/openai/openai-go/v3/packages/param"
	sdk "github.com/openai/openai-go/v3/responses"
	"github.com/openai/openai-go/v3/shared"
	"github.com/tidwall/gjson"

	"github.com/ofb-project/ofb/agents/model/api"
	"github.com/ofb-project/ofb/record"
)

// API is the Responses API.
type API struct{}

// Endpoint implements api.API.
func (API) Endpoint(m record.Model, key string) api.Endpoint {
	return api.Endpoint{Call: m.BaseURL + "/responses", Listing: m.BaseURL + "/models", Header: api.Bearer(key)}
}

// Abilities implements api.API. OpenAI's listing says nothing of them.
func (API) Abilities([]byte) api.Abilities { return api.Abilities{Levels: api.LevelNames()} }

// Encode implements api.API.
func (API) Encode(r api.Request) ([]byte, error) {
	// The server would otherwise keep each reply for 30 days.
	params := sdk.ResponseNewParams{Model: r.Model.Name, MaxOutputTokens: param.NewOpt(int64(r.MaxOutputTokens)), Store: param.NewOpt(false)}
	params.SetExtraFields(map[string]any{"stream": true})
	if r.Instructions != "" {
		params.Instructions = param.NewOpt(r.Instructions)
	}
	if t := r.Model.Temperature; t != nil {
		params.Temperature = param.NewOpt(*t)
	}
	params.Reasoning.Effort = shared.ReasoningEffort(r.Level())
	if r.Reasoning != record.NoReasoning && !r.Quirks.NoEcho {
		params.Include = []sdk.ResponseIncludable{sdk.ResponseIncludableReasoningEncryptedContent}
	}
	if r.Quirks.CacheOff {
		params.PromptCacheOptions.Mode = "explicit"
	}
	switch r.Quirks.Format {
	case "":
		format := &sdk.ResponseFormatTextJSONSchemaConfigParam{Name: "reply", Strict: param.NewOpt(true)}
		format.SetExtraFields(map[string]any{"schema": r.Schema}) // a map would lose the order of properties
		params.Text.Format.OfJSONSchema = format
	case record.AnyJSON:
		params.Text.Format.OfJSONObject = &shared.ResponseFormatJSONObjectParam{}
	}
	for _, tool := range r.Tools {
		function := &sdk.FunctionToolParam{Name: tool.Name, Description: param.NewOpt(tool.Description), Strict: param.NewOpt(false)}
		if err := json.Unmarshal(tool.Parameters, &function.Parameters); err != nil {
			return nil, fmt.Errorf("tool %s: %w", tool.Name, err)
		}
		params.Tools = append(params.Tools, sdk.ToolUnionParam{OfFunction: function})
	}
	for _, m := range r.Messages {
		params.Input.OfInputItemList = append(params.Input.OfInputItemList, items(m)...)
	}
	return params.MarshalJSON()
}

func items(m record.Message) (list []sdk.ResponseInputItemUnionParam) {
	switch {
	case m.Echo != nil:
		for _, item := range gjson.ParseBytes(m.Echo).Array() {
			list = append(list, param.Override[sdk.ResponseInputItemUnionParam](json.RawMessage(item.Raw)))
		}
	case m.Role == "tool":
		result := sdk.ResponseInputItemParamOfFunctionCallOutput(m.Text)
		result.OfFunctionCallOutput.CallID = param.NewOpt(m.CallID)
		list = append(list, result)
	case m.Role == "assistant":
		if m.Text != "" {
			said := sdk.ResponseInputItemParamOfMessage(m.Text, sdk.EasyInputMessageRoleAssistant)
			said.OfMessage.Type = sdk.EasyInputMessageTypeMessage // llama.cpp needs it
			list = append(list, said)
		}
		for _, call := range m.Calls {
			list = append(list, sdk.ResponseInputItemParamOfFunctionCall(call.Arguments, call.ID, call.Name))
		}
	default:
		var parts sdk.ResponseInputMessageContentListParam
		if m.Text != "" {
			text := sdk.ResponseInputContentParamOfInputText(m.Text)
			if m.Cache {
				text.OfInputText.PromptCacheBreakpoint = sdk.NewResponseInputTextPromptCacheBreakpointParam()
			}
			parts = append(parts, text)
		}
		if m.Image != nil {
			image := sdk.ResponseInputContentParamOfInputImage(sdk.ResponseInputImageDetailAuto)
			image.OfInputImage.ImageURL = param.NewOpt(api.DataURL(m.Image))
			parts = append(parts, image)
		}
		list = append(list, sdk.ResponseInputItemParamOfMessage(parts, sdk.EasyInputMessageRoleUser))
	}
	return list
}
