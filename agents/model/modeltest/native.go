package modeltest

import (
	"cmp"
	"encoding/json"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/ofb-project/ofb/record"
)

// native has the makers' own APIs, shaped as their real requests and streams are.
var native = map[string]struct {
	prompt func(body gjson.Result) record.Prompt
	events func(Reply) []object
}{
	record.Responses: {responsesPrompt, responsesEvents},
	record.Anthropic: {anthropicPrompt, anthropicEvents},
	record.Gemini:    {geminiPrompt, geminiEvents},
}

func (reply Reply) usage(usual object) json.RawMessage {
	return json.RawMessage(cmp.Or(reply.Usage, marshal(usual)))
}

func fixedPart(instructions, schema, tools gjson.Result, parameters string) record.Prompt {
	prompt := record.Prompt{Instructions: instructions.Str}
	if schema.Exists() {
		prompt.Schema = json.RawMessage(schema.Raw)
	}
	for _, f := range tools.Array() {
		prompt.Tools = append(prompt.Tools, record.Tool{Name: f.Get("name").Str, Description: f.Get("description").Str, Parameters: json.RawMessage(f.Get(parameters).Raw)})
	}
	return prompt
}

// add appends a piece to the conversation. The pieces of one turn join, but for the results of calls.
func add(prompt *record.Prompt, piece record.Message) {
	if n := len(prompt.Messages); n > 0 && piece.Role != "tool" && prompt.Messages[n-1].Role == piece.Role {
		last := &prompt.Messages[n-1]
		last.Text, last.Image, last.Calls = last.Text+piece.Text, cmp.Or(piece.Image, last.Image), append(last.Calls, piece.Calls...)
		return
	}
	prompt.Messages = append(prompt.Messages, piece)
}

func called(id, name, arguments string) record.Message {
	return record.Message{Role: "assistant", Calls: []record.ToolCall{{ID: id, Name: name, Arguments: arguments}}}
}

func responsesPrompt(body gjson.Result) record.Prompt {
	prompt := fixedPart(body.Get("instructions"), body.Get("text.format.schema"), body.Get("tools"), "parameters")
	for _, item := range body.Get("input").Array() {
		switch item.Get("type").Str {
		case "reasoning":
		case "function_call":
			add(&prompt, called(item.Get("call_id").Str, item.Get("name").Str, item.Get("arguments").Str))
		case "function_call_output":
			add(&prompt, record.Message{Role: "tool", CallID: item.Get("call_id").Str, Text: item.Get("output").Str})
		default:
			for _, part := range item.Get("content").Array() {
				piece := record.Message{Role: item.Get("role").Str, Text: part.Str + part.Get("text").Str}
				if data, ok := strings.CutPrefix(part.Get("image_url").Str, "data:image/png;base64,"); ok {
					piece.Image = imageIn(data)
				}
				add(&prompt, piece)
			}
		}
	}
	return prompt
}

func responsesEvents(reply Reply) []object {
	var items []object
	if reply.Thoughts != "" {
		items = append(items, object{"type": "reasoning", "id": "rs_1", "encrypted_content": reply.Signature, "summary": []object{{"type": "summary_text", "text": reply.Thoughts}}})
	}
	if reply.Text != "" {
		items = append(items, object{"type": "message", "id": "msg_1", "role": "assistant", "content": []object{{"type": "output_text", "text": reply.Text}}})
	}
	for _, call := range reply.Calls {
		items = append(items, object{"type": "function_call", "id": "fc_" + call.ID, "call_id": call.ID, "name": call.Name, "arguments": call.Arguments})
	}
	events := []object{{"type": "response.created", "response": object{"object": "response", "status": "in_progress"}}}
	for i, item := range items {
		events = append(events, object{"type": "response.output_text.delta", "delta": "…"}, object{"type": "response.output_item.done", "output_index": i, "item": item})
	}
	if reply.Cut {
		return events
	}
	final := object{
		"object": "response", "model": ModelName, "status": "completed", "output": items, "error": nil,
		"usage": reply.usage(object{"input_tokens": PromptTokens, "output_tokens": CompletionTokens}),
	}
	if reply.Finish != "" {
		final["status"], final["incomplete_details"] = "incomplete", object{"reason": strings.Replace(reply.Finish, "length", "max_output_tokens", 1)}
	}
	return append(events, object{"type": "response." + final["status"].(string), "response": final})
}

func anthropicPrompt(body gjson.Result) record.Prompt {
	prompt := fixedPart(body.Get("system.0.text"), body.Get("output_config.format.schema"), body.Get("tools"), "input_schema")
	for _, m := range body.Get("messages").Array() {
		for _, block := range m.Get("content").Array() {
			switch block.Get("type").Str {
			case "text":
				add(&prompt, record.Message{Role: m.Get("role").Str, Text: block.Get("text").Str})
			case "image":
				add(&prompt, record.Message{Role: "user", Image: imageIn(block.Get("source.data").Str)})
			case "tool_use":
				add(&prompt, called(block.Get("id").Str, block.Get("name").Str, block.Get("input").Raw))
			case "tool_result":
				add(&prompt, record.Message{Role: "tool", CallID: block.Get("tool_use_id").Str, Text: block.Get("content.0.text").Str})
			}
		}
	}
	return prompt
}

func anthropicEvents(reply Reply) []object {
	events := []object{{"type": "message_start", "message": object{
		"type": "message", "role": "assistant", "model": ModelName, "content": []object{}, "usage": object{"input_tokens": PromptTokens, "output_tokens": 1},
	}}, {"type": "ping"}}
	index := 0
	block := func(start object, deltas ...object) {
		events = append(events, object{"type": "content_block_start", "index": index, "content_block": start})
		for _, delta := range deltas {
			events = append(events, object{"type": "content_block_delta", "index": index, "delta": delta})
		}
		events, index = append(events, object{"type": "content_block_stop", "index": index}), index+1
	}
	if reply.Thoughts != "" {
		block(object{"type": "thinking", "thinking": "", "signature": ""},
			object{"type": "thinking_delta", "thinking": reply.Thoughts}, object{"type": "signature_delta", "signature": reply.Signature})
	}
	if start, end := halves(reply.Text); reply.Text != "" {
		block(object{"type": "text", "text": ""}, object{"type": "text_delta", "text": start}, object{"type": "text_delta", "text": end})
	}
	for _, call := range reply.Calls {
		start, end := halves(call.Arguments)
		block(object{"type": "tool_use", "id": call.ID, "name": call.Name, "input": object{}},
			object{"type": "input_json_delta", "partial_json": start}, object{"type": "input_json_delta", "partial_json": end})
	}
	if reply.Cut {
		return events
	}
	stop := strings.NewReplacer("stop", "end_turn", "tool_calls", "tool_use", "length", "max_tokens", "content_filter", "refusal").Replace(reply.finish())
	return append(events,
		object{"type": "message_delta", "delta": object{"stop_reason": stop}, "usage": reply.usage(object{"output_tokens": CompletionTokens})},
		object{"type": "message_stop"})
}

func geminiPrompt(body gjson.Result) record.Prompt {
	prompt := fixedPart(body.Get("systemInstruction.parts.0.text"), body.Get("generationConfig.responseJsonSchema"),
		body.Get("tools.0.functionDeclarations"), "parametersJsonSchema")
	for _, content := range body.Get("contents").Array() {
		role := strings.Replace(content.Get("role").Str, "model", "assistant", 1)
		for _, part := range content.Get("parts").Array() {
			switch call, result := part.Get("functionCall"), part.Get("functionResponse"); {
			case part.Get("thought").Bool():
			case call.Exists():
				add(&prompt, called(call.Get("id").Str, call.Get("name").Str, call.Get("args").Raw))
			case result.Exists():
				add(&prompt, record.Message{Role: "tool", CallID: result.Get("id").Str, Text: result.Get("response.output").Str})
			case part.Get("inlineData").Exists():
				add(&prompt, record.Message{Role: role, Image: imageIn(part.Get("inlineData.data").Str)})
			default:
				add(&prompt, record.Message{Role: role, Text: part.Get("text").Str})
			}
		}
	}
	return prompt
}

// geminiEvents signs the first part after the thoughts. A signature must be base64.
func geminiEvents(reply Reply) (events []object) {
	var parts []object
	if start, end := halves(reply.Text); reply.Text != "" {
		parts = append(parts, object{"text": start}, object{"text": end})
	}
	for _, call := range reply.Calls {
		parts = append(parts, object{"functionCall": object{"id": call.ID, "name": call.Name, "args": json.RawMessage(call.Arguments)}})
	}
	if reply.Signature != "" && parts != nil {
		parts[0]["thoughtSignature"] = reply.Signature
	}
	if reply.Thoughts != "" {
		parts = append([]object{{"text": reply.Thoughts, "thought": true}}, parts...)
	}
	for _, part := range parts {
		events = append(events, object{
			"modelVersion": ModelName, "candidates": []object{{"content": object{"role": "model", "parts": []object{part}}}},
			"usageMetadata": object{"promptTokenCount": PromptTokens, "totalTokenCount": PromptTokens},
		})
	}
	if reply.Cut {
		return events
	}
	finish := strings.NewReplacer("stop", "STOP", "tool_calls", "STOP", "length", "MAX_TOKENS", "content_filter", "SAFETY").Replace(reply.finish())
	return append(events, object{
		"modelVersion": ModelName, "candidates": []object{{"content": object{"role": "model", "parts": []object{{"text": ""}}}, "finishReason": finish}},
		"usageMetadata": reply.usage(object{"promptTokenCount": PromptTokens, "candidatesTokenCount": CompletionTokens, "totalTokenCount": PromptTokens + CompletionTokens}),
	})
}
