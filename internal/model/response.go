package model

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"encoding/json"
	"io"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/openai/openai-go/v3/packages/ssestream"
	"github.com/tidwall/gjson"

	"github.com/ofb-project/ofb/internal/config"
	"github.com/ofb-project/ofb/internal/record"
	"github.com/ofb-project/ofb/internal/secret"
)

// response gathers what came back from one request. It reads the events
// itself, since the library's typed stream takes a cut for an end, and drops
// the cost, the provider and the usage that comes with an error.
type response struct {
	started time.Time
	status  int // 0 if no response came
	header  http.Header
	raw     bytes.Buffer
	// broken is why the connection failed.
	broken   error
	timedOut bool
	// complete is set by [DONE], or by a whole JSON body from a server that does not stream.
	complete bool
	garbled  bool // an event was not JSON
	failure  gjson.Result

	provider, model         string
	providers               []string // every provider that an event named
	choices                 bool
	text, thoughts, refusal strings.Builder
	calls                   []*partialCall
	finish                  string
	firstTokenMS            *float64
	usage                   gjson.Result
}

// partialCall is a tool call that arrives in pieces.
type partialCall struct {
	index     int64
	id, name  string
	arguments strings.Builder
}

func (r *response) read(res *http.Response) {
	r.status, r.header = res.StatusCode, res.Header
	body := io.TeeReader(res.Body, &r.raw)
	if r.status != http.StatusOK {
		_, _ = io.Copy(io.Discard, body) // the status says enough if the rest is lost
		r.failure = errorIn(r.raw.String())
		r.usage = gjson.Get(r.raw.String(), "usage")
		r.provider = r.failure.Get("metadata.provider_name").String()
		return
	}
	// The blank line flushes a last event that the server left open.
	events := ssestream.NewDecoder(&http.Response{Body: io.NopCloser(io.MultiReader(body, strings.NewReader("\n\n")))})
	for events.Next() {
		switch data := strings.TrimSpace(string(events.Event().Data)); {
		case data == "[DONE]":
			r.complete = true
			return
		case gjson.Valid(data):
			r.add(gjson.Parse(data), "delta")
		case data != "":
			r.garbled = true
		}
	}
	if r.broken = events.Err(); r.broken == nil && gjson.ValidBytes(r.raw.Bytes()) {
		r.complete = true
		r.add(gjson.Parse(r.raw.String()), "message")
	}
}

// errorIn finds the error in the body of a failed request, however the server wraps it.
func errorIn(body string) gjson.Result {
	if !gjson.Valid(body) {
		return gjson.Result{Type: gjson.String, Str: body}
	}
	for _, path := range []string{"error", "0.error"} {
		if e := gjson.Get(body, path); present(e) {
			return e
		}
	}
	return gjson.Parse(body)
}

func present(value gjson.Result) bool { return value.Type != gjson.Null }

// add takes in one chunk, or a whole completion. field names where its choice keeps the text.
func (r *response) add(chunk gjson.Result, field string) {
	if provider := chunk.Get("provider").Str; provider != "" && provider != r.provider {
		r.provider, r.providers = provider, append(r.providers, provider)
	}
	r.model = cmp.Or(chunk.Get("model").Str, r.model)
	if usage := chunk.Get("usage"); usage.IsObject() {
		r.usage = usage
	}
	choice := chunk.Get("choices.0")
	for _, e := range []gjson.Result{chunk.Get("error"), choice.Get("error")} {
		if present(e) {
			r.failure = e
		}
	}
	if !choice.IsObject() {
		return
	}
	r.choices = true
	r.finish = cmp.Or(choice.Get("finish_reason").Str, r.finish)
	delta := choice.Get(field)
	r.text.WriteString(delta.Get("content").Str)
	r.refusal.WriteString(delta.Get("refusal").Str)
	r.thoughts.WriteString(cmp.Or(delta.Get("reasoning").Str, delta.Get("reasoning_content").Str))
	for _, piece := range delta.Get("tool_calls").Array() {
		r.addCall(piece)
	}
	if r.firstTokenMS == nil && r.text.Len()+r.thoughts.Len()+r.refusal.Len()+len(r.calls) > 0 {
		r.firstTokenMS = new(milliseconds(time.Since(r.started)))
	}
}

// addCall joins pieces by their index. Some servers give every call the same
// index or none, so a new ID, or a second name without one, starts a new call.
func (r *response) addCall(piece gjson.Result) {
	index, id, name := piece.Get("index").Int(), piece.Get("id").Str, piece.Get("function.name").Str
	var call *partialCall
	for _, earlier := range slices.Backward(r.calls) {
		if earlier.index == index {
			call = earlier
			break
		}
	}
	if call == nil || (id != "" && call.id != "" && id != call.id) || (id == "" && name != "" && call.name != "") {
		call = &partialCall{index: index}
		r.calls = append(r.calls, call)
	}
	call.id, call.name = cmp.Or(call.id, id), cmp.Or(call.name, name)
	call.arguments.WriteString(piece.Get("function.arguments").String())
}

// reply returns what the model said, apart from what it thought.
func (r *response) reply(wantJSON bool) (reply record.Reply, thoughts string) {
	text, thoughts := splitThoughts(strings.TrimSpace(r.text.String()))
	if wantJSON {
		text = unfence(text)
	}
	reply.Text = secret.Redact(strings.ToValidUTF8(text, "\uFFFD"))
	for _, call := range r.calls {
		reply.Calls = append(reply.Calls, record.ToolCall{
			ID:        cmp.Or(call.id, "call_"+rand.Text()),
			Name:      call.name,
			Arguments: cmp.Or(strings.TrimSpace(call.arguments.String()), "{}"),
		})
	}
	return reply, clip(secret.Redact(strings.TrimSpace(r.thoughts.String()+thoughts)), config.MaxReplyBytes)
}

// splitThoughts takes out reasoning that a server left in the text. Its chat
// template may have eaten the opening tag.
func splitThoughts(text string) (answer, thoughts string) {
	if json.Valid([]byte(text)) {
		return text, ""
	}
	thoughts, answer, closed := strings.Cut(text, "</think>")
	thoughts, opened := strings.CutPrefix(thoughts, "<think>")
	if !closed && !opened {
		return text, ""
	}
	return strings.TrimSpace(answer), thoughts
}

var fenced = regexp.MustCompile("(?s)```[A-Za-z]*(.*?)```")

// unfence returns the content of the text's one code block. With two blocks
// the model has not said which it means, and the guard refuses the text.
func unfence(text string) string {
	blocks := fenced.FindAllStringSubmatch(text, 2)
	if len(blocks) != 1 || json.Valid([]byte(text)) {
		return text
	}
	return strings.TrimSpace(blocks[0][1])
}
