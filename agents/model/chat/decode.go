package chat

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/ofb-project/ofb/agents/model/api"
	"github.com/ofb-project/ofb/record"
)

// decoder reads chunks by path and not with the SDK's types, which describe
// OpenAI alone: other servers add costs and reasoning, and send content as a list.
type decoder struct {
	api.Response
	text, thoughts, refusal strings.Builder
	// thoughtField is where the server keeps reasoning, and so where it wants it back.
	thoughtField string
	details      []*detail
	extra        gjson.Result
	calls        []*partialCall
	finish       string
}

// partialCall is a tool call that arrives in pieces.
type partialCall struct {
	index     int64
	id, name  string
	arguments strings.Builder
	extra     gjson.Result
}

// detail is one of OpenRouter's reasoning_details, whose text arrives in pieces.
type detail struct {
	key       string
	fields    map[string]json.RawMessage
	textField string
	text      strings.Builder
}

var stops = map[string]api.Stop{
	"": api.NoStop, "length": api.OutputLimit, "model_length": api.ContextFull, "model_context_window_exceeded": api.ContextFull,
	"content_filter": api.Refused, "sensitive": api.Refused,
	"error": api.Aborted, "abort": api.Aborted, "aborted": api.Aborted, "insufficient_system_resource": api.Aborted, "network_error": api.Aborted,
}

// Decode implements api.API.
func (API) Decode(events []string) api.Response {
	var d decoder
	for i, event := range events {
		if d.add(gjson.Parse(event), len(events) == 1); d.text.Len()+d.thoughts.Len()+d.refusal.Len()+len(d.calls) > 0 {
			d.Output(i)
		}
	}
	var known bool
	if d.Stop, known = stops[d.finish]; !known {
		d.Stop = api.Done
	}
	if d.refusal.Len() > 0 {
		d.Stop = api.Refused
	}
	d.Text, d.Thoughts, d.Echo, d.Complete = d.text.String(), d.thoughts.String(), d.echo(), d.finish != ""
	// Some servers count as they go.
	d.Counted = d.Counted && (d.Complete || d.Failure.Exists() || !d.Begun)
	for _, one := range d.details {
		if d.thoughts.Len() == 0 {
			d.Thoughts += one.text.String()
		}
	}
	for _, call := range d.calls {
		d.Calls = append(d.Calls, record.ToolCall{ID: call.id, Name: call.name, Arguments: call.arguments.String()})
	}
	return d.Response
}

// add takes a chunk, or a whole reply. Perplexity gives both a delta and a message in either.
func (d *decoder) add(chunk gjson.Result, whole bool) {
	if provider := chunk.Get("provider").Str; provider != "" && !slices.Contains(d.Providers, provider) {
		d.Providers = append(d.Providers, provider)
	}
	d.Model = cmp.Or(chunk.Get("model").Str, d.Model)
	for _, path := range []string{"x_groq.usage", "usage"} {
		if usage := chunk.Get(path); usage.IsObject() {
			d.count(usage)
		}
	}
	choice := chunk.Get("choices.0")
	for _, e := range []gjson.Result{chunk.Get("error"), choice.Get("error")} {
		if e.Type != gjson.Null {
			d.Failure = e
		}
	}
	if !choice.IsObject() {
		return
	}
	d.Begun, d.finish = true, cmp.Or(choice.Get("finish_reason").Str, d.finish)
	if delta := choice.Get("delta"); delta.IsObject() && len(delta.Raw) > 2 && (!whole || !choice.Get("message").IsObject()) {
		d.addDelta(delta)
	} else {
		d.addDelta(choice.Get("message"))
	}
}

func (d *decoder) addDelta(delta gjson.Result) {
	// To Array, a string is a list of one.
	for _, part := range delta.Get("content").Array() {
		d.text.WriteString(part.Str + part.Get("text").Str)
		for _, thought := range part.Get("thinking").Array() {
			d.thoughts.WriteString(thought.Str + thought.Get("text").Str)
		}
	}
	d.refusal.WriteString(delta.Get("refusal").Str)
	for _, field := range []string{"reasoning_content", "reasoning"} {
		if thought := delta.Get(field).Str; thought != "" {
			d.thoughtField = field
			d.thoughts.WriteString(thought)
			break
		}
	}
	for _, piece := range delta.Get("reasoning_details").Array() {
		d.addDetail(piece)
	}
	if extra := delta.Get("extra_content"); extra.IsObject() {
		d.extra = extra
	}
	for _, piece := range delta.Get("tool_calls").Array() {
		d.addCall(piece)
	}
}

// addDetail joins a piece to the one before if it goes on with the same text. Encrypted ones come whole.
func (d *decoder) addDetail(piece gjson.Result) {
	field := map[string]string{"reasoning.text": "text", "reasoning.summary": "summary"}[piece.Get("type").Str]
	key := field + piece.Get("index").Raw
	if n := len(d.details); n == 0 || field == "" || d.details[n-1].key != key {
		d.details = append(d.details, &detail{key: key, fields: map[string]json.RawMessage{}})
	}
	last := d.details[len(d.details)-1]
	for name, value := range piece.ForEach {
		if name.Str == field {
			last.textField = field
			last.text.WriteString(value.Str)
		} else if last.fields[name.Str] == nil || value.String() != "" {
			last.fields[name.Str] = json.RawMessage(value.Raw)
		}
	}
}

// addCall joins pieces by their index. Some servers give every call the same
// index or none, so a new ID, or a second name without one, starts a new call.
func (d *decoder) addCall(piece gjson.Result) {
	index, id, name := piece.Get("index").Int(), piece.Get("id").Str, piece.Get("function.name").Str
	var call *partialCall
	for _, earlier := range slices.Backward(d.calls) {
		if earlier.index == index {
			call = earlier
			break
		}
	}
	if call == nil || (id != "" && call.id != "" && id != call.id) || (id == "" && name != "" && call.name != "") {
		call = &partialCall{index: index}
		d.calls = append(d.calls, call)
	}
	call.id, call.name = cmp.Or(call.id, id), cmp.Or(call.name, name)
	call.arguments.WriteString(piece.Get("function.arguments").String())
	if extra := piece.Get("extra_content"); extra.IsObject() {
		call.extra = extra
	}
}

// echo maps paths within the assistant's message to what goes back there.
func (d *decoder) echo() []byte {
	echo := map[string]any{}
	if d.thoughtField != "" {
		echo[d.thoughtField] = d.thoughts.String()
	}
	var details []map[string]json.RawMessage
	for _, one := range d.details {
		if one.textField != "" {
			one.fields[one.textField] = gjson.AppendJSONString(nil, one.text.String())
		}
		details = append(details, one.fields)
	}
	if details != nil {
		echo["reasoning_details"] = details
	}
	if d.extra.Exists() {
		echo["extra_content"] = json.RawMessage(d.extra.Raw)
	}
	for i, call := range d.calls {
		if call.extra.Exists() {
			echo[fmt.Sprintf("tool_calls.%d.extra_content", i)] = json.RawMessage(call.extra.Raw)
		}
	}
	if len(echo) == 0 {
		return nil
	}
	data, _ := json.Marshal(echo) // all of it came from JSON
	return data
}

func (d *decoder) count(usage gjson.Result) {
	count := func(paths ...string) (most int) {
		for _, path := range paths {
			most = max(most, api.Tokens(usage.Get(path).Float()))
		}
		return most
	}
	u := record.Usage{
		PromptTokens:     count("prompt_tokens"),
		CachedTokens:     count("prompt_tokens_details.cached_tokens", "prompt_cache_hit_tokens", "cached_tokens", "num_cached_tokens"),
		CacheWriteTokens: count("prompt_tokens_details.cache_write_tokens", "cache_creation_input_tokens"),
		ReasoningTokens:  count("completion_tokens_details.reasoning_tokens", "reasoning_tokens"),
	}
	// Some servers leave reasoning out of the completion, and count it only in the total.
	u.CompletionTokens = max(count("completion_tokens"), count("total_tokens")-u.PromptTokens)
	u.CostUSD, d.Billed = api.Cost(usage)
	d.Usage, d.Counted = u, u.PromptTokens+u.CompletionTokens > 0
}
