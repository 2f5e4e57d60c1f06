package console

import (
	"strings"
	"testing"
	"unicode"
)

func FuzzOneLine(f *testing.F) {
	f.Add("\x1b]0;title\a\u009b2J\r\n\xff\x9b")
	f.Fuzz(func(t *testing.T, text string) {
		if got := OneLine(text); strings.ContainsFunc(got, unicode.IsControl) || got != strings.ToValidUTF8(got, "") {
			t.Errorf("%q", got)
		}
	})
}
