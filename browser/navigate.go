package browser

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"time"
)

// pollPause is the pause between looks at something that sends no event.
const pollPause = 15 * time.Millisecond

//go:embed js/loaded.js
var loadedScript string

var (
	// ErrUnreachable matches a navigation that got no answer, or that the fence refused.
	ErrUnreachable = errors.New("cannot load")
	// ErrNoNavigation is returned by Navigate if the same document is still there at the deadline.
	ErrNoNavigation = errors.New("the page did not navigate")
)

// Goto opens url and waits for its load event. An HTTP error status is no
// error: see Status.
func (p *Page) Goto(ctx context.Context, url string) error {
	var reply struct {
		Error string `json:"errorText"`
	}
	if err := p.send(ctx, "Page.navigate", params{"url": url}, &reply); err != nil {
		return fmt.Errorf("open page: %w", err)
	}
	switch reply.Error {
	case "", "net::ERR_HTTP_RESPONSE_CODE_FAILURE":
		_, err := p.Status(ctx)
		return err
	case "net::ERR_PROXY_CONNECTION_FAILED":
		return fmt.Errorf("%w the page: it leads away from the one origin that is allowed", ErrUnreachable)
	}
	return fmt.Errorf("%w the page: %s", ErrUnreachable, reply.Error)
}

// Status waits for the current document to load and returns its HTTP status,
// or 0 if no server sent it.
func (p *Page) Status(ctx context.Context) (status int, err error) {
	ctx, cancel := withDeadline(ctx)
	defer cancel()
	for {
		before, err := p.frame(ctx)
		if err != nil {
			return 0, err
		}
		err = p.Call(ctx, loadedScript, nil, &status)
		if err == nil {
			return status, nil
		}
		// A document that redirects by script takes the call with it.
		if after, _ := p.frame(ctx); after.Loader == "" || after.Loader == before.Loader {
			return 0, fmt.Errorf("load page: %w", err)
		}
	}
}

// Navigate runs act, such as a click on a link, and waits until another
// document has loaded.
func (p *Page) Navigate(ctx context.Context, act func() error) error {
	ctx, cancel := withDeadline(ctx)
	defer cancel()
	before, err := p.frame(ctx)
	if err != nil {
		return err
	}
	if err := act(); err != nil {
		return err
	}
	for {
		now, err := p.frame(ctx)
		switch {
		case errors.Is(err, context.DeadlineExceeded):
			return ErrNoNavigation
		case err != nil:
			return err
		case now.Loader == before.Loader:
			time.Sleep(pollPause)
		case now.Unreachable != "":
			if status, _ := p.Status(ctx); status != 0 {
				return nil // an error status with an empty body
			}
			return fmt.Errorf("%w the next page", ErrUnreachable)
		default:
			_, err := p.Status(ctx)
			return err
		}
	}
}

// URL returns the address of the current document.
func (p *Page) URL(ctx context.Context) (string, error) {
	f, err := p.frame(ctx)
	if f.Unreachable != "" {
		return f.Unreachable, err
	}
	return f.URL + f.Fragment, err
}

type frame struct {
	// Loader differs for each document.
	Loader      string `json:"loaderId"`
	URL         string `json:"url"`
	Fragment    string `json:"urlFragment"`
	Unreachable string `json:"unreachableUrl"`
}

func (p *Page) frame(ctx context.Context) (frame, error) {
	var reply struct {
		Tree struct {
			Frame frame `json:"frame"`
		} `json:"frameTree"`
	}
	err := p.send(ctx, "Page.getFrameTree", nil, &reply)
	return reply.Tree.Frame, err
}
