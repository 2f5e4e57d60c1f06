package hackernews

import (
	"context"
	"fmt"

	"github.com/ofb-project/ofb/tasks/hackernews/target"
)

// voteListingPages is how many pages of a listing are searched for the target.
const voteListingPages = 3

// location is what a search for the user's target found. It is made once for a
// request, since ranks shift and a second search could find a second story.
type location struct {
	story story
	// path is the page that lists the story.
	path string
	// readings are those that lead to the story.
	readings []*target.Target
	// problem says why there will be no vote, and candidates what the user may have meant.
	problem    string
	candidates []target.Story
}

// locate searches the listing for each reading of the request; the first page with a match decides.
// It does not use the pages that the agent opened, where a target that is
// ambiguous could be made to look unique.
func (r reader) locate(ctx context.Context, readings []*target.Target) (*location, error) {
	var seen []target.Listed
	places := map[string]location{}
	shown := func(stories []target.Story) []target.Story {
		for i, s := range stories {
			stories[i] = places[s.ID].story.Story
		}
		return stories
	}
	for n, path := 1, readings[0].Listing; path != ""; n++ {
		p, err := r.load(ctx, path)
		if err != nil {
			return nil, err
		}
		for _, s := range p.Stories {
			if _, again := places[s.ID]; !again { // a story may sink to the next page between two loads
				places[s.ID] = location{story: s, path: path}
				seen = append(seen, target.Listed{Story: target.Story{ID: s.ID, Rank: s.Rank, Title: s.written}, Page: n, Open: s.Arrow == open})
			}
		}
		if path = p.More; n == voteListingPages {
			path = ""
		}
		switch matches, by := target.Find(readings, seen, path == ""); {
		case len(matches) > 1:
			problem := fmt.Sprintf("%d stories match %s, so none was upvoted. Ask again with the whole title in quotes, or the rank.", len(matches), by[len(by)-1])
			return &location{problem: problem, candidates: shown(matches)}, nil
		case len(matches) == 1:
			found := places[matches[0].ID]
			found.readings, found.problem = by, unvotable(found.story.Title, found.story.Arrow)
			return &found, nil
		}
	}
	problem := fmt.Sprintf("None of the first %d stories matches %s, so none was upvoted. Ask again with words of the title in quotes, or the rank.", len(seen), readings[0])
	return &location{problem: problem, candidates: shown(readings[0].Closest(seen))}, nil
}

// unvotable says why a story takes no vote, or returns "" if it does.
func unvotable(title string, a arrow) string {
	why := map[arrow]string{
		job: "is a job post", own: "is the account's own story", closed: "has no vote arrow", gone: "is no longer on the site",
	}[a]
	if why == "" {
		return ""
	}
	return fmt.Sprintf("%q %s, and cannot be upvoted.", title, why)
}
