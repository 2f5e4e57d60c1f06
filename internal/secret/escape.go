package secret

import (
	"encoding/hex"
	"encoding/json"
	"html"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"
)

// Encoders differ in which characters they escape and how, so the text is
// unescaped to meet the secret, and not the secret escaped to meet the text.

// escape matches one character as URLs, JSON, JavaScript, Python or HTML write it, or a run of spaces.
var escape = regexp.MustCompile(`(?i)(?:(?:%|\\x)[89a-f][0-9a-f])+|(?:%|\\x)[0-7][0-9a-f]` +
	`|[%\\]ud[89ab][0-9a-f]{2}[%\\]ud[c-f][0-9a-f]{2}|[%\\]u[0-9a-f]{4}|\\u\{[0-9a-f]{1,6}\}|\\[[:punct:]nrt]|&#?\w{1,32};|\s\s+`)

// maxLayers is how often a text may have been escaped over.
const maxLayers = 4

// layer is a text with some escapes undone. from gives the offset in the original of each byte, and of the end.
type layer struct {
	text string
	from []int
}

// spaces makes a form's plus sign and a page's line break read as the space that they stand for.
var spaces = strings.NewReplacer("+", " ", "\n", " ", "\t", " ", "\r", " ")

// layers returns text, and then what each round of unescaping makes of it.
func layers(text string) []layer {
	all := []layer{{spaces.Replace(text), make([]int, len(text)+1)}}
	for i := range all[0].from {
		all[0].from[i] = i
	}
	for range maxLayers {
		last := all[len(all)-1]
		next := last.unescaped()
		if next.text == last.text {
			break
		}
		all = append(all, next)
	}
	return all
}

func (l layer) unescaped() layer {
	var text strings.Builder
	from, done := make([]int, 0, len(l.from)), 0
	for _, at := range escape.FindAllStringIndex(l.text, -1) {
		plain := unescape(l.text[at[0]:at[1]])
		text.WriteString(l.text[done:at[0]] + plain)
		from = append(from, l.from[done:at[0]]...)
		for i := range len(plain) {
			from = append(from, l.from[at[0]+i*(at[1]-at[0])/len(plain)])
		}
		done = at[1]
	}
	return layer{spaces.Replace(text.String() + l.text[done:]), append(from, l.from[done:]...)}
}

var notHex = regexp.MustCompile(`[^0-9a-fA-F]`)

// unescape takes a match of escape.
func unescape(s string) (plain string) {
	switch kind := strings.ToLower(s[:2]); {
	case s[0] == '&':
		return html.UnescapeString(s)
	case s[0] <= ' ', kind == `\n`, kind == `\r`, kind == `\t`:
		return " "
	case len(s) == 2:
		return s[1:]
	case kind[1] == 'u' && s[len(s)-1] != '}' && len(s) == len(`\ud83d\ude00`):
		_ = json.Unmarshal([]byte(`"`+strings.ReplaceAll(strings.ToLower(s), "%", `\`)+`"`), &plain) // it is a surrogate pair
		return plain
	case kind[1] == 'u':
		code, _ := strconv.ParseInt(notHex.ReplaceAllString(s, ""), 16, 32) // at most six digits
		return string(rune(code))
	}
	data, _ := hex.DecodeString(notHex.ReplaceAllString(s, "")) // pairs of digits
	if utf8.Valid(data) {
		return string(data)
	}
	latin1 := make([]rune, len(data)) // as escape() writes it
	for i, b := range data {
		latin1[i] = rune(b)
	}
	return string(latin1)
}
