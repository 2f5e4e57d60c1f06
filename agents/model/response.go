package model

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/openai/openai-go/v3/packages/ssestream"
	"github.com/tidwall/gjson"

	"github.com/ofb-project/ofb/agents/model/api"
	"github.com/ofb-project/ofb/internal/secret"
	"github.com/ofb-project/ofb/record"
)

// StoredResponseBytes is how much of a response is kept: its start and its end.
const StoredResponseBytes = 256 << 10

// transport follows no redirect, which would take the key along. No SDK sends
// for ofb: each would retry by itself, and add keys from the environment.
var transport = &http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}

// response is what came back from one request.
type response struct {
	api.Response
	status int // 0 if no response came
	header http.Header
	raw    strings.Builder
	// broken is why the connection failed.
	broken   error
	timedOut bool
	took     time.Duration

	events []string
	// arrivals has the time of each event.
	arrivals []time.Duration
	// ended is set by [DONE], or by a whole JSON body from a server that does not stream.
	ended bool
	// garbled is set if an event before the last was not JSON.
	garbled bool
}

// exchange sends a request and reads the whole response within the timeout.
func (c *Client) exchange(ctx context.Context, method, url string, body []byte, timeout time.Duration) *response {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	r, started := new(response), time.Now()
	req, err := http.NewRequestWithContext(ctx, method, url, bytes.NewReader(body))
	if err != nil {
		return &response{broken: err}
	}
	req.Header = c.endpoint.Header.Clone()
	req.Header.Set("User-Agent", "ofb")
	if body != nil {
		req.Header.Set("Content-Type", "application/json")
	}
	res, err := transport.Do(req)
	if r.broken = err; err == nil {
		r.status, r.header = res.StatusCode, res.Header
		r.read(io.LimitReader(res.Body, maxResponseBytes), started)
		_ = res.Body.Close()
	}
	r.took, r.timedOut = time.Since(started), r.broken != nil && ctx.Err() != nil
	return r
}

func (r *response) read(body io.Reader, started time.Time) {
	body = io.TeeReader(body, &r.raw)
	if r.status != http.StatusOK {
		_, _ = io.Copy(io.Discard, body) // the status says enough if the rest is lost
		return
	}
	add := func(event string) {
		r.events, r.arrivals = append(r.events, event), append(r.arrivals, time.Since(started))
	}
	// The blank line flushes a last event that the server left open.
	stream := ssestream.NewDecoder(&http.Response{Body: io.NopCloser(io.MultiReader(body, strings.NewReader("\n\n")))})
	for torn := false; stream.Next(); {
		data := strings.TrimSpace(string(stream.Event().Data))
		switch r.garbled = r.garbled || torn; {
		case data == "[DONE]":
			r.ended = true
			return
		case gjson.Valid(data):
			add(data)
		case data != "":
			torn = true
		}
	}
	if r.broken = stream.Err(); r.broken == nil && gjson.Valid(r.raw.String()) {
		// To Array, an object is a list of one.
		for _, whole := range gjson.Parse(r.raw.String()).Array() {
			add(whole.Raw)
		}
		r.ended = true
	}
}

// decode reads the events, or the error that came in their place.
func (r *response) decode(a api.API) {
	if r.status == http.StatusOK {
		r.Response = a.Decode(r.events)
		r.Complete = r.Complete || r.ended && r.Begun && r.FirstOutput > 0
		r.Counted = r.Counted || r.ended && r.Usage.PromptTokens+r.Usage.CompletionTokens > 0
	} else if r.status != 0 {
		r.Failure = errorIn(r.raw.String())
	}
}

// errorIn finds the error in the body of a failed request, however the server wraps it.
func errorIn(body string) gjson.Result {
	if !gjson.Valid(body) {
		return gjson.Result{Type: gjson.String, Str: body, Raw: body}
	}
	for _, path := range []string{"error", "0.error"} {
		if e := gjson.Get(body, path); e.Type != gjson.Null {
			return e
		}
	}
	return gjson.Parse(body)
}

func (r *response) failed() bool {
	return r.status != 0 && (r.status != http.StatusOK || r.Failure.Exists())
}

// stored is the body as it is kept. An error may quote the key; a reply can only hold it if it is no ordinary word.
func (r *response) stored() string {
	if r.failed() {
		return secret.Redact(clip(r.raw.String(), StoredResponseBytes))
	}
	return secret.Unmistakable().Redact(clip(r.raw.String(), StoredResponseBytes))
}

func (r *response) provider() string {
	if n := len(r.Providers); n > 0 {
		return r.Providers[n-1]
	}
	return r.Failure.Get("metadata.provider_name").String()
}

func (r *response) firstTokenMS() *float64 {
	if r.FirstOutput == 0 {
		return nil
	}
	return new(milliseconds(r.arrivals[r.FirstOutput-1]))
}

// reply returns what the model said. Its reasoning stands in for an answer in JSON that is missing.
func (r *response) reply(wantJSON bool) record.Reply {
	clean := func(text string) string {
		return secret.Unmistakable().Redact(strings.ToValidUTF8(strings.TrimSpace(text), "\uFFFD"))
	}
	reply := record.Reply{Text: clean(cmp.Or(r.Text, r.Failure.Get("failed_generation").Str))}
	if echo := string(r.Echo); echo != "" && secret.Unmistakable().Redact(echo) == echo {
		reply.Echo = r.Echo
	}
	for _, call := range r.Calls {
		reply.Calls = append(reply.Calls, record.ToolCall{ID: cmp.Or(call.ID, "call_"+rand.Text()), Name: call.Name, Arguments: cmp.Or(clean(call.Arguments), "{}")})
	}
	if wantJSON && reply.Text == "" && reply.Calls == nil {
		reply.Thoughts, reply.Echo = clean(r.Thoughts), nil
	}
	return reply
}
