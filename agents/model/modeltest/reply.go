package modeltest

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"time"

	"github.com/tidwall/gjson"

	"github.com/ofb-project/ofb/record"
)

// What a reply uses unless it says otherwise. Cost is reported only as OpenRouter.
const (
	PromptTokens     = 1000
	CompletionTokens = 50
	Cost             = (PromptTokens*InputPrice + CompletionTokens*OutputPrice) / 1e6
)

// Reply is how the server answers one request. It is streamed in pieces.
type Reply struct {
	Text, Thoughts, Refusal string
	Calls                   []record.ToolCall
	// Signature seals the reasoning, which the maker's own APIs then want back.
	Signature string
	// Finish is "stop" or "tool_calls" unless set. The maker's own APIs have their word for "length" and "content_filter".
	Finish string
	// Provider replaces the name of the pinned provider.
	Provider string
	// Usage replaces the JSON of the usage; "null" leaves it out.
	Usage string
	// Delay is waited before the first byte.
	Delay time.Duration
	// Cut ends the stream after the text: no finish, usage or [DONE].
	Cut bool
	// Raw, if set, writes the whole response itself.
	Raw http.HandlerFunc
}

// Text is a reply that says text.
func Text(text string) Reply { return Reply{Text: text} }

// JSON is a reply that says value as JSON.
func JSON(value any) Reply { return Text(marshal(value)) }

// Call is a reply that calls one tool. arguments is JSON.
func Call(name, arguments string) Reply {
	return Reply{Calls: []record.ToolCall{{ID: "call_" + rand.Text(), Name: name, Arguments: arguments}}}
}

// Body is a response with that status and body. header lists names and values in turn.
func Body(status int, body string, header ...string) Reply {
	return Reply{Raw: func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		for i := 0; i+1 < len(header); i += 2 {
			w.Header().Set(header[i], header[i+1])
		}
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}}
}

// Error is a failure in OpenRouter's shape. header is as for Body.
func Error(status int, message string, header ...string) Reply {
	return Body(status, marshal(object{"error": object{"code": status, "message": message}}), header...)
}

// Events is a stream of exactly these events. It ends without [DONE] unless that is the last.
func Events(data ...string) Reply {
	return Reply{Raw: func(w http.ResponseWriter, _ *http.Request) { stream(w, data) }}
}

// KeepAlive sends comments until the client hangs up.
func KeepAlive() Reply {
	return Reply{Raw: func(w http.ResponseWriter, r *http.Request) {
		for pause(r, 10*time.Millisecond) {
			stream(w, nil)
		}
	}}
}

func pause(r *http.Request, d time.Duration) bool {
	select {
	case <-time.After(d):
		return true
	case <-r.Context().Done():
		return false
	}
}

func stream(w http.ResponseWriter, events []string) {
	w.Header().Set("Content-Type", "text/event-stream")
	_, _ = io.WriteString(w, ": OPENROUTER PROCESSING\n\n")
	for _, data := range events {
		if kind := gjson.Get(data, "type").Str; kind != "" {
			_, _ = fmt.Fprintf(w, "event: %s\n", kind)
		}
		_, _ = fmt.Fprintf(w, "data: %s\n\n", data)
	}
	_ = http.NewResponseController(w).Flush()
}

// serve writes the reply. provider is empty unless the server speaks as OpenRouter.
func (reply Reply) serve(w http.ResponseWriter, r *http.Request, api, provider string) {
	if !pause(r, reply.Delay) {
		return
	}
	if reply.Raw != nil {
		reply.Raw(w, r)
		return
	}
	var events []string
	if speaks, ok := native[api]; ok {
		for _, event := range speaks.events(reply) {
			events = append(events, marshal(event))
		}
		stream(w, events)
		return
	}
	send := func(chunk object) {
		chunk["id"], chunk["object"], chunk["model"] = "gen-1", "chat.completion.chunk", ModelName
		if provider != "" {
			chunk["provider"] = cmp.Or(reply.Provider, provider)
		}
		events = append(events, marshal(chunk))
	}
	for _, delta := range reply.deltas() {
		send(object{"choices": []object{{"index": 0, "delta": delta, "finish_reason": nil}}})
	}
	if !reply.Cut {
		end := []object{{"index": 0, "delta": object{"content": ""}, "finish_reason": reply.finish()}}
		send(object{"choices": end})
		usage := object{"prompt_tokens": PromptTokens, "completion_tokens": CompletionTokens}
		if provider == "" {
			end = []object{}
		} else {
			usage["cost"], usage["is_byok"], usage["cost_details"] = Cost, false, object{"upstream_inference_cost": Cost}
		}
		send(object{"choices": end, "usage": json.RawMessage(cmp.Or(reply.Usage, marshal(usage)))})
		events = append(events, "[DONE]")
	}
	stream(w, events)
}

func (reply Reply) finish() string {
	if len(reply.Calls) > 0 {
		return cmp.Or(reply.Finish, "tool_calls")
	}
	return cmp.Or(reply.Finish, "stop")
}

func (reply Reply) deltas() []object {
	deltas := []object{{"role": "assistant", "content": nil}}
	for _, part := range [][2]string{{"reasoning", reply.Thoughts}, {"content", reply.Text}, {"refusal", reply.Refusal}} {
		if part[1] != "" {
			start, end := halves(part[1])
			deltas = append(deltas, object{part[0]: start}, object{part[0]: end})
		}
	}
	for i, call := range reply.Calls {
		start, end := halves(call.Arguments)
		deltas = append(deltas,
			object{"tool_calls": []object{{"index": i, "id": call.ID, "type": "function", "function": object{"name": call.Name, "arguments": start}}}},
			object{"tool_calls": []object{{"index": i, "function": object{"arguments": end}}}})
	}
	return deltas
}

func halves(text string) (start, end string) {
	runes := []rune(text)
	return string(runes[:len(runes)/2]), string(runes[len(runes)/2:])
}

func marshal(value any) string {
	data, err := json.Marshal(value)
	if err != nil {
		panic(err) // a mistake in the script
	}
	return string(data)
}
