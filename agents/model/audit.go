package model

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/ofb-project/ofb/agents/model/api"
	"github.com/ofb-project/ofb/agents/model/chat"
	"github.com/ofb-project/ofb/internal/secret"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/verify"
)

// ErrIncomplete is Audit's error for a response whose kept parts do not show its reply. That says nothing either way.
var ErrIncomplete = record.Errorf(verify.ErrUnchecked, "replies whose response was clipped or redacted")

// cutEvent matches the gap in a clipped stream, with the two lines that it tore.
var cutEvent = regexp.MustCompile(`.*\n\[\d+` + regexp.QuoteMeta(leftOut) + `.*`)

// Audit holds a stored attempt to the prompt that it was due. Its request must
// be the one that ofb makes of that prompt under m, and its response must give
// its reply, its tokens and whose fault it was.
func Audit(m record.Model, prompt record.Prompt, a record.Attempt) error {
	speaks, known := apis[m.API]
	if !known {
		return fmt.Errorf("its API, %q, is unknown", m.API)
	}
	if a.Request == "" && !a.Answered() {
		return nil // it was cut off before anything but its worst case was stored
	}
	if err := auditRequest(speaks.API, m, prompt, a); err != nil {
		return err
	}
	err := auditResponse(speaks.API, len(prompt.Schema) > 0, a)
	if err != nil && (strings.Contains(a.Response, leftOut) || strings.Contains(a.Response+a.Reply.Text, secret.Mask)) {
		return ErrIncomplete
	}
	return err
}

func auditRequest(speaks api.API, m record.Model, prompt record.Prompt, a record.Attempt) error {
	sent := *cmp.Or(a.Sent, sentIn(m, a.Request))
	switch {
	case m.Reasoning != "" && (sent.Reasoning != m.Reasoning || sent.Quirks.NoReasoningField && m.Reasoning != record.NoReasoning),
		m.Reasoning == "" && a.Answered() && (m.Settled == nil || sent.Reasoning != m.Settled.Reasoning):
		return fmt.Errorf("it was sent with reasoning %q, which is not the run's", sent.Reasoning)
	case m.MaxOutputTokens != 0 && sent.MaxOutputTokens != m.MaxOutputTokens:
		return fmt.Errorf("it was sent with a limit of %d output tokens, and the run's is %d", sent.MaxOutputTokens, m.MaxOutputTokens)
	}
	if m.API == record.OpenRouter {
		var pinned chat.API
		_ = json.Unmarshal([]byte(gjson.Get(a.Request, "provider.ignore").Raw), &pinned.Variants) // most have none
		speaks = pinned
	}
	request := api.NewRequest(m, prompt, sent)
	for i, message := range request.Messages {
		if message.Image != nil { // its pixels may be pruned, and only its hash is stored
			request.Messages[i].Image = &record.Image{Hash: message.Image.Hash, PNG: []byte("image " + message.Image.Hash)}
		}
	}
	_, due, err := encode(speaks, request)
	var want, got map[string]any
	if err := errors.Join(err, json.Unmarshal(due, &want), json.Unmarshal([]byte(a.Request), &got)); err != nil {
		return fmt.Errorf("its request cannot be read: %w", err)
	}
	for _, field := range slices.Sorted(slices.Values(slices.AppendSeq(slices.Collect(maps.Keys(want)), maps.Keys(got)))) {
		if !reflect.DeepEqual(want[field], got[field]) {
			return fmt.Errorf("its request is not the one that was due: %q differs", field)
		}
	}
	return nil
}

// sentIn reads how a request was put from its body, for the stored attempts that do not say. All are chat completions.
func sentIn(m record.Model, request string) *record.Settled {
	has := func(path string) bool { return gjson.Get(request, path).Exists() }
	return &record.Settled{Reasoning: m.Reasoning, MaxOutputTokens: m.MaxOutputTokens, Quirks: record.Quirks{
		CompletionTokens: has("max_completion_tokens"), NoReasoningField: !has("reasoning") && !has("reasoning_effort"), NoStreamOptions: !has("stream_options"),
		NoBounds: strings.Contains(gjson.Get(request, "response_format").Raw, `"description"`),
	}}
}

func auditResponse(speaks api.API, wantJSON bool, a record.Attempt) error {
	r := &response{status: http.StatusOK}
	r.read(strings.NewReader(cutEvent.ReplaceAllString(a.Response, "\n")), time.Now())
	r.decode(speaks)
	if e := errorIn(a.Response); !r.Begun && e.IsObject() {
		r.Failure = e
	}
	reply := r.reply(wantJSON)
	whole := r.failed() && errorOf(r).stop() != api.NoStop || !r.failed() && r.formFault() == nil
	good := whole && !r.failed() && r.Stop != api.OutputLimit && r.Stop != api.ContextFull && replyFault(r.Stop, reply) == nil
	switch was, now := a.Usage, r.Usage; {
	case was.PromptTokens != now.PromptTokens || was.CompletionTokens != now.CompletionTokens || r.Billed && was.CostUSD != now.CostUSD:
		return errors.New("its tokens or its cost are not those in its response")
	case a.Answered() && !whole || a.Fault == nil && !good:
		return errors.New("its response holds no such reply")
	case a.Sent == nil: // fences and thoughts were taken off the reply
		if !strings.Contains(reply.Text, a.Reply.Text) && a.Fault == nil {
			return errors.New("its reply is not the one in its response")
		}
	case !a.Answered() && good && a.Fault.Party == record.ByService && a.Fault.Code != WrongProvider:
		return errors.New("it is blamed on the service, and its response holds a whole reply")
	case a.Answered() && !sameReply(a.Reply, reply) && !sameReply(a.Reply, faulty(reply)):
		return errors.New("its reply is not the one in its response")
	}
	return nil
}

// sameReply leaves out the IDs of calls, which ofb makes up where a server gives none.
func sameReply(a, b record.Reply) bool {
	return a.Text == b.Text && a.Thoughts == b.Thoughts &&
		slices.EqualFunc(a.Calls, b.Calls, func(x, y record.ToolCall) bool { return x.Name == y.Name && x.Arguments == y.Arguments })
}
