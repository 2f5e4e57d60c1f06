package target

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/ofb-project/ofb/guard"
)

// FrontPage is the listing of a target that names no other.
const FrontPage = "news"

// Last is the Place of the story at the bottom of a page.
const Last = -1

// The numbers up to twenty, and thirty: enough for the ranks of one page.
const (
	cardinals = "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen twenty thirty"
	ordinals  = "first second third fourth fifth sixth seventh eighth ninth tenth " +
		"eleventh twelfth thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth thirtieth"
)

var (
	cardinal = `(?:\d+|(?:(?:twenty|thirty)[- ])?` + oneOf(strings.Fields(cardinals)...) + `)\b`
	ordinal  = `(?:\d+(?:st|nd|rd|th)|(?:(?:twenty|thirty)[- ])?` + oneOf(strings.Fields(ordinals)...) + `)\b`
	ranked   = `(?:[- ](?:rank(?:ed|ing)|placed?|listed|positioned))?`
	counted  = oneOf(ordinal+`(?:[- ]highest)?`, `top(?:[- ]?most)?|highest|higher|uppermost|lead(?:ing)?|last|bottom(?:[- ]?most)?|lowest|lower|final`) + `\b` + ranked
	numbered = `(?:(?:rank(?:ed)?|number|position|spot|slot) (?:number )?#?|# ?)` + cardinal

	// A position comes first, or is marked as one: "the story about first aid" has none.
	position = regexp.MustCompile(oneOf(
		`^(?:the |today's )?(?:very |current |currently )?`+counted,
		`(?:(?:that|which)(?: is|'s) |is )?(?:currently |sitting |right )*`+oneOf(
			`(?:\b(?:at|in) (?:the )?)?`+numbered+`(?: spot| slot| position)?`,
			`\b(?:at|in) (?:the )?(?:very )?`+counted+`(?: spot| slot| position)?`,
			`\b(?:rank(?:ed|s)|listed|comes|appears) `+counted, `\bon top\b`,
		),
		`^(?:the )?`+noun+` `+cardinal, `^\d+$`,
	))
	fromTheTop = regexp.MustCompile(` (?:from the top|down)\b`)
	rankNumber = regexp.MustCompile(`^(?:the )?(?:` + noun + ` )?` + cardinal + `$|` + numbered)

	listing = regexp.MustCompile(` (?:on|in|from|of|under) ` + oneOf(
		`(?:the )?(?P<path>new|newest|ask|show|jobs)(?:-hn)? (?:page|tab|list|listing|section|feed)`, `/?(?P<newest>newest)$|(?P<section>ask|show)-hn$`,
		`(?:the |today's )?(?P<front>front[- ]?page|home ?page|main page)`, `(?:the )?(?P<nth>`+ordinal+`) page`, `page (?P<number>`+cardinal+`)`,
	))

	unvoted = regexp.MustCompile(`(?:\b(?:that|which) )?\b` + oneOf(
		`(?:(?:i|we|you)(?: still)?(?: have|'ve| did)? ?|has ?|is ?)?(?:not|n'?t|never)(?: yet| already)?(?: been)?[- ](?:up-?)?voted?(?: on| for| up)?`,
		`not-yet-(?:up)?voted|un-?(?:up)?voted`, `i(?: have|'ve) yet to `+verb,
		`(?:without|(?:doesn'?t|does not)(?: yet| already)? have|(?:still )?lacks) (?:my (?:up-?)?vote|an? (?:up-?)?vote from me)`,
	) + `\b(?: by me)?(?: yet| already| before| so far)?`)
)

// numberIn returns the place that words give. Words without a number, such as "top", give the first.
func numberIn(words string) int {
	n := 0
	for _, word := range guard.Words(words) {
		i := max(slices.Index(strings.Fields(cardinals), word), slices.Index(strings.Fields(ordinals), word))
		switch {
		case word[0] >= '0' && word[0] <= '9':
			n, _ = strconv.Atoi(strings.TrimRight(word, "stndrh")) // too large a number gives the largest rank, which no story has
			return n
		case strings.HasPrefix(word, "bottom") || slices.Contains([]string{"last", "lowest", "lower", "final"}, word):
			return Last
		case i == 20:
			n = 30
		case i >= 0 && n >= 20:
			n += i + 1
		case i >= 0:
			n = i + 1
		}
	}
	return max(n, 1)
}

// setListing reads the words that name a list or one of its pages, and reports whether they agree with those before.
func (t *Target) setListing(words string) bool {
	m := listing.FindStringSubmatch(words)
	group := func(name string) string { return m[listing.SubexpIndex(name)] }
	was := *t
	switch path, page := group("path")+group("newest")+group("section"), group("nth")+group("number"); {
	case path == "new":
		t.Listing = "newest"
	case path != "":
		t.Listing = path
	case page != "":
		t.Page = numberIn(page)
		return t.Page > 0 && (was.Page == 0 || was.Page == t.Page)
	default:
		t.front = true
	}
	return was.Listing == FrontPage || was.Listing == t.Listing
}
