package model_test

import (
	"context"
	"errors"
	"io"
	"math"
	"net/http"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/ofb-project/ofb/agents/model"
	mt "github.com/ofb-project/ofb/agents/model/modeltest"
	"github.com/ofb-project/ofb/internal/secret"
	"github.com/ofb-project/ofb/record"
)

const (
	answer  = `{"pick":"a"}`
	unknown = -1 // as a cost
	half    = `{"provider":"Acme Inference","choices":[{"delta":{"content":"{\"pi"}}]}`
	whole   = `{"provider":"Acme Inference","choices":[{"finish_reason":"stop","message":{"content":"{\"pick\":\"a\"}"}}],"usage":{"prompt_tokens":9,"cost":0.5}}`
)

var question = record.Prompt{
	Instructions: "Pick one.",
	Messages:     []record.Message{{Role: "user", Text: "a or b?"}},
	Schema:       []byte(`{"type":"object","properties":{"why":{"type":"string","maxLength":9},"pick":{"enum":["a","b"]}}}`),
}

func connect(t *testing.T, m record.Model) *model.Client {
	t.Helper()
	c, err := model.New(m, secret.Value{}, model.Needs{Schema: true})
	if err == nil {
		err = c.Check(t.Context())
	}
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func ask(t *testing.T, c *model.Client, prompt record.Prompt) record.Attempt {
	t.Helper()
	attempt, err := c.Ask(t.Context(), prompt)
	if err != nil {
		t.Fatal(err)
	}
	return attempt
}

func wantCost(t *testing.T, usage record.Usage, want float64) {
	t.Helper()
	if usage.CostUnknown != (want == unknown) || math.Abs(usage.CostUSD-max(want, 0)) > 1e-12 {
		t.Errorf("cost %v (unknown: %v), want %v", usage.CostUSD, usage.CostUnknown, want)
	}
}

func wantFault(t *testing.T, got *record.Fault, party record.Party, code string) {
	t.Helper()
	if got == nil || got.Party != party || got.Code != code {
		t.Fatalf("fault %+v, want %s by %s", got, code, party)
	}
}

func TestRepliesThatAreAccepted(t *testing.T) {
	megabyte := strings.Repeat(" \n", 1<<19)
	for name, c := range map[string]struct {
		reply mt.Reply
		cost  float64
	}{
		"plain":                       {mt.Text(answer), mt.Cost},
		"content as a list":           {mt.Body(200, `{"choices":[{"finish_reason":"stop","message":{"content":[{"type":"text","text":"{\"pick\":\"a\"}"}]}}]}`), unknown},
		"whitespace in reply":         {mt.Text(megabyte + answer), mt.Cost},
		"not streamed":                {mt.Body(200, whole), 0.5},
		"whitespace then JSON":        {mt.Body(200, megabyte+whole), 0.5},
		"null error":                  {mt.Events(`{"error":null,"choices":[{"finish_reason":"stop","delta":{"content":"{\"pick\":\"a\"}"}}]}`, "[DONE]"), unknown},
		"CRLF and an open last event": {mt.Body(200, "data: "+strings.Replace(whole, "message", "delta", 1)+"\r\n\r\ndata: [DONE]"), 0.5},
	} {
		t.Run(name, func(t *testing.T) {
			got := ask(t, connect(t, mt.New(t, mt.Replies(c.reply)).OpenRouter()), question)
			if got.Fault != nil || got.Reply.Text != answer {
				t.Fatalf("reply %q, fault %+v", got.Reply.Text, got.Fault)
			}
			wantCost(t, got.Usage, c.cost)
			if len(got.Response) > model.StoredResponseBytes+100 || got.FirstTokenMS == nil || *got.FirstTokenMS > got.LatencyMS {
				t.Errorf("%d bytes kept, first token at %v of %v ms", len(got.Response), got.FirstTokenMS, got.LatencyMS)
			}
		})
	}
}

func failure(status int, e string) mt.Reply { return mt.Body(status, `{"error":`+e+`}`) }

func reset(w http.ResponseWriter, r *http.Request) {
	mt.Events(half).Raw(w, r)
	panic(http.ErrAbortHandler)
}

func flood(w http.ResponseWriter, _ *http.Request) {
	for line := strings.Repeat(" ", 1<<16) + "\n"; ; {
		if _, err := io.WriteString(w, line); err != nil {
			return
		}
	}
}

func TestFaults(t *testing.T) {
	const agent, service, setup = record.ByAgent, record.ByService, record.BySetup
	for name, c := range map[string]struct {
		reply mt.Reply
		party record.Party
		code  string
		cost  float64
	}{
		"empty":                 {mt.Text(""), agent, model.EmptyReply, mt.Cost},
		"only whitespace":       {mt.Text(strings.Repeat(" ", 1<<20)), agent, model.EmptyReply, mt.Cost},
		"truncated":             {mt.Reply{Text: `{"pi`, Finish: "length"}, agent, model.Truncated, mt.Cost},
		"reasoned to the limit": {mt.Reply{Thoughts: "hmm", Finish: "length"}, agent, model.Truncated, mt.Cost},
		"truncated call":        {mt.Reply{Calls: mt.Call("f", `{"a`).Calls, Finish: "length"}, agent, model.Truncated, mt.Cost},
		"flood of text":         {mt.Text(strings.Repeat("é", 1<<20)), agent, model.Truncated, mt.Cost},
		"refusal":               {mt.Reply{Refusal: "I won't."}, agent, model.Refusal, mt.Cost},
		"filtered":              {mt.Reply{Text: answer, Finish: "content_filter"}, agent, model.Refusal, mt.Cost},
		"refusal as 400":        {failure(400, `{"message":"no","metadata":{"error_type":"refusal"}}`), agent, model.Refusal, 0},
		"llama.cpp parser":      {mt.Events(`{"error":{"code":500,"message":"Failed to parse input at pos 7"}}`), agent, record.InvalidJSON, 0},

		"429":                    {mt.Error(429, "slow down"), service, record.RateLimited, 0},
		"429 from a shared pool": {failure(429, `{"message":"Provider returned error","metadata":{"raw":"insufficient_quota","is_byok":false}}`), service, record.RateLimited, 0},
		"429 worded as quota":    {mt.Body(429, `[{"error":{"message":"You exceeded your current quota. Please retry in 9s."}}]`), service, record.RateLimited, 0},
		"402 in flight":          {failure(402, `{"message":"wait","metadata":{"limit_source":"openrouter_in_flight_budget"}}`), service, record.RateLimited, 0},
		"500":                    {mt.Error(500, "oops"), service, model.ServerError, 0},
		"502 as HTML":            {mt.Body(502, "<h1>Bad gateway</h1>"), service, model.ServerError, 0},
		"retryable 404":          {failure(404, `{"http_status":404,"availability":{"code":"no_endpoints","retryable":true}}`), service, model.ServerError, 0},
		"error in a 200":         {failure(200, `{"code":502,"message":"upstream"}`), service, model.ServerError, 0},
		"error in a choice":      {mt.Body(200, `{"choices":[{"finish_reason":"error","error":{"code":429}}]}`), service, record.RateLimited, 0},
		"error with usage":       {mt.Events(half, `{"error":{"code":"server_error"},"usage":{"cost":0.25}}`, "[DONE]"), service, model.ServerError, 0.25},
		"finish error":           {mt.Reply{Text: answer, Finish: "error", Usage: "null"}, service, model.ServerError, 0},
		"no choices":             {mt.Body(200, `{"choices":[],"usage":{"prompt_tokens":9,"cost":0.125}}`), service, model.BadResponse, 0.125},
		"no choices, streamed":   {mt.Events(`{"id":"gen-1"}`, "[DONE]"), service, model.BadResponse, unknown},
		"cold start":             {mt.Events(`{"choices":[{"delta":{"content":""}}]}`, "[DONE]"), service, model.BadResponse, unknown},
		"garbled event":          {mt.Events(half, `{"choi`, "[DONE]"), service, model.BadResponse, unknown},
		"body of whitespace":     {mt.Body(200, strings.Repeat(" ", 1<<20)), service, model.BadResponse, unknown},
		"endless body":           {mt.Reply{Raw: flood}, service, model.BadResponse, unknown},
		"no [DONE]":              {mt.Reply{Text: answer, Cut: true}, service, model.CutStream, unknown},
		"connection reset":       {mt.Reply{Raw: reset}, service, model.CutStream, unknown},
		"another provider":       {mt.Reply{Text: answer, Provider: "Acme Cloud"}, service, model.WrongProvider, mt.Cost},

		"401":                  {mt.Error(401, "no auth"), setup, model.BadKey, 0},
		"402":                  {mt.Error(402, "pay"), setup, model.NoCredit, 0},
		"402 in a 200":         {mt.Events(`{"error":{"code":402,"message":"pay"}}`), setup, model.NoCredit, 0},
		"429 for spent credit": {failure(429, `{"message":"See your plan.","type":"insufficient_quota","code":"insufficient_quota"}`), setup, model.NoCredit, 0},
		"429 for own key":      {failure(429, `{"metadata":{"raw":"{\"code\":\"insufficient_quota\"}","is_byok":true}}`), setup, model.NoCredit, 0},
		"403":                  {mt.Error(403, "region"), setup, model.Forbidden, 0},
		"unknown model":        {mt.Error(400, "acme/x is not a valid model ID"), setup, model.UnknownModel, 0},
		"unfit pin":            {mt.Error(404, "No endpoints found"), setup, model.NoRoute, 0},
		"mandatory reasoning":  {mt.Error(400, "Reasoning is mandatory for this endpoint and cannot be disabled."), setup, model.BadRequest, 0},
		"context":              {failure(400, `{"message":"too long","type":"exceed_context_size_error"}`), setup, model.ContextOverflow, 0},
		"llama.cpp, no images": {mt.Error(500, "image input is not supported - hint: mmproj"), setup, model.BadRequest, 0},
	} {
		t.Run(name, func(t *testing.T) {
			server := mt.New(t, mt.Replies(c.reply))
			m := server.OpenRouter()
			m.MaxOutputTokens, m.Reasoning = 512, "none"
			got := ask(t, connect(t, m), question)
			wantFault(t, got.Fault, c.party, c.code)
			wantCost(t, got.Usage, c.cost)
			if n := len(server.Requests()); n != 1 || !got.Called {
				t.Errorf("%d requests for one attempt", n)
			}
			if len(got.Reply.Calls) > 0 || len(got.Reply.Text) > model.FaultyReplyBytes+100 || !utf8.ValidString(got.Reply.Text) {
				t.Errorf("the retry would carry %d calls and %d bytes", len(got.Reply.Calls), len(got.Reply.Text))
			}
		})
	}
}

func TestNoCutOfAStreamIsAcceptedUntilTheReplyIsWhole(t *testing.T) {
	for api, last := range map[string]string{record.OpenAI: `"stop"`, record.Responses: "response.completed", record.Anthropic: "end_turn", record.Gemini: "STOP"} {
		stream := ask(t, connect(t, mt.New(t, mt.Replies(mt.Text(answer))).Speaking(api)), question).Response
		end := strings.LastIndex(stream, last)
		end += strings.Index(stream[end:], "\n")
		c := connect(t, mt.New(t, func(r mt.Request) mt.Reply { return mt.Body(200, stream[:r.N]) }).Speaking(api))
		for n := range len(stream) + 1 {
			got := ask(t, c, question)
			if n < end && (got.Fault == nil || got.Fault.Party != record.ByService) || n >= end && (got.Fault != nil || got.Reply.Text != answer) {
				t.Fatalf("%s cut after %d bytes, whole after %d: %q, fault %+v", api, n, end, got.Reply.Text, got.Fault)
			}
		}
	}
}

func TestTimeoutCoversTheWholeStream(t *testing.T) {
	for _, reply := range []mt.Reply{mt.KeepAlive(), {Delay: time.Hour}} {
		m := mt.New(t, mt.Replies(reply)).OpenRouter()
		m.TimeoutS = 0.3
		got := ask(t, connect(t, m), question)
		wantFault(t, got.Fault, record.ByService, model.Timeout)
		wantCost(t, got.Usage, unknown)
	}
}

func TestServerThatWentAwayCostsNothing(t *testing.T) {
	server := mt.Start(nil)
	c, err := model.New(server.Model(), secret.Value{}, model.Needs{})
	if err != nil {
		t.Fatal(err)
	}
	server.Close()
	got := ask(t, c, question)
	wantFault(t, got.Fault, record.ByService, model.Unreachable)
	wantCost(t, got.Usage, 0)
	if err := c.Check(t.Context()); err == nil || !strings.Contains(err.Error(), "server is running") {
		t.Errorf("Check = %v", err)
	}
}

func TestInterruptKeepsTheAttempt(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	server := mt.New(t, func(mt.Request) mt.Reply { cancel(); return mt.KeepAlive() })
	got, err := connect(t, server.Model()).Ask(ctx, question)
	if !errors.Is(err, context.Canceled) || !got.Called || !got.Usage.CostUnknown {
		t.Errorf("Ask = %+v, %v", got, err)
	}
}

func TestRetryAfter(t *testing.T) {
	inAnHour := time.Now().Add(time.Hour).UTC().Format(http.TimeFormat)
	for _, c := range []struct {
		reply    mt.Reply
		min, max time.Duration
	}{
		{mt.Error(429, "wait", "Retry-After", "7"), 7 * time.Second, 7 * time.Second},
		{mt.Error(503, "wait", "Retry-After", inAnHour), 50 * time.Minute, time.Hour},
		{failure(429, `{"availability":{"retryable":true,"retry_after":2.5}}`), 2500 * time.Millisecond, 2500 * time.Millisecond},
		{mt.Error(429, "wait", "Retry-After", "1e300"), time.Hour, model.MaxAttemptTimeout},
		{mt.Error(429, "wait", "Retry-After", "soon"), 0, 0},
		{failure(429, `{"status":"RESOURCE_EXHAUSTED","details":[{"links":[]},{"retryDelay":"9s"}]}`), 9 * time.Second, 9 * time.Second},
	} {
		fault := ask(t, connect(t, mt.New(t, mt.Replies(c.reply)).Model()), question).Fault
		if fault.RetryAfter < c.min || fault.RetryAfter > c.max {
			t.Errorf("RetryAfter = %v, want %v to %v", fault.RetryAfter, c.min, c.max)
		}
	}
}

func TestServersWordsCannotDriveATerminal(t *testing.T) {
	server := mt.New(t, mt.Replies(mt.Error(400, "bad\x1b[2J\nline"+strings.Repeat("x", 1e5))))
	message := ask(t, connect(t, server.Model()), question).Fault.Message
	if strings.ContainsAny(message, "\x1b\n") || len(message) > 2*model.FaultMessageBytes || !strings.Contains(message, "line") {
		t.Errorf("message %q", message)
	}
}
