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

	"github.com/ofb-project/ofb/agents/model/api"
	"github.com/ofb-project/ofb/record"
)

// serverError is an error that a server reported, by its status or inside a 200.
type serverError struct {
	status int // 0 if an error inside a 200 names none
	// kinds joins the codes and types, which each server keeps in another field.
	kinds string
	// text includes the upstream provider's words, which OpenRouter keeps apart, and the field at fault.
	text string
	body gjson.Result
}

func errorOf(r *response) serverError {
	body := r.Failure
	e := serverError{status: r.status, body: body}
	if e.status == http.StatusOK {
		e.status = int(cmp.Or(body.Get("code").Int(), body.Get("http_status").Int(), body.Get("status_code").Int()))
	}
	for _, path := range []string{"code", "type", "status", "details.#.reason|0", "error_type", "metadata.error_type", "availability.code", "metadata.limit_source"} {
		e.kinds += body.Get(path).Str + " "
	}
	e.text = strings.TrimSpace(cmp.Or(body.Get("message").Str, body.String()) + " " + body.Get("metadata.raw").String())
	if field := body.Get("param").Str; !strings.Contains(e.text, field) {
		e.text += " [" + field + "]"
	}
	return e
}

func (e serverError) String() string {
	text := cmp.Or(oneLine(e.text), http.StatusText(e.status))
	if e.status == 0 {
		return text
	}
	return fmt.Sprintf("%d: %s", e.status, text)
}

func (e serverError) is(pattern *regexp.Regexp) bool   { return pattern.MatchString(e.kinds) }
func (e serverError) says(pattern *regexp.Regexp) bool { return pattern.MatchString(e.text) }

// The codes, and then the words, by which servers name a cause.
var (
	refusalKind   = regexp.MustCompile(`refusal|content_policy_violation|content_filter`)
	truncatedKind = regexp.MustCompile(`max_tokens_exceeded`)
	malformedKind = regexp.MustCompile(`json_validate_failed|tool_use_failed|output_parse_failed`)
	inFlightKind  = regexp.MustCompile(`in_flight_budget`)
	creditKind    = regexp.MustCompile(`insufficient_quota|payment_required|token_limit_exceeded|billing|credit|spend_limit`)
	rateKind      = regexp.MustCompile(`rate_limit`)
	keyKind       = regexp.MustCompile(`authentication|(invalid|wrong)_api_key|API_KEY_INVALID`)
	modelKind     = regexp.MustCompile(`model_not_found|model_deprecated|invalid_model`)
	contextKind   = regexp.MustCompile(`context_length_exceeded|exceed_context_size`)
	requestKind   = regexp.MustCompile(`invalid_request|not_supported`)

	creditWords = regexp.MustCompile(`(?i)insufficient[ _](credit|balance|funds|quota)|credit balance|(out of|no) credit|credits are depleted|exceeded your current quota`)
	// Gemini words its limit per minute like spent credit, but says when to retry.
	retryWords     = regexp.MustCompile(`(?i)retry|try again|rate.limits`)
	keyWords       = regexp.MustCompile(`(?i)incorrect api key`)
	modelWords     = regexp.MustCompile(`(?i)(not a valid|invalid|unknown) model|model(s/\S+| .*)? (is )?(not found|(does )?not exist)|^model: |model names? (format|are)`)
	contextWords   = regexp.MustCompile(`(?i)context (length|size|window|limit)|prompt (is )?too long|input token count`)
	truncatedWords = regexp.MustCompile(`(?i)output limit was reached|max completion tokens reached|^token limit reached`)
	// llama.cpp answers 500 to what it was not started for, and to output that its parser cannot read.
	unequippedWords = regexp.MustCompile(`(?i)input is not supported|requires --jinja`)
	unparsedWords   = regexp.MustCompile(`(?i)failed to parse (input at pos|tool call)|error parsing tool call`)
)

// stop returns how a reply ended if that is all that the error reports.
func (e serverError) stop() api.Stop {
	switch {
	case e.is(refusalKind):
		return api.Refused
	case e.is(truncatedKind) || e.says(truncatedWords) || truncatedWords.MatchString(e.body.Get("failed_generation").Str):
		return api.OutputLimit
	case e.is(malformedKind) || e.says(unparsedWords):
		return api.Malformed
	}
	return api.NoStop
}

func (e serverError) spentCredit() bool {
	// The quota of a key that OpenRouter shares among its users is not the user's to top up.
	ownKey := !e.body.Get("metadata.raw").Exists() || e.body.Get("metadata.is_byok").Bool()
	return e.status == http.StatusPaymentRequired || e.is(creditKind) || (ownKey && e.says(creditWords) && !e.says(retryWords))
}

// invalid reports whether it is the request itself that the server refuses.
func (e serverError) invalid() bool {
	return e.status == http.StatusBadRequest || e.status == http.StatusUnprocessableEntity || e.status == http.StatusRequestEntityTooLarge ||
		e.status < 300 && e.is(requestKind)
}

func (e serverError) transient() bool {
	return e.status == http.StatusRequestTimeout || e.status == http.StatusConflict || e.status >= 500 ||
		(e.status < 300 && !e.invalid()) || e.body.Get("availability.retryable").Bool()
}

// reported turns a server's error into a fault.
func (call Call) reported(r *response) *record.Fault {
	c, e := call.client, errorOf(r)
	fault := cmp.Or(serviceFault(e), c.setupFault(e))
	if e.invalid() && (fault.Code == BadRequest || fault.Code == ContextOverflow) {
		if change := c.fit.learn(call, e); change != "" {
			return adapted(RejectedField, "%s (%s)", change, e)
		}
	}
	if fault.Party == record.ByService {
		fault.RetryAfter = retryAfter(r.header, e.body)
	}
	return fault
}

// serviceFault returns nil if waiting cannot help.
func serviceFault(e serverError) *record.Fault {
	switch {
	case e.is(inFlightKind):
		return newFault(record.ByService, record.RateLimited, "too much credit is held by requests under way (%s)", e)
	case e.spentCredit() || e.says(unequippedWords) || e.is(keyKind) || e.is(contextKind) || e.is(modelKind) || e.status == http.StatusRequestEntityTooLarge:
		return nil
	case e.status == http.StatusTooManyRequests || e.is(rateKind):
		return newFault(record.ByService, record.RateLimited, "rate limited (%s)", e)
	case e.transient():
		return newFault(record.ByService, ServerError, "the service failed (%s)", e)
	}
	return nil
}

func (c *Client) setupFault(e serverError) *record.Fault {
	stop := func(code, format string, args ...any) *record.Fault {
		return newFault(record.BySetup, code, "%s (%s)", fmt.Sprintf(format, args...), e)
	}
	m, unauthorized := c.model, e.status == http.StatusUnauthorized || e.is(keyKind) || e.says(keyWords)
	switch {
	case e.spentCredit():
		return stop(NoCredit, "the account has no credit left")
	case unauthorized && c.keyed:
		return stop(BadKey, "%s rejects the key in %s", c.base.Host, c.keyName)
	case unauthorized:
		return stop(BadKey, "%s", c.needsKey())
	case e.status == http.StatusForbidden:
		return stop(Forbidden, "%s forbids the request", c.base.Host)
	case e.is(contextKind) || e.says(contextWords):
		return stop(ContextOverflow, "the prompt and the output limit do not fit the model's context%s", c.contextAdvice())
	case e.is(modelKind) || e.says(modelWords):
		return stop(UnknownModel, "%s has no model %q", c.base.Host, m.Name)
	case e.status == http.StatusNotFound && m.API == record.OpenRouter:
		return stop(NoRoute, "provider %s cannot serve %s with these settings: run without --provider to list those that can", m.Provider, m.Name)
	case e.status == http.StatusNotFound || e.status == http.StatusMethodNotAllowed || e.status/100 == 3:
		return stop(BadEndpoint, "nothing answers at %s: check --api, and --base-url, which usually ends in /v1", c.endpoint.Call)
	}
	return stop(BadRequest, "%s", c.advice(e))
}

func (c *Client) needsKey() string {
	if c.keyName == anyServerKey && c.confined {
		return fmt.Sprintf("%s needs a key: start the worker with --key-env NAME=%s", c.base.Host, origin(c.base))
	}
	if c.keyName == anyServerKey {
		return fmt.Sprintf("%s needs a key: set %s, and let OFB_BASE_URL name no other server", c.base.Host, c.keyName)
	}
	return fmt.Sprintf("%s needs a key: set %s in the environment or in .env", c.base.Host, c.keyName)
}

// advice names the flag that a refusal is about. Without it, ofb fits that setting to the model.
func (c *Client) advice(e serverError) string {
	switch m := c.model; {
	case m.Temperature != nil && strings.Contains(e.text, "temperature"):
		return m.Name + " does not take this --temperature: drop it"
	case m.MaxOutputTokens != 0 && e.says(limitWords):
		return fmt.Sprintf("%s does not take --max-output-tokens %d: drop it", m.Name, m.MaxOutputTokens)
	case m.API == record.OpenAI && strings.Contains(e.text, "/responses"):
		return m.Name + " needs --api responses for this"
	case m.Reasoning != "" && (e.saysReasoning() || e.says(vagueWords)):
		return fmt.Sprintf("%s does not take --reasoning %s: drop it for the lowest level that it takes", m.Name, m.Reasoning)
	case e.saysReasoning() && c.fit.current().Reasoning != record.ServerReasoning:
		return fmt.Sprintf("%s no longer takes reasoning %s, at which it has played so far", m.Name, c.fit.current().Reasoning)
	}
	return c.base.Host + " rejects the request"
}

// retryAfter reads the wait that a server asks for; 0 means that it named none.
func retryAfter(header http.Header, body gjson.Result) time.Duration {
	text := cmp.Or(header.Get("Retry-After"), body.Get("availability.retry_after").Raw, strings.TrimSuffix(body.Get("details.#.retryDelay|0").Str, "s"))
	if date, err := http.ParseTime(text); err == nil {
		return max(time.Until(date), 0)
	}
	if wait, err := strconv.ParseFloat(text, 64); err == nil && wait > 0 {
		return seconds(min(wait, MaxAttemptTimeout.Seconds()))
	}
	return 0
}
