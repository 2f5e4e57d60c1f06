package model_test

import (
	"testing"

	"github.com/ofb-project/ofb/agents/model"
	mt "github.com/ofb-project/ofb/agents/model/modeltest"
	"github.com/ofb-project/ofb/internal/secret"
	"github.com/ofb-project/ofb/record"
)

// wantFields compares raw JSON; an empty string means that the field is absent.
func wantFields(t *testing.T, r mt.Request, want map[string]string) {
	t.Helper()
	for path, value := range want {
		if got := r.Get(path).Raw; got != value {
			t.Errorf("%s = %s, want %s", path, got, value)
		}
	}
}

func TestOpenRouterRequestIsPinned(t *testing.T) {
	server := mt.New(t, mt.Replies(mt.Text(answer)))
	c := connect(t, server.OpenRouter())
	shown, _ := c.Request(question)
	got := ask(t, c, question)
	sent := server.Requests()[0]
	wantFields(t, sent, map[string]string{
		"provider": `{"only":["acme-cloud"],"allow_fallbacks":false,"require_parameters":true}`, "reasoning": `{"effort":"none"}`,
		"stream": "true", "max_tokens": "512", "temperature": "", "reasoning_effort": "", "messages.0.role": `"system"`,
		"response_format.json_schema.strict": "true", "response_format.json_schema.schema": string(question.Schema),
	})
	if got.Request != sent.Body || string(shown) != sent.Body {
		t.Errorf("sent %s\nstored %s\nshown %s", sent.Body, got.Request, shown)
	}
	if got.Provider != mt.ProviderName || got.Model != mt.ModelName {
		t.Errorf("served by %q as %q", got.Provider, got.Model)
	}
}

func TestRequestHasOnlyWhatTheRouteLists(t *testing.T) {
	server := mt.New(t, mt.Replies(mt.Text(answer)))
	server.Routes[0].Parameters = []string{"max_completion_tokens", "response_format", "structured_outputs"}
	if got := ask(t, connect(t, server.OpenRouter()), question); got.Fault != nil {
		t.Fatal(got.Fault)
	}
	wantFields(t, server.Requests()[0], map[string]string{"max_completion_tokens": "512", "max_tokens": "", "reasoning": ""})
}

func TestPlainServerGetsNoOpenRouterFields(t *testing.T) {
	server := mt.New(t, mt.Replies(mt.Text(answer)))
	m := server.Model()
	m.Temperature, m.Reasoning = new(0.0), "low"
	ask(t, connect(t, m), record.Prompt{Instructions: " \n", Messages: question.Messages})
	wantFields(t, server.Requests()[0], map[string]string{
		"provider": "", "reasoning": "", "response_format": "", "tools": "", "reasoning_effort": `"low"`, "temperature": "0",
		"max_tokens": "4096", "stream_options": `{"include_usage":true}`, "messages.#.role": `["user"]`,
	})
}

func TestOpenAIGetsItsOwnTokenLimit(t *testing.T) {
	c, err := model.New(record.Model{Name: "m", BaseURL: "https://api.openai.com/v1"}, secret.Value{}, model.Needs{})
	if err != nil {
		t.Fatal(err)
	}
	body, _ := c.Request(question)
	wantFields(t, mt.Request{Body: string(body)}, map[string]string{"max_completion_tokens": "512", "max_tokens": ""})
}

func TestRejectedFieldIsLeftOutOnce(t *testing.T) {
	for message, want := range map[string]map[string]string{
		"Unrecognized request argument supplied: reasoning_effort":                  {"reasoning_effort": ""},
		"Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.": {"max_tokens": "", "max_completion_tokens": "512"},
		"stream_options: Extra inputs are not permitted":                            {"stream_options": ""},
		"output_format.schema: property 'maxLength' is not supported": {
			"response_format.json_schema.schema.properties": `{"why":{"type":"string","description":"maxLength: 9."},"pick":{"enum":["a","b"]}}`,
		},
	} {
		server := mt.New(t, mt.Replies(mt.Error(400, message), mt.Error(400, "something else")))
		c := connect(t, server.Model())
		wantFault(t, ask(t, c, question).Fault, record.ByNobody, model.RejectedField)
		wantFault(t, ask(t, c, question).Fault, record.BySetup, model.BadRequest)
		wantFields(t, server.Requests()[1], want)
	}
}

func TestCallsWithoutIndexOrID(t *testing.T) {
	server := mt.New(t, mt.Replies(mt.Events(
		`{"choices":[{"delta":{"tool_calls":[{"function":{"name":"a","arguments":{"n":1}}},{"function":{"name":"b"}}]},"finish_reason":"stop"}]}`, "[DONE]")))
	calls := ask(t, connect(t, server.Model()), question).Reply.Calls
	if len(calls) != 2 || calls[0].Arguments != `{"n":1}` || calls[1].Arguments != "{}" || calls[0].ID == calls[1].ID {
		t.Errorf("calls %+v", calls)
	}
}

func TestFaultyRepliesCannotPoisonTheRetry(t *testing.T) {
	server := mt.New(t, mt.Replies(mt.Text(answer)))
	ask(t, connect(t, server.Model()), record.Prompt{Messages: []record.Message{
		{Role: "assistant"},
		{Role: "assistant", Calls: []record.ToolCall{{ID: "1", Name: "f", Arguments: `{"a`}}},
	}})
	wantFields(t, server.Requests()[0], map[string]string{"messages.0.content": `"(empty)"`, "messages.1.tool_calls.0.function.arguments": `"{}"`})
}
