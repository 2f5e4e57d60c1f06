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
	// problem says why there will be no vote, and candidates what the user may have meant.
	problem    string
	candidates []target.Story
}

// locate searches the target's listing; the first page with a match decides.
// It does not use the pages that the agent opened, where a target that is
// ambiguous could be made to look unique.
func (r reader) locate(ctx context.Context, t *target.Target) (*location, error) {
	var seen []target.Story
	titles := map[string]string{}
	shown := func(stories []target.Story) []target.Story {
		for i, s := range stories {
			stories[i].Title = titles[s.ID]
		}
		return stories
	}
	for n, path := 0, t.Listing; n < voteListingPages && path != ""; n++ {
		p, err := r.load(ctx, path)
		if err != nil {
			return nil, err
		}
		for _, s := range p.Stories {
			titles[s.ID], s.Title = s.Title, s.written
			seen = append(seen, s.Story)
		}
		switch matches := t.Match(seen); {
		case len(matches) > 1:
			problem := fmt.Sprintf("%d stories match %s, so none was upvoted. Ask again with the whole title in quotes, or the rank.", len(matches), t)
			return &location{problem: problem, candidates: shown(matches)}, nil
		case len(matches) == 1:
			s, _ := p.story(matches[0].ID)
			return &location{story: s, path: path, problem: unvotable(s.Title, s.Arrow)}, nil
		}
		path = p.More
	}
	problem := fmt.Sprintf("None of the first %d stories matches %s, so none was upvoted. Ask again with words of the title in quotes, or the rank.", len(seen), t)
	return &location{problem: problem, candidates: shown(t.Closest(seen))}, nil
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
