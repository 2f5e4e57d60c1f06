package secret

import (
	"encoding/base64"
	"encoding/json"
	"html"
	"net/url"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestEverySpellingIsRedacted(t *testing.T) {
	set := Set{New(`p@ss w/ö+'"<😀!`)}
	for name, spelling := range map[string]string{
		"raw":                `p@ss w/ö+'"<😀!`,
		"encodeURIComponent": `p%40ss%20w%2F%C3%B6%2B'%22%3C%F0%9F%98%80!`,
		"encodeURI":          `p@ss%20w/%C3%B6+'%22%3C%F0%9F%98%80!`,
		"form, lower case":   `p%40ss+w%2f%c3%b6%2b%27%22%3c%f0%9f%98%80%21`,
		"escape":             `p@ss%20w/%F6+%27%22%3C%uD83D%uDE00%21`,
		"PHP's JSON":         `p@ss w\/\u00f6+'\"<\ud83d\ude00!`,
		"JavaScript":         `p@ss w/\xF6+\'\"\x3c\u{1F600}!`,
		"Python's bytes":     `p@ss w/\xc3\xb6+\'"<\xf0\x9f\x98\x80!`,
		"HTML":               `p&commat;ss w&#x2F;&ouml;&#43;&apos;&quot;&lt;&#128512;!`,
		"wrapped":            "p@ss\n  w/ö+'\"<😀!",
		"hex":                "7040737320772fc3b62b27223cf09f988021",
	} {
		if got := set.Redact("a%20b (" + spelling + ") &amp; c"); got != "a%20b ([redacted]) &amp; c" {
			t.Errorf("%s: %s", name, got)
		}
	}
}

func TestASecretIsFoundUnderAnyTwoEncodings(t *testing.T) {
	encoder := rapid.SampledFrom([]func(string) string{
		url.QueryEscape, url.PathEscape, html.EscapeString, strconv.QuoteToASCII,
		func(s string) string { quoted, _ := json.Marshal(s); return string(quoted) },
	})
	rapid.Check(t, func(t *rapid.T) {
		password := rapid.StringMatching(`[ -~é]{0,6}c4nary[ -~é]{0,6}`).Draw(t, "password")
		set, before := Set{New(password)}, strings.Repeat(":", rapid.IntRange(0, 2).Draw(t, "before"))
		outer := encoder.Draw(t, "outer")
		if got := set.Redact(outer(encoder.Draw(t, "inner")(before + password + "."))); strings.Contains(got, "c4nary") {
			t.Errorf("left %s", got)
		}
		if got := set.Redact(outer(base64.StdEncoding.EncodeToString([]byte(before + password + ".")))); !strings.Contains(got, Mask) {
			t.Errorf("left %s", got)
		}
	})
}

func TestOrdinaryWordsAreNotUnmistakable(t *testing.T) {
	const text = `finished expand:neutral:100 Hokkaido ollama lm-studio action1 territory_percent 123456`
	for word := range strings.FieldsSeq(text) {
		New(word)
	}
	New("sk-or-v1-0123")
	if got := Unmistakable().Redact(text + " sk-or-v1-0123"); got != text+" "+Mask {
		t.Error(got)
	}
	if got := All().Except("go to Hokkaido").Redact("Hokkaido ollama"); got != "Hokkaido "+Mask {
		t.Error(got)
	}
}
