package harness_test

import (
	"math"
	"strings"
	"testing"

	"github.com/ofb-project/ofb/agents/model"
	mt "github.com/ofb-project/ofb/agents/model/modeltest"
	"github.com/ofb-project/ofb/harness"
	"github.com/ofb-project/ofb/internal/secret"
	"github.com/ofb-project/ofb/record"
)

// Each fault comes twice, and then the model names 7. The model's own faults
// use up its retry, so the step holds (0); the service's cost it nothing.
func TestEachFaultEndsInTheRightRetryHoldOrStop(t *testing.T) {
	const agent, service, setup = record.ByAgent, record.ByService, record.BySetup
	const unknown = -1
	megabyte := strings.Repeat(" ", 1<<20)
	for name, c := range map[string]struct {
		reply mt.Reply
		party record.Party
		cost  float64 // of one faulty attempt
	}{
		"refused by the guard":    {mt.Text("{"), agent, mt.Cost},
		"refusal":                 {mt.Reply{Refusal: "No."}, agent, mt.Cost},
		"truncation":              {mt.Reply{Text: "7", Finish: "length"}, agent, mt.Cost},
		"empty reply":             {mt.Text(""), agent, mt.Cost},
		"reply of whitespace":     {mt.Reply{Text: megabyte, Finish: "length"}, agent, mt.Cost},
		"429":                     {mt.Error(429, "slow down"), service, 0},
		"500":                     {mt.Error(500, "oops"), service, 0},
		"error inside a 200":      {mt.Events(`{"error":{"code":502},"usage":{"cost":0.01}}`, "[DONE]"), service, 0.01},
		"200 with no choices":     {mt.Body(200, `{"choices":[],"usage":{"cost":0.02}}`), service, 0.02},
		"no [DONE]":               {mt.Reply{Text: "9", Cut: true}, service, unknown},
		"body of whitespace":      {mt.Body(200, megabyte), service, unknown},
		"endless keep-alive":      {mt.KeepAlive(), service, unknown},
		"another provider":        {mt.Reply{Text: "9", Provider: "Other"}, service, mt.Cost},
		"bad key":                 {mt.Error(401, "who are you"), setup, 0},
		"no credit":               {mt.Error(402, "pay"), setup, 0},
		"429 that means no funds": {mt.Body(429, `{"error":{"type":"insufficient_quota"}}`), setup, 0},
		"unknown model":           {mt.Error(400, "x is not a valid model ID"), setup, 0},
		"unfit pin":               {mt.Error(404, "No endpoints found"), setup, 0},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, 1, mt.Replies(c.reply, c.reply, mt.Text("7")))
			if name == "endless keep-alive" {
				m := r.server.OpenRouter()
				m.TimeoutS = 1.5
				client, _ := model.New(m, secret.Value{}, model.Needs{})
				if err := client.Check(t.Context()); err != nil {
					t.Fatal(err)
				}
				r.Agent = client
			}
			want := 2 * max(c.cost, 0)
			switch c.party {
			case agent:
				r.ends(nil, "0", 1+harness.Retries)(r.run())
			case service:
				r.ends(nil, "7", 3)(r.run())
				want += mt.Cost
			case setup:
				r.ends(errFault, "", 1)(r.run())
			}

			b := r.stored()
			if usage := b.Run.Totals.Usage; math.Abs(usage.CostUSD-want) > 1e-9 || usage.CostUnknown != (c.cost == unknown) {
				t.Errorf("usage %+v, want $%v", usage, want)
			}
			fault := b.Steps[0].Attempts[0].Fault
			if fault.Party != c.party || (b.Run.Totals.Fallbacks == 1) != (c.party == agent) {
				t.Errorf("fault %+v, totals %+v", fault, b.Run.Totals)
			}
			requests := r.server.Requests()
			last := requests[len(requests)-1]
			if told := strings.Contains(last.Last().Text, fault.Message); told != (c.party == agent) || len(last.Body) > 4000 {
				t.Errorf("the last request was %.500s", last.Body)
			}
		})
	}
}
