package target

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/ofb-project/ofb/guard"
)

// Parts divide the user's words for a story by what they say of it. A part that the user did not give is empty.
type Parts struct {
	Title    string `json:"title,omitempty"`
	Position string `json:"position,omitempty"`
	Unvoted  string `json:"unvoted,omitempty"`
	Listing  string `json:"listing,omitempty"`
}

// WrongPart is the code of a refusal of words that do not say what their part is for.
const WrongPart = "wrong_part"

// maxPositions bounds the readings of one request.
const maxPositions = 3

// Check returns the reading that an agent's parts amount to, or refuses them.
// The Target is made of the user's words: the parts say only which are which.
func (r Request) Check(p Parts) (*Target, error) {
	for _, part := range []string{p.Title, p.Position, p.Unvoted, p.Listing} {
		if err := r.anchor.CheckSaid(part); err != nil {
			return nil, r.advise(err)
		}
	}
	if err := r.anchor.CheckAsked(p.Title); err != nil {
		return nil, r.advise(err)
	}
	i := slices.IndexFunc(r.Readings, func(t *Target) bool { return samePlace(p.Position, t) })
	if i < 0 {
		return nil, r.advise(guard.Refuse(WrongPart, "position must be the words that give the story's place, and empty if there are none."))
	}
	t := r.Readings[i]
	switch {
	case p.Unvoted != "" && !t.Unvoted:
		return nil, r.advise(guard.Refuse(WrongPart, "The user did not ask to pass over stories that have a vote."))
	case t.Parts.Listing == "" && t.Parts.Title != "" && shares(p.Listing, t.Name):
		return nil, r.advise(guard.Refuse(WrongPart, "Those words name no list."))
	}
	return t, r.advise(cmp.Or(
		guard.CheckCovers("title", p.Title, keywords(t.Name)),
		checkGiven("unvoted", p.Unvoted, t.Parts.Unvoted), checkGiven("listing", p.Listing, t.Parts.Listing),
	))
}

// samePlace reports whether declared words give a reading's position, or both have none.
func samePlace(declared string, t *Target) bool {
	if declared == "" || t.Place == 0 {
		return declared == "" && t.Place == 0
	}
	return shares(declared, guard.Words(t.Parts.Position)) && numberIn(trailingNoun.ReplaceAllString(guard.Fold(declared), "$1")) == t.Place
}

var trailingNoun = regexp.MustCompile(`(` + counted + `) one$`)

func shares(declared string, words guard.Phrase) bool {
	return slices.DeleteFunc(guard.Words(declared), func(w string) bool { return !slices.Contains(words, w) }).Telling()
}

func checkGiven(part, declared, said string) error {
	if said != "" && !shares(declared, guard.Words(said)) {
		return guard.Refuse(guard.LeftOut, "%s leaves out the user's %q.", part, said)
	}
	return nil
}

// advise adds parts that would pass to a refusal.
func (r Request) advise(err error) error {
	refusal, ok := err.(*guard.Refusal) //nolint:errorlint // made just now, and never wrapped
	if !ok {
		return err
	}
	p, fields := r.Readings[0].Parts, []string{}
	for _, part := range [][2]string{{"title", p.Title}, {"position", p.Position}, {"unvoted", p.Unvoted}, {"listing", p.Listing}} {
		if part[1] != "" {
			fields = append(fields, part[0]+` "`+part[1]+`"`)
		}
	}
	return guard.Refuse(refusal.Code, "%s One way to declare it: %s.", refusal.Message, strings.Join(fields, ", "))
}

// readings tries each stretch that could be the position as one, and then none: "the first aid story" is read both ways.
func (r Request) readings() (all []*Target) {
	base := Target{Listing: FrontPage, spared: r.spared}
	for _, words := range listing.FindAllString(" "+r.description, -1) {
		if !base.setListing(words) {
			return nil
		}
		if base.Listing != FrontPage || base.Page > 1 {
			given := guard.Words(base.Parts.Listing + words)
			base.Parts.Listing = given.Without(given.Without(r.anchor.Said)).String() // an address was rewritten as words
		}
	}
	rest := tidy(listing.ReplaceAllString(" "+r.description, ""))
	base.Parts.Unvoted = unvoted.FindString(rest)
	base.Unvoted = base.Parts.Unvoted != ""
	// "The top story, which I have not voted on" is the top story or none.
	base.Absolute = strings.ContainsAny(rest, ",(:.;") || strings.Contains(rest, " - ") || strings.Contains(rest, " and ")
	rest = tidy(unvoted.ReplaceAllString(rest, ""))

	for _, at := range position.FindAllStringIndex(rest, maxPositions) {
		t, words := base, rest[at[0]:at[1]]
		t.Parts.Position, t.Place = strings.TrimPrefix(words, "the "), numberIn(words)
		t.Absolute = t.Absolute || rankNumber.MatchString(words) && (t.Place > 1 || at[0] > len("the "))
		if t.place() && r.name(&t, tidy(rest[:at[0]]+fromTheTop.ReplaceAllString(rest[at[1]:], ""))) {
			if len(t.Name) == 0 {
				return []*Target{&t} // "the top story" is not a story with "top" in its title
			}
			all = append(all, &t)
		}
	}
	if base.Absolute = false; r.name(&base, rest) {
		base.Exact = base.Exact || position.MatchString(rest)
		all = append(all, &base)
	}
	return all
}

// place reports whether the target's Place leaves no doubt about what is counted.
func (t *Target) place() bool {
	if t.front && t.Page == 0 && (!t.Absolute || t.Place == Last) {
		t.Page = 1
	}
	return len(t.spared) == 0 && (t.Place > 0 || t.Place == Last && t.Page > 0)
}

// name takes what is left of the description as words of the title, and reports whether that makes a target.
func (r Request) name(t *Target, rest string) bool {
	if t.Place != 0 {
		rest = amongThem.ReplaceAllStringFunc(rest, func(s string) string { return several.ReplaceAllString(ofThe.ReplaceAllString(s, ""), "story") })
	}
	title, ok := titleOf(rest)
	t.Name, t.Quoted = r.words(title.words), allQuoted.MatchString(title.words)
	t.Parts.Title = t.Name.String()
	t.Exact = t.Quoted || doubt.MatchString(title.words) || title.intro == "" && joined.MatchString(title.words)
	switch {
	case !ok:
		return false
	case t.Place == 0:
		return t.Quoted && len(t.Name) > 0 || telling(t.Name)
	case title.words == "":
		return true
	}
	// "First Contact" is a title, "top 3" is several stories, and "the top story on Reddit" is not about Reddit.
	plain := t.Absolute || title.wrapped && title.intro != "on" && title.intro != "of" || askOrShow.MatchString(title.words)
	return plain && telling(t.Name) && !onlyNumber.MatchString(title.words)
}

var (
	amongThem  = regexp.MustCompile(`^(?:one )?(?:of|among) .*\b` + nouns + `\b`)
	ofThe      = regexp.MustCompile(`^(?:one )?(?:of|among) (?:all )?(?:the )?(?:two )?`)
	joined     = regexp.MustCompile(`,| and | & `)
	askOrShow  = regexp.MustCompile(`^(?:ask|show)-hn\b`)
	onlyNumber = whole(cardinal)
	spaces     = regexp.MustCompile(` +([ ,])`)

	determiner = regexp.MustCompile(`^(?:(?:for|on|to) )?(?:(?:the following|the|that|this|an?|whatever(?:'s)?|whichever|what's)(?:[:,]? |$))?`)
	// The words on each side of "story" are the title's.
	wrapper = regexp.MustCompile(`^(?:(.+?) )??(?:news |blog )?` + noun + `(?: is| you see| listed)?` +
		`(?:[,:]? \(?(` + intro + `)\b:?(.*)|(?:[,:]| -| ?\() ?(.+)| (` + quoted + `))?$`)
	topic     = regexp.MustCompile(`^(?:(.+?) )??(about)\b(.*)$`)
	nounFirst = regexp.MustCompile(`^(?:story|article) (.+)`)
)

// title is a description without the words that wrap a name, as in "the X story" and "the story about X".
type title struct {
	words, intro string
	wrapped      bool
}

// titleOf fails on a description that promises a topic and gives none, as "the story about it" does.
func titleOf(description string) (title, bool) {
	rest := determiner.ReplaceAllString(description, "")
	m := wrapper.FindStringSubmatch(rest)
	if m == nil && (strings.HasPrefix(rest, "about") || askOrShow.MatchString(rest)) {
		m = topic.FindStringSubmatch(rest)
	}
	if m == nil {
		return title{words: nounFirst.ReplaceAllString(rest, "$1")}, true
	}
	after := strings.TrimPrefix(strings.TrimSpace(strings.Join(m[3:], "")), "the ")
	return title{strings.TrimSpace(m[1] + " " + after), m[2], true}, m[2] == "" || strings.ContainsFunc(after, isMask) || guard.Words(after).Telling()
}

func tidy(text string) string { return trim(spaces.ReplaceAllString(text, "$1")) }

// telling reports whether words could tell one title from another.
func telling(words guard.Phrase) bool {
	return words.Without(vague).Telling()
}

// keywords are the words that a title must have.
func keywords(name guard.Phrase) guard.Phrase {
	return slices.DeleteFunc(slices.Clone(name), func(w string) bool { return w != "by" && w != "from" && !(guard.Phrase{w}).Telling() })
}
