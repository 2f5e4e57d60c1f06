package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/ofb-project/ofb/agents/model"
	mt "github.com/ofb-project/ofb/agents/model/modeltest"
	"github.com/ofb-project/ofb/record"
)

// speaking is a command line that reaches server through an API.
func speaking(server *mt.Server, api string, args ...string) []string {
	m := server.Speaking(api)
	if args = append(args, "--model", m.Name, "--base-url", m.BaseURL, "--api", api, "--driver", "cdp"); m.Provider != "" {
		args = append(args, "--provider", m.Provider)
	}
	return args
}

// refusing is a server that answers 400 where objection has words for a request, and otherwise plays.
func refusing(objection func(mt.Request) string) mt.Script {
	return func(r mt.Request) mt.Reply {
		if words := objection(r); words != "" {
			return mt.Error(400, words)
		}
		return mt.Text(grow)
	}
}

// unless refuses, in those words, each request whose field has none of the values. "" stands for an absent field.
func unless(path, words string, values ...string) mt.Script {
	return refusing(func(r mt.Request) string {
		if slices.Contains(values, r.Get(path).String()) {
			return ""
		}
		return strings.ReplaceAll(words, "VALUE", r.Get(path).String())
	})
}

func outputLimit(r mt.Request) int {
	return int(r.Get("[max_tokens,max_output_tokens,generationConfig.maxOutputTokens].0").Int())
}

// thinking needs so many tokens for its reply, whatever it is asked.
func thinking(tokens int) mt.Script {
	return func(r mt.Request) mt.Reply {
		if outputLimit(r) < tokens {
			return mt.Reply{Thoughts: "On and on", Finish: "length"}
		}
		return mt.Reply{Thoughts: "On and on and on.", Text: grow}
	}
}

// serverCase is two decisions against a server, with no flags but those given.
type serverCase struct {
	api    string
	script mt.Script
	// listed is what OpenRouter or Anthropic lists of the model.
	listed string
	flags  []string
	// faults are those of the first decision, and settled the level and the output limit that the run keeps.
	faults, settled string
	// sent is what the last request holds.
	sent map[string]string
}

func (c serverCase) play(t *testing.T, code int) (exported, printed string, server *mt.Server) {
	t.Helper()
	server = mt.New(t, c.script)
	server.Reasoning, server.Capabilities = c.listed, c.listed
	env := []string{"OFB_DATA=" + t.TempDir()}
	out, log := wantExit(t, code, env, speaking(server, cmp.Or(c.api, record.OpenAI), append([]string{"run", "--view", "off", "--max-decisions", "2"}, c.flags...)...)...)
	if code == exitInput {
		return "", out + log, server
	}
	exported, _ = wantExit(t, exitOK, env, "export", "last")
	var faults []string
	for _, fault := range gjson.Get(exported, "steps.0.attempts.#.fault").Array() {
		faults = append(faults, fault.Get("party").Str+":"+fault.Get("code").Str)
	}
	if got := strings.Join(slices.Compact(faults), " "); got != c.faults {
		t.Errorf("faults %q, want %q\n%s", got, c.faults, log)
	}
	if code == exitLimit {
		wantExit(t, exitOK, env, "verify", "last", "--driver", "cdp")
	}
	return exported, out + log, server
}

const (
	rejected = "nobody:rejected_field"
	raisedBy = "nobody:limit_raised"
)

// The words of each refusal are a real server's.
func TestServersFaultIsNeverTheModelsLoss(t *testing.T) {
	const mandatory = "Reasoning is mandatory for this endpoint and cannot be disabled."
	const claude = `{"thinking":{"supported":true,"types":{"adaptive":{"supported":%v},"enabled":{"supported":%v},"disabled":{"supported":%[2]v},"between_tools":{"supported":%v}}},` +
		`"effort":{"supported":true,"low":{"supported":true},"high":{"supported":true}},"structured_outputs":{"supported":%[1]v}}`
	const levelPath = "generationConfig.thinkingConfig.thinkingLevel"
	groq := func(code, generation string) mt.Script {
		return mt.Replies(mt.Body(400, `{"error":{"message":"Failed to generate JSON.","type":"invalid_request_error","code":"`+code+`","failed_generation":"`+generation+`"}}`), mt.Text(grow))
	}
	cases := map[string]serverCase{
		"takes 12 s a reply":  {api: record.OpenRouter, script: mt.Replies(mt.Reply{Text: grow, Delay: 12 * time.Second}, mt.Text(grow)), settled: "none 512"},
		"aborts half a reply": {script: mt.Replies(mt.Reply{Text: grow[:30], Finish: "abort"}, mt.Text(grow)), faults: "service:server_error", settled: "none 512"},
		"sends no [DONE]": {script: mt.Replies(mt.Events(
			fmt.Sprintf(`{"choices":[{"delta":{"content":%q},"finish_reason":"stop"}],"usage":{"prompt_tokens":9,"completion_tokens":9}}`, grow))), settled: "none 512"},
		"calls a cut reply complete": {api: record.Responses, faults: raisedBy, settled: "none 2048",
			script: mt.Replies(mt.Reply{Text: grow[:30], Usage: `{"input_tokens":9,"output_tokens":512}`}, mt.Text(grow))},
		"lists mandatory reasoning": {api: record.OpenRouter, script: unless("reasoning.effort", mandatory, "medium"),
			listed: `{"mandatory":true,"supported_efforts":["high","medium"]}`, settled: "medium 8192"},
		"only says that reasoning is mandatory": {api: record.OpenRouter, script: unless("reasoning.effort", mandatory, "low", "high"), faults: rejected, settled: "low 4096"},
		"takes only high": {api: record.Responses, faults: rejected, settled: "high 16384", sent: map[string]string{"store": "false"},
			script: unless("reasoning.effort", "Unsupported value: 'VALUE' is not supported with the 'gpt-5-pro' model. [reasoning.effort]", "high")},
		"refuses every level": {script: unless("reasoning_effort", "Invalid reasoning_effort: VALUE", ""), faults: rejected, settled: "default 512"},
		"knows no levels":     {script: unless("reasoning_effort", "Unrecognized request argument supplied: reasoning_effort", ""), faults: rejected, settled: "default 512"},
		"lists that Claude must think": {api: record.Anthropic, script: unless("thinking.type", "no", "adaptive"), listed: fmt.Sprintf(claude, true, false, false),
			settled: "low 4096", sent: map[string]string{"output_config.effort": `"low"`, "output_config.format.schema.properties.strategy.maxLength": ""}},
		"lists between_tools": {api: record.Anthropic, script: unless("thinking.type", "no", "between_tools"), listed: fmt.Sprintf(claude, true, false, true), settled: "none 512"},
		"lists a budget and no schema": {api: record.Anthropic, script: unless("thinking.type", "no", "enabled"), listed: fmt.Sprintf(claude, false, true, false),
			flags: []string{"--reasoning", "medium"}, settled: "medium 8192", sent: map[string]string{"thinking.budget_tokens": "4096", "output_config": ""}},
		"only says that Claude must think": {api: record.Anthropic, faults: rejected, settled: "low 4096", script: unless("thinking.type",
			`"thinking.type.VALUE" is not supported for this model. Use "thinking.type.adaptive" and "output_config.effort" to control thinking behavior.`, "adaptive")},
		"Gemini has no minimal": {api: record.Gemini, faults: rejected, settled: "low 4096",
			script: unless(levelPath, "Thinking level VALUE is not supported for this model. Please retry with other thinking level.", "LOW", "HIGH")},
		"Gemini takes a budget": {api: record.Gemini, faults: rejected, settled: "none 512", sent: map[string]string{"generationConfig.thinkingConfig": `{"thinkingBudget":0}`},
			script: unless(levelPath, "Thinking level is not supported for this model.", "")},
		"Gemini names no cause": {api: record.Gemini, script: unless(levelPath, "Request contains an invalid argument.", "LOW"), faults: rejected, settled: "low 4096"},
		"takes any JSON but no schema": {faults: rejected, settled: "none 512",
			script: unless("response_format.type", "This response_format type is unavailable now", "json_object")},
		"takes no format, and names no cause": {api: record.OpenRouter, script: unless("response_format.type", "Provider returned error", ""), faults: rejected, settled: "none 512"},
		"takes no system message": {faults: rejected, settled: "none 512",
			script: unless("messages.0.role", "Unsupported value: 'messages[0].role' does not support 'system' with this model.", "user")},
		"has less room than the default": {faults: rejected, flags: []string{"--reasoning", "high"}, settled: "high 8192",
			script: unless("max_tokens", "Invalid max_tokens value, the valid range of max_tokens is [1, 8192]", "8192")},
		"Groq fails the JSON":   {script: groq("json_validate_failed", "{"), faults: "agent:invalid_json", settled: "none 512"},
		"Groq fails the call":   {script: groq("tool_use_failed", "maybe"), faults: "agent:invalid_json", settled: "none 512"},
		"Groq runs out of room": {script: groq("json_validate_failed", "max completion tokens reached before generating a valid document"), faults: raisedBy, settled: "none 2048"},
	}
	for _, api := range model.APIs {
		level := map[bool]string{true: "minimal 16384", false: "none 8192"}[api == record.Gemini]
		cases["thinks although asked not to, on "+api] = serverCase{api: api, script: thinking(5000), faults: raisedBy, settled: level}
	}
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			exported, _, server := c.play(t, exitLimit)
			settled := gjson.Get(exported, "run.spec.model.settled")
			if got := settled.Get("reasoning").Str + " " + settled.Get("max_output_tokens").Raw; got != c.settled {
				t.Errorf("settled on %s, want %s", settled.Raw, c.settled)
			}
			wantFields(t, exported, map[string]string{
				"steps.#.plan.actions.0.id": `["expand:neutral:25","expand:neutral:25"]`, "steps.1.attempts.#": "1", "run.spec.model.max_output_tokens": "",
			})
			wantFields(t, server.Requests()[len(server.Requests())-1].Body, c.sent)
		})
	}
}

func TestCutReplyIsTheModelsFaultOnlyPastALimit(t *testing.T) {
	for name, c := range map[string]serverCase{
		"32768": {script: thinking(1e6), faults: raisedBy + " agent:truncated"},
		"600":   {script: thinking(1e6), faults: "agent:truncated", flags: []string{"--max-output-tokens", "600"}},
	} {
		exported, _, server := c.play(t, exitLimit)
		if last := server.Requests()[len(server.Requests())-1]; gjson.Get(exported, "run.totals.fallbacks").Int() != 2 || last.Get("max_tokens").Raw != name {
			t.Errorf("totals %s under a limit of %s, want %s", gjson.Get(exported, "run.totals"), last.Get("max_tokens"), name)
		}
	}
}

func TestFlagIsNeverDroppedAndAdviceWorks(t *testing.T) {
	unknown := unless("reasoning_effort", "Unrecognized request argument supplied: reasoning_effort", "")
	for advice, c := range map[string]serverCase{
		"--reasoning high: drop it": {script: unknown, flags: []string{"--reasoning", "high"}},
		"--reasoning none: drop it": {script: unless("reasoning_effort", "'reasoning_effort' does not support 'VALUE' with this model.", "low"), flags: []string{"--reasoning", "none"}},
		"drop --reasoning none": {flags: []string{"--reasoning", "none"}, faults: rejected + " ", script: func(r mt.Request) mt.Reply {
			reply := unknown(r)
			reply.Thoughts = "Hmm."
			return reply
		}},
		"--temperature: drop it":            {api: record.Anthropic, script: unless("temperature", "`temperature` is deprecated for this model.", ""), flags: []string{"--temperature", "0"}},
		"--max-output-tokens 9000: drop it": {script: unless("max_tokens", "max_tokens is too large: 9000.", "512"), flags: []string{"--max-output-tokens", "9000"}},
	} {
		t.Run(advice, func(t *testing.T) {
			t.Parallel()
			c.faults += "setup:bad_request"
			if _, printed, _ := c.play(t, exitFault); !strings.Contains(printed, advice) || strings.Contains(printed, "ofb resume") {
				t.Errorf("it printed\n%s", printed)
			}
			wantExit(t, exitLimit, []string{"OFB_DATA=" + t.TempDir()}, speaking(mt.New(t, c.script), cmp.Or(c.api, record.OpenAI), "run", "--view", "off", "--max-decisions", "1")...)
		})
	}
}

func TestSmallContextIsTheSetUpsFault(t *testing.T) {
	c := serverCase{faults: raisedBy + " setup:context_overflow", script: mt.Replies(mt.Reply{Text: "{", Finish: "length", Usage: `{"prompt_tokens":1900,"completion_tokens":148}`})}
	if _, printed, _ := c.play(t, exitFault); !strings.Contains(printed, "larger context") {
		t.Errorf("it printed\n%s", printed)
	}
}

// Each server rejects a conversation in which a call lacks what came with it.
func TestReasoningIsSentBackUnchanged(t *testing.T) {
	calls := [][2]string{{"set_target", `{"title":"servo"}`}, {"get_stories", "{}"}, {"click", `{"ref":"up_1003"}`}}
	const signature = "c2lnbmVkIQ=="
	chat := func(deltas ...string) func(mt.Reply) mt.Reply {
		return func(reply mt.Reply) mt.Reply {
			c, events := reply.Calls[0], []string{}
			call := fmt.Sprintf(`"index":0,"id":%q,"function":{"name":%q,"arguments":%q}`, c.ID, c.Name, c.Arguments)
			for _, delta := range deltas {
				events = append(events, `{"choices":[{"delta":{`+strings.Replace(delta, "CALL", call, 1)+`}}]}`)
			}
			return mt.Events(append(events, `{"choices":[{"delta":{},"finish_reason":"tool_calls"}]}`, "[DONE]")...)
		}
	}
	for name, c := range map[string]struct {
		api, path, want string
		wire            func(mt.Reply) mt.Reply
	}{
		"reasoning_content": {record.OpenAI, "messages.#.reasoning_content", `"Let me see."`, chat(`"reasoning_content":"Let me"`, `"reasoning_content":" see."`, `"tool_calls":[{CALL}]`)},
		"extra_content": {record.OpenAI, "messages.#.tool_calls.0.extra_content", `{"google":{"thought_signature":"S"}}`,
			chat(`"tool_calls":[{CALL,"extra_content":{"google":{"thought_signature":"S"}}}]`)},
		"reasoning_details": {record.OpenRouter, "messages.#.reasoning_details", `[{"index":0,"signature":"S","text":"Let me see.","type":"reasoning.text"},{"data":"E","type":"reasoning.encrypted"}]`,
			chat(`"reasoning_details":[{"type":"reasoning.text","index":0,"text":"Let me","signature":""}]`, `"reasoning_details":[{"type":"reasoning.text","index":0,"text":" see."}]`,
				`"reasoning_details":[{"type":"reasoning.text","index":0,"signature":"S"},{"type":"reasoning.encrypted","data":"E"}]`, `"tool_calls":[{CALL}]`)},
		"thinking":          {api: record.Anthropic, path: `messages.#(role=="assistant")#.content.0.[thinking,signature]`, want: `["Let me see.","` + signature + `"]`},
		"encrypted_content": {api: record.Responses, path: `input.#(type=="reasoning")#.encrypted_content`, want: `"` + signature + `"`},
		"thoughtSignature":  {api: record.Gemini, path: `contents.#(role=="model")#.parts.1.thoughtSignature`, want: `"` + signature + `"`},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			server := mt.New(t, func(r mt.Request) mt.Reply {
				if got := r.Get(c.path).Raw; got != "["+strings.Join(slices.Repeat([]string{c.want}, r.N), ",")+"]" {
					return mt.Error(400, "must be passed back: "+got)
				}
				if r.N == len(calls) {
					return mt.Text("Done.")
				}
				reply := mt.Call(calls[r.N][0], calls[r.N][1])
				if reply.Thoughts, reply.Signature = "Let me see.", signature; c.wire != nil {
					return c.wire(reply)
				}
				return reply
			})
			wantExit(t, exitOK, []string{"OFB_DATA=" + t.TempDir()}, speaking(server, c.api, "run", "--task", "hackernews", "upvote the servo story")...)
		})
	}
}

func TestEvaluationPinsItsLevelOfReasoning(t *testing.T) {
	lowest := "low"
	server := mt.New(t, func(r mt.Request) mt.Reply {
		return unless("reasoning_effort", "reasoning_effort does not support VALUE", lowest, "low")(r)
	})
	env := []string{"OFB_DATA=" + t.TempDir(), "OFB_GAME=practice"}
	command := speaking(server, record.OpenAI, "eval", suiteIn(t, "scenarios: brief.yaml"), "--json")
	wantExit(t, exitOK, env, append(command, "--trials", "2")...)
	lowest, before := "none", len(server.Requests())
	out, _ := wantExit(t, exitOK, env, append(command, "--trials", "3")...)
	wantFields(t, out, map[string]string{"conditions.#.trials_scored": "[3]", "conditions.0.model.settled.reasoning": `"low"`})
	later := server.Requests()[before:]
	if len(later) != 3 || slices.ContainsFunc(later, func(r mt.Request) bool { return r.Get("reasoning_effort").Str != "low" }) {
		t.Errorf("the third trial made %d requests, the first %.200s", len(later), later[0].Get("reasoning_effort"))
	}
}
