// Package model calls a language model through OpenRouter or another
// OpenAI-compatible server. It makes one attempt at a time, and says what the
// attempt cost and whose fault a failure was. Retries are the loop's.
package model

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"

	"github.com/ofb-project/ofb/internal/config"
	"github.com/ofb-project/ofb/internal/record"
	"github.com/ofb-project/ofb/internal/secret"
)

const completionsPath = "chat/completions"

// Client calls one model at one endpoint. After Check it is safe for concurrent use.
type Client struct {
	model record.Model
	needs Needs
	base  *url.URL
	api   openai.Client
	keyed bool
	// route is the pinned provider's entry in OpenRouter's listing, if there is one.
	route   Route
	dialect dialect
	meter   meter
}

// New returns a client without contacting anyone. Call Check before spending.
func New(m record.Model, key secret.Value, needs Needs) (*Client, error) {
	m, err := WithDefaults(m, needs)
	if err != nil {
		return nil, err
	}
	base, err := parseBaseURL(m.BaseURL)
	if err != nil {
		return nil, err
	}
	c := &Client{model: m, needs: needs, base: base, keyed: !key.Empty()}
	// Not openai.NewClient, which would send keys and headers from OPENAI_* variables to any host.
	c.api.Options = []option.RequestOption{
		option.WithBaseURL(m.BaseURL + "/"),
		option.WithAPIKey(key.Reveal()),
		option.WithMaxRetries(0),
		option.WithHTTPClient(&http.Client{
			CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		}),
		option.WithMiddleware(capBody),
	}
	c.dialect.quirks.completionTokens = within(base, "openai.com", "azure.com")
	c.meter.prices = m.Prices
	c.meter.openRouter = m.API == record.OpenRouter
	return c, nil
}

// Model returns the settings in force, defaults included.
func (c *Client) Model() record.Model { return c.model }

func capBody(req *http.Request, next option.MiddlewareNext) (*http.Response, error) {
	res, err := next(req)
	if err == nil {
		res.Body = struct {
			io.Reader
			io.Closer
		}{io.LimitReader(res.Body, config.MaxResponseBytes), res.Body}
	}
	return res, err
}

// send returns any response that came, whatever its status. The caller closes its body.
func (c *Client) send(ctx context.Context, method, path string, body any) (*http.Response, error) {
	var res *http.Response
	err := c.api.Execute(ctx, method, path, body, &res)
	if res != nil {
		return res, nil //nolint:nilerr // the library's error drops the body of a reply that is not shaped like OpenAI's
	}
	return nil, err
}

// Ask makes one attempt. A failed attempt has a Fault. If ctx ends, Ask returns
// its cause along with the attempt, which may have cost money.
func (c *Client) Ask(ctx context.Context, prompt record.Prompt) (record.Attempt, error) {
	return c.AskWithin(ctx, prompt, c.model.MaxOutputTokens)
}

// AskWithin is Ask with another limit on output tokens.
func (c *Client) AskWithin(ctx context.Context, prompt record.Prompt, limit int) (record.Attempt, error) {
	q := c.dialect.current()
	sent, err := c.body(prompt, limit, q, inline)
	if err != nil {
		return record.Attempt{}, fmt.Errorf("build request: %w", err)
	}
	stored, err := c.body(prompt, limit, q, byHash)
	if err != nil {
		return record.Attempt{}, fmt.Errorf("build request: %w", err)
	}

	r := c.exchange(ctx, sent)
	attempt := record.Attempt{
		Called:       true,
		Request:      secret.RedactJSON(string(stored)),
		Response:     clip(secret.Redact(r.raw.String()), config.StoredResponseBytes),
		Provider:     oneLine(r.provider),
		Model:        oneLine(r.model),
		LatencyMS:    milliseconds(time.Since(r.started)),
		FirstTokenMS: r.firstTokenMS,
		Usage:        c.meter.charge(r),
	}
	if c.model.API == record.OpenAI {
		attempt.Provider = c.base.Host
	}
	attempt.Reply, attempt.Thoughts = r.reply(len(prompt.Schema) > 0)
	if attempt.Fault = c.judge(r, attempt.Reply, q); attempt.Fault != nil {
		// Half a tool call must not enter the conversation, nor a flood of text the retry.
		attempt.Reply = record.Reply{Text: clip(attempt.Reply.Text, config.FaultyReplyBytes)}
	}
	if ctx.Err() != nil && r.broken != nil {
		return attempt, context.Cause(ctx)
	}
	return attempt, nil
}

// exchange sends body and reads the whole response within the timeout.
func (c *Client) exchange(ctx context.Context, body []byte) *response {
	ctx, cancel := context.WithTimeout(ctx, c.timeout())
	defer cancel()
	r := &response{started: time.Now()}
	res, err := c.send(ctx, http.MethodPost, completionsPath, body)
	if err != nil {
		r.broken = err
	} else {
		r.read(res)
		_ = res.Body.Close()
	}
	r.timedOut = r.broken != nil && ctx.Err() != nil
	return r
}

func (c *Client) timeout() time.Duration {
	return time.Duration(c.model.TimeoutS * float64(time.Second))
}

func milliseconds(d time.Duration) float64 { return float64(d.Microseconds()) / 1000 }

// clip keeps the start and the end of a long text, as valid UTF-8.
func clip(text string, limit int) string {
	if len(text) > limit {
		text = fmt.Sprintf("%s\n[%d bytes left out]\n%s", text[:limit/2], len(text)-limit, text[len(text)-limit/2:])
	}
	return strings.ToValidUTF8(text, "\uFFFD")
}
