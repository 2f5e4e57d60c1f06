package model_test

import (
	"testing"

	"github.com/ofb-project/ofb/agents/model"
	mt "github.com/ofb-project/ofb/agents/model/modeltest"
	"github.com/ofb-project/ofb/record"
)

func TestCost(t *testing.T) {
	const tokens = `"prompt_tokens":1000,"completion_tokens":100,"prompt_tokens_details":{"cached_tokens":400},"completion_tokens_details":{"reasoning_tokens":60}`
	for name, c := range map[string]struct {
		openRouter bool
		prices     *record.Prices
		usage      string
		want       float64
	}{
		"upstream repeats the charge": {true, nil, `{` + tokens + `,"cost":0.5,"is_byok":false,"cost_details":{"upstream_inference_cost":0.5}}`, 0.5},
		"own key":                     {true, nil, `{` + tokens + `,"cost":0.025,"is_byok":true,"cost_details":{"upstream_inference_cost":0.5}}`, 0.525},
		"own key, no upstream figure": {true, nil, `{` + tokens + `,"cost":0,"is_byok":true}`, 0.0014},
		"free model":                  {true, nil, `{` + tokens + `,"cost":0}`, 0},
		"listed prices":               {true, nil, `{` + tokens + `}`, 0.0014},
		"negative cost":               {true, nil, `{` + tokens + `,"cost":-3}`, 0.0014},
		"no usage":                    {true, nil, `null`, unknown},
		"no prices":                   {false, nil, `{` + tokens + `}`, unknown},
		"prices from flags":           {false, &record.Prices{Input: 2, Output: 10}, `{` + tokens + `}`, 0.003},
		"cached price":                {false, &record.Prices{Input: 2, Output: 10, Cached: new(0.5)}, `{` + tokens + `}`, 0.0024},
		"reasoning only in the total": {false, &record.Prices{Output: 10}, `{"prompt_tokens":10,"completion_tokens":5,"total_tokens":110}`, 0.001},
		"server's cost beats flags":   {false, &record.Prices{Input: 2, Output: 10}, `{` + tokens + `,"cost":0.5}`, 0.5},
		"cost in parts":               {false, nil, `{` + tokens + `,"cost":{"request_cost":0.005,"total_cost":0.006}}`, 0.006},
		"prices without usage":        {false, &record.Prices{Input: 2, Output: 10}, `null`, unknown},
		"declared free":               {false, &record.Prices{}, `null`, 0},
	} {
		t.Run(name, func(t *testing.T) {
			server := mt.New(t, mt.Replies(mt.Reply{Text: answer, Usage: c.usage}))
			m := server.Model()
			if c.openRouter {
				m = server.OpenRouter()
			}
			m.Prices = c.prices
			wantCost(t, ask(t, connect(t, m), question).Usage, c.want)
		})
	}
}

func TestWorstCaseTakesTheDearestTierWithinReach(t *testing.T) {
	server := mt.New(t, nil)
	server.Routes[0].Pricing["request"] = "0.01"
	server.Routes[0].Pricing["overrides"] = []map[string]any{{"utc_start": 100, "utc_end": 400, "completion": "0.001"}}
	server.Routes[0].Pricing["overrides"] = append(server.Routes[0].Pricing["overrides"].([]map[string]any), map[string]any{"min_prompt_tokens": 272000, "prompt": "0.1"})
	c := connect(t, server.OpenRouter())
	worst := c.WorstCase(question)
	body, _ := c.Request(question)
	if worst.PromptTokens <= len(body) || worst.CompletionTokens != 512 {
		t.Errorf("worst case %+v for %d bytes", worst, len(body))
	}
	wantCost(t, worst, float64(worst.PromptTokens)/1e6+0.512+0.01)
}

func TestWorstCaseLearnsFromAServerWithoutPrices(t *testing.T) {
	c := connect(t, mt.New(t, mt.Replies(mt.Reply{Text: answer, Usage: `{"cost":0.25}`})).Model())
	wantCost(t, c.WorstCase(question), unknown)
	ask(t, c, question)
	if got := c.WorstCase(question).CostUSD; got != 0.5 {
		t.Errorf("worst case $%v after an attempt of $0.25", got)
	}
}

func TestGatewayWithoutListingsIsStillBounded(t *testing.T) {
	m := mt.New(t, mt.Replies(mt.Text(answer))).Model()
	m.API, m.Provider = record.OpenRouter, "acme"
	c := connect(t, m)
	if worst := c.WorstCase(question); worst.CostUSD <= 0 {
		t.Errorf("worst case %+v", worst)
	}
	wantFault(t, ask(t, c, question).Fault, record.BySetup, model.BadRequest) // this side of the mock takes no pin
}
