package model

import (
	"errors"
	"net"
	"net/http"
	"net/url"
	"sync"
	"time"

	"github.com/ofb-project/ofb/agents/model/api"
	"github.com/ofb-project/ofb/agents/model/prices"
	"github.com/ofb-project/ofb/record"
)

const (
	// templateTokens covers what a server wraps around the messages.
	templateTokens = 512
	// imageTokens is set aside for each image.
	imageTokens = 8192
	// assumedInputPrice and assumedOutputPrice, in dollars per million tokens,
	// stand in when an OpenRouter gateway lists no prices.
	assumedInputPrice  = 5.0
	assumedOutputPrice = 30.0
)

// meter works out what attempts cost, and may cost.
type meter struct {
	// rates stand in where a reply gives no cost. They are nil if none are known.
	rates  prices.Schedule
	source string
	// route is OpenRouter's listing, which says the most that may be charged whatever the user's prices.
	route Route

	mu      sync.Mutex
	highest float64
}

// ratesOf returns the user's prices, else the listed ones, and says which. A
// gateway that speaks a maker's own API is taken to pass on that maker's prices.
func ratesOf(m record.Model, base *url.URL) (rates prices.Schedule, source string) {
	if m.Prices != nil {
		return prices.Schedule{{Prices: *m.Prices}}, "given"
	}
	rates = prices.Find(base.Hostname(), m.Name)
	if home, err := url.Parse(apis[m.API].home); rates == nil && err == nil {
		rates = prices.Find(home.Hostname(), m.Name)
	}
	if rates == nil {
		return nil, ""
	}
	return rates, prices.Source()
}

// Prices returns those of an ordinary request now, or nil if none are known.
func (c *Client) Prices() *record.Prices {
	if c.meter.rates == nil {
		return nil
	}
	return new(c.meter.rates.At(time.Now(), 0))
}

// Unbounded reports whether calls may cost money that no limit can see: a hosted model has no known price.
func (c *Client) Unbounded() bool {
	return c.meter.rates == nil && c.model.API != record.OpenRouter && !isLocal(c.base)
}

// charge returns what a response used.
func (m *meter) charge(r *response, openRouter bool) record.Usage {
	usage := r.Usage
	used := usage.PromptTokens+usage.CompletionTokens > 0
	switch {
	case r.Billed:
	case used && m.rates != nil:
		usage.CostUSD += m.rates.At(time.Now().Add(-r.took), usage.PromptTokens).Cost(usage)
		usage.CostUnknown = !r.Counted
	case m.rates != nil && m.rates[0].Input+m.rates[0].Output == 0:
	default:
		usage.CostUnknown = used || !unbilled(r, openRouter)
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.highest = max(m.highest, usage.CostUSD)
	return usage
}

// unbilled reports whether a response without usage is known to be free. An
// abandoned one is not: several providers finish it and charge for it.
func unbilled(r *response, openRouter bool) bool {
	if r.status == 0 {
		return neverSent(r.broken)
	}
	if openRouter {
		return r.failed() || r.Stop == api.Aborted
	}
	late := r.status == http.StatusRequestTimeout || r.status == http.StatusGatewayTimeout || r.status == 524 // Cloudflare's
	return r.status != http.StatusOK && !late && errorOf(r).stop() == api.NoStop
}

// neverSent reports whether err came before there was a connection.
func neverSent(err error) bool {
	op, ok := errors.AsType[*net.OpError](err)
	return ok && (op.Op == "dial" || op.Op == "proxyconnect")
}

// worstCase counts each byte of text as a token, which no tokenizer exceeds. A server may charge
// more than it lists, or list nothing, so the cost is at least twice the costliest attempt so far.
func (m *meter) worstCase(r api.Request, size int) record.Usage {
	images := 0
	for _, message := range r.Messages {
		if message.Image != nil {
			images++
		}
	}
	worst := record.Usage{PromptTokens: size + templateTokens + images*imageTokens, CompletionTokens: r.MaxOutputTokens}
	now := time.Now()
	m.mu.Lock()
	defer m.mu.Unlock()
	listed := m.route.rates.Most(now, worst) + m.route.perRequest + float64(images)*m.route.perImage
	worst.CostUSD = max(listed, m.rates.Most(now, worst), 2*m.highest)
	if m.rates == nil && r.Model.API == record.OpenRouter {
		worst.CostUSD = max(worst.CostUSD, record.Prices{Input: assumedInputPrice, Output: assumedOutputPrice}.Cost(worst))
	} else {
		worst.CostUnknown = m.rates == nil
	}
	return worst
}
