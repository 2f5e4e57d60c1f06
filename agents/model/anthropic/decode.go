package anthropic

import (
	"encoding/json"
	"strings"

	sdk "github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/tidwall/gjson"

	"github.com/ofb-project/ofb/agents/model/api"
	"github.com/ofb-project/ofb/record"
)

var stops = map[sdk.StopReason]api.Stop{
	"": api.NoStop, "max_tokens": api.OutputLimit, "model_context_window_exceeded": api.ContextFull, "refusal": api.Refused,
	"pause_turn": api.Aborted, "schema_enforcement_failed": api.Aborted,
}

// Decode implements api.API.
func (API) Decode(events []string) (r api.Response) {
	var message sdk.Message
	var err error
	for i, data := range events {
		var event sdk.MessageStreamEventUnion
		switch kind := gjson.Get(data, "type").Str; {
		case gjson.Get(data, "error").IsObject():
			r.Failure = gjson.Get(data, "error")
		case err != nil:
		case kind == "message":
			err = message.UnmarshalJSON([]byte(data))
			r.Output(i)
		default:
			if err = event.UnmarshalJSON([]byte(data)); err == nil {
				err = message.Accumulate(event)
			}
			if kind == "content_block_delta" || kind == "content_block_stop" {
				r.Output(i)
			}
		}
	}
	var known bool
	if r.Stop, known = stops[message.StopReason]; !known {
		r.Stop = api.Done
	}
	u := message.Usage
	r.Model, r.Begun, r.Complete = message.Model, message.RawJSON() != "", r.Stop != api.NoStop
	r.Counted, r.Usage = r.Complete && message.JSON.Usage.Valid(), record.Usage{
		PromptTokens:     api.Tokens(u.InputTokens) + api.Tokens(u.CacheCreationInputTokens) + api.Tokens(u.CacheReadInputTokens),
		CompletionTokens: api.Tokens(u.OutputTokens), ReasoningTokens: api.Tokens(u.OutputTokensDetails.ThinkingTokens),
		CachedTokens: api.Tokens(u.CacheReadInputTokens), CacheWriteTokens: api.Tokens(u.CacheCreationInputTokens),
	}
	read(&r, message.Content)
	return r
}

func read(r *api.Response, content []sdk.ContentBlockUnion) {
	var echo []sdk.ContentBlockParamUnion
	reasoned := false
	for _, block := range content {
		switch block.Type {
		case "text":
			if r.Text += block.Text; strings.TrimSpace(block.Text) != "" { // the server takes no blank one back
				echo = append(echo, sdk.NewTextBlock(block.Text))
			}
		case "tool_use":
			r.Calls = append(r.Calls, record.ToolCall{ID: block.ID, Name: block.Name, Arguments: string(block.Input)})
			echo = append(echo, sdk.NewToolUseBlock(block.ID, block.Input, block.Name))
		case "thinking", "redacted_thinking":
			r.Thoughts, reasoned, echo = r.Thoughts+block.Thinking, true, append(echo, block.ToParam())
		}
	}
	if reasoned {
		r.Echo, _ = json.Marshal(echo) // a call that was cut short is no JSON, and is never sent back
	}
}
