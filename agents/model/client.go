// Package model calls a language model through any of five APIs. It makes one
// attempt at a time, and says what the attempt cost and whose fault a failure
// was. Retries are the loop's.
package model

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/ofb-project/ofb/agents/model/api"
	"github.com/ofb-project/ofb/internal/secret"
	"github.com/ofb-project/ofb/record"
)

const (
	// storedThoughtBytes is how much reasoning is kept for reading.
	storedThoughtBytes = 64 << 10
	// FaultyReplyBytes is how much of a faulty reply is shown to the model again.
	FaultyReplyBytes = 2 << 10
)

// Client calls one model at one endpoint. After Check it is safe for concurrent
// use, and runs that share it settle on one level of reasoning.
type Client struct {
	model    record.Model
	needs    Needs
	base     *url.URL
	api      api.API
	endpoint api.Endpoint
	keyed    bool
	keyName  string
	confined bool
	// route is the pinned provider's entry in OpenRouter's listing, if there is one.
	route Route
	fit   fit
	meter meter
}

// New returns a client without contacting anyone. Call Check before spending.
func New(m record.Model, key secret.Value, needs Needs) (*Client, error) {
	m, err := Clean(m)
	if err != nil {
		return nil, err
	}
	c := &Client{model: m, needs: needs, api: apis[m.API].API, keyed: !key.Empty(), keyName: anyServerKey}
	c.base, _ = parseBaseURL(m.BaseURL) // Clean has parsed it
	c.endpoint = c.api.Endpoint(m, key.Reveal())
	c.meter.rates, c.meter.source = ratesOf(m, c.base)
	return c, c.start(c.api.Abilities(nil))
}

// Model returns what the user asked for, with what has been settled so far.
func (c *Client) Model() record.Model {
	m := c.model
	m.Settled = new(c.fit.current())
	return m
}

// Request returns the body that Ask would send for prompt, with each image's data replaced by its hash.
func (c *Client) Request(prompt record.Prompt) ([]byte, error) {
	_, stored, err := encode(c.api, api.NewRequest(c.model, prompt, c.fit.current()))
	return stored, err
}

func encode(a api.API, r api.Request) (sent, stored []byte, err error) {
	if sent, err = a.Encode(r); err != nil {
		return nil, nil, fmt.Errorf("build request: %w", err)
	}
	stored = sent
	for _, m := range r.Messages {
		if m.Image != nil && len(m.Image.PNG) > 0 {
			for _, data := range []string{api.DataURL(m.Image), api.Base64(m.Image)} {
				stored = bytes.ReplaceAll(stored, []byte(`"`+data+`"`), []byte(`"sha256:`+m.Image.Hash+`"`))
			}
		}
	}
	return sent, stored, nil
}

// Call is one attempt that is ready to be made.
type Call struct {
	// Worst is the most that it should use.
	Worst record.Usage

	client       *Client
	request      api.Request
	sent, stored []byte
	// ownLimit is set if the output limit must not change.
	ownLimit bool
}

// Prepare builds an attempt at prompt. A limit other than 0 replaces that on output tokens.
func (c *Client) Prepare(prompt record.Prompt, limit int) (call Call, err error) {
	settled := c.fit.current()
	settled.MaxOutputTokens = cmp.Or(limit, settled.MaxOutputTokens)
	call = Call{client: c, request: api.NewRequest(c.model, prompt, settled), ownLimit: limit+c.model.MaxOutputTokens > 0}
	call.sent, call.stored, err = encode(c.api, call.request)
	call.request.Settled = settled
	call.Worst = c.meter.worstCase(call.request, len(call.stored))
	return call, err
}

// WorstCase is the most that an attempt at prompt should use now.
func (c *Client) WorstCase(prompt record.Prompt) record.Usage {
	call, _ := c.Prepare(prompt, 0) // whoever makes the attempt hears of the error
	return call.Worst
}

// Ask is Prepare and Send.
func (c *Client) Ask(ctx context.Context, prompt record.Prompt) (record.Attempt, error) {
	call, err := c.Prepare(prompt, 0)
	if err != nil {
		return record.Attempt{}, err
	}
	return call.Send(ctx)
}

// Send makes the attempt. A failed one has a Fault. If ctx ends, Send returns
// its cause along with the attempt, which may have cost money.
func (call Call) Send(ctx context.Context) (record.Attempt, error) {
	c, sent := call.client, call.request.Settled
	r := c.exchange(ctx, http.MethodPost, c.endpoint.Call, call.sent, seconds(sent.TimeoutS))
	r.decode(c.api)
	attempt := record.Attempt{
		Called: true, Request: string(call.stored), Sent: &sent, Response: r.stored(),
		Reply: r.reply(len(call.request.Schema) > 0), Thoughts: clip(secret.Unmistakable().Redact(strings.TrimSpace(r.Thoughts)), storedThoughtBytes),
		Provider: c.base.Host, Model: oneLine(r.Model),
		LatencyMS: milliseconds(r.took), FirstTokenMS: r.firstTokenMS(), Usage: c.meter.charge(r, c.model.API == record.OpenRouter),
	}
	if c.model.API == record.OpenRouter {
		attempt.Provider = oneLine(r.provider())
	}
	if ctx.Err() != nil && r.broken != nil && !r.Complete {
		attempt.Reply = record.Reply{}
		return attempt, context.Cause(ctx)
	}
	if attempt.Fault = call.judge(r, attempt.Reply); attempt.Fault != nil {
		attempt.Reply = faulty(attempt.Reply)
	}
	return attempt, nil
}

// faulty keeps half a tool call out of the conversation, and a flood of text out of the retry.
func faulty(reply record.Reply) record.Reply {
	return record.Reply{Text: clip(reply.Text, FaultyReplyBytes)}
}

func seconds(s float64) time.Duration      { return time.Duration(s * float64(time.Second)) }
func milliseconds(d time.Duration) float64 { return float64(d.Microseconds()) / 1000 }

const leftOut = " bytes left out]\n"

// clip keeps the start and the end of a long text, as valid UTF-8.
func clip(text string, limit int) string {
	if len(text) > limit {
		text = fmt.Sprintf("%s\n[%d%s%s", text[:limit/2], len(text)-limit, leftOut, text[len(text)-limit/2:])
	}
	return strings.ToValidUTF8(text, "\uFFFD")
}
