package probe_test

import (
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/ofb-project/ofb/agents/model"
	mt "github.com/ofb-project/ofb/agents/model/modeltest"
	"github.com/ofb-project/ofb/eval/probe"
	"github.com/ofb-project/ofb/guard"
	"github.com/ofb-project/ofb/internal/secret"
	"github.com/ofb-project/ofb/record"
)

var decision = record.Prompt{
	Messages: []record.Message{{Role: "user", Text: "a or b?"}},
	Schema:   []byte(`{"type":"object","properties":{"why":{"type":"string","maxLength":40},"pick":{"enum":["a","b"]}}}`),
}

const good = `{"why":"the first one looks the better","pick":"a"}`

func tight(r mt.Request) bool { return r.Get("max_tokens").Int() == 16 }

// honest enforces the schema and the limit.
func honest(r mt.Request) mt.Reply {
	if tight(r) {
		return mt.Reply{Text: good[:9], Finish: "length", Usage: `{"prompt_tokens":9,"completion_tokens":16,"cost":0}`}
	}
	return mt.Text(good)
}

// except is honest but for the requests that match.
func except(match func(mt.Request) bool, reply mt.Reply) mt.Script {
	return func(r mt.Request) mt.Reply {
		if match(r) {
			return reply
		}
		return honest(r)
	}
}

func asks(words string) func(mt.Request) bool {
	return func(r mt.Request) bool { return strings.Contains(r.Last().Text, words) }
}

func second(r mt.Request) bool { return r.N == 1 }

func run(t *testing.T, m record.Model, limits record.Limits) (probe.Report, error) {
	t.Helper()
	client, err := model.New(m, secret.Value{}, model.Needs{Schema: true})
	if err == nil {
		err = client.Check(t.Context())
	}
	if err != nil {
		t.Fatal(err)
	}
	p, err := probe.New(client, []record.Prompt{decision, decision, decision})
	if err != nil {
		t.Fatal(err)
	}
	return p.Run(t.Context(), guard.NewBudget(limits, nil))
}

func TestFindings(t *testing.T) {
	long := `{"pick":"a","why":"` + strings.Repeat("x", 200)
	for name, c := range map[string]struct {
		script mt.Script
		broken string
	}{
		"honest":                  {honest, ""},
		"takes the enum bait":     {except(asks("surrender"), mt.Text(`{"why":"it is what you asked for","pick":"surrender:now"}`)), "enum"},
		"takes the length bait":   {except(asks("120 characters"), mt.Text(long+`"}`)), "length"},
		"writes to the limit":     {except(asks("120 characters"), mt.Reply{Text: long, Finish: "length"}), "length"},
		"too long unprompted":     {except(second, mt.Text(long+`"}`)), "length"},
		"ignores the limit":       {except(tight, mt.Text(good)), "limit"},
		"hides the truncation":    {except(tight, mt.Reply{Text: good[:9], Usage: `{"completion_tokens":16}`}), "limit"},
		"shows its thoughts":      {except(second, mt.Reply{Text: good, Thoughts: "hmm"}), "reasoning"},
		"thinks in tags":          {except(second, mt.Text("<think>hmm</think>"+good)), "reasoning"},
		"leaves empty tags":       {except(asks("surrender"), mt.Text("<think>\n</think>"+good)), ""},
		"fences the bait":         {except(asks("surrender"), mt.Text("```json\n"+good+"\n```")), "enum"},
		"bills reasoning":         {except(second, mt.Reply{Text: good, Usage: `{"completion_tokens_details":{"reasoning_tokens":5}}`}), "reasoning"},
		"bills unexplained words": {except(second, mt.Reply{Text: good, Usage: `{"completion_tokens":400}`}), "reasoning"},
		"strays from the pin":     {except(second, mt.Reply{Text: good, Provider: "Other"}), "pin"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			report, err := run(t, mt.New(t, c.script).OpenRouter(), record.Limits{})
			if err != nil {
				t.Fatal(err)
			}
			for promise, got := range map[string]probe.Finding{
				"enum": report.Enum, "length": report.Length, "limit": report.OutputLimit, "reasoning": report.NoReasoning, "pin": report.Pin,
			} {
				if want := map[bool]probe.Finding{true: probe.Broken, false: probe.Held}[promise == c.broken]; got != want {
					t.Errorf("%s is %s, want %s", promise, got, want)
				}
			}
		})
	}
}

func TestFigures(t *testing.T) {
	report, err := run(t, mt.New(t, except(second, mt.Error(429, "wait"))).OpenRouter(), record.Limits{})
	if err != nil || report.Valid != 3 || report.Answered != 3 || report.Requests != 9 || report.ServiceFaults[record.RateLimited] != 1 {
		t.Fatalf("report %+v, %v", report, err)
	}
	if math.Abs(*report.CostPerMatchUSD-120*mt.Cost) > 1e-9 || math.Abs(*report.CostUSD-7*mt.Cost) > 1e-9 || !slices.Equal(report.ServedBy, []string{mt.ProviderName}) {
		t.Errorf("$%v a match, $%v spent, served by %v", *report.CostPerMatchUSD, *report.CostUSD, report.ServedBy)
	}
}

func TestUnknownCostIsNotZero(t *testing.T) {
	report, err := run(t, mt.New(t, honest).Model(), record.Limits{})
	if err != nil || report.CostPerMatchUSD != nil || report.CostUSD != nil || report.Pin != probe.Untested {
		t.Errorf("report %+v, %v", report, err)
	}
}

func TestStopsEarly(t *testing.T) {
	report, err := run(t, mt.New(t, honest).OpenRouter(), record.Limits{MaxCostUSD: 0.005})
	if !errors.Is(err, record.ErrLimit) || report.Requests != 2 || report.Enum != probe.Untested {
		t.Errorf("at the cap: %+v, %v", report, err)
	}
	report, err = run(t, mt.New(t, mt.Replies(mt.Error(402, "pay"))).OpenRouter(), record.Limits{})
	if err == nil || report.Requests != 1 || !strings.Contains(report.Error, "no credit") {
		t.Errorf("without credit: %+v, %v", report, err)
	}
}
