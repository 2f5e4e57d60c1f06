package model

import (
	"cmp"
	"math"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/ofb-project/ofb/internal/config"
	"github.com/ofb-project/ofb/internal/record"
	"github.com/ofb-project/ofb/internal/secret"
)

// Needs is what a task asks of a model.
type Needs struct {
	Schema bool // replies that follow a JSON Schema
	Tools  bool
	Images bool
}

// WithDefaults checks m and fills its empty fields, so that a run records every
// setting that it was played with. It changes nothing the second time.
func WithDefaults(m record.Model, needs Needs) (record.Model, error) {
	m.Name = strings.TrimSpace(m.Name)
	m.Provider = strings.ToLower(strings.TrimSpace(m.Provider))
	m.Reasoning = cmp.Or(strings.ToLower(strings.TrimSpace(m.Reasoning)), noReasoning)
	base, err := parseBaseURL(m.BaseURL)
	if err != nil {
		return m, err
	}
	m.BaseURL = base.String()
	m.API = API(m)
	effort, err := effortNamed(m.Reasoning)
	if err != nil {
		return m, err
	}
	timeout := effort.Timeout
	if needs.Images {
		timeout = max(timeout, config.ImageTimeout)
	}
	if m.API == record.OpenAI && isLocal(base) {
		timeout = max(timeout, config.LocalModelTimeout)
	}
	m.TimeoutS = cmp.Or(m.TimeoutS, timeout.Seconds())
	m.MaxOutputTokens = cmp.Or(m.MaxOutputTokens, effort.MaxOutputTokens)
	return m, validate(m, base)
}

// API returns the dialect that m names, or else the one that its URL suggests.
func API(m record.Model) string {
	if isOpenRouter(m.BaseURL) {
		return cmp.Or(m.API, record.OpenRouter)
	}
	return cmp.Or(m.API, record.OpenAI)
}

func isOpenRouter(baseURL string) bool {
	u, err := parseBaseURL(baseURL)
	return err == nil && within(u, "openrouter.ai")
}

const noReasoning = "none"

func effortNamed(name string) (config.Effort, error) {
	var names []string
	for _, effort := range config.Efforts {
		if effort.Name == name {
			return effort, nil
		}
		names = append(names, effort.Name)
	}
	return config.Effort{}, badInput("--reasoning %q is not one of %s", name, strings.Join(names, ", "))
}

func validate(m record.Model, base *url.URL) error {
	switch {
	case m.Name == "":
		return badInput("no model is named: pass --model or set OFB_MODEL")
	case m.API != record.OpenRouter && m.API != record.OpenAI:
		return badInput("--api %q is neither openrouter nor openai", m.API)
	case m.API == record.OpenAI && within(base, "openrouter.ai"):
		return badInput("--api openai would let OpenRouter choose any provider: pass --base-url for another server")
	case m.API == record.OpenAI && m.Provider != "":
		return badInput("only OpenRouter can pin a provider, and %s is taken for a plain OpenAI-compatible server: "+
			"drop --provider, or pass --api openrouter", base.Host)
	case m.MaxOutputTokens < 1 || m.MaxOutputTokens > config.MaxOutputTokens:
		return badInput("--max-output-tokens must be between 1 and %d", config.MaxOutputTokens)
	case !between(m.TimeoutS, time.Millisecond.Seconds(), config.MaxAttemptTimeout.Seconds()):
		return badInput("--timeout must be between 1ms and %s", config.MaxAttemptTimeout)
	case m.Temperature != nil && !between(*m.Temperature, 0, 2):
		return badInput("--temperature must be between 0 and 2")
	case m.Prices != nil && !validPrices(*m.Prices):
		return badInput("a price is a number of dollars per million tokens, 0 or more")
	}
	return nil
}

func validPrices(p record.Prices) bool {
	valid := func(price float64) bool { return between(price, 0, math.MaxFloat32) }
	return valid(p.Input) && valid(p.Output) && (p.Cached == nil || valid(*p.Cached))
}

// between is false for NaN.
func between(x, low, high float64) bool { return x >= low && x <= high }

func badInput(format string, args ...any) error {
	return record.Errorf(record.ErrInput, format, args...)
}

// parseBaseURL never quotes its input, which may hold a pasted key.
func parseBaseURL(text string) (*url.URL, error) {
	u, err := url.Parse(cmp.Or(strings.TrimSpace(text), config.OpenRouterURL))
	switch {
	case err != nil || u.Hostname() == "" || (u.Scheme != "http" && u.Scheme != "https"):
		return nil, badInput("--base-url must be an http or https URL, such as http://127.0.0.1:8080/v1")
	case u.User != nil || u.RawQuery != "" || u.Fragment != "":
		return nil, badInput("--base-url is stored with the run, so it takes no login or query: put the key in OFB_API_KEY")
	case u.Scheme == "http" && within(u, "openrouter.ai"):
		return nil, badInput("OpenRouter needs https, or the key would travel in the clear")
	}
	u.Host = strings.ToLower(u.Host)
	u.Path = strings.TrimSuffix(strings.TrimRight(u.Path, "/"), "/"+completionsPath)
	return u, nil
}

func within(u *url.URL, domains ...string) bool {
	return slices.ContainsFunc(domains, func(domain string) bool { return strings.HasSuffix("."+u.Hostname(), "."+domain) })
}

// isLocal guesses from the name alone whether a server is the user's own.
func isLocal(u *url.URL) bool {
	if ip, err := netip.ParseAddr(u.Hostname()); err == nil {
		return ip.IsLoopback() || ip.IsPrivate() || ip.IsUnspecified()
	}
	return !strings.Contains(u.Hostname(), ".") || within(u, "localhost", "local", "lan", "internal")
}

// The variables that hold keys.
const (
	openRouterKey = "OPENROUTER_API_KEY"
	otherKey      = "OFB_API_KEY"
)

// keyName goes by the host, never by the dialect: a gateway that speaks like
// OpenRouter must not be handed the OpenRouter key.
func keyName(m record.Model) string {
	if isOpenRouter(m.BaseURL) {
		return openRouterKey
	}
	return otherKey
}

func origin(baseURL string) string {
	u, err := parseBaseURL(baseURL)
	if err != nil {
		return ""
	}
	return u.Scheme + "://" + u.Host
}

// Key returns the key that belongs to m's endpoint, which may be none. Where
// OFB_BASE_URL is set, OFB_API_KEY belongs to that server alone, so that an old
// run or a flag cannot send it elsewhere.
func Key(m record.Model, getenv func(string) string) (secret.Value, error) {
	name := keyName(m)
	if owner := strings.TrimSpace(getenv("OFB_BASE_URL")); name == otherKey && owner != "" && origin(owner) != origin(m.BaseURL) {
		return secret.Value{}, nil
	}
	key := strings.TrimSpace(getenv(name))
	if strings.ContainsFunc(key, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return secret.Value{}, badInput("%s holds a space or another character that no key has", name)
	}
	value := secret.New(key)
	// The store would redact it there too, and the run could then not be resumed.
	if secret.Redact(key) != key && strings.Contains(m.BaseURL+" "+m.Name, key) {
		return secret.Value{}, badInput("%s also stands in the server's address or the model's name, which are stored: "+
			"unset it if the server needs no key, or choose another", name)
	}
	return value, nil
}
