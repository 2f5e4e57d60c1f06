package model

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/agnivade/levenshtein"
	"github.com/tidwall/gjson"

	"github.com/ofb-project/ofb/agents/model/chat"
	"github.com/ofb-project/ofb/record"
)

// Pin is the part of Check that needs no key. It takes the pinned provider's
// fields and prices, and the model's levels of reasoning, from OpenRouter's listings.
func (c *Client) Pin(ctx context.Context) error {
	if c.model.API != record.OpenRouter {
		return nil
	}
	routes, err := c.Routes(ctx)
	switch {
	case errors.Is(err, errUnlisted) && c.model.Provider != "":
		return nil // a gateway in front of OpenRouter may pass on completions only
	case err != nil && c.model.Provider == "" && !errors.Is(err, record.ErrInput):
		return record.BadInput("%s needs --provider, and the providers cannot be listed: %w", c.model.Name, err)
	case err != nil:
		return err
	}
	if c.route, err = c.pick(routes); err != nil {
		return err
	}
	c.api, c.meter.route = chat.API{Variants: c.route.variants}, c.route
	if c.meter.rates == nil && c.route.rates != nil {
		c.meter.rates, c.meter.source = c.route.rates, "OpenRouter's listing"
	}
	return c.start(c.route.abilities)
}

var errUnlisted = errors.New("the server has no listings")

// Routes lists the providers that serve the model on OpenRouter, the best to suggest first.
func (c *Client) Routes(ctx context.Context) ([]Route, error) {
	path := url.URL{Path: "models/" + c.model.Name + "/endpoints"}
	listing, err := c.list(ctx, path.EscapedPath())
	if err != nil {
		return nil, err
	}
	models, err := c.list(ctx, "models")
	if err != nil {
		return nil, err
	}
	var names []string
	var reasoning gjson.Result
	for _, model := range models.Array() {
		if names = append(names, model.Get("id").Str); model.Get("id").Str == c.model.Name {
			reasoning = model.Get("reasoning")
		}
	}
	if listing.Get("endpoints").IsArray() {
		return c.routesIn(listing, reasoning), nil
	}
	if len(names) == 0 || slices.Contains(names, c.model.Name) {
		return nil, errUnlisted
	}
	nearest := slices.MinFunc(names, func(a, b string) int { return distance(c.model.Name, a) - distance(c.model.Name, b) })
	return nil, record.BadInput("%s has no model %q; the nearest name is %q", c.base.Host, c.model.Name, nearest)
}

// distance forgives a name typed without its author.
func distance(typed, id string) int {
	_, name, _ := strings.Cut(id, "/")
	return min(levenshtein.ComputeDistance(typed, id), levenshtein.ComputeDistance(typed, name))
}

// list returns the data of a listing, which is null if the server has no such listing.
func (c *Client) list(ctx context.Context, path string) (gjson.Result, error) {
	for try := 1; ; try++ {
		r := c.get(ctx, c.model.BaseURL+"/"+path)
		var fault *record.Fault
		switch {
		case r.broken != nil:
			fault = c.connectionFault(r.broken)
		case r.status != http.StatusOK && r.status != http.StatusNotImplemented:
			fault = serviceFault(errorOf(r))
		}
		if fault == nil {
			return gjson.Get(r.raw.String(), "data"), nil
		}
		if try == listingTries {
			return gjson.Result{}, fmt.Errorf("list providers: %s", fault.Message)
		}
		select {
		case <-time.After(listingPause):
		case <-ctx.Done():
			return gjson.Result{}, context.Cause(ctx)
		}
	}
}
