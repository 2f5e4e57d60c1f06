package model

import (
	"cmp"
	"math"
	"net/netip"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/ofb-project/ofb/agents/model/anthropic"
	"github.com/ofb-project/ofb/agents/model/api"
	"github.com/ofb-project/ofb/agents/model/chat"
	"github.com/ofb-project/ofb/agents/model/gemini"
	"github.com/ofb-project/ofb/agents/model/responses"
	"github.com/ofb-project/ofb/record"
)

const (
	// MaxAttemptTimeout is the most that a user may ask for.
	MaxAttemptTimeout = 24 * time.Hour
	// outputTokenCeiling is the most that a user may ask for.
	outputTokenCeiling = 1_000_000
)

// APIs lists the names that record.Model.API may have.
var APIs = []string{record.OpenRouter, record.OpenAI, record.Responses, record.Anthropic, record.Gemini}

// apis has each API, and its maker's base URL. Chat completions are everyone's.
var apis = map[string]struct {
	api.API
	home string
}{
	record.OpenRouter: {chat.API{}, "https://openrouter.ai/api/v1"},
	record.OpenAI:     {chat.API{}, ""},
	record.Responses:  {responses.API{}, "https://api.openai.com/v1"},
	record.Anthropic:  {anthropic.API{}, "https://api.anthropic.com"},
	record.Gemini:     {gemini.API{}, "https://generativelanguage.googleapis.com"},
}

// Needs is what a task asks of a model.
type Needs struct {
	Schema bool // replies that follow a JSON Schema
	Tools  bool
	Images bool
	// History is a conversation that grows, and is worth caching.
	History bool
}

// Clean checks m, and spells it in one way. It changes nothing the second time.
func Clean(m record.Model) (record.Model, error) {
	m.Name, m.KeyEnv, m.API = strings.TrimSpace(m.Name), strings.TrimSpace(m.KeyEnv), API(m)
	m.Provider = strings.ToLower(strings.TrimSpace(m.Provider))
	m.Reasoning = strings.ToLower(strings.TrimSpace(m.Reasoning))
	address := cmp.Or(strings.TrimSpace(m.BaseURL), apis[m.API].home)
	switch {
	case !slices.Contains(APIs, m.API):
		return m, record.BadInput("--api %q is not one of %s", m.API, strings.Join(APIs, ", "))
	case address == "":
		return m, record.BadInput("--api openai needs --base-url; for OpenAI itself, pass --api responses")
	}
	base, err := parseBaseURL(address)
	if err != nil {
		return m, err
	}
	m.BaseURL = base.String()
	return m, validate(m, base)
}

// API returns the API that m names. Otherwise it is OpenRouter's there, and chat completions anywhere else.
func API(m record.Model) string {
	if u, err := parseBaseURL(m.BaseURL); strings.TrimSpace(m.BaseURL) == "" || err == nil && within(u, openRouterDomain) {
		return cmp.Or(m.API, record.OpenRouter)
	}
	return cmp.Or(m.API, record.OpenAI)
}

func validate(m record.Model, base *url.URL) error {
	switch {
	case m.Name == "":
		return record.BadInput("no model is named: say who plays with --model or OFB_MODEL, or with --agent")
	case m.Reasoning != "" && !slices.Contains(api.LevelNames(), m.Reasoning):
		return record.BadInput("--reasoning %q is not one of %s", m.Reasoning, strings.Join(api.LevelNames(), ", "))
	case m.API != record.OpenRouter && within(base, openRouterDomain):
		return record.BadInput("--api %s would let OpenRouter choose any provider: drop --api, or pass --base-url for another server", m.API)
	case m.API != record.OpenRouter && m.Provider != "":
		return record.BadInput("only OpenRouter can pin a provider, and %s is called with --api %s: "+
			"drop --provider, or pass --api openrouter if it is a gateway to OpenRouter", base.Host, m.API)
	case m.MaxOutputTokens < 0 || m.MaxOutputTokens > outputTokenCeiling:
		return record.BadInput("--max-output-tokens must be between 1 and %d", outputTokenCeiling)
	case m.TimeoutS != 0 && !between(m.TimeoutS, time.Millisecond.Seconds(), MaxAttemptTimeout.Seconds()):
		return record.BadInput("--timeout must be between 1ms and %s", MaxAttemptTimeout)
	case m.Temperature != nil && !between(*m.Temperature, 0, 2):
		return record.BadInput("--temperature must be between 0 and 2")
	case m.Prices != nil && !validPrices(*m.Prices):
		return record.BadInput("a price is a number of dollars per million tokens, 0 or more")
	}
	return nil
}

func validPrices(p record.Prices) bool {
	return !slices.ContainsFunc([]*float64{&p.Input, &p.Output, p.Cached, p.CacheWrite}, func(price *float64) bool {
		return price != nil && !between(*price, 0, math.MaxFloat32)
	})
}

// between is false for NaN.
func between(x, low, high float64) bool { return x >= low && x <= high }

// pastedPath matches the end of a URL that was copied from an example of a request.
var pastedPath = regexp.MustCompile(`(/chat/completions|/responses|/messages)?/*$`)

// parseBaseURL never quotes its input, which may hold a pasted key.
func parseBaseURL(text string) (*url.URL, error) {
	u, err := url.Parse(strings.TrimSpace(text))
	switch {
	case err != nil || u.Hostname() == "" || (u.Scheme != "http" && u.Scheme != "https"):
		return nil, record.BadInput("--base-url must be an http or https URL, such as http://127.0.0.1:8080/v1")
	case u.User != nil || u.RawQuery != "" || u.Fragment != "":
		return nil, record.BadInput("--base-url is stored with the run, so it takes no login or query: put the key in OFB_API_KEY")
	}
	u.Host, u.Path = strings.ToLower(u.Host), pastedPath.ReplaceAllString(u.Path, "")
	if u.Scheme == "http" && makerAt(u).domain != "" {
		return nil, record.BadInput("%s needs https, or the key would travel in the clear", u.Hostname())
	}
	return u, nil
}

func within(u *url.URL, domains ...string) bool {
	return slices.ContainsFunc(domains, func(domain string) bool { return strings.HasSuffix("."+u.Hostname(), "."+domain) })
}

// tailnet is the range of addresses that Tailscale and its like give to a user's machines.
var tailnet = netip.MustParsePrefix("100.64.0.0/10")

// isLocal guesses from the name alone whether a server is the user's own.
func isLocal(u *url.URL) bool {
	if ip, err := netip.ParseAddr(u.Hostname()); err == nil {
		return ip.IsLoopback() || ip.IsPrivate() || ip.IsUnspecified() || tailnet.Contains(ip)
	}
	return !strings.Contains(u.Hostname(), ".") || within(u, "localhost", "local", "lan", "internal", "home.arpa", "ts.net")
}
