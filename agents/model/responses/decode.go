package responses

import (
	"strings"

	sdk "github.com/openai/openai-go/v3/responses"
	"github.com/tidwall/gjson"

	"github.com/ofb-project/ofb/agents/model/api"
	"github.com/ofb-project/ofb/record"
)

// Decode implements api.API. Deltas only repeat what the finished items hold.
func (API) Decode(events []string) (r api.Response) {
	var done []sdk.ResponseOutputItemUnion
	var final sdk.Response
	for i, data := range events {
		var event sdk.ResponseStreamEventUnion
		switch kind := gjson.Get(data, "type").Str; {
		case strings.HasSuffix(kind, ".delta"):
			r.Output(i)
		case kind == "response.output_item.done" && event.UnmarshalJSON([]byte(data)) == nil:
			done = append(done, event.Item)
			r.Output(i)
		case (kind == "response.completed" || kind == "response.incomplete" || kind == "response.failed") && event.UnmarshalJSON([]byte(data)) == nil:
			final = event.Response
		case gjson.Get(data, "object").Str == "response" && final.UnmarshalJSON([]byte(data)) == nil:
		case gjson.Get(data, "error").IsObject():
			r.Failure = gjson.Get(data, "error")
		case kind == "error":
			r.Failure = gjson.Parse(data)
		}
		if len(final.Output) > 0 {
			r.Output(i)
		}
		r.Begun = r.Begun || final.RawJSON() != "" || strings.HasPrefix(gjson.Get(data, "type").Str, "response.")
	}
	if done == nil {
		done = final.Output
	}
	conclude(&r, final)
	read(&r, done)
	return r
}

func conclude(r *api.Response, final sdk.Response) {
	r.Model, r.Complete = final.Model, final.RawJSON() != ""
	if failure := gjson.Get(final.RawJSON(), "error"); failure.IsObject() {
		r.Failure = failure
	}
	switch reason := final.IncompleteDetails.Reason; {
	case !r.Complete:
	case reason == "max_output_tokens":
		r.Stop = api.OutputLimit
	case reason == "content_filter":
		r.Stop = api.Refused
	case final.Status == sdk.ResponseStatusCompleted || final.Status == "":
		r.Stop = api.Done
	default:
		r.Stop = api.Aborted
	}
	u := final.Usage
	r.Counted, r.Usage = u.InputTokens+u.OutputTokens > 0, record.Usage{
		PromptTokens: api.Tokens(u.InputTokens), CompletionTokens: api.Tokens(u.OutputTokens),
		CachedTokens: api.Tokens(u.InputTokensDetails.CachedTokens), CacheWriteTokens: api.Tokens(u.InputTokensDetails.CacheWriteTokens),
		ReasoningTokens: api.Tokens(u.OutputTokensDetails.ReasoningTokens),
	}
	r.Usage.CostUSD, r.Billed = api.Cost(gjson.Parse(u.RawJSON()))
}

func read(r *api.Response, items []sdk.ResponseOutputItemUnion) {
	var raw []string
	reasoned := false
	for _, item := range items {
		switch item.Type {
		case "message":
			for _, part := range item.Content {
				if r.Text += part.Text; part.Refusal != "" {
					r.Stop = api.Refused
				}
			}
		case "function_call":
			call := item.AsFunctionCall()
			r.Calls = append(r.Calls, record.ToolCall{ID: call.CallID, Name: call.Name, Arguments: call.Arguments})
		case "reasoning":
			thought := item.AsReasoning()
			for _, part := range thought.Summary {
				r.Thoughts += part.Text
			}
			for _, part := range thought.Content {
				r.Thoughts += part.Text
			}
			// The server keeps nothing, so it could not look up an item that is only an ID.
			reasoned = reasoned || thought.EncryptedContent != "" || len(thought.Content) > 0
		}
		raw = append(raw, item.RawJSON())
	}
	if reasoned {
		r.Echo = []byte("[" + strings.Join(raw, ",") + "]")
	}
}
