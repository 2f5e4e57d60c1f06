package model

import (
	"cmp"
	"crypto/tls"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"unicode"

	"github.com/ofb-project/ofb/agents/model/api"
	"github.com/ofb-project/ofb/internal/secret"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks/memory"
)

const (
	// fairOutputTokens is the least room in which a reply that the server cut short counts against the model.
	fairOutputTokens = 4096
	// smallestContext is less than any server holds, so a reply that ends before it was not cut for want of room.
	smallestContext = 2000
	// promptRoom is more than the instructions and one message take.
	promptRoom = 4000
	// maxResponseBytes is how much of a response is read.
	maxResponseBytes = 64 << 20
	// maxReplyBytes is the longest reply that is passed to the guard. Reasoning may be part of it.
	maxReplyBytes = 1 << 20
	// FaultMessageBytes is how much of a server's error message is quoted.
	FaultMessageBytes = 500
)

// Codes of the faults that this package finds, beside record.RateLimited.
const (
	// The model's.
	Refusal    = "refusal"
	Truncated  = "truncated"
	EmptyReply = "empty_reply"
	// The service's.
	Timeout       = "timeout"
	Unreachable   = "unreachable"
	CutStream     = "cut_stream"
	BadResponse   = "bad_response"
	ServerError   = "server_error"
	WrongProvider = "wrong_provider"
	// Nobody's: the next request is adapted.
	RejectedField = "rejected_field"
	LimitRaised   = "limit_raised"
	// The set-up's.
	BadKey          = "bad_key"
	NoCredit        = "no_credit"
	Forbidden       = "forbidden"
	UnknownModel    = "unknown_model"
	NoRoute         = "no_route"
	ContextOverflow = "context_overflow"
	BadRequest      = "bad_request"
	BadEndpoint     = "bad_endpoint"
)

func newFault(party record.Party, code, format string, args ...any) *record.Fault {
	return &record.Fault{Party: party, Code: code, Message: fmt.Sprintf(format, args...)}
}

func adapted(code, format string, args ...any) *record.Fault {
	fault := newFault(record.ByNobody, code, format, args...)
	fault.Adapted = true
	return fault
}

// judge returns why a response gives no reply for the guard, or nil. The
// service is judged first: the model answers only for a reply that arrived whole.
func (call Call) judge(r *response, reply record.Reply) *record.Fault {
	c, stop := call.client, r.Stop
	if r.failed() {
		if stop = errorOf(r).stop(); stop == api.NoStop {
			return call.reported(r)
		}
	} else if fault := call.deliveryFault(r); fault != nil {
		return fault
	}
	sent := call.request.Settled
	switch {
	case !c.fit.pin(sent):
		return adapted(RejectedField, "another run has changed the level of reasoning since")
	case c.model.Reasoning == record.NoReasoning && sent.Quirks.NoReasoningField && r.Usage.ReasoningTokens+len(r.Thoughts) > 0:
		return newFault(record.BySetup, BadRequest, "%s reasons, and its server has no field to turn that off: drop --reasoning none", c.model.Name)
	// llama.cpp's Responses API calls a cut reply complete.
	case !call.ownLimit && (stop == api.OutputLimit || stop == api.Done && r.Usage.CompletionTokens == sent.MaxOutputTokens) && c.fit.grow(sent):
		return adapted(LimitRaised, "the reply filled the default %d output tokens, so the limit grows to %d", sent.MaxOutputTokens, c.fit.current().MaxOutputTokens)
	case c.needs.History && (stop == api.ContextFull || stop == api.OutputLimit && 0 < r.Usage.CompletionTokens && r.Usage.CompletionTokens < sent.MaxOutputTokens*9/10):
		// It was ofb's conversation that took the room.
		return newFault(record.BySetup, ContextOverflow, "the model's context filled up during its reply%s", c.contextAdvice())
	case stop == api.OutputLimit || stop == api.ContextFull:
		return call.cut(r.Usage)
	}
	return replyFault(stop, reply)
}

func (call Call) deliveryFault(r *response) *record.Fault {
	c := call.client
	for _, provider := range r.Providers {
		if !c.isPinned(provider) {
			return newFault(record.ByService, WrongProvider, "%s served the reply, not the pinned provider %s", oneLine(provider), c.model.Provider)
		}
	}
	switch {
	case r.timedOut && !r.Complete:
		c.fit.wait(call.request.Settled)
		return newFault(record.ByService, Timeout, "no complete reply within %s", seconds(call.request.TimeoutS))
	case r.status == 0:
		return c.connectionFault(r.broken)
	}
	return r.formFault()
}

// formFault returns what is wrong with a body that reports no error.
func (r *response) formFault() *record.Fault {
	switch {
	case r.raw.Len() >= maxResponseBytes:
		return newFault(record.ByService, BadResponse, "the response went on past %d MB", maxResponseBytes>>20)
	case !r.Complete && !r.ended && (r.Begun || r.broken != nil):
		return newFault(record.ByService, CutStream, "the stream ended before the reply did")
	case r.garbled || !r.Begun:
		return newFault(record.ByService, BadResponse, "the response holds no reply in this API's form: %q", oneLine(r.raw.String()))
	case !r.Complete:
		return newFault(record.ByService, BadResponse, "the provider generated nothing and gave no reason")
	case r.Stop == api.Aborted:
		return newFault(record.ByService, ServerError, "the provider failed while it wrote the reply")
	}
	return nil
}

func (c *Client) connectionFault(err error) *record.Fault {
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	if untrusted || errors.Is(err, http.ErrSchemeMismatch) {
		return newFault(record.BySetup, BadEndpoint, "no secure connection to %s: %s", c.base.Host, oneLine(err.Error()))
	}
	return newFault(record.ByService, Unreachable, "cannot reach %s: %s", c.base.Host, oneLine(err.Error()))
}

// contextAdvice follows the news of an overflow.
func (c *Client) contextAdvice() string {
	if !c.needs.History {
		return ""
	}
	return fmt.Sprintf("; --memory history needs about %d tokens beside the reply, so give it a larger context, or choose another memory", memory.HistoryTokens+promptRoom)
}

// cut judges a reply that ran out of room which cannot grow.
func (call Call) cut(used record.Usage) *record.Fault {
	limit := call.request.MaxOutputTokens
	room := min(cmp.Or(used.CompletionTokens, limit), limit)
	if room < fairOutputTokens && used.PromptTokens+room >= smallestContext && (!call.ownLimit || room < limit/2) {
		return newFault(record.BySetup, ContextOverflow, "the server ended the reply after %d tokens, for want of room: "+
			"give it a larger context, or pass --max-output-tokens %d to count longer replies against the model", room, max(room/2, 1))
	}
	return newFault(record.ByAgent, Truncated, "Your reply ran past the limit of %d output tokens. Answer more briefly.", limit)
}

// replyFault words its messages for the model, which gets them with its retry.
func replyFault(stop api.Stop, reply record.Reply) *record.Fault {
	size := len(reply.Text) + len(reply.Thoughts)
	for _, call := range reply.Calls {
		size += len(call.ID) + len(call.Name) + len(call.Arguments)
	}
	switch {
	case stop == api.Refused:
		return newFault(record.ByAgent, Refusal, "Your reply was a refusal. Answer in the required format.")
	case stop == api.Malformed:
		return newFault(record.ByAgent, record.InvalidJSON, "Your reply could not be parsed. Answer in the required format.")
	case size > maxReplyBytes:
		return newFault(record.ByAgent, Truncated, "Your reply ran past %d MB. Answer more briefly.", maxReplyBytes>>20)
	case size == 0:
		return newFault(record.ByAgent, EmptyReply, "Your reply was empty. Answer in the required format.")
	}
	return nil
}

// oneLine makes a server's words safe for a terminal and for the store.
func oneLine(text string) string {
	text = clip(strings.TrimSpace(secret.Redact(clip(text, StoredResponseBytes))), FaultMessageBytes)
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return r == ' ' || !unicode.IsPrint(r) }), " ")
}
