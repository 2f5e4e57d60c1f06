package model_test

import (
	"errors"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/ofb-project/ofb/internal/model"
	mt "github.com/ofb-project/ofb/internal/model/modeltest"
	"github.com/ofb-project/ofb/internal/record"
	"github.com/ofb-project/ofb/internal/secret"
)

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("error %v, want one with %q", err, part)
		}
	}
}

func TestPinIsChecked(t *testing.T) {
	server := mt.New(t, mt.Replies(mt.Text(answer)))
	loose := mt.NewRoute("loose", "Loose")
	loose.Parameters = []string{"max_tokens", "response_format"}
	server.Routes = append(server.Routes, loose, mt.NewRoute("acme-cloud/turbo", mt.ProviderName), mt.NewRoute("two/fp4", "Two"), mt.NewRoute("two/fp8", "Two"))

	for _, c := range []struct{ name, provider, want string }{
		{mt.ModelName, "", "needs --provider"},
		{mt.ModelName, "nobody", `"nobody" does not serve`},
		{mt.ModelName, "loose", "without structured outputs"},
		{mt.ModelName, "two", "several variants"},
		{"mock1", "two", `the nearest name is "acme/mock-1"`},
	} {
		m := server.OpenRouter()
		m.Name, m.Provider = c.name, c.provider
		client, _ := model.New(m, secret.Value{}, model.Needs{Schema: true})
		err := client.Check(t.Context())
		wantError(t, err, c.want)
		if c.name == mt.ModelName {
			wantError(t, err, "--provider two/fp8", "$1 in  $4 out")
		}
		if !errors.Is(err, record.ErrInput) || strings.Contains(err.Error(), "--provider loose") {
			t.Errorf("error %v", err)
		}
	}
	if n := len(server.Requests()); n > 0 {
		t.Errorf("Check made %d completion requests", n)
	}

	ask(t, connect(t, server.OpenRouter()), question)
	wantFields(t, server.Requests()[0], map[string]string{"provider.ignore": `["acme-cloud/turbo"]`})
}

func TestKeyBelongsToItsHost(t *testing.T) {
	env := map[string]string{"OPENROUTER_API_KEY": " router-key\r\n", "OFB_API_KEY": "other-key"}
	for base, want := range map[string]string{
		"":                                      "router-key",
		"https://EU.OpenRouter.ai/api/v1":       "router-key",
		"https://openrouter.ai.example/api/v1":  "other-key",
		"https://not-openrouter.ai/api/v1":      "other-key",
		"http://localhost/openrouter.ai/api/v1": "other-key",
	} {
		key, err := model.Key(record.Model{BaseURL: base, API: record.OpenRouter}, func(name string) string { return env[name] })
		if err != nil || key.Reveal() != want {
			t.Errorf("%q gets %q, %v; want %q", base, key.Reveal(), err, want)
		}
	}
}

func TestKeyStaysWithTheConfiguredServer(t *testing.T) {
	env := map[string]string{"OFB_API_KEY": "other-key", "OFB_BASE_URL": "https://One.example/v1/"}
	for base, want := range map[string]string{"https://one.example/v1": "other-key", "https://two.example/v1": "", "http://one.example/v1": ""} {
		if key, err := model.Key(record.Model{BaseURL: base}, func(name string) string { return env[name] }); err != nil || key.Reveal() != want {
			t.Errorf("%q gets %q, %v; want %q", base, key.Reveal(), err, want)
		}
	}
}

func TestKeyThatWouldBlankTheAddressIsRefused(t *testing.T) {
	m := record.Model{BaseURL: "http://gpu-rack:11434/v1"}
	_, err := model.Key(m, func(name string) string { return map[string]string{"OFB_API_KEY": "gpu-rack"}[name] })
	wantError(t, err, "also stands in the server's address")
	if _, err := model.Key(m, func(name string) string { return map[string]string{"OFB_API_KEY": "v1"}[name] }); err != nil {
		t.Errorf("a key too short to be redacted: %v", err)
	}
}

func TestKeyStaysOutOfErrorsAndAttempts(t *testing.T) {
	const key = "sk-canary-1234567890"
	server := mt.New(t, nil)
	server.Key = "another"
	for _, m := range []record.Model{server.Model(), server.OpenRouter()} {
		c, _ := model.New(m, secret.New(key), model.Needs{})
		err := c.Check(t.Context())
		wantError(t, err, "rejects the key in OFB_API_KEY")
		attempt := ask(t, c, question)
		wantFault(t, attempt.Fault, record.BySetup, model.BadKey)
		if all := fmt.Sprintf("%v %+v %+v", err, attempt, attempt.Fault); strings.Contains(all, key) || !strings.Contains(all, secret.Mask) {
			t.Errorf("the key shows in %s", all)
		}
	}
}

func TestNothingIsTakenFromOpenAIVariables(t *testing.T) {
	t.Setenv("OPENAI_API_KEY", "canary")
	t.Setenv("OPENAI_ORG_ID", "canary")
	t.Setenv("OPENAI_CUSTOM_HEADERS", "X-Secret: canary")
	server := mt.New(t, mt.Replies(mt.Text(answer)))
	ask(t, connect(t, server.Model()), question)
	if header := server.Requests()[0].Header; strings.Contains(fmt.Sprint(header), "canary") || header.Get("Authorization") != "" {
		t.Errorf("headers %v", header)
	}
}

func TestRedirectIsNotFollowed(t *testing.T) {
	other := mt.New(t, mt.Replies(mt.Text(answer)))
	server := mt.New(t, mt.Replies(mt.Body(307, "", "Location", other.URL()+"/chat/completions")))
	wantFault(t, ask(t, connect(t, server.Model()), question).Fault, record.BySetup, model.BadEndpoint)
	if len(other.Requests()) > 0 {
		t.Error("the request went to another origin")
	}
}

func TestDefaults(t *testing.T) {
	for _, c := range []struct {
		model  record.Model
		images bool
		want   string
	}{
		{record.Model{}, false, "https://openrouter.ai/api/v1 openrouter none 512 10"},
		{record.Model{}, true, "https://openrouter.ai/api/v1 openrouter none 512 60"},
		{record.Model{Reasoning: " High"}, true, "https://openrouter.ai/api/v1 openrouter high 16384 480"},
		{record.Model{BaseURL: "https://api.openai.com/v1/chat/completions/"}, false, "https://api.openai.com/v1 openai none 512 10"},
		{record.Model{BaseURL: "http://LocalHost:11434/v1/"}, false, "http://localhost:11434/v1 openai none 512 300"},
		{record.Model{BaseURL: "http://192.168.1.9/v1", TimeoutS: 2, MaxOutputTokens: 9}, false, "http://192.168.1.9/v1 openai none 9 2"},
	} {
		c.model.Name = "m"
		m, err := model.WithDefaults(c.model, model.Needs{Images: c.images})
		if got := fmt.Sprint(m.BaseURL, " ", m.API, " ", m.Reasoning, " ", m.MaxOutputTokens, m.TimeoutS); err != nil || got != c.want {
			t.Errorf("got %s, %v; want %s", got, err, c.want)
		}
		if again, _ := model.WithDefaults(m, model.Needs{}); again != m {
			t.Errorf("%+v became %+v", m, again)
		}
	}
}

func TestBadSettings(t *testing.T) {
	for want, m := range map[string]record.Model{
		"http or https":       {BaseURL: "localhost:8080"},
		"no login or query":   {BaseURL: "https://example.com/v1?key=canary"},
		"needs https":         {BaseURL: "http://openrouter.ai/api/v1"},
		"neither":             {API: "anthropic"},
		"any provider":        {API: record.OpenAI},
		"only OpenRouter":     {BaseURL: "http://localhost/v1", Provider: "acme"},
		"none, minimal":       {Reasoning: "lots"},
		"--max-output-tokens": {MaxOutputTokens: -1},
		"--timeout":           {TimeoutS: -1},
		"--temperature":       {Temperature: new(math.NaN())},
		"a price":             {Prices: &record.Prices{Output: math.Inf(1)}},
	} {
		m.Name = "m"
		_, err := model.WithDefaults(m, model.Needs{})
		wantError(t, err, want)
		if !errors.Is(err, record.ErrInput) || strings.Contains(err.Error(), "canary") {
			t.Errorf("error %v", err)
		}
	}
}
