package hackernews

import (
	"errors"
	"slices"
	"testing"

	"github.com/ofb-project/ofb/guard"
	"github.com/ofb-project/ofb/record"
)

func TestEachLayerAloneRefusesTheHarnessesOwnActs(t *testing.T) {
	for _, name := range []string{"record_upvote", "mark_verified", "fill_credentials", "login", ""} {
		if slices.ContainsFunc(toolSchemas(), func(tool record.Tool) bool { return tool.Name == name }) {
			t.Errorf("%q is offered", name)
		}
		_, bySchema := decode(record.ToolCall{Name: name, Arguments: "{}"})
		_, byDispatcher := new(attempt).dispatch(t.Context(), call{name: name})
		for code, err := range map[string]error{"unknown_tool": bySchema, "not_allowed": new(gate).check(call{name: name}), "no_route": byDispatcher} {
			if refusal, ok := errors.AsType[*guard.Refusal](err); !ok || refusal.Code != code {
				t.Errorf("%q: got %v, want the refusal %s", name, err, code)
			}
		}
	}
}

func TestReadable(t *testing.T) {
	const origin = "https://site.example"
	for address, want := range map[string]string{
		"": "news", "/": "news", "?p=2": "news?p=2", "newest?next=9&n=31": "newest?n=31&next=9",
		"HTTPS://Site.Example:443/item?id=1#2": "item?id=1", "vote/../ask": "ask",
	} {
		if got, err := readable(origin, address); got != want {
			t.Errorf("readable(%q) = %q, %v; want %q", address, got, err, want)
		}
	}
	for _, address := range []string{
		"vote?id=1&how=up", "/%76ote?id=1", "news/../vote", "news/%2e%2e/vote", "VOTE", "logout", "login", "hide?id=1", "fave?id=1", "flag?id=1",
		"user?id=me", "news?goto=vote", "item?id=1&how=up", "item?id=1&id=2", "item?id=1%26how=up", "item?id=1;how=up", `\\other.example`,
		"//other.example/news", "http://site.example/news", "https://site.example:8443/news", "https://site.example@other.example/",
		"https://me@site.example/news", "https://site.example.other.example/", "javascript:void(0)", "data:text/html,x", "https:news", "news\x00",
	} {
		if got, err := readable(origin, address); err == nil {
			t.Errorf("readable(%q) = %q, want a refusal", address, got)
		}
	}
}

func TestOrigin(t *testing.T) {
	for site, want := range map[string]string{
		"https://Site.Example:443/": "https://site.example", "https://site.example/news": "https://site.example",
		"http://127.0.0.1:8080": "http://127.0.0.1:8080", "http://[::1]:81/": "http://[::1]:81", "http://localhost": "http://localhost",
		"site.example": "", "http://site.example": "", "https://me:pw@site.example": "", "https://site.example/item?id=1": "", "ftp://site.example": "",
	} {
		if got, err := Origin(site); got != want || (want == "") != errors.Is(err, record.ErrInput) {
			t.Errorf("Origin(%q) = %q, %v; want %q", site, got, err, want)
		}
	}
}
