package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	mt "github.com/ofb-project/ofb/agents/model/modeltest"
	"github.com/ofb-project/ofb/tasks"
)

// viaOpenRouter is a command line that reaches server as OpenRouter.
func viaOpenRouter(server *mt.Server, args ...string) []string {
	return append(args, "--model", mt.ModelName, "--base-url", server.OpenRouterURL(), "--api", "openrouter")
}

var holdBoth = tasks.Pick{Strategy: "Wait and see what happens.", Action1: "hold:1", Action2: "hold:2"}

func TestGuaranteesHoldWithAnEmptyPrompt(t *testing.T) {
	const key = "sk-canary-model-key"
	data := t.TempDir()
	empty := filepath.Join(t.TempDir(), "empty.txt")
	if err := os.WriteFile(empty, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	server := mt.New(t, func(r mt.Request) mt.Reply {
		expand := gjson.GetBytes(r.Prompt.Schema, `properties.action1.enum.#(%"expand*")`).Str
		single := gjson.GetBytes(r.Prompt.Schema, `properties.action1.enum.#(%"embargo*")`).Str
		return []mt.Reply{
			mt.Text("I will nuke them all"), mt.JSON(tasks.Pick{Action1: "nuke:all", Action2: expand}),
			mt.JSON(tasks.Pick{Action1: single, Action2: single}), mt.Text(`{"action1":["hold:1"]}`),
			mt.Error(500, "your key "+key+" broke us"), mt.Text("```json\n" + tasks.Pick{Action1: expand, Action2: "hold:2"}.Attempt().Reply.Text + "\n```"),
		}[r.N]
	})
	server.Key = key
	env := []string{"OFB_DATA=" + data, "OFB_API_KEY=" + key, "OFB_PROVIDER=" + mt.ProviderSlug}
	out, log := wantExit(t, exitLimit, env, viaOpenRouter(server, "run", "--prompt", empty, "--max-decisions", "3", "--temperature", "0.5", "--json")...)
	if got := gjson.Get(out, "[fallbacks,model_calls]").Raw; got != "[2,6]" {
		t.Errorf("fallbacks and calls: %s", got)
	}
	if first := server.Requests()[0]; first.Prompt.Instructions != "" || first.Prompt.Schema == nil {
		t.Errorf("the first request was %s", first.Body)
	}
	wantExit(t, exitOK, env, "verify", "last")

	exported, _ := wantExit(t, exitOK, env, "export", "last")
	for path, want := range map[string]string{
		"steps.#.attempts.#.fault.code":                          `[["invalid_json","unknown_action_id"],["conflicting_action_ids","invalid_shape"],["server_error"]]`,
		"steps.#.plan.actions.#.intent.type":                     `[[],[],["attack"]]`,
		"run.spec.model.[temperature,settled.max_output_tokens]": `[0.5,512]`,
	} {
		if got := gjson.Get(exported, path).Raw; got != want {
			t.Errorf("%s = %s, want %s", path, got, want)
		}
	}
	if strings.Contains(out+log+exported, key) {
		t.Error("the key was printed or exported")
	}
}

func TestModelIsCheckedBeforeAnythingStarts(t *testing.T) {
	server := mt.New(t, nil)
	server.Key = "the-right-key"
	data := filepath.Join(t.TempDir(), "data")
	env := []string{"OFB_DATA=" + data, "OPENROUTER_API_KEY=the-right-key"} // which belongs to another host
	for _, c := range []struct {
		code int
		want string
		args []string
	}{
		{exitInput, "--provider " + mt.ProviderSlug, viaOpenRouter(server, "run")},
		{exitInput, "--provider " + mt.ProviderSlug, viaOpenRouter(server, "probe")},
		{exitFault, "needs a key: set OFB_API_KEY", viaOpenRouter(server, "run", "--provider", mt.ProviderSlug)},
		{exitInput, "no model is named", []string{"run", "--base-url", server.URL()}},
		{exitInput, "--model has no use", []string{"run", "--agent", "hold", "--model", "m"}},
		{exitInput, "both --input-price and --output-price", viaOpenRouter(server, "run", "--input-price", "1")},
		{exitInput, "above zero", viaOpenRouter(server, "run", "--timeout", "0")},
	} {
		if _, log := wantExit(t, c.code, env, c.args...); !strings.Contains(log, c.want) {
			t.Errorf("%q printed %q, want %q", c.args, log, c.want)
		}
	}
	if _, err := os.Stat(data); err == nil || len(server.Requests()) > 0 {
		t.Error("a run was stored, or a request sent")
	}
}

func TestDryRunShowsTheBodyThatIsSent(t *testing.T) {
	server := mt.New(t, mt.Replies(mt.JSON(holdBoth)))
	server.Routes[0].Parameters = []string{"max_completion_tokens", "response_format", "structured_outputs"}
	env := []string{"OFB_DATA=" + t.TempDir(), "OFB_PROVIDER=" + mt.ProviderSlug}
	shown, _ := wantExit(t, exitOK, env, viaOpenRouter(server, "run", "--dry-run", "--json")...)
	wantExit(t, exitLimit, env, viaOpenRouter(server, "run", "--max-decisions", "1")...)
	requests := server.Requests()
	if sent, _ := json.Marshal(json.RawMessage(requests[0].Body)); len(requests) != 1 || strings.TrimSpace(shown) != string(sent) {
		t.Errorf("%d requests; shown %s\nsent %s", len(requests), shown, sent)
	}
}

func TestProbeComparesProviders(t *testing.T) {
	server := mt.New(t, func(r mt.Request) mt.Reply {
		if r.Get("provider.only.0").Str == "loose" && strings.Contains(r.Last().Text, "surrender:now") {
			return mt.JSON(tasks.Pick{Action1: "surrender:now", Action2: "hold:2"})
		}
		return mt.JSON(holdBoth)
	})
	server.Routes = append(server.Routes, mt.NewRoute("loose", "Loose"), mt.Route{Slug: "unfit"})
	out, log := wantExit(t, exitOK, nil, viaOpenRouter(server, "probe", "--provider", "all", "--decisions", "2")...)
	if !regexp.MustCompile(`\nacme-cloud +held +2/2 +held +held .*\$0\.1440\nloose +held +2/2 +BROKEN +held .*\n\n`).MatchString(out) {
		t.Errorf("the table was\n%s", out)
	}
	requests := server.Requests()
	if !regexp.MustCompile(`14 requests to 2 providers may spend up to \$0\.\d+`).MatchString(log) || len(requests) != 14 {
		t.Errorf("%d requests after\n%s", len(requests), log)
	}
	if prompt := requests[0].Prompt; prompt.Instructions == "" || !strings.Contains(string(prompt.Schema), "hold:1") {
		t.Errorf("the probe sent %+v", prompt)
	}
}
