package hackernews

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/ofb-project/ofb/browser"
	"github.com/ofb-project/ofb/internal/secret"
	"github.com/ofb-project/ofb/login"
	"github.com/ofb-project/ofb/tasks/hackernews/target"
)

// voteWatch is how long each page stays in a window that someone is watching.
const voteWatch = 700 * time.Millisecond

//go:embed js/read.js
var readScript string

// arrow is the state of a story's vote link.
type arrow string

const (
	open   arrow = "open"
	voted  arrow = "voted"
	job    arrow = "job"
	own    arrow = "own"
	closed arrow = "closed"
	// gone is no state of the page's: the site says that there is no such story.
	gone arrow = "gone"
)

type story struct {
	target.Story
	Points int   `json:"points"`
	Arrow  arrow `json:"arrow"`
	// written is the title before redaction. Only the search for the user's words reads it.
	written string
}

// page is the facts of one loaded page.
type page struct {
	URL string `json:"url"`
	// Bare pages lack the site's frame. Only they are read for the site's
	// messages, since a title can quote any of those.
	Bare      bool    `json:"bare"`
	User      string  `json:"user"`
	LoginForm bool    `json:"loginForm"`
	Captcha   bool    `json:"captcha"`
	Text      string  `json:"text"`
	Stories   []story `json:"stories"`
	// More is the path of the next page, if there is one.
	More   string `json:"more"`
	path   string
	status int
}

func (p page) story(id string) (story, bool) {
	i := slices.IndexFunc(p.Stories, func(s story) bool { return s.ID == id })
	if i < 0 {
		return story{}, false
	}
	return p.Stories[i], true
}

func (p page) says(message string) bool { return p.Bare && strings.Contains(p.Text, message) }

// A page that cannot be had is the agent's problem if the agent chose it, and otherwise ends the run.
var (
	errNoPage = errors.New("the site has no such page")
	errNoItem = fmt.Errorf("%w: there is no such item", errNoPage)
)

// reader loads pages as the account. It cannot vote.
type reader struct {
	tab    *browser.Page
	origin string
	keeper *login.Keeper
	// watched is set if the window is shown. A whole request would otherwise pass before it is painted.
	watched bool
}

func loginSite(origin string) login.Site {
	return login.Site{
		Origin: origin, Path: "login?goto=news", Cookie: "user",
		Form: login.Form{
			// The form that creates an account has the same fields.
			Selector: "form:has([name=pw]):not(:has([name=creating]))",
			User:     "acct", Password: "pw", Hidden: map[string]string{"goto": "news"},
		},
		Check: func(ctx context.Context, tab *browser.Page) error {
			_, err := readPage(ctx, tab)
			return err
		},
	}
}

// load fetches path afresh, logging in first if the session has ended.
func (r reader) load(ctx context.Context, path string) (p page, err error) {
	err = r.keeper.Load(ctx, r.tab, func() (login.Visitor, error) {
		err := r.keeper.RedactError(r.tab.Goto(ctx, r.origin+"/"+path))
		if err == nil {
			p, err = readPage(ctx, r.tab)
		}
		if err != nil {
			return login.Visitor{}, fmt.Errorf("open %s/%s: %w", r.origin, path, err)
		}
		return login.Visitor{User: p.User, LoggedOut: p.LoginForm || !p.Bare && p.User == ""}, nil
	})
	if err != nil {
		return page{}, err
	}
	if r.watched {
		time.Sleep(voteWatch)
	}
	_, strayed := readable(r.origin, p.URL)
	switch {
	case p.says("No such item.") || p.status == http.StatusNotFound && path != target.FrontPage:
		return page{}, errNoItem
	case p.Bare || strayed != nil:
		return page{}, fmt.Errorf("%w: %s/%s does not have the markup of Hacker News", errNoPage, r.origin, path)
	}
	if p.path = path; p.More != "" {
		p.More, _ = readable(r.origin, p.More) // a link that acts is no next page
	}
	r.scrub(&p)
	return p, nil
}

// fresh loads a story as the site has it now. It tries the listing first,
// since a story's own page carries all its comments.
func (r reader) fresh(ctx context.Context, id, listing string) (story, error) {
	for _, path := range []string{listing, itemPath(id)} {
		p, err := r.load(ctx, path)
		if err != nil && !errors.Is(err, errNoItem) {
			return story{}, err
		}
		if s, found := p.story(id); found {
			return s, nil
		}
	}
	return story{Story: target.Story{ID: id}, Arrow: gone}, nil
}

// readPage reads the current page, and returns the site's refusals as errors.
func readPage(ctx context.Context, tab *browser.Page) (p page, err error) {
	status, err := tab.Status(ctx)
	if err == nil {
		err = tab.Call(ctx, readScript, nil, &p)
	}
	switch {
	case err != nil:
		return p, err
	case p.Captcha || p.says("Validation required."):
		return p, errors.New("the site asks for a captcha, which needs a person: log in from your own browser, and try again later")
	case p.says("Bad login."):
		return p, login.ErrBadLogin
	case p.says("serve your requests this quickly") || status == http.StatusTooManyRequests:
		return p, errors.New("the site is limiting requests: try again later")
	case p.Bare && (status == http.StatusForbidden || status >= http.StatusInternalServerError):
		return p, fmt.Errorf("the site answered with HTTP status %d", status)
	}
	p.status = status
	return p, nil
}

var authToken = regexp.MustCompile(`auth=\w+`)

// scrub removes the secrets that a page may repeat.
func (r reader) scrub(p *page) {
	clean := func(text string) string {
		return authToken.ReplaceAllString(r.keeper.Redact(text), "auth="+secret.Mask)
	}
	p.Text = clean(p.Text)
	for i, s := range p.Stories {
		p.Stories[i].Title, p.Stories[i].written = clean(s.Title), s.Title
	}
	if _, query, _ := strings.Cut(p.More, "?"); clean(query) != query {
		p.More = ""
	}
}
