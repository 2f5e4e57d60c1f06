package model

import (
	"errors"
	"math"
	"net"
	"net/http"
	"sync"

	"github.com/tidwall/gjson"

	"github.com/ofb-project/ofb/internal/config"
	"github.com/ofb-project/ofb/internal/record"
)

// meter works out what attempts cost, and may cost.
type meter struct {
	openRouter bool
	// prices stand in where a reply gives no cost. They are the user's, else the listing's, else nil.
	prices *record.Prices
	// ceiling is the most that the listing says the route may charge.
	ceiling ceiling

	mu      sync.Mutex
	dearest float64
}

// ceiling is a route's highest prices, and what it charges beside tokens.
type ceiling struct {
	prices               record.Prices
	perRequest, perImage float64
}

// charge returns what a response used.
func (m *meter) charge(r *response) record.Usage {
	usage := tokensIn(r.usage)
	counted := usage.PromptTokens+usage.CompletionTokens > 0
	cost, billed := amount(r.usage.Get("cost"))
	if r.usage.Get("is_byok").Bool() {
		// cost is then only OpenRouter's fee. Otherwise the upstream figure repeats it.
		upstream, known := amount(r.usage.Get("cost_details.upstream_inference_cost"))
		cost, billed = cost+upstream, known
	}
	usage.CostUSD = cost
	switch {
	case billed:
	case counted && m.prices != nil:
		usage.CostUSD += m.prices.Cost(usage)
	case m.prices != nil && m.prices.Input+m.prices.Output == 0:
	default:
		usage.CostUnknown = counted || !m.unbilled(r)
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.dearest = max(m.dearest, usage.CostUSD)
	return usage
}

// unbilled reports whether a response without usage is known to be free. An
// abandoned one is not: several providers finish it and charge for it.
func (m *meter) unbilled(r *response) bool {
	if r.status == 0 {
		return neverSent(r.broken)
	}
	if m.openRouter {
		return r.status != http.StatusOK || present(r.failure) || r.finish == "error"
	}
	return r.status != http.StatusOK && r.status != http.StatusRequestTimeout && r.status != http.StatusGatewayTimeout
}

// neverSent reports whether err came before there was a connection.
func neverSent(err error) bool {
	op, ok := errors.AsType[*net.OpError](err)
	return ok && (op.Op == "dial" || op.Op == "proxyconnect")
}

func amount(value gjson.Result) (usd float64, ok bool) {
	if value.Type != gjson.Number || !between(value.Num, 0, math.MaxFloat32) {
		return 0, false
	}
	return value.Num, true
}

func tokensIn(usage gjson.Result) record.Usage {
	count := func(path string) int { return int(min(max(usage.Get(path).Float(), 0), 1e9)) }
	u := record.Usage{
		PromptTokens:     count("prompt_tokens"),
		CompletionTokens: count("completion_tokens"),
		CachedTokens:     count("prompt_tokens_details.cached_tokens"),
		ReasoningTokens:  count("completion_tokens_details.reasoning_tokens"),
	}
	// Some servers leave reasoning out of the completion, and count it only in the total.
	u.CompletionTokens = max(u.CompletionTokens, count("total_tokens")-u.PromptTokens)
	return u
}

// WorstCase is the most that one attempt at prompt should use. It counts each
// byte of text as a token, which no tokenizer exceeds. A server may charge more
// than it lists, or list nothing, so the cost is at least twice the dearest attempt so far.
func (c *Client) WorstCase(prompt record.Prompt) record.Usage {
	body, _ := c.Request(prompt) // Ask reports the error, before it sends anything
	images := 0
	for _, message := range prompt.Messages {
		if message.Image != nil {
			images++
		}
	}
	worst := record.Usage{
		PromptTokens:     len(body) + config.TemplateTokens + images*config.ImageTokens,
		CompletionTokens: c.model.MaxOutputTokens,
	}
	m := &c.meter
	listed := m.ceiling.prices.Cost(worst) + m.ceiling.perRequest + float64(images)*m.ceiling.perImage
	m.mu.Lock()
	defer m.mu.Unlock()
	worst.CostUSD = max(listed, 2*m.dearest)
	switch {
	case m.prices != nil:
		worst.CostUSD = max(worst.CostUSD, m.prices.Cost(worst))
	case m.openRouter:
		worst.CostUSD = max(worst.CostUSD, record.Prices{Input: config.AssumedInputPrice, Output: config.AssumedOutputPrice}.Cost(worst))
	default:
		worst.CostUnknown = true
	}
	return worst
}

// Prices returns the user's prices, else the listed ones, else nil.
func (c *Client) Prices() *record.Prices { return c.meter.prices }
