package model_test

import (
	"encoding/json"
	"errors"
	"flag"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/ofb-project/ofb/agents/model"
	mt "github.com/ofb-project/ofb/agents/model/modeltest"
	"github.com/ofb-project/ofb/internal/secret"
	"github.com/ofb-project/ofb/record"
)

var recordings = flag.String("recordings", "", "`DIR` with a folder of recorded exchanges for each API")

// recording is one real exchange, with what another decoder made of it.
type recording struct {
	Status int
	Body   string
	Want   struct {
		Text  string
		Calls []struct {
			Name      string
			Arguments any
		}
		Thought bool
		record.Usage
		Cost    *float64
		Outcome string // ok, truncated, refusal or error
	}
}

// Recordings belong to those who made them, so none is kept here.
func TestRealRecordedExchanges(t *testing.T) {
	if *recordings == "" {
		t.Skip("no -recordings")
	}
	for _, api := range model.APIs {
		files, _ := filepath.Glob(filepath.Join(*recordings, api, "*.json"))
		if len(files) < 10 {
			t.Errorf("%s has %d recordings", api, len(files))
		}
		for _, file := range files {
			t.Run(api+"/"+filepath.Base(file), func(t *testing.T) {
				var r recording
				data, err := os.ReadFile(file)
				if err != nil || json.Unmarshal(data, &r) != nil {
					t.Fatalf("unreadable: %v", err)
				}
				r.check(t, api)
			})
		}
	}
}

func (r recording) check(t *testing.T, api string) {
	server := mt.New(t, mt.Replies(mt.Body(r.Status, r.Body)))
	m := server.Speaking(strings.Replace(api, record.OpenRouter, record.OpenAI, 1)) // any provider may have served it
	m.MaxOutputTokens, m.Reasoning = 1, "low"
	c, _ := model.New(m, secret.Value{}, model.Needs{})
	prompt := record.Prompt{Messages: question.Messages}
	got, want := ask(t, c, prompt), r.Want
	outcome := "ok"
	if f := got.Fault; f != nil {
		t.Log(f.Party, f.Code, f.Message)
		outcome = map[string]string{model.Truncated: "truncated", model.Refusal: "refusal", model.EmptyReply: "ok"}[f.Code]
	}
	if outcome == "" || want.Outcome == "error" {
		// An error may report a cut reply, or one that the model got wrong.
		if want.Outcome != "error" || got.Fault == nil {
			t.Fatalf("fault %+v, want %s", got.Fault, want.Outcome)
		}
		return
	}
	if outcome != want.Outcome || want.Thought != (got.Thoughts != "") {
		t.Errorf("%s with thoughts %.20q, want %s with thoughts: %v", outcome, got.Thoughts, want.Outcome, want.Thought)
	}
	if want.Cost != nil && math.Abs(*want.Cost-got.Usage.CostUSD) > 1e-12 {
		t.Errorf("cost %v, want %v", got.Usage.CostUSD, *want.Cost)
	}
	tokens := got.Usage
	tokens.CostUSD, tokens.CostUnknown = 0, false
	if tokens != want.Usage {
		t.Errorf("usage %+v, want %+v", tokens, want.Usage)
	}
	if err := model.Audit(c.Model(), prompt, got); err != nil && !errors.Is(err, model.ErrIncomplete) {
		t.Errorf("audit: %v", err)
	}
	if outcome != "ok" {
		return
	}
	if got.Reply.Text != strings.TrimSpace(want.Text) || len(got.Reply.Calls) != len(want.Calls) {
		t.Fatalf("text %.80q and %d calls, want %.80q and %d", got.Reply.Text, len(got.Reply.Calls), want.Text, len(want.Calls))
	}
	for i, call := range got.Reply.Calls {
		var arguments any = call.Arguments
		_ = json.Unmarshal([]byte(call.Arguments), &arguments) // a real model's may be no JSON
		if diff := cmp.Diff(want.Calls[i].Arguments, arguments); diff != "" || call.Name != want.Calls[i].Name {
			t.Errorf("call %s: %s", call.Name, diff)
		}
	}
}
