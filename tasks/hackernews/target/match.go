package target

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/ofb-project/ofb/guard"
)

// voteCandidates is how many of the closest titles are listed when none matches.
const voteCandidates = 5

// Story is one entry of a listing.
type Story struct {
	ID    string `json:"id"`
	Rank  int    `json:"rank,omitempty"`
	Title string `json:"title"`
}

// Listed is a story with what a search needs to know of it.
type Listed struct {
	Story
	// Page counts from 1.
	Page int
	// Open is set if the story can take a vote and has none.
	Open bool
}

// Target is one reading of the user's words for a story.
type Target struct {
	// Parts is a declaration of this reading.
	Parts Parts
	// Name is the words that must stand in the title: together, if Exact is set.
	// Quoted names prefer the story whose whole title they are.
	Name          guard.Phrase
	Exact, Quoted bool
	// Place, if not 0, is counted among the stories that fit the rest. If Absolute is set, it is the rank that such a story must have.
	Place    int
	Absolute bool
	Unvoted  bool
	// Listing is the path of the list that the story is looked for in, and Page, if not 0, the page of it.
	Listing string
	Page    int

	// front is set if the user spoke of the front page.
	front bool
	// spared are the names of stories that the user ruled out.
	spared []guard.Phrase
}

func (t *Target) String() string {
	var parts []string
	add := func(given bool, format string, args ...any) {
		if given {
			parts = append(parts, fmt.Sprintf(format, args...))
		}
	}
	ranked := t.Place > 0 && (t.Absolute || len(t.Name) == 0 && !t.Unvoted && t.Page <= 1)
	add(ranked, "rank %d", t.Place)
	add(t.Place > 0 && !ranked, "place %d", t.Place)
	add(t.Place == Last, "the last place")
	add(len(t.Name) > 0 && t.Place != 0, "with")
	add(len(t.Name) > 0, "%q", t.Name)
	add(t.Unvoted, "without a vote")
	add(t.Page > 1, "on page %d", t.Page)
	add(t.Listing != FrontPage, "in %s", t.Listing)
	return strings.Join(parts, " ")
}

// Find returns the stories that any of the readings could mean, and the readings that have one. A vote needs exactly one story.
// all says that no page follows those seen. Until then, a request with several readings has no answer.
func Find(readings []*Target, seen []Listed, all bool) (stories []Story, by []*Target) {
	if len(readings) > 1 && !all {
		return nil, nil
	}
	for _, t := range readings {
		matches := t.match(seen, all)
		if len(matches) > 0 {
			by = append(by, t)
		}
		stories = append(stories, slices.DeleteFunc(matches, func(s Story) bool { return slices.Contains(stories, s) })...)
	}
	return stories, by
}

// match returns the stories that the target could mean.
// Words that stand apart in a title count only once all pages are seen, and no title has them together.
func (t *Target) match(seen []Listed, all bool) []Story {
	var wholly, together, apart []Story
	for _, s := range seen {
		title := guard.Words(s.Title)
		if !t.admits(s, title) {
			continue
		}
		if t.Quoted && slices.Equal(title, t.Name) {
			wholly = append(wholly, s.Story)
		}
		if len(t.Name) == 0 || t.Name.Telling() && title.Without(and).Contains(t.Name.Without(and)) {
			together, apart = append(together, s.Story), append(apart, s.Story)
		} else if !t.Exact && hasWords(title, t.Name) {
			apart = append(apart, s.Story)
		}
	}
	switch {
	case t.Place != 0 && len(together) > 0:
		return slices.Compact(append(t.pick(apart), t.pick(together)...))
	case t.Place == 0 && len(wholly) > 0:
		return wholly
	case len(together) > 0:
		return together
	case all:
		return t.pick(apart)
	}
	return nil
}

func (t *Target) admits(s Listed, title guard.Phrase) bool {
	return (t.Page == 0 || s.Page == t.Page) && (s.Open || !t.Unvoted) &&
		!slices.ContainsFunc(t.spared, func(name guard.Phrase) bool { return hasWords(title, name) })
}

// pick applies the target's place, if it has one.
func (t *Target) pick(stories []Story) []Story {
	switch {
	case t.Place == 0 || len(stories) == 0:
		return stories
	case t.Place == Last && !t.Absolute:
		return []Story{stories[len(stories)-1]}
	case t.Absolute:
		return slices.DeleteFunc(slices.Clone(stories), func(s Story) bool { return s.Rank != t.Place })
	case t.Place <= len(stories):
		return []Story{stories[t.Place-1]}
	}
	return nil
}

// hasWords reports whether a title has each keyword of a name, in any order and give or take an ending.
func hasWords(title, name guard.Phrase) bool {
	words, endings := keywords(name), []string{"", "s"}
	if len(words) > 1 { // alone, "rust" is not "rusting"
		endings = append(endings, "es", "d", "ed", "ing")
	}
	forms := slices.Clone(title)
	for i := 1; i < len(title); i++ {
		if title[i-1:i].Telling() && title[i:i+1].Telling() {
			forms = append(forms, title[i-1]+title[i]) // "raytracer"
		}
	}
	for _, want := range words {
		if !slices.ContainsFunc(forms, func(have string) bool {
			short, long := min(want, have), max(want, have)
			ending, ok := strings.CutPrefix(long, short)
			return ok && slices.Contains(endings, ending) && (ending == "" || len(short) >= minStem)
		}) {
			return false
		}
	}
	return len(words) > 0
}

// and is passed over, since people write & for it, and it for &.
var and = guard.Phrase{"and"}

// minStem is the shortest word that may take an ending.
const minStem = 3

// Closest returns the stories that the user most likely meant, for the user to
// choose from. Nothing is ever voted for because it is close.
func (t *Target) Closest(seen []Listed) []Story {
	var stories []Story
	distances := make(map[string]int, len(seen))
	for _, s := range seen {
		stories, distances[s.ID] = append(stories, s.Story), t.distance(s.Story)
	}
	closest := slices.SortedStableFunc(slices.Values(stories), func(a, b Story) int {
		return cmp.Compare(distances[a.ID], distances[b.ID])
	})
	return closest[:min(len(closest), voteCandidates)]
}

// distance adds up how far each word of the name is from its nearest word in the title.
func (t *Target) distance(s Story) int {
	if len(t.Name) == 0 {
		return max(t.Place-s.Rank, s.Rank-t.Place)
	}
	title, sum := guard.Words(s.Title), 0
	for _, want := range t.Name {
		nearest := len(want)
		for _, have := range title {
			nearest = min(nearest, levenshtein.ComputeDistance(want, have))
		}
		sum += nearest
	}
	return sum
}
