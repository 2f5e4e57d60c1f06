package main

import (
	"math"
	"regexp"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	mt "github.com/ofb-project/ofb/agents/model/modeltest"
	"github.com/ofb-project/ofb/record"
)

func TestCostOfADecision(t *testing.T) {
	given := []string{"--input-price", "1", "--cached-price", "0.10", "--output-price", "2"}
	for name, c := range map[string]struct {
		api, model, usage string
		flags             []string
		want              float64
		sent              map[string]string
	}{
		"DeepSeek's cache hits": {record.OpenAI, "m", `{"prompt_tokens":1000,"prompt_cache_hit_tokens":900,"completion_tokens":100}`, given, 0.00039, nil},
		"cache writes":          {record.OpenAI, "m", `{"prompt_tokens":1000,"prompt_tokens_details":{"cache_write_tokens":800},"completion_tokens":100}`, given, 0.0014, nil},
		"listed, and caching off": {record.Responses, "gpt-6-astra", `{"input_tokens":1000,"input_tokens_details":{"cached_tokens":100,"cache_write_tokens":800},"output_tokens":100}`,
			nil, (100*10 + 100*1 + 800*12.5 + 100*50) / 1e6, map[string]string{"prompt_cache_options": `{"mode":"explicit"}`}},
		"a dearer tier": {record.Responses, "gpt-6-astra-2026-09-01", `{"input_tokens":272001,"output_tokens":100}`, nil, (272001*20 + 100*75) / 1e6, nil},
		"Anthropic's three counts": {record.Anthropic, "claude-opus-5", `{"input_tokens":100,"cache_read_input_tokens":200,"cache_creation_input_tokens":400,"output_tokens":10}`,
			nil, (100*5 + 200*0.5 + 400*6.25 + 10*25) / 1e6, nil},
		"Gemini's thoughts": {record.Gemini, "gemini-3.1-pro-preview", `{"promptTokenCount":1000,"cachedContentTokenCount":500,"candidatesTokenCount":40,"thoughtsTokenCount":60,"totalTokenCount":1100}`,
			nil, (500*2 + 500*0.2 + 100*12) / 1e6, nil},
		"given over listed": {record.Anthropic, "claude-opus-5", `{"output_tokens":100}`, given, 0.0012, nil},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			server := mt.New(t, mt.Replies(mt.Reply{Text: grow, Usage: c.usage}))
			out, _ := wantExit(t, exitLimit, []string{"OFB_DATA=" + t.TempDir()}, append([]string{
				"run", "--view", "off", "--driver", "cdp", "--max-decisions", "1", "--json", "--api", c.api, "--model", c.model, "--base-url", server.Speaking(c.api).BaseURL,
			}, c.flags...)...)
			if got := gjson.Get(out, "cost_usd"); math.Abs(got.Num-c.want) > 1e-9 {
				t.Errorf("cost %s, want %v", got.Raw, c.want)
			}
			wantFields(t, server.Requests()[0].Body, c.sent)
		})
	}
}

func TestTierOutOfReachDoesNotStopARun(t *testing.T) {
	server := mt.New(t, mt.Replies(mt.Text(grow)))
	server.Routes[0].Pricing["overrides"] = []map[string]any{{"min_prompt_tokens": 272000, "prompt": "0.01"}}
	out, _ := wantExit(t, exitLimit, []string{"OFB_DATA=" + t.TempDir()}, speaking(server, record.OpenRouter, "run", "--view", "off", "--max-decisions", "1", "--json")...)
	wantFields(t, out, map[string]string{"decisions": "1"})
}

// The mock's match has 30 decisions, a quarter of a real one's, so its model is four times as dear as $8 and $40.
func TestUserLearnsFirstThatAMatchWillNotFit(t *testing.T) {
	server := mt.New(t, mt.Replies(mt.Reply{Text: holdBoth.Attempt().Reply.Text, Usage: `{"prompt_tokens":1200,"completion_tokens":60}`}))
	env := []string{"OFB_DATA=" + t.TempDir()}
	run := speaking(server, record.OpenAI, "run", "--view", "off", "--input-price", "32", "--output-price", "160")
	out, log := wantExit(t, exitLimit, env, run...)
	warned := regexp.MustCompile(`^This run is unlikely to finish: .* pass --max-cost ([\d.]+)\.\n`).FindStringSubmatch(log)
	next := regexp.MustCompile(`Next +ofb (resume \w+ --max-cost [\d.]+)\n`).FindStringSubmatch(out)
	if warned == nil || next == nil {
		t.Fatalf("it printed\n%s%s", log, out)
	}
	wantExit(t, exitOK, env, strings.Fields(next[1])...)
	if _, log := wantExit(t, exitOK, env, append(run, "--max-cost", warned[1])...); strings.Contains(log, "unlikely") {
		t.Errorf("it printed\n%s", log)
	}
}

// None of these commands gets as far as a connection.
func TestHostedModelNeedsAPrice(t *testing.T) {
	env := []string{"OFB_DATA=" + t.TempDir(), "OFB_GAME=practice"}
	for _, command := range [][]string{{"run"}, {"probe"}, {"eval", "smoke"}, {"eval", "smoke", "--max-match-cost", "0"}} {
		command = append(command, "--api", "anthropic", "--model", "claude-unheard-of")
		if _, log := wantExit(t, exitInput, env, command...); !strings.Contains(log, "price of claude-unheard-of is not known") {
			t.Errorf("%q printed %s", command, log)
		}
		for _, flags := range [][]string{{"--max-cost", "0"}, {"--input-price", "1", "--output-price", "2"}} {
			if _, log := wantExit(t, exitInput, env, append(command, flags...)...); !strings.Contains(log, "set ANTHROPIC_API_KEY") {
				t.Errorf("%q with %q printed %s", command, flags, log)
			}
		}
	}
}

func TestSuiteSendsEachKeyToOneServer(t *testing.T) {
	one, two := mt.New(t, mt.Replies(mt.JSON(holdBoth))), mt.New(t, mt.Replies(mt.JSON(holdBoth)))
	suite := func(first, second string) string {
		return suiteIn(t, "scenarios: brief.yaml\nconditions:\n  - {model: a, base_url: '"+one.URL()+"'"+first+"}\n  - {model: b, base_url: '"+two.URL()+"'"+second+"}")
	}
	env := []string{"OFB_DATA=" + t.TempDir(), "OFB_GAME=practice", "OFB_API_KEY=key-of-one", "TWO_KEY=key-of-two", "OPENAI_API_KEY=key-of-openai", "COPY_KEY=key-of-openai"}
	for second, want := range map[string]string{
		"": "would go to both", ", key_env: OPENAI_API_KEY": "goes to api.openai.com only", ", key_env: COPY_KEY": "goes to api.openai.com only", ", key_env: HN_PASSWORD": "KEY or TOKEN",
	} {
		if _, log := wantExit(t, exitInput, env, "eval", suite("", second)); !strings.Contains(log, want) {
			t.Errorf("%q printed %s", second, log)
		}
	}
	one.Key, two.Key = "key-of-one", "key-of-two"
	wantExit(t, exitOK, env, "eval", suite("", ", key_env: TWO_KEY"), "--driver", "cdp")
}

func TestShardsShareTheCap(t *testing.T) {
	server := mt.New(t, mt.Replies(mt.Reply{Text: holdBoth.Attempt().Reply.Text, Usage: `{"cost":0.004}`}))
	suite, spent := suiteIn(t, "scenarios: brief.yaml\ntrials: 20"), 0.0
	for _, shard := range []string{"1/2", "2/2"} {
		env := []string{"OFB_DATA=" + t.TempDir(), "OFB_GAME=practice"} // as on two machines
		for range 2 {
			wantExit(t, exitLimit, env, speaking(server, record.OpenRouter, "eval", suite, "--shard", shard, "--max-cost", "0.1", "--jobs", "1")...)
		}
		if _, log := wantExit(t, exitLimit, env, "resume", "last", "--driver", "cdp"); !strings.Contains(log, "the evaluation's cost limit of $0.05") {
			t.Errorf("resume printed %s", log)
		}
		spent = 0.004 * float64(len(server.Requests()))
	}
	if spent > 0.1 || spent < 0.07 {
		t.Errorf("the two shards spent $%v of $0.10", spent)
	}
}

func TestResumeLeavesAClosedTrialClosed(t *testing.T) {
	server := mt.New(t, mt.Replies(mt.Reply{Text: holdBoth.Attempt().Reply.Text, Usage: `{"cost":0.4}`}))
	env := []string{"OFB_DATA=" + t.TempDir(), "OFB_GAME=practice"}
	wantExit(t, exitLimit, env, speaking(server, record.OpenRouter, "eval", suiteIn(t, "scenarios: brief.yaml"))...)
	calls := len(server.Requests())
	for want, flags := range map[string][]string{"has closed run": nil, "keeps its limits": {"--max-cost", "9"}} {
		if _, log := wantExit(t, exitInput, env, append([]string{"resume", "last"}, flags...)...); !strings.Contains(log, want) || len(server.Requests()) > calls {
			t.Errorf("resume %q printed %s", flags, log)
		}
	}
}
