package model

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/ofb-project/ofb/agents/model/api"
	"github.com/ofb-project/ofb/record"
)

// The words by which servers name the part of a request that they refuse.
var (
	unknownField   = regexp.MustCompile(`(?i)unrecognized|unknown (field|param|name|key|arg)|unsupported parameter|is unsupported|not permitted|not allowed|extra_forbidden|support (the )?parameter`)
	echoWords      = regexp.MustCompile(`(?i)encrypted.content|messages\W.*(reasoning|extra_content)`)
	systemWords    = regexp.MustCompile(`(?i)not support .?system|system (role|message|prompt)s? (is |are )?not supported|developer instruction is not enabled`)
	cacheWords     = regexp.MustCompile(`cache_control|prompt_cache`)
	wantsEcho      = regexp.MustCompile(`(?i)passed back|missing|signature|required following`)
	formatWords    = regexp.MustCompile(`(?i)(response|output|output_config|text).format|json.?(schema|object|mode)|structured output|mime.?type`)
	limitWords     = regexp.MustCompile(`(?i)max_?(completion_|output_?)?tokens|context (length|limit|window)|request too large`)
	reasoningWords = regexp.MustCompile(`(?i)reasoning|think|effort|budget`)
	// vagueWords are all that some servers say of a request that they cannot take.
	vagueWords = regexp.MustCompile(`(?i)^\W*(request contains an invalid argument|invalid (request|param\w*|argument)|bad request|provider returned error)?\W*$|invalid request, invalid param`)
)

// learn changes the next request so that it may avoid a refusal of this one, and says how. It returns "" if nothing can.
func (f *fit) learn(call Call, e serverError) string {
	f.mu.Lock()
	defer f.mu.Unlock()
	sent, q := call.request.Settled, &f.now.Quirks
	if sent.Reasoning != f.now.Reasoning || sent.Quirks != *q || !call.ownLimit && sent.MaxOutputTokens != f.now.MaxOutputTokens {
		return "another run has changed the request since"
	}
	rejects := func(field string) bool { return strings.Contains(e.text, field) && e.says(unknownField) }
	hasSchema, chat := len(call.request.Schema) > 0, f.asked.API == record.OpenAI
	switch vague := !f.pinned && e.says(vagueWords); {
	case chat && !q.CompletionTokens && rejects("max_tokens"):
		q.CompletionTokens = true
	case chat && !q.NoStreamOptions && strings.Contains(e.text, "stream_options"):
		q.NoStreamOptions = true
	case q.CacheOff && strings.Contains(e.text, "prompt_cache"):
		q.CacheOff = false
	case q.CacheMarks && e.says(cacheWords):
		q.CacheMarks = false
	case !q.NoSystem && e.says(systemWords):
		q.NoSystem = true
	case !q.NoEcho && e.says(echoWords) && !e.says(wantsEcho):
		q.NoEcho = true
	case hasSchema && !q.NoBounds && e.says(api.BoundKeyword) && strings.Contains(strings.ToLower(e.text), "schema"):
		q.NoBounds = true
	case hasSchema && q.Format != record.NoFormat && e.says(formatWords):
		return f.loosenFormat()
	case !call.ownLimit && sent.MaxOutputTokens > api.Levels[0].OutputTokens && e.says(limitWords):
		f.can.MaxOutputTokens = sent.MaxOutputTokens / 2
		f.makeRoom(f.can.MaxOutputTokens)
		return fmt.Sprintf("the output limit falls to %d tokens", f.now.MaxOutputTokens)
	case call.request.Level() != "" && (vague && f.asked.Reasoning == "" || e.saysReasoning()):
		return f.changeLevel(e)
	case hasSchema && q.Format != record.NoFormat && vague:
		// No level helped, so the lowest gets another try.
		f.now.Reasoning, f.now.MaxOutputTokens = cmp.Or(f.asked.Reasoning, f.after("")), 0
		f.makeRoom(0)
		return f.loosenFormat()
	default:
		return ""
	}
	return "the next request does without what the server rejects"
}

func (e serverError) saysReasoning() bool {
	return e.says(reasoningWords) && !e.says(wantsEcho) && !strings.Contains(e.text, "temperature")
}

func (f *fit) loosenFormat() string {
	if f.now.Quirks.Format == "" && f.asked.API != record.Anthropic {
		f.now.Quirks.Format = record.AnyJSON
		return "the server takes no schema, so it is asked for any JSON"
	}
	f.now.Quirks.Format = record.NoFormat
	return "the server enforces no format, so the instructions alone ask for one"
}

// changeLevel tries another way to say the level or, if it is still open, the next one up.
func (f *fit) changeLevel(e serverError) string {
	q, level, open := &f.now.Quirks, f.now.Reasoning, !f.pinned && f.asked.Reasoning == ""
	off, text := level == record.NoReasoning, strings.ToLower(e.text)
	unknown := e.says(unknownField) && !strings.Contains(text, level)
	switch {
	case off && q.ThinkingOff == "" && f.asked.API == record.Anthropic && strings.Contains(text, "between_tools"):
		q.ThinkingOff = "between_tools"
	case !off && !q.ThinkingBudget && slices.Contains(f.can.BudgetLevels, level) && e.says(reasoningWords) && !strings.Contains(text, level):
		// It is not this level that the server refuses, but levels.
		if q.ThinkingBudget = true; open {
			f.now.Reasoning = f.after("")
		}
	case open && unknown:
		f.now.Reasoning = record.ServerReasoning
	case open:
		f.now.Reasoning = f.after(level)
	case off && unknown:
		q.NoReasoningField = true // a reply that shows reasoning all the same stops the run
	default:
		return ""
	}
	f.makeRoom(0)
	if f.now.Reasoning == record.ServerReasoning {
		return "the server takes no level of reasoning, so none is sent"
	}
	return "trying reasoning " + f.now.Reasoning
}
