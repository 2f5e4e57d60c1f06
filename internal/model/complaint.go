package model

import (
	"cmp"
	"fmt"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/ofb-project/ofb/internal/config"
	"github.com/ofb-project/ofb/internal/record"
)

// complaint is an error that a server reported, by its status or inside a 200.
type complaint struct {
	status int // 0 if an error inside a 200 names none
	// kinds joins the codes and types, which each server keeps in another field.
	kinds string
	// text includes the upstream provider's words, which OpenRouter keeps apart.
	text string
	body gjson.Result
}

func complaintOf(r *response) complaint {
	e := r.failure
	c := complaint{status: r.status, body: e}
	if c.status == http.StatusOK {
		c.status = int(cmp.Or(e.Get("code").Int(), e.Get("http_status").Int()))
	}
	for _, path := range []string{"code", "type", "error_type", "metadata.error_type", "availability.code", "metadata.limit_source"} {
		c.kinds += e.Get(path).Str + " "
	}
	c.text = strings.TrimSpace(cmp.Or(e.Get("message").Str, e.String()) + " " + e.Get("metadata.raw").String())
	return c
}

func (c complaint) String() string {
	text := cmp.Or(oneLine(c.text), http.StatusText(c.status))
	if c.status == 0 {
		return text
	}
	return fmt.Sprintf("%d: %s", c.status, text)
}

func (c complaint) is(pattern *regexp.Regexp) bool   { return pattern.MatchString(c.kinds) }
func (c complaint) says(pattern *regexp.Regexp) bool { return pattern.MatchString(c.text) }

// The codes, and then the words, by which servers name a cause.
var (
	refusalKind   = regexp.MustCompile(`refusal|content_policy_violation|content_filter`)
	truncatedKind = regexp.MustCompile(`max_tokens_exceeded`)
	inFlightKind  = regexp.MustCompile(`in_flight_budget`)
	creditKind    = regexp.MustCompile(`insufficient_quota|payment_required|token_limit_exceeded|billing|credit|spend_limit`)
	rateKind      = regexp.MustCompile(`rate_limit`)
	keyKind       = regexp.MustCompile(`authentication|invalid_api_key`)
	modelKind     = regexp.MustCompile(`model_not_found|model_deprecated`)
	contextKind   = regexp.MustCompile(`context_length_exceeded|exceed_context_size`)
	requestKind   = regexp.MustCompile(`invalid_request|not_supported`)

	creditWords = regexp.MustCompile(`(?i)insufficient[ _](credit|balance|funds|quota)|credit balance|(out of|no) credit|exceeded your current quota`)
	// Gemini words its limit per minute like spent credit, but says when to retry.
	retryWords     = regexp.MustCompile(`(?i)retry|try again`)
	modelWords     = regexp.MustCompile(`(?i)not a valid model|unknown model|model .*(not found|does not exist)`)
	contextWords   = regexp.MustCompile(`(?i)context (length|size|window)`)
	reasoningWords = regexp.MustCompile(`(?i)reasoning`)
	// llama.cpp answers 500 to what it was not started for, and to output that its parser cannot read.
	unequippedWords = regexp.MustCompile(`(?i)input is not supported|requires --jinja`)
	unparsedWords   = regexp.MustCompile(`(?i)failed to parse (input at pos|tool call)`)
)

func (c complaint) spentCredit() bool {
	// The quota of a key that OpenRouter shares among its users is not the user's to top up.
	ownKey := !c.body.Get("metadata.raw").Exists() || c.body.Get("metadata.is_byok").Bool()
	return c.status == http.StatusPaymentRequired || c.is(creditKind) || (ownKey && c.says(creditWords) && !c.says(retryWords))
}

func (c complaint) transient() bool {
	return c.status == http.StatusRequestTimeout || c.status == http.StatusConflict || c.status >= 500 ||
		(c.status < 300 && !c.is(requestKind)) || c.body.Get("availability.retryable").Bool()
}

// reported turns a server's error into a fault.
func (c *Client) reported(r *response, q quirks) *record.Fault {
	e := complaintOf(r)
	invalid := e.status == http.StatusBadRequest || e.status == http.StatusUnprocessableEntity
	switch {
	case e.is(refusalKind):
		return refused()
	case e.is(truncatedKind):
		return c.truncated()
	case e.says(unparsedWords):
		return newFault(record.ByAgent, record.InvalidJSON, "Your reply could not be parsed. Answer in the required format.")
	case invalid && c.dialect.learn(q, c.model, e.text):
		return newFault(record.ByService, RejectedField, "the next request leaves out a field that the server rejects (%s)", e)
	}
	fault := cmp.Or(serviceFault(e), c.setupFault(e))
	if fault.Party == record.ByService {
		fault.RetryAfter = retryAfter(r.header, e.body)
	}
	return fault
}

// serviceFault returns nil if waiting cannot help.
func serviceFault(e complaint) *record.Fault {
	switch {
	case e.is(inFlightKind):
		return newFault(record.ByService, record.RateLimited, "too much credit is held by requests under way (%s)", e)
	case e.spentCredit() || e.says(unequippedWords) || e.is(keyKind) || e.is(contextKind) || e.is(modelKind):
		return nil
	case e.status == http.StatusTooManyRequests || e.is(rateKind):
		return newFault(record.ByService, record.RateLimited, "rate limited (%s)", e)
	case e.transient():
		return newFault(record.ByService, ServerError, "the service failed (%s)", e)
	}
	return nil
}

func (c *Client) setupFault(e complaint) *record.Fault {
	stop := func(code, format string, args ...any) *record.Fault {
		return newFault(record.BySetup, code, "%s (%s)", fmt.Sprintf(format, args...), e)
	}
	unauthorized := e.status == http.StatusUnauthorized || e.is(keyKind)
	switch {
	case e.spentCredit():
		return stop(NoCredit, "the account has no credit left")
	case unauthorized && c.keyed:
		return stop(BadKey, "%s rejects the key in %s", c.base.Host, keyName(c.model))
	case unauthorized:
		return stop(BadKey, "%s needs a key: set %s, and let OFB_BASE_URL name no other server", c.base.Host, keyName(c.model))
	case e.status == http.StatusForbidden:
		return stop(Forbidden, "%s forbids the request", c.base.Host)
	case e.is(contextKind) || e.says(contextWords):
		return stop(ContextOverflow, "the prompt and the output limit do not fit the model's context")
	case e.is(modelKind) || e.says(modelWords):
		return stop(UnknownModel, "%s has no model %q", c.base.Host, c.model.Name)
	case e.status == http.StatusNotFound && c.model.API == record.OpenRouter:
		return stop(NoRoute, "provider %s cannot serve %s with these settings: run without --provider to list those that can", c.model.Provider, c.model.Name)
	case e.status == http.StatusNotFound || e.status == http.StatusMethodNotAllowed || e.status/100 == 3:
		return stop(BadEndpoint, "%s serves no chat completions: check --base-url, which usually ends in /v1", c.model.BaseURL)
	case e.says(reasoningWords):
		return stop(BadRequest, "%s does not take --reasoning %s: pass another level", c.model.Name, c.model.Reasoning)
	}
	return stop(BadRequest, "%s rejects the request", c.base.Host)
}

// retryAfter reads the wait that a server asks for; 0 means that it named none.
func retryAfter(header http.Header, body gjson.Result) time.Duration {
	text := cmp.Or(header.Get("Retry-After"), body.Get("availability.retry_after").Raw)
	if date, err := http.ParseTime(text); err == nil {
		return max(time.Until(date), 0)
	}
	if seconds, err := strconv.ParseFloat(text, 64); err == nil && seconds > 0 {
		return time.Duration(min(seconds, config.MaxAttemptTimeout.Seconds()) * float64(time.Second))
	}
	return 0
}
