package target

import (
	"regexp"
	"strings"
	"unicode"

	"github.com/ofb-project/ofb/guard"
)

// quotes holds the quoted parts of a request. Each is masked by one private-use
// character, which guard.Fold keeps out of the user's text, so that nothing in
// a title is read as an instruction.
type quotes []string

const (
	firstMask = '\ue000'
	quoted    = `\p{Co}`
)

var (
	quotation = regexp.MustCompile(`"([^"]*)"|\B'(.+?)'\B`)
	allQuoted = regexp.MustCompile(`^` + quoted + `$`)
	lineBreak = regexp.MustCompile(`\s*\n\s*`)
)

func mask(request string) (string, quotes) {
	var q quotes
	text := guard.Fold(lineBreak.ReplaceAllString(strings.TrimSpace(request), ", "))
	text = quotation.ReplaceAllStringFunc(text, func(s string) string {
		q = append(q, s[1:len(s)-1])
		return string(firstMask + rune(len(q)-1))
	})
	if allQuoted.MatchString(text) { // some shells pass the quotes around an argument on
		return mask(q[0])
	}
	return text, q
}

func (q quotes) restore(text string) string {
	for i, quote := range q {
		text = strings.Replace(text, string(firstMask+rune(i)), " "+quote+" ", 1)
	}
	return text
}

func isMask(r rune) bool { return unicode.Is(unicode.Co, r) }
