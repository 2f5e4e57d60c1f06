package model

import (
	"crypto/tls"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"unicode"

	"github.com/ofb-project/ofb/internal/config"
	"github.com/ofb-project/ofb/internal/record"
	"github.com/ofb-project/ofb/internal/secret"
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
	RejectedField = "rejected_field"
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

// judge returns why a response gives no reply for the guard, or nil. The
// service is judged first: the model answers only for a reply that arrived whole.
func (c *Client) judge(r *response, reply record.Reply, q quirks) *record.Fault {
	if r.status != 0 && (r.status != http.StatusOK || present(r.failure)) {
		return c.reported(r, q)
	}
	if fault := c.deliveryFault(r); fault != nil {
		return fault
	}
	return c.replyFault(r, reply)
}

func (c *Client) deliveryFault(r *response) *record.Fault {
	for _, provider := range r.providers {
		if !c.isPinned(provider) {
			return newFault(record.ByService, WrongProvider, "%s served the reply, not the pinned provider %s", oneLine(provider), c.model.Provider)
		}
	}
	switch {
	case r.timedOut:
		return newFault(record.ByService, Timeout, "no complete reply within %s (--timeout)", c.timeout())
	case r.status == 0:
		return c.connectionFault(r.broken)
	case r.raw.Len() >= config.MaxResponseBytes:
		return newFault(record.ByService, BadResponse, "the response went on past %d MB", config.MaxResponseBytes>>20)
	case !r.complete && (r.choices || r.broken != nil):
		return newFault(record.ByService, CutStream, "the stream ended before the reply did")
	case !r.complete || r.garbled:
		return newFault(record.ByService, BadResponse, "the response is not a chat completion: %q", oneLine(r.raw.String()))
	case !r.choices:
		return newFault(record.ByService, BadResponse, "the response has no choices")
	case r.finish == "error":
		return newFault(record.ByService, ServerError, "the provider failed while it wrote the reply")
	case r.finish == "" && r.firstTokenMS == nil:
		return newFault(record.ByService, BadResponse, "the provider generated nothing and gave no reason")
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

// replyFault words its messages for the model, which gets them with its retry.
func (c *Client) replyFault(r *response, reply record.Reply) *record.Fault {
	size := len(reply.Text)
	for _, call := range reply.Calls {
		size += len(call.ID) + len(call.Name) + len(call.Arguments)
	}
	switch {
	case r.refusal.Len() > 0 || r.finish == "content_filter":
		return refused()
	case r.finish == "length" || size > config.MaxReplyBytes:
		return c.truncated()
	case size == 0:
		return newFault(record.ByAgent, EmptyReply, "Your reply was empty. Answer in the required format.")
	}
	return nil
}

func refused() *record.Fault {
	return newFault(record.ByAgent, Refusal, "Your reply was a refusal. Answer in the required format.")
}

func (c *Client) truncated() *record.Fault {
	return newFault(record.ByAgent, Truncated, "Your reply ran past the limit of %d output tokens. Answer more briefly.", c.model.MaxOutputTokens)
}

// oneLine makes a server's words safe for a terminal and for the store.
func oneLine(text string) string {
	text = clip(strings.TrimSpace(secret.Redact(text)), config.FaultMessageBytes)
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return r == ' ' || !unicode.IsPrint(r) }), " ")
}
