package model_test

import (
	"errors"
	"net/http"
	"strings"
	"testing"

	sdk "github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/anthropics/anthropic-sdk-go/v2/option"
	"github.com/google/go-cmp/cmp"
	"github.com/tidwall/sjson"
	"google.golang.org/genai"

	"github.com/ofb-project/ofb/agents/model"
	mt "github.com/ofb-project/ofb/agents/model/modeltest"
	"github.com/ofb-project/ofb/record"
)

func TestToolsAndImagesMakeTheRoundTrip(t *testing.T) {
	calls := []record.ToolCall{{ID: "1", Name: "click", Arguments: `{"ref":"é"}`}, {ID: "2", Name: "read", Arguments: `{}`}}
	image := record.NewImage([]byte("pixels, pixels"))
	for _, api := range model.APIs {
		prompt := record.Prompt{
			Instructions: "Browse.",
			Tools:        []record.Tool{{Name: "click", Description: "Click.", Parameters: []byte(`{"type":"object"}`)}},
			Messages:     []record.Message{{Role: "user", Text: "Look.", Image: image}},
		}
		server := mt.New(t, mt.Replies(mt.Reply{Text: "Both.", Calls: calls, Thoughts: "Hmm.", Signature: "c2ln"}))
		c := connect(t, server.Speaking(api))
		got := ask(t, c, prompt)
		if diff := cmp.Diff(calls, got.Reply.Calls); diff != "" || got.Fault != nil || got.Thoughts != "Hmm." || got.Reply.Text != "Both." {
			t.Errorf("%s: reply %+v, fault %v, thoughts %q", api, got.Reply, got.Fault, got.Thoughts)
		}
		if strings.Contains(got.Request, "cGl4ZWxz") || !strings.Contains(got.Request, image.Hash) {
			t.Errorf("%s: stored request %s", api, got.Request)
		}

		prompt.Messages = append(prompt.Messages, record.Message{Role: "assistant", Text: "Both.", Calls: calls, Echo: got.Reply.Echo},
			record.Message{Role: "tool", CallID: "1", Text: "clicked"}, record.Message{Role: "tool", CallID: "2", Text: "read"})
		if err := model.Audit(c.Model(), prompt, ask(t, c, prompt)); err != nil {
			t.Errorf("%s: %v", api, err)
		}
		prompt.Messages[1].Echo = nil
		if diff := cmp.Diff(prompt, server.Requests()[1].Prompt); diff != "" {
			t.Errorf("%s: prompt: %s", api, diff)
		}
	}
}

func TestAReplyAfterLongReasoningIsAuditedFromTheEndsOfItsStream(t *testing.T) {
	for _, api := range []string{record.OpenAI, record.Anthropic, record.Gemini} {
		server := mt.New(t, mt.Replies(mt.Reply{Text: answer, Thoughts: strings.Repeat("Let me think. ", 30_000)}))
		c := connect(t, server.Speaking(api))
		got := ask(t, c, question)
		if err := model.Audit(c.Model(), question, got); err != nil || !strings.Contains(got.Response, "bytes left out") {
			t.Errorf("%s: %v, with %d bytes kept", api, err, len(got.Response))
		}
		got.Reply.Text = `{"pick":"another"}`
		if err := model.Audit(c.Model(), question, got); !errors.Is(err, model.ErrIncomplete) {
			t.Errorf("%s: another reply gives %v", api, err)
		}
	}
}

func TestSchemaKeepsItsOrder(t *testing.T) {
	for _, api := range model.APIs {
		server := mt.New(t, mt.Replies(mt.Text(answer)))
		ask(t, connect(t, server.Speaking(api)), question)
		if schema := string(server.Requests()[0].Prompt.Schema); !strings.HasPrefix(schema, `{"type":"object","properties":{"why":`) {
			t.Errorf("%s got the schema %s", api, schema)
		}
	}
}

// ofb sends by itself what it builds from the SDKs' types, so it must send what their clients would.
func TestRequestsAreThoseOfTheSDKsClients(t *testing.T) {
	server := mt.New(t, mt.Replies(mt.Text(answer)))
	m := server.Speaking(record.Anthropic)
	ask(t, connect(t, m), question)
	claude := sdk.NewClient(option.WithoutEnvironmentDefaults(), option.WithBaseURL(m.BaseURL), option.WithAPIKey("key"))
	_ = claude.Messages.NewStreaming(t.Context(), sdk.MessageNewParams{Model: "m", MaxTokens: 1}).Close()

	m = server.Speaking(record.Gemini)
	m.Name = "m"
	ask(t, connect(t, m), record.Prompt{Instructions: "Pick one.", Messages: question.Messages, Schema: []byte(`{"type":"object"}`)})
	gemini, err := genai.NewClient(t.Context(), &genai.ClientConfig{APIKey: "key", Backend: genai.BackendGeminiAPI, HTTPOptions: genai.HTTPOptions{BaseURL: m.BaseURL, APIVersion: "v1beta"}, HTTPClient: http.DefaultClient})
	if err != nil {
		t.Fatal(err)
	}
	for _, err := range gemini.Models.GenerateContentStream(t.Context(), "m", genai.Text("a or b?"), &genai.GenerateContentConfig{
		SystemInstruction: &genai.Content{Parts: []*genai.Part{{Text: "Pick one."}}}, MaxOutputTokens: 4096,
		ResponseMIMEType: "application/json", ResponseJsonSchema: map[string]any{"type": "object"},
		ThinkingConfig: &genai.ThinkingConfig{ThinkingLevel: genai.ThinkingLevelMinimal, IncludeThoughts: true},
	}) {
		if err != nil && !strings.Contains(err.Error(), "OPENROUTER") { // the SDK cannot read the mock's comment
			t.Fatal(err)
		}
	}

	sent := server.Requests()
	if ours, theirs := sent[0].Header.Get("Anthropic-Version"), sent[1].Header.Get("Anthropic-Version"); ours != theirs {
		t.Errorf("ofb asks for Anthropic's version %s, and the SDK for %s", ours, theirs)
	}
	sent[3].Body, _ = sjson.Delete(sent[3].Body, "systemInstruction.role") // which the API ignores
	if diff := cmp.Diff(sent[3].Get("@this").Value(), sent[2].Get("@this").Value()); diff != "" {
		t.Errorf("Gemini's request: %s", diff)
	}
}

func TestAuditFindsEachForgery(t *testing.T) {
	for _, api := range model.APIs {
		c := connect(t, mt.New(t, mt.Replies(mt.Text(answer))).Speaking(api))
		honest := ask(t, c, question)
		if err := model.Audit(c.Model(), question, honest); err != nil {
			t.Fatalf("%s: %v", api, err)
		}
		for name, forge := range map[string]func(*record.Model, *record.Attempt){
			"another prompt": func(_ *record.Model, a *record.Attempt) { a.Request = strings.Replace(a.Request, "a or b?", "a!", 1) },
			"a hint": func(_ *record.Model, a *record.Attempt) {
				a.Request = strings.Replace(a.Request, "{", `{"hint":"a",`, 1)
			},
			"another reply": func(_ *record.Model, a *record.Attempt) { a.Reply.Text = `{"pick":"b"}` },
			"fewer tokens":  func(_ *record.Model, a *record.Attempt) { a.Usage.CompletionTokens-- },
			"blame":         func(_ *record.Model, a *record.Attempt) { a.Fault = &record.Fault{Party: record.ByService} },
			"another level": func(m *record.Model, _ *record.Attempt) { m.Settled.Reasoning = "high" },
			"a temperature": func(m *record.Model, _ *record.Attempt) { m.Temperature = new(0.0) },
		} {
			m, a := c.Model(), honest
			if forge(&m, &a); model.Audit(m, question, a) == nil {
				t.Errorf("%s: %s passes", api, name)
			}
		}
	}
}
