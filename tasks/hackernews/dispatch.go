package hackernews

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/ofb-project/ofb/browser"
	"github.com/ofb-project/ofb/guard"
	"github.com/ofb-project/ofb/record/store"
	"github.com/ofb-project/ofb/tasks/hackernews/target"
)

// votePageChars is how much of a page's text the agent is shown.
const votePageChars = 4000

// toolResult is what a tool returns. It goes to the agent as JSON, so no title
// can pass for the harness's words.
type toolResult struct {
	Page       string         `json:"page,omitempty"`
	Target     *target.Story  `json:"target,omitempty"`
	Problem    string         `json:"problem,omitempty"`
	Candidates []target.Story `json:"candidates,omitempty"`
	Stories    []offeredStory `json:"stories,omitempty"`
	More       string         `json:"more,omitempty"`
	Text       string         `json:"text,omitempty"`
	Vote       string         `json:"vote,omitempty"`
	Upvotes    *int           `json:"upvotes,omitempty"`
	Next       string         `json:"next,omitempty"`
}

type offeredStory struct {
	Rank   int    `json:"rank,omitempty"`
	Title  string `json:"title"`
	Points int    `json:"points,omitempty"`
	Voted  bool   `json:"voted,omitempty"`
	Upvote string `json:"upvote,omitempty"`
	Open   string `json:"open"`
}

// Values of toolResult.Vote.
const (
	voteSent    = "sent, not yet verified"
	voteEarlier = "already upvoted"
)

// noSuchStory refuses a reading that finds nothing, where another finds a story.
const noSuchStory = "no_such_story"

// dispatch is the third layer: it has no route to the ledger's verdicts or to the login.
func (a *attempt) dispatch(ctx context.Context, c call) (toolResult, error) {
	switch c.name {
	case "set_target":
		return a.setTarget(ctx, c.Parts)
	case "goto":
		return a.goTo(ctx, c.URL)
	case "get_stories":
		return a.getStories(ctx)
	case "click":
		if strings.HasPrefix(c.Ref, upRef) {
			return a.upvote(ctx)
		}
		return a.goTo(ctx, a.gate.offered[c.Ref])
	case "read_page":
		p, err := a.current(ctx)
		return toolResult{Page: p.path, Text: clip(p.Text)}, err
	case "count_upvotes":
		return a.countUpvotes()
	}
	return toolResult{}, noSuchTool("no_route")
}

// setTarget fixes the story that the declared reading finds, unless another reading finds a different one.
func (a *attempt) setTarget(ctx context.Context, parts target.Parts) (toolResult, error) {
	reading, err := a.gate.request.Check(parts)
	if err != nil {
		return toolResult{}, err
	}
	found, err := a.session.locate(ctx)
	if err != nil {
		return toolResult{}, err
	}
	if found.story.ID != "" && !slices.Contains(found.readings, reading) {
		return toolResult{}, guard.Refuse(noSuchStory, "Read that way, the request fits no story. If its words can be divided otherwise, declare that.")
	}
	a.gate.fixed = found
	result := toolResult{Page: found.path, Problem: found.problem, Candidates: found.candidates, Next: a.gate.next()}
	if found.problem == "" {
		result.Target = &found.story.Story
	}
	a.path, a.page = cmp.Or(found.path, a.path), nil
	return result, nil
}

func (a *attempt) goTo(ctx context.Context, address string) (toolResult, error) {
	path, err := readable(a.gate.origin, address)
	if err != nil {
		return toolResult{}, err
	}
	p, err := a.session.reader.load(ctx, path)
	if errors.Is(err, errNoPage) || errors.Is(err, browser.ErrUnreachable) {
		return toolResult{}, guard.Refuse("no_page", `That page cannot be opened. Try another, such as "news".`)
	}
	a.path, a.page = path, &p
	return toolResult{Page: path}, err
}

// current returns the page that the agent is on, loading it if it may have changed.
func (a *attempt) current(ctx context.Context) (page, error) {
	if a.page == nil {
		p, err := a.session.reader.load(ctx, a.path)
		if err != nil {
			return page{}, err
		}
		a.page = &p
	}
	return *a.page, nil
}

func (a *attempt) getStories(ctx context.Context) (toolResult, error) {
	p, err := a.current(ctx)
	result := toolResult{Page: p.path}
	for _, s := range p.Stories {
		offer := offeredStory{Rank: s.Rank, Title: s.Title, Points: s.Points, Voted: s.Arrow == voted, Open: itemRef + s.ID}
		a.gate.offered[offer.Open] = itemPath(s.ID)
		if a.gate.request.Votes() && (s.Arrow == open || s.Arrow == voted) {
			offer.Upvote = upRef + s.ID
			a.gate.offered[offer.Upvote] = ""
		}
		result.Stories = append(result.Stories, offer)
	}
	if p.More != "" {
		result.More, a.gate.offered[moreRef] = moreRef, p.More
	}
	if a.gate.fixed != nil {
		result.Next = a.gate.next()
	}
	return result, err
}

// upvote takes no ref: whatever was clicked, it can vote only for the located story.
func (a *attempt) upvote(ctx context.Context) (toolResult, error) {
	found := a.gate.fixed
	now, err := a.session.look(ctx, found.story.Story, found.path)
	if err != nil {
		return toolResult{}, err
	}
	if problem := unvotable(found.story.Title, now.Arrow); problem != "" {
		return toolResult{}, guard.Refuse("no_vote_possible", "%s Tell the user.", problem)
	}
	a.gate.clicked, a.page = true, nil
	if now.Arrow == voted {
		return toolResult{Vote: voteEarlier, Next: a.gate.next()}, nil
	}
	a.cast, a.session.cast = &now.Story, true
	return toolResult{Vote: voteSent, Next: a.gate.next()}, a.session.voter.cast(ctx, now)
}

func (a *attempt) countUpvotes() (toolResult, error) {
	count := 0
	for _, state := range []store.VoteState{store.VoteVerified, store.VotePending} {
		votes, err := a.session.ledger.Stories(state)
		if err != nil {
			return toolResult{}, err
		}
		count += len(votes)
	}
	return toolResult{Upvotes: &count}, nil
}

func clip(text string) string {
	runes := []rune(strings.Join(strings.Fields(text), " "))
	if len(runes) <= votePageChars {
		return string(runes)
	}
	return string(runes[:votePageChars]) + "…"
}
