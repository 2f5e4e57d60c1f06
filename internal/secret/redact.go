package secret

import (
	"encoding/base64"
	"encoding/hex"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// minLength keeps a placeholder key such as "x" from blanking ordinary text.
const minLength = 6

// known is process-wide, so that code which was never told of a secret can still keep it out.
var known struct {
	sync.RWMutex
	all Set
}

func remember(v Value) {
	known.Lock()
	defer known.Unlock()
	if !slices.ContainsFunc(known.all, func(other Value) bool { return other.Reveal() == v.Reveal() }) {
		known.all = append(known.all, v)
	}
}

// Set is the secrets that some party could know. Its text is redacted once,
// where it enters ofb. What ofb makes never is: a password may be any word.
type Set []Value

// All returns every secret made by New.
func All() Set {
	known.RLock()
	defer known.RUnlock()
	return slices.Clone(known.all)
}

// ordinary matches what may be said by chance: anything short, a few words, or an action's ID.
var ordinary = regexp.MustCompile(`^(?:.{0,9}|[\pL_ ]{0,23}|[a-z_]+:[\w:]{0,24})$`)

// Unmistakable returns the secrets that stand in no text by chance. They can be
// removed even from a reply or a prompt without changing what it means.
func Unmistakable() Set {
	return slices.DeleteFunc(All(), func(v Value) bool { return ordinary.MatchString(v.Reveal()) })
}

// Redact is All().Redact, for a server's errors.
func Redact(text string) string { return All().Redact(text) }

// Except leaves out the secrets that ofb itself has said, by chance, to the party that may now repeat them.
func (s Set) Except(said string) Set {
	return slices.DeleteFunc(slices.Clone(s), func(v Value) bool { return strings.Contains(said, v.Reveal()) })
}

// Redact replaces each secret with Mask, however it is escaped, and in base64 or hex.
func (s Set) Redact(text string) string {
	var forms []string
	for _, v := range s {
		if !v.Empty() {
			forms = append(forms, v.forms()...)
		}
	}
	if len(forms) == 0 {
		return text
	}
	var found [][2]int
	for _, l := range layers(text) {
		for _, form := range forms {
			for end := 0; ; {
				i := strings.Index(l.text[end:], form)
				if i < 0 {
					break
				}
				end += i + len(form)
				found = append(found, [2]int{l.from[end-len(form)], l.from[end]})
			}
		}
	}
	slices.SortFunc(found, func(a, b [2]int) int { return a[0] - b[0] })
	var clean strings.Builder
	done := 0
	for _, at := range found {
		if at[0] >= done {
			clean.WriteString(text[done:at[0]] + Mask)
		}
		done = max(done, at[1])
	}
	return clean.String() + text[done:]
}

// formsOf lists what to look for in the layers of a text.
func formsOf(secret string) (forms []string) {
	if len(secret) < minLength {
		return nil
	}
	digits := hex.EncodeToString([]byte(secret))
	// Its last character may be taken for the start of an escape.
	spellings := []string{secret, strings.TrimSpace(strings.TrimRight(secret, `\%&`)), digits, strings.ToUpper(digits)}
	for _, text := range []string{secret, url.QueryEscape(secret)} {
		for _, encoding := range []*base64.Encoding{base64.RawStdEncoding, base64.RawURLEncoding} {
			spellings = append(spellings, encoding.EncodeToString([]byte(text)))
			// Within a longer text, such as user:password, these are the characters that its neighbours do not touch.
			for before := range 3 {
				whole := encoding.EncodeToString(append(make([]byte, before), text...))
				spellings = append(spellings, whole[(before*8+5)/6:(before+len(text))*8/6])
			}
		}
	}
	for _, spelling := range spellings {
		for _, l := range layers(spelling) {
			if len(l.text) >= minLength && !slices.Contains(forms, l.text) {
				forms = append(forms, l.text)
			}
		}
	}
	return forms
}
