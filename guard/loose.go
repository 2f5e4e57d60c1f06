package guard

import (
	"encoding/json"
	"regexp"
	"strings"
)

// The libraries that repair JSON also close what was cut off and quote what
// was not, which is guessing; those that only drop comments and commas cannot
// tell where an object ends in prose. So the tokens are read here.

var (
	token = regexp.MustCompile(`(?s)^(?:(` + blank + `)|("(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|[“”](?:[^“”\\]|\\.)*[“”]|[‘’](?:[^‘’\\]|\\.)*[‘’])|([\w.+-]+)|[][{}:,])`)
	// unended matches where a string or a comment begins. If no token does, it runs to the end of the text.
	unended   = regexp.MustCompile(`^(?:["'“”‘’]|/\*|$)`)
	constants = map[string]string{"True": "true", "False": "false", "None": "null"}
)

const blank = `[\s\p{Zs}]+|(?://|#)[^\n]*|/\*.*?\*/`

// loose is the start of a text, read as one value of JSON as models write it.
type loose struct {
	// json is empty if the value cannot be read.
	json string
	// length is how much of the text was read, and cut whether it ends inside the value.
	length int
	cut    bool
}

// readLoose takes comments, trailing commas, bare keys, Python's constants,
// single and curly quotes, and line breaks in strings. It adds nothing that is missing.
func readLoose(text string) (l loose) {
	var tokens []string
	for depth, afterValue := 0, false; depth > 0 || len(tokens) == 0; {
		m := token.FindStringSubmatch(text[l.length:])
		if m == nil && unended.MatchString(text[l.length:]) {
			return loose{length: len(text), cut: true}
		}
		if m == nil || afterValue && m[2]+m[3] != "" {
			return l
		}
		if l.length += len(m[0]); m[1] != "" {
			continue
		}
		word, last := m[0], len(tokens)-1
		switch {
		case m[2] != "":
			word = requote(word)
		case word == ":" && afterValue && tokens[last][0] != '"':
			tokens[last] = `"` + tokens[last] + `"`
		case word == "{" || word == "[":
			depth++
		case word == "}" || word == "]":
			if depth--; last >= 0 && tokens[last] == "," {
				tokens = tokens[:last]
			}
		case constants[word] != "":
			word = constants[word]
		}
		tokens, afterValue = append(tokens, word), m[2]+m[3] != ""
	}
	if strict := strings.Join(tokens, ""); json.Valid([]byte(strict)) {
		l.json = strict
	}
	return l
}

var escape = regexp.MustCompile(`(?s)\\u[[:xdigit:]]{4}|\\.|["\x00-\x1f]`)

// requote spells a string token as JSON does.
func requote(quoted string) string {
	runes := []rune(quoted)
	return `"` + escape.ReplaceAllStringFunc(string(runes[1:len(runes)-1]), func(part string) string {
		if json.Valid([]byte(`"` + part + `"`)) {
			return part
		}
		text, _ := json.Marshal(strings.TrimPrefix(part, `\`)) // strings always marshal
		return string(text[1 : len(text)-1])
	}) + `"`
}
