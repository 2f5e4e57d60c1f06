package model

import (
	"cmp"
	"net/url"
	"regexp"
	"strings"
	"sync"

	"github.com/ofb-project/ofb/internal/secret"
	"github.com/ofb-project/ofb/record"
)

const (
	openRouterDomain = "openrouter.ai"
	anthropicDomain  = "api.anthropic.com"
	// anyServerKey is the variable for a server that has none of its own.
	anyServerKey = "OFB_API_KEY"
)

// maker is a service whose key has a usual variable, and goes to no other host.
type maker struct{ domain, variable string }

var makers = []maker{
	{openRouterDomain, "OPENROUTER_API_KEY"},
	{"api.openai.com", "OPENAI_API_KEY"},
	{anthropicDomain, "ANTHROPIC_API_KEY"},
	{"generativelanguage.googleapis.com", "GEMINI_API_KEY"},
	{"api.deepseek.com", "DEEPSEEK_API_KEY"},
}

func makerAt(u *url.URL) maker {
	for _, m := range makers {
		if within(u, m.domain) {
			return m
		}
	}
	return maker{}
}

// KeyVariables lists the variables that hold keys, beside any that a model names.
func KeyVariables() []string {
	names := []string{anyServerKey}
	for _, m := range makers {
		names = append(names, m.variable)
	}
	return names
}

// Keys gives each server its key, and no key to two servers. It is safe for concurrent use.
type Keys struct {
	Getenv func(name string) string
	// Remote says that other machines make the calls, with keys of their own. No key is read, and only prices are asked for.
	Remote bool

	// confined has the variables that Confine was given, by server.
	confined map[string]string

	mu      sync.Mutex
	servers map[string]string // by variable
}

// Open returns a client with the key that belongs to m's server, which may be none. It contacts no one.
func (k *Keys) Open(m record.Model, needs Needs) (*Client, error) {
	m, err := Clean(m)
	if err != nil {
		return nil, err
	}
	base, _ := parseBaseURL(m.BaseURL) // Clean has parsed it
	name, text, err := k.find(m, base)
	if err != nil {
		return nil, err
	}
	if strings.ContainsFunc(text, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return nil, record.BadInput("%s holds a space or another character that no key has", name)
	}
	if text != "" {
		if err := k.assign(name, origin(base)); err != nil {
			return nil, err
		}
	}
	key := secret.New(text)
	if stored := m.BaseURL + " " + m.Name; secret.Unmistakable().Redact(stored) != stored {
		return nil, record.BadInput("a key stands in the server's address or the model's name, which are stored: put it in %s alone", name)
	}
	c, err := New(m, key, needs)
	if err != nil {
		return nil, err
	}
	if workspace := k.get("ANTHROPIC_WORKSPACE_ID"); workspace != "" && within(base, anthropicDomain) {
		c.endpoint.Header.Set("Anthropic-Workspace-Id", workspace)
	}
	c.keyName, c.confined = name, k.confined != nil
	return c, nil
}

// Confine is for models that someone else names. Their KeyEnv is then ignored, and a key goes only where this machine
// says: a maker's to its maker, OFB_API_KEY to OFB_BASE_URL, and any other by a pair NAME=URL.
func (k *Keys) Confine(pairs []string) error {
	k.confined = map[string]string{}
	for _, pair := range pairs {
		name, address, _ := strings.Cut(pair, "=")
		base, err := parseBaseURL(address)
		if err != nil || name == anyServerKey {
			return record.BadInput("--key-env takes NAME=URL: a variable, and the server that its key goes to; that of %s is OFB_BASE_URL", anyServerKey)
		}
		if err := k.checkVariable(name, makerAt(base)); err != nil {
			return err
		}
		if err := k.assign(name, origin(base)); err != nil {
			return err
		}
		secret.New(k.get(name))
		k.confined[origin(base)] = name
	}
	return nil
}

func (k *Keys) get(name string) string { return strings.TrimSpace(k.Getenv(name)) }

func origin(u *url.URL) string { return u.Scheme + "://" + u.Host }

// find goes by the host, never by the API: a gateway that speaks like a maker must not be handed that maker's key.
func (k *Keys) find(m record.Model, base *url.URL) (name, key string, err error) {
	own := makerAt(base)
	owner, ownerErr := parseBaseURL(k.get("OFB_BASE_URL"))
	named, unowned := ownerErr == nil && origin(owner) == origin(base), k.get("OFB_BASE_URL") == ""
	if k.confined != nil {
		m.KeyEnv, unowned = k.confined[origin(base)], false
	}
	switch {
	case k.Remote:
		return "", "", checkName(cmp.Or(m.KeyEnv, anyServerKey))
	case m.KeyEnv != "" && m.KeyEnv != anyServerKey:
		return m.KeyEnv, k.get(m.KeyEnv), k.checkVariable(m.KeyEnv, own)
	case own.domain == openRouterDomain && m.KeyEnv == "":
	case k.get(anyServerKey) != "" && (named || unowned && (own.domain == "" || m.API == record.OpenAI || m.KeyEnv != "")):
		return anyServerKey, k.get(anyServerKey), nil
	case own.domain == "":
		return anyServerKey, "", nil
	}
	return own.variable, k.get(own.variable), nil
}

var (
	keyVariable = regexp.MustCompile(`(?i)^[a-z_]\w*(key|token)\w*$|^(key|token)\w*$`)
	// makersVariable matches the other names under which the makers' own tools keep credentials.
	makersVariable = regexp.MustCompile(`(?i)^(OPENAI_ADMIN_KEY|ANTHROPIC_(AUTH_TOKEN|ADMIN_KEY)|CLAUDE_CODE_OAUTH_TOKEN|GOOGLE_API_KEY|GOOGLE_GENERATIVE_AI_API_KEY)$`)
)

func checkName(name string) error {
	if !keyVariable.MatchString(name) || len(name) > 64 {
		return record.BadInput("--key-env takes the name of a variable with KEY or TOKEN in it, and not the key itself")
	}
	return nil
}

// checkVariable keeps a suite from someone else from sending a maker's key, or a password, to its own server.
func (k *Keys) checkVariable(name string, own maker) error {
	if err := checkName(name); err != nil {
		return err
	}
	for _, m := range makers {
		if m != own && (strings.EqualFold(name, m.variable) || k.get(name) != "" && k.get(name) == k.get(m.variable)) {
			return record.BadInput("--key-env %s is the key in %s, which goes to %s only", name, m.variable, m.domain)
		}
	}
	switch {
	case makersVariable.MatchString(name):
		return record.BadInput("--key-env %s is a maker's credential: set one of %s", name, strings.Join(KeyVariables(), ", "))
	case k.get(name) == "":
		return record.BadInput("--key-env names %s, which is set neither in the environment nor in .env", name)
	}
	return nil
}

func (k *Keys) assign(name, server string) error {
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.servers == nil {
		k.servers = map[string]string{}
	}
	if k.servers[name] = cmp.Or(k.servers[name], server); k.servers[name] != server {
		return record.BadInput("the key in %s would go to both %s and %s: put each server's key in a variable of its own, "+
			"name that with `key_env` in its condition, and unset %s", name, k.servers[name], server, anyServerKey)
	}
	return nil
}
