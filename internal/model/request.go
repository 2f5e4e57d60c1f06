package model

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/shared"
	"github.com/tidwall/sjson"

	"github.com/ofb-project/ofb/internal/record"
)

// imageURL gives an image its form in a request body.
type imageURL func(*record.Image) string

func inline(image *record.Image) string {
	return "data:image/png;base64," + base64.StdEncoding.EncodeToString(image.PNG)
}

func byHash(image *record.Image) string { return "sha256:" + image.Hash }

// Request returns the body that Ask would send for prompt, with each image's data replaced by its hash.
func (c *Client) Request(prompt record.Prompt) ([]byte, error) {
	return c.body(prompt, c.model.MaxOutputTokens, c.dialect.current(), byHash)
}

func (c *Client) body(prompt record.Prompt, limit int, q quirks, image imageURL) ([]byte, error) {
	params, err := c.params(prompt, limit, q, image)
	if err != nil {
		return nil, err
	}
	body, err := params.MarshalJSON()
	if err == nil {
		body, err = sjson.SetBytes(body, "stream", true)
	}
	if err != nil || c.model.API != record.OpenRouter {
		return body, err
	}
	if !q.noReasoning {
		if body, err = sjson.SetBytes(body, "reasoning.effort", c.model.Reasoning); err != nil {
			return nil, err
		}
	}
	return sjson.SetBytes(body, "provider", pin{Only: []string{c.model.Provider}, Ignore: c.route.variants, RequireParameters: true})
}

// pin holds OpenRouter to one provider, and that provider to every field of the request.
type pin struct {
	Only              []string `json:"only"`
	Ignore            []string `json:"ignore,omitempty"`
	AllowFallbacks    bool     `json:"allow_fallbacks"`
	RequireParameters bool     `json:"require_parameters"`
}

func (c *Client) params(prompt record.Prompt, limit int, q quirks, image imageURL) (openai.ChatCompletionNewParams, error) {
	m := c.model
	params := openai.ChatCompletionNewParams{Model: m.Name, Messages: messages(prompt, image)}
	if q.completionTokens {
		params.MaxCompletionTokens = openai.Int(int64(limit))
	} else {
		params.MaxTokens = openai.Int(int64(limit))
	}
	if m.Temperature != nil {
		params.Temperature = openai.Float(*m.Temperature)
	}
	if m.API == record.OpenAI && !q.noReasoning {
		params.ReasoningEffort = shared.ReasoningEffort(m.Reasoning)
	}
	if m.API == record.OpenAI && !q.noStreamOptions {
		params.StreamOptions.IncludeUsage = openai.Bool(true)
	}
	if len(prompt.Schema) > 0 {
		params.ResponseFormat.OfJSONSchema = &shared.ResponseFormatJSONSchemaParam{
			JSONSchema: shared.ResponseFormatJSONSchemaJSONSchemaParam{Name: "reply", Strict: openai.Bool(true), Schema: q.schema(prompt.Schema)},
		}
	}
	for _, tool := range prompt.Tools {
		function := shared.FunctionDefinitionParam{Name: tool.Name, Description: openai.String(tool.Description)}
		if err := json.Unmarshal(tool.Parameters, &function.Parameters); err != nil {
			return params, fmt.Errorf("tool %s: %w", tool.Name, err)
		}
		params.Tools = append(params.Tools, openai.ChatCompletionFunctionTool(function))
	}
	return params, nil
}

// noText stands for an empty message, which several providers reject.
const noText = "(empty)"

// messages puts the fixed part first, so that providers can cache it.
func messages(prompt record.Prompt, image imageURL) []openai.ChatCompletionMessageParamUnion {
	var list []openai.ChatCompletionMessageParamUnion
	if strings.TrimSpace(prompt.Instructions) != "" {
		list = append(list, openai.SystemMessage(prompt.Instructions))
	}
	for _, m := range prompt.Messages {
		switch m.Role {
		case "assistant":
			list = append(list, assistantMessage(m))
		case "tool":
			list = append(list, openai.ToolMessage(cmp.Or(m.Text, noText), m.CallID))
		default:
			list = append(list, userMessage(m, image))
		}
	}
	return list
}

func userMessage(m record.Message, image imageURL) openai.ChatCompletionMessageParamUnion {
	if m.Image == nil {
		return openai.UserMessage(cmp.Or(m.Text, noText))
	}
	var parts []openai.ChatCompletionContentPartUnionParam
	if m.Text != "" {
		parts = append(parts, openai.TextContentPart(m.Text))
	}
	return openai.UserMessage(append(parts, openai.ImageContentPart(openai.ChatCompletionContentPartImageImageURLParam{URL: image(m.Image)})))
}

func assistantMessage(m record.Message) openai.ChatCompletionMessageParamUnion {
	var message openai.ChatCompletionAssistantMessageParam
	if m.Text != "" || len(m.Calls) == 0 {
		message.Content.OfString = openai.String(cmp.Or(m.Text, noText))
	}
	for _, call := range m.Calls {
		// Servers parse the arguments of earlier calls, and reject the whole request over a bad one.
		if !json.Valid([]byte(call.Arguments)) || !strings.HasPrefix(strings.TrimSpace(call.Arguments), "{") {
			call.Arguments = "{}"
		}
		message.ToolCalls = append(message.ToolCalls, openai.ChatCompletionMessageToolCallUnionParam{
			OfFunction: &openai.ChatCompletionMessageFunctionToolCallParam{
				ID:       call.ID,
				Function: openai.ChatCompletionMessageFunctionToolCallFunctionParam{Name: call.Name, Arguments: call.Arguments},
			},
		})
	}
	return openai.ChatCompletionMessageParamUnion{OfAssistant: &message}
}
