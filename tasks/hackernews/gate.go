package hackernews

import (
	"strings"

	"github.com/ofb-project/ofb/guard"
	"github.com/ofb-project/ofb/tasks/hackernews/target"
)

// Refs are the only handles that the agent has on a page.
const (
	upRef   = "up_"
	itemRef = "item_"
	moreRef = "more"
)

// gate is the second layer: it decides whether a call may run, and runs nothing.
type gate struct {
	origin  string
	request target.Request
	// fixed is set once the target has been declared and looked for.
	fixed *location
	// offered holds the refs that get_stories has shown, each with the page it opens, if any.
	offered map[string]string
	clicked bool
}

func (g *gate) check(c call) error {
	switch c.name {
	case "count_upvotes":
		return nil
	case "set_target":
		return g.checkTarget(c.Parts)
	case "get_stories", "read_page":
		return g.checkFixed()
	case "goto":
		if _, err := readable(g.origin, c.URL); err != nil {
			return err
		}
		return g.checkFixed()
	case "click":
		if err := g.checkFixed(); err != nil {
			return err
		}
		return g.checkClick(c.Ref)
	}
	return noSuchTool("not_allowed")
}

func noVoteAsked() error {
	return guard.Refuse("no_vote_asked", "The request does not ask for a vote on one named story, so none can be cast. "+
		"Use count_upvotes or get_stories if you need them, then answer the user.")
}

func (g *gate) checkTarget(declared target.Parts) error {
	if !g.request.Votes() {
		return noVoteAsked()
	}
	_, err := g.request.Check(declared)
	if err != nil && g.fixed != nil {
		return guard.Refuse("target_fixed", "The target is fixed and cannot change. %s", g.next())
	}
	return err
}

// checkFixed keeps page text from an agent that has yet to declare the target.
func (g *gate) checkFixed() error {
	if g.request.Votes() && g.fixed == nil {
		return guard.Refuse("no_target", "Call set_target first, with the user's own words for the story.")
	}
	return nil
}

func (g *gate) checkClick(ref string) error {
	id, isVote := strings.CutPrefix(ref, upRef)
	_, offered := g.offered[ref]
	switch {
	case isVote && !g.request.Votes():
		return noVoteAsked()
	case isVote && g.fixed.problem != "":
		return guard.Refuse("no_vote_possible", "%s %s", g.fixed.problem, g.next())
	case !offered:
		return guard.Refuse("unknown_ref", "That ref was not offered. Call get_stories, and use a ref from its result.")
	case isVote && id != g.fixed.story.ID:
		return guard.Refuse("wrong_story", "That is not the story that the user named. %s", g.next())
	case isVote && g.clicked:
		return guard.Refuse("already_clicked", "That story has been clicked. %s", g.next())
	}
	return nil
}

// next says what is left to do once the target is fixed.
func (g *gate) next() string {
	ref := upRef + g.fixed.story.ID
	switch _, offered := g.offered[ref]; {
	case g.fixed.problem != "":
		return "Do not vote. Tell the user why."
	case g.clicked:
		return "Call count_upvotes if the user asked for the count, then answer the user."
	case offered:
		return "Click " + ref + "."
	}
	return "Call get_stories on " + g.fixed.path + ", then click " + ref + "."
}
