package target

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/ofb-project/ofb/guard"
)

// Target is how the user identified a story.
type Target struct {
	// Anchor.Name is the words that must stand in the title, unless Rank is set.
	Anchor guard.Anchor
	Rank   int
	// Listing is the path of the list that the story is looked for in.
	Listing string
	// Quoted names prefer the story whose whole title they are.
	Quoted bool
}

// FrontPage is the listing of a target that names no other.
const FrontPage = "news"

const noun = `(?:story|post|article|submission|link|thread|item|piece|one)`

var (
	ordinals = strings.Fields("first second third fourth fifth sixth seventh eighth ninth tenth")
	numbers  = strings.Fields("one two three four five six seven eight nine ten")

	tail = regexp.MustCompile(`(?:,? (?:please|pls|for me|thanks|again|too|right now|if i haven't(?: already| yet)?|` +
		`(?:on|from|at) (?:hn|hacker ?news|the (?:front ?page|home ?page|site)))|[ .!?,])+$`)
	listing = regexp.MustCompile(` (?:on|in|from) (?:the (new|newest|ask|show|jobs)(?: hn)? (?:page|tab|list)|/?(newest))$`)

	about = regexp.MustCompile(`^(?:(?:the|that|this|an?) )?(?:hn )?` + noun +
		`(?: (?:about|on|titled|entitled|called|named|with the title):? (?:the )?(.+)|:? (` + quoted + `))$`)
	described = regexp.MustCompile(`^(?:the|that|this|an?) (.+) ` + noun + `$`)
	bare      = regexp.MustCompile(`^(?:(?:the|that) )?(?:(.+) (?:story|post|article)|(.+))$`)

	cardinalRank = regexp.MustCompile(`^(?:the )?(?:` + noun + ` )?(?:at )?(?:(?:rank|ranked|number|no\.?|position) )?#? ?(\w+)$`)
	ordinalRank  = regexp.MustCompile(`^(?:the )?(?:(\d+(?:st|nd|rd|th))|(?:#|number )(\d+)|([a-z]+))(?: ` + noun + `)?$`)
	// rankMark tells "the first story, please" from the title "First, do no harm".
	rankMark = regexp.MustCompile(`#|\b(?:rank|number|` + noun + `)\b`)

	// vague words describe a story without being words of its title.
	vague = guard.Words("any some all every each one story stories post posts something anything everything whatever them " +
		"best good interesting random latest newest new last next other another same")
)

// named reads the words after a verb. It returns nil if they name no story.
func named(object string, q quotes) *Target {
	object, path := cutListing(object)
	t := &Target{Listing: path}
	if word, rank := rankOf(object); rank > 0 {
		t.Anchor.Name, t.Rank = guard.Words(word), rank
		return t
	}
	name := titleWords(object)
	t.Anchor.Name, t.Quoted = guard.Words(q.restore(name)), allQuoted.MatchString(name)
	own := slices.DeleteFunc(slices.Clone(t.Anchor.Name), func(w string) bool { return slices.Contains(vague, w) })
	if len(t.Anchor.Name) == 0 || !t.Quoted && !own.Telling() {
		return nil
	}
	return t
}

var statedRank = regexp.MustCompile(`^(?:#|rank )?(\d+)$`)

// statedTarget reads --target: a rank, or else words of the title exactly as given.
func statedTarget(stated string) *Target {
	words := guard.Words(stated)
	t := &Target{Anchor: guard.Anchor{Ask: words, Name: words}, Listing: FrontPage, Quoted: true}
	if m := statedRank.FindStringSubmatch(guard.Fold(stated)); m != nil {
		t.Rank, _ = strconv.Atoi(m[1]) // too large a number gives the largest rank, which no story has
	}
	return t
}

// complete reports whether object is a whole name, so that what follows is not more of a title.
func complete(object string) bool {
	object, _ = cutListing(object)
	_, rank := rankOf(object)
	return rank > 0 && rankMark.MatchString(object) || object == "it" || described.MatchString(object) || allQuoted.MatchString(titleWords(object))
}

func trimTail(object string) string { return tail.ReplaceAllString(object, "") }

func cutListing(object string) (rest, path string) {
	object = trimTail(object)
	m := listing.FindStringSubmatch(object)
	if m == nil {
		return object, FrontPage
	}
	if path = m[1] + m[2]; path == "new" {
		path = "newest"
	}
	return strings.TrimSuffix(object, m[0]), path
}

// titleWords drops the words that wrap a name, as in "the story about X" and "the X story".
func titleWords(object string) string {
	for _, wrapper := range []*regexp.Regexp{about, described, bare} {
		if m := wrapper.FindStringSubmatch(object); m != nil {
			return strings.Join(m[1:], "")
		}
	}
	return object
}

// rankOf returns the rank that object gives and the word that gives it, or 0.
func rankOf(object string) (word string, rank int) {
	if m := cardinalRank.FindStringSubmatch(object); m != nil {
		if n, err := strconv.Atoi(m[1]); err == nil {
			return m[1], n
		}
		// "number one" is a rank; "one" and "the one" are not.
		if i := slices.Index(numbers, m[1]); i >= 0 && strings.TrimPrefix(object, "the ") != m[1] {
			return m[1], i + 1
		}
	}
	m := ordinalRank.FindStringSubmatch(object)
	switch {
	case m == nil:
		return "", 0
	case m[3] == "top":
		return m[3], 1
	case m[3] != "":
		return m[3], slices.Index(ordinals, m[3]) + 1
	}
	word = m[1] + m[2]
	rank, _ = strconv.Atoi(strings.TrimRight(word, "stndrh")) // too large a number gives the largest rank, which no story has
	return word, rank
}
