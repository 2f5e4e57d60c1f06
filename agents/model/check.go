package model

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/ofb-project/ofb/record"
)

const (
	// listingTimeout covers one request for a listing, which is tried listingTries times.
	listingTimeout = 20 * time.Second
	listingTries   = 3
	listingPause   = time.Second
)

// Check finds what would stop a run at its first attempt, and spends nothing: a
// server that is down, a bad key, an unknown model, a missing or unfit pin. It
// fits the first request to what the service lists of the model.
func (c *Client) Check(ctx context.Context) error {
	// Without a provider the user is shown OpenRouter's choices first, which takes no key.
	if !c.keyed && makerAt(c.base).domain != "" && (c.model.API != record.OpenRouter || c.model.Provider != "") {
		return record.BadInput("%s", c.needsKey())
	}
	if err := c.Pin(ctx); err != nil {
		return err
	}
	r := c.get(ctx, c.endpoint.Listing)
	if err := c.listingFault(r); err != nil || ctx.Err() != nil {
		return errors.Join(context.Cause(ctx), err)
	}
	if r.status != http.StatusOK || c.model.API == record.OpenRouter {
		return nil
	}
	can := c.api.Abilities([]byte(r.raw.String()))
	switch {
	case c.needs.Images && can.NoImages:
		return record.BadInput("%s takes no images, so it cannot play from screenshots", c.model.Name)
	case can.MaxOutputTokens > 0 && c.model.MaxOutputTokens > can.MaxOutputTokens:
		return record.BadInput("%s takes --max-output-tokens %d at most", c.model.Name, can.MaxOutputTokens)
	}
	return c.start(can)
}

// listingFault objects only to what would fail a completion too, since servers differ in what they list.
func (c *Client) listingFault(r *response) error {
	if r.status == 0 {
		if fault := c.connectionFault(r.broken); neverSent(r.broken) || fault.Party == record.BySetup {
			return fmt.Errorf("%s; check --base-url, and that the server is running", fault.Message)
		}
		return nil
	}
	if r.status == http.StatusOK {
		if c.model.API == record.OpenAI && strings.HasPrefix(r.header.Get("Content-Type"), "text/html") {
			return record.BadInput("%s is a web page, not an API: check --base-url, which usually ends in /v1", c.model.BaseURL)
		}
		return nil
	}
	e := errorOf(r)
	switch fault := c.setupFault(e); {
	case fault.Code == BadKey && !strings.Contains(e.text, "scope"): // a narrow OpenAI key may not list models
		return errors.New(fault.Message)
	case fault.Code == UnknownModel && makerAt(c.base).domain != "":
		return record.BadInput("%s", fault.Message)
	}
	return nil
}

func (c *Client) get(ctx context.Context, url string) *response {
	r := c.exchange(ctx, http.MethodGet, url, nil, listingTimeout)
	if r.status != http.StatusOK {
		r.Failure = errorIn(r.raw.String())
	}
	return r
}
