// Package anthropic speaks Anthropic's Messages API.
package anthropic

import (
	"encoding/json"
	"net/url"
	"slices"
	"strings"

	sdk "github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/anthropics/anthropic-sdk-go/v2/packages/param"
	"github.com/tidwall/gjson"

	"github.com/ofb-project/ofb/agents/model/api"
	"github.com/ofb-project/ofb/record"
)

// API is the Messages API.
type API struct{}

// version is the one that the SDK's types describe.
const version = "2026-10-21"

// Endpoint implements api.API.
func (API) Endpoint(m record.Model, key string) api.Endpoint {
	base, header := strings.TrimSuffix(m.BaseURL, "/v1"), api.Bearer(key)
	header.Set("Anthropic-Version", version)
	return api.Endpoint{Call: base + "/v1/messages", Listing: base + "/v1/models/" + url.PathEscape(m.Name), Header: header}
}

// Abilities implements api.API.
func (API) Abilities(listing []byte) api.Abilities {
	levels := slices.DeleteFunc(api.LevelNames(), func(name string) bool { return name == "minimal" })
	a := api.Abilities{Levels: levels, BudgetLevels: levels, Quirks: record.Quirks{NoBounds: true}}
	var info sdk.ModelInfo
	if info.UnmarshalJSON(listing) != nil || !info.Capabilities.JSON.Thinking.Valid() {
		return a
	}
	can := info.Capabilities
	types, effort := can.Thinking.Types, can.Effort
	a.MaxOutputTokens, a.NoImages = api.Tokens(info.MaxTokens), can.JSON.ImageInput.Valid() && !can.ImageInput.Supported
	a.Quirks.NoReasoningField = !can.Thinking.Supported
	a.Quirks.ThinkingBudget = types.Enabled.Supported && !types.Adaptive.Supported
	if can.JSON.StructuredOutputs.Valid() && !can.StructuredOutputs.Supported {
		a.Quirks.Format = record.NoFormat
	}
	disables := types.Disabled.Supported || !types.JSON.Disabled.Valid()
	if !disables && types.BetweenTools.Supported {
		a.Quirks.ThinkingOff = "between_tools"
	}
	takes := map[string]bool{
		record.NoReasoning: disables || types.BetweenTools.Supported || !can.Thinking.Supported,
		"low":              effort.Low.Supported, "medium": effort.Medium.Supported, "high": effort.High.Supported,
		"xhigh": effort.Xhigh.Supported, "max": effort.Max.Supported,
	}
	a.Levels = slices.DeleteFunc(slices.Clone(levels), func(name string) bool { return !takes[name] })
	if !types.Enabled.Supported {
		a.BudgetLevels = nil
	}
	return a
}

// Encode implements api.API.
func (API) Encode(r api.Request) ([]byte, error) {
	params := sdk.MessageNewParams{Model: r.Model.Name, MaxTokens: int64(r.MaxOutputTokens)}
	extra := map[string]any{"stream": true}
	if t := r.Model.Temperature; t != nil {
		extra["temperature"] = *t // Anthropic has dropped it, and says so; other servers take it
	}
	params.SetExtraFields(extra)
	if r.Instructions != "" {
		params.System = []sdk.TextBlockParam{{Text: r.Instructions}}
	}
	switch level := r.Level(); {
	case level == "":
	case level == record.NoReasoning && r.Quirks.ThinkingOff != "":
		params.Thinking.OfBetweenTools = new(sdk.NewThinkingConfigBetweenToolsParam())
	case level == record.NoReasoning:
		params.Thinking.OfDisabled = new(sdk.NewThinkingConfigDisabledParam())
	case r.Quirks.ThinkingBudget:
		params.Thinking = sdk.ThinkingConfigParamOfEnabled(int64(api.LevelNamed(level).Budget))
	default:
		params.Thinking.OfAdaptive, params.OutputConfig.Effort = &sdk.ThinkingConfigAdaptiveParam{}, sdk.OutputConfigEffort(level)
	}
	if r.Quirks.Format == "" {
		params.OutputConfig.Format.SetExtraFields(map[string]any{"schema": r.Schema}) // a map would lose the order of properties
	}
	for _, tool := range r.Tools {
		params.Tools = append(params.Tools, sdk.ToolUnionParam{OfTool: &sdk.ToolParam{
			Name: tool.Name, Description: sdk.String(tool.Description), InputSchema: param.Override[sdk.ToolInputSchemaParam](tool.Parameters),
		}})
	}
	cached := r.LastCached() // it takes few marks, and looks back from each
	for i, m := range r.Messages {
		m.Cache = i == cached
		switch n := len(params.Messages); {
		case m.Role == "assistant":
			params.Messages = append(params.Messages, sdk.NewAssistantMessage(blocks(m)...))
		case n > 0 && params.Messages[n-1].OfUser != nil: // the results of one turn's calls must share a message
			last := params.Messages[n-1].OfUser
			last.Content = append(last.Content, blocks(m)...)
		default:
			params.Messages = append(params.Messages, sdk.NewUserMessage(blocks(m)...))
		}
	}
	return params.MarshalJSON()
}

func blocks(m record.Message) (list []sdk.ContentBlockParamUnion) {
	if m.Echo != nil {
		for _, block := range gjson.ParseBytes(m.Echo).Array() {
			list = append(list, param.Override[sdk.ContentBlockParamUnion](json.RawMessage(block.Raw)))
		}
		return list
	}
	if m.Role == "tool" {
		return append(list, sdk.NewToolResultBlock(m.CallID, m.Text, m.Refused != ""))
	}
	if m.Text != "" {
		text := sdk.NewTextBlock(m.Text)
		if m.Cache {
			text.OfText.CacheControl = sdk.NewCacheControlEphemeralParam()
		}
		list = append(list, text)
	}
	if m.Image != nil {
		list = append(list, sdk.NewImageBlockBase64("image/png", api.Base64(m.Image)))
	}
	for _, call := range m.Calls {
		list = append(list, sdk.NewToolUseBlock(call.ID, json.RawMessage(call.Arguments), call.Name))
	}
	return list
}
