package target

import (
	"cmp"
	"fmt"
	"slices"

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

func (t *Target) String() string {
	if t.Rank > 0 {
		return fmt.Sprintf("rank %d", t.Rank)
	}
	return fmt.Sprintf("%q", t.Anchor.Name)
}

// Match returns the stories that the target could mean. A vote needs exactly one.
func (t *Target) Match(stories []Story) []Story {
	var partly, wholly []Story
	for _, s := range stories {
		title := guard.Words(s.Title)
		switch {
		case t.Rank > 0:
			if s.Rank == t.Rank {
				wholly = append(wholly, s)
			}
		case t.Quoted && slices.Equal(title, t.Anchor.Name):
			wholly = append(wholly, s)
		case t.Anchor.Name.Telling() && title.Contains(t.Anchor.Name):
			partly = append(partly, s)
		}
	}
	if len(wholly) > 0 {
		return wholly
	}
	return partly
}

// Closest returns the stories that the user most likely meant, for the user to
// choose from. Nothing is ever voted for because it is close.
func (t *Target) Closest(stories []Story) []Story {
	distances := make(map[string]int, len(stories))
	for _, s := range stories {
		distances[s.ID] = t.distance(s)
	}
	closest := slices.SortedStableFunc(slices.Values(stories), func(a, b Story) int {
		return cmp.Compare(distances[a.ID], distances[b.ID])
	})
	return closest[:min(len(closest), voteCandidates)]
}

// distance adds up how far each word of the name is from its nearest word in the title.
func (t *Target) distance(s Story) int {
	if t.Rank > 0 {
		return max(t.Rank-s.Rank, s.Rank-t.Rank)
	}
	title, sum := guard.Words(s.Title), 0
	for _, want := range t.Anchor.Name {
		nearest := len(want)
		for _, have := range title {
			nearest = min(nearest, levenshtein.ComputeDistance(want, have))
		}
		sum += nearest
	}
	return sum
}
