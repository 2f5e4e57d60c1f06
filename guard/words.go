package guard

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// plain maps what Unicode does not decompose to what people type for it.
var plain = strings.NewReplacer(
	"‘", "'", "’", "'", "‚", "'", "ʼ", "'", "`", "'",
	"“", `"`, "”", `"`, "„", `"`, "«", `"`, "»", `"`, "「", `"`, "」", `"`,
	"–", "-", "—", " - ", "‐", "-",
	"ø", "o", "ł", "l", "đ", "d", "ı", "i", "æ", "ae", "œ", "oe",
)

// Fold removes the differences that a person does not mean: case, spacing,
// styles of quote and dash, accents and invisible characters.
func Fold(text string) string {
	text = strings.Map(func(r rune) rune {
		// Marks outside this block are vowels or voicing in their scripts, and change the word.
		accent := r >= 0x300 && r <= 0x36f
		if accent || unicode.In(r, unicode.Cf, unicode.Co, unicode.Variation_Selector) {
			return -1
		}
		return r
	}, norm.NFKD.String(text))
	text = plain.Replace(cases.Fold().String(norm.NFC.String(text)))
	return strings.Join(strings.Fields(text), " ")
}

// word keeps "1.2", "c++" and "c#" whole, and takes scripts that are written
// without spaces a character at a time.
var word = regexp.MustCompile(`[` + unspaced + `]\pM*|(?:\d+(?:\.\d+)+|[^\PL` + unspaced + `]|[\pN\pM])+[+#]*`)

const unspaced = `\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}`

// Phrase is text as folded words, without its punctuation.
type Phrase []string

// Words splits text into a Phrase.
func Words(text string) Phrase { return word.FindAllString(Fold(text), -1) }

// Contains reports whether part stands in p, whole word for whole word. No
// phrase contains the empty one.
func (p Phrase) Contains(part Phrase) bool {
	for i := 0; len(part) > 0 && i+len(part) <= len(p); i++ {
		if slices.Equal(p[i:i+len(part)], part) {
			return true
		}
	}
	return false
}

func (p Phrase) String() string { return strings.Join(p, " ") }

var smallWords = Words("a an the this that these those it its s of in on at to for by with from and or is are was i me my you")

// Telling reports whether p has a word that could tell one thing from another, as "the" cannot.
func (p Phrase) Telling() bool {
	return slices.ContainsFunc(p, func(w string) bool { return !slices.Contains(smallWords, w) })
}
