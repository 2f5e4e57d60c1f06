package model

import (
	"strings"
	"testing"

	"github.com/ofb-project/ofb/record"
)

func TestKeyGoesOnlyToItsHost(t *testing.T) {
	all := map[string]string{
		"OPENROUTER_API_KEY": " router\r\n", "OPENAI_API_KEY": "gpt", "ANTHROPIC_API_KEY": "claud", "GEMINI_API_KEY": "gem", "DEEPSEEK_API_KEY": "deep", "MY_KEY": "mine",
	}
	for _, c := range []struct{ api, base, ofbKey, ofbURL, keyEnv, want string }{
		{want: "router", ofbKey: "ofb"},
		{base: "https://EU.OpenRouter.ai/api/v1", want: "router"},
		{api: record.Responses, want: "gpt"},
		{api: record.Anthropic, ofbKey: "ofb", want: "claud"},
		{api: record.Gemini, ofbKey: "ofb", want: "gem"},
		{base: "https://api.deepseek.com", want: "deep"},
		{base: "https://api.openai.com/v1", want: "gpt"},
		{base: "https://api.openai.com/v1", ofbKey: "ofb", want: "ofb"},
		{base: "https://api.openai.com/v1", ofbKey: "ofb", ofbURL: "https://one.example/v1", want: "gpt"},
		{api: record.Anthropic, base: "https://api.anthropic.com.example"},
		{api: record.Responses, base: "https://not-api.openai.com/v1"},
		{api: record.Gemini, base: "https://storage.googleapis.com"},
		{api: record.OpenRouter, base: "http://localhost/openrouter.ai/api/v1", ofbKey: "ofb", want: "ofb"},
		{base: "https://one.example/v1", ofbKey: "ofb", ofbURL: "https://One.example/v1/", want: "ofb"},
		{base: "http://one.example/v1", ofbKey: "ofb", ofbURL: "https://one.example/v1"},
		{base: "https://two.example/v1", ofbKey: "ofb", ofbURL: "https://one.example/v1", keyEnv: "OFB_API_KEY"},
		{base: "https://two.example/v1", ofbKey: "ofb", keyEnv: "MY_KEY", want: "mine"},
		{api: record.Anthropic, keyEnv: "MY_KEY", want: "mine"},
	} {
		all["OFB_API_KEY"], all["OFB_BASE_URL"] = c.ofbKey, c.ofbURL
		keys := Keys{Getenv: func(name string) string { return all[name] }}
		client, err := keys.Open(record.Model{Name: "m", API: c.api, BaseURL: c.base, KeyEnv: c.keyEnv}, Needs{})
		if err != nil {
			t.Fatalf("%+v: %v", c, err)
		}
		header := client.endpoint.Header
		if got := strings.TrimPrefix(header.Get("Authorization"), "Bearer ") + header.Get("X-Goog-Api-Key"); got != c.want {
			t.Errorf("%+v gets %q", c, got)
		}
	}
}

func TestKeyInTheAddressIsRefused(t *testing.T) {
	const key = "sk-0123456789abcdef"
	keys := Keys{Getenv: func(name string) string { return map[string]string{"OFB_API_KEY": key}[name] }}
	if _, err := keys.Open(record.Model{Name: "m", BaseURL: "https://one.example/" + key}, Needs{}); err == nil || strings.Contains(err.Error(), key) {
		t.Errorf("error %v", err)
	}
}
