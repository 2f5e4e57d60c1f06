package model_test

import (
	"errors"
	"fmt"
	"math"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/ofb-project/ofb/agents/model"
	mt "github.com/ofb-project/ofb/agents/model/modeltest"
	"github.com/ofb-project/ofb/internal/secret"
	"github.com/ofb-project/ofb/record"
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
	loose.Parameters = []string{"response_format"}
	server.Routes = append(server.Routes, loose, mt.NewRoute("acme-cloud/turbo", mt.ProviderName), mt.NewRoute("two/fp4", "Two"), mt.NewRoute("two/fp8", "Two"))

	for _, c := range []struct{ name, provider, want string }{
		{mt.ModelName, "", "needs --provider"},
		{mt.ModelName, "nobody", `"nobody" does not serve`},
		{mt.ModelName, "loose", "without an output limit"},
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

func TestOpenRoutersFirstSuggestionIsNeitherSlowNorLoose(t *testing.T) {
	server := mt.New(t, mt.Replies(mt.Text(answer)))
	flex, loose := mt.NewRoute("acme-cloud/flex", mt.ProviderName), mt.NewRoute("loose", "Loose")
	flex.Pricing["prompt"], loose.Pricing["prompt"], loose.Parameters = "0.0000005", "0.0000001", []string{"max_tokens", "response_format"}
	server.Routes = append([]mt.Route{flex, loose}, server.Routes...)
	m := server.OpenRouter()
	m.Provider = ""
	client, _ := model.New(m, secret.Value{}, model.Needs{Schema: true})
	if err := client.Check(t.Context()); err == nil || !regexp.MustCompile(`:\n  --provider acme-cloud .*out\n.*loose.*enforces no schema\n.*flex.*slow$`).MatchString(err.Error()) {
		t.Errorf("the choices were %v", err)
	}
	m.Provider = "loose"
	ask(t, connect(t, m), question)
	wantFields(t, server.Requests()[0], map[string]string{"response_format": `{"type":"json_object"}`})
}

func TestKeyStaysOutOfErrorsAndAttempts(t *testing.T) {
	const key = "sk-canary-1234567890"
	server := mt.New(t, nil)
	server.Key = "another"
	for _, api := range model.APIs {
		c, _ := model.New(server.Speaking(api), secret.New(key), model.Needs{})
		err := c.Check(t.Context())
		if api != record.Gemini { // the mock has no listing for it
			wantError(t, err, "rejects the key in OFB_API_KEY")
		}
		attempt := ask(t, c, question)
		wantFault(t, attempt.Fault, record.BySetup, model.BadKey)
		if all := fmt.Sprintf("%v %+v %+v", err, attempt, attempt.Fault); strings.Contains(all, key) || !strings.Contains(all, secret.Mask) {
			t.Errorf("the key shows in %s", all)
		}
	}
}

func TestNothingIsTakenFromTheSDKsVariables(t *testing.T) {
	for _, name := range []string{"OPENAI_API_KEY", "OPENAI_ORG_ID", "ANTHROPIC_API_KEY", "ANTHROPIC_WORKSPACE_ID", "GEMINI_API_KEY", "GOOGLE_API_KEY"} {
		t.Setenv(name, "canary")
	}
	t.Setenv("OPENAI_CUSTOM_HEADERS", "X-Secret: canary")
	for _, api := range model.APIs {
		server := mt.New(t, mt.Replies(mt.Text(answer)))
		c, err := (&model.Keys{Getenv: os.Getenv}).Open(server.Speaking(api), model.Needs{})
		if err != nil {
			t.Fatal(err)
		}
		ask(t, c, question)
		if header := server.Requests()[0].Header; strings.Contains(fmt.Sprint(header), "canary") || header.Get("Authorization") != "" {
			t.Errorf("%s: headers %v", api, header)
		}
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
		model record.Model
		want  string
	}{
		{record.Model{}, "https://openrouter.ai/api/v1 openrouter none 512 146"},
		{record.Model{Reasoning: " High"}, "https://openrouter.ai/api/v1 openrouter high 16384 939"},
		{record.Model{BaseURL: "https://api.openai.com/v1/chat/completions/"}, "https://api.openai.com/v1 openai none 512 146"},
		{record.Model{BaseURL: "https://api.anthropic.com/v1"}, "https://api.anthropic.com/v1 openai none 512 146"},
		{record.Model{API: record.Responses}, "https://api.openai.com/v1 responses none 512 146"},
		{record.Model{API: record.Anthropic}, "https://api.anthropic.com anthropic none 512 146"},
		{record.Model{API: record.Gemini}, "https://generativelanguage.googleapis.com gemini minimal 4096 325"},
		{record.Model{BaseURL: "http://LocalHost:11434/v1/"}, "http://localhost:11434/v1 openai none 512 626"},
		{record.Model{BaseURL: "http://192.168.1.9/v1", TimeoutS: 2, MaxOutputTokens: 9}, "http://192.168.1.9/v1 openai none 9 2"},
	} {
		c.model.Name = "m"
		client, err := model.New(c.model, secret.Value{}, model.Needs{})
		if err != nil {
			t.Fatal(err)
		}
		m := client.Model()
		if got := fmt.Sprint(m.BaseURL, " ", m.API, " ", m.Settled.Reasoning, " ", m.Settled.MaxOutputTokens, m.Settled.TimeoutS); got != c.want {
			t.Errorf("got %s, want %s", got, c.want)
		}
		if again, _ := model.Clean(m); again != m || m.MaxOutputTokens != c.model.MaxOutputTokens || m.TimeoutS != c.model.TimeoutS {
			t.Errorf("%+v became %+v, then %+v", c.model, m, again)
		}
	}
}

func TestBadSettings(t *testing.T) {
	for want, m := range map[string]record.Model{
		"http or https":       {BaseURL: "localhost:8080"},
		"no login or query":   {BaseURL: "https://example.com/v1?key=canary"},
		"needs https":         {BaseURL: "http://openrouter.ai/api/v1"},
		"not one of":          {API: "bedrock"},
		"--api responses":     {API: record.OpenAI},
		"any provider":        {API: record.OpenAI, BaseURL: "https://openrouter.ai/api/v1"},
		"com needs https":     {API: record.Anthropic, BaseURL: "http://api.anthropic.com"},
		"none, low, medium":   {API: record.Anthropic, Reasoning: "minimal"},
		"only OpenRouter":     {BaseURL: "http://localhost/v1", Provider: "acme"},
		"none, minimal":       {Reasoning: "lots"},
		"--max-output-tokens": {MaxOutputTokens: -1},
		"--timeout":           {TimeoutS: -1},
		"--temperature":       {Temperature: new(math.NaN())},
		"a price":             {Prices: &record.Prices{Output: math.Inf(1)}},
	} {
		m.Name = "m"
		_, err := model.New(m, secret.Value{}, model.Needs{})
		wantError(t, err, want)
		if !errors.Is(err, record.ErrInput) || strings.Contains(err.Error(), "canary") {
			t.Errorf("error %v", err)
		}
	}
}
