package model_test

import (
	"strings"
	"testing"

	"github.com/ofb-project/ofb/agents/model"
	mt "github.com/ofb-project/ofb/agents/model/modeltest"
	"github.com/ofb-project/ofb/internal/secret"
	"github.com/ofb-project/ofb/record"
)

var (
	converses    = model.Needs{Schema: true, History: true}
	conversation = record.Prompt{Instructions: "Play.", Schema: question.Schema, Messages: []record.Message{
		{Role: "user", Text: "one", Cache: true}, {Role: "assistant", Text: "a"}, {Role: "user", Text: "two", Cache: true, Image: record.NewImage([]byte("png"))},
	}}
)

func TestAConversationIsMarkedForTheCachesThatNeedIt(t *testing.T) {
	const ephemeral, explicit = `{"type":"ephemeral"}`, `{"mode":"explicit"}`
	for _, c := range []struct {
		model record.Model
		want  map[string]string
	}{
		{record.Model{API: record.Anthropic, Name: "claude"}, map[string]string{"messages.0.content.0.cache_control": "", "messages.2.content.0.cache_control": ephemeral}},
		{record.Model{Name: "anthropic/claude", Provider: "anthropic"}, map[string]string{"messages.1.content.0.cache_control": "", "messages.3.content.0.cache_control": ephemeral}},
		{record.Model{API: record.Responses, Name: "gpt-5.6-luna"}, map[string]string{"prompt_cache_options": "", "input.#.content.0.prompt_cache_breakpoint": "[" + explicit + "," + explicit + "]"}},
		{record.Model{Name: "gpt-5.6-luna", BaseURL: "https://api.openai.com/v1"}, map[string]string{"prompt_cache_options": "", "messages.1.content.0.prompt_cache_breakpoint": explicit}},
		{record.Model{Name: "local", BaseURL: "http://localhost:1/v1"}, map[string]string{"messages.1.content": `"one"`}},
	} {
		client, err := model.New(c.model, secret.Value{}, converses) // it contacts no one
		if err != nil {
			t.Fatal(err)
		}
		body, _ := client.Request(conversation)
		wantFields(t, mt.Request{Body: string(body)}, c.want)
	}
}

func TestAServerMayRefuseTheMarks(t *testing.T) {
	server := mt.New(t, mt.Replies(mt.Error(400, "messages.2.content.0.cache_control: Extra inputs are not permitted"), mt.Text(answer)))
	c, _ := model.New(server.Speaking(record.Anthropic), secret.Value{}, converses)
	wantFault(t, ask(t, c, conversation).Fault, record.ByNobody, model.RejectedField)
	if got := ask(t, c, conversation); got.Fault != nil || strings.Contains(got.Request, "cache_control") {
		t.Errorf("%v after %s", got.Fault, got.Request)
	}
}

func TestAConversationThatOverflowsIsNotTheModelsFault(t *testing.T) {
	const usage = `{"prompt_tokens":8000,"completion_tokens":300}`
	for _, reply := range []mt.Reply{
		mt.Error(400, "This model's maximum context length is 8192 tokens"),
		{Text: "{", Finish: "model_length", Usage: usage}, {Text: "{", Finish: "length", Usage: usage},
	} {
		m := mt.New(t, mt.Replies(reply)).Model()
		m.MaxOutputTokens = 512
		c, _ := model.New(m, secret.Value{}, converses)
		fault := ask(t, c, conversation).Fault
		if wantFault(t, fault, record.BySetup, model.ContextOverflow); !strings.Contains(fault.Message, "--memory history") {
			t.Errorf("the user is told %q", fault.Message)
		}
	}
}
