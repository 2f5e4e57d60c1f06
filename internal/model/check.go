package model

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/agnivade/levenshtein"
	"github.com/tidwall/gjson"

	"github.com/ofb-project/ofb/internal/config"
	"github.com/ofb-project/ofb/internal/record"
)

// Check finds what would stop a run at its first attempt, and spends nothing:
// a server that is down, a bad key, an unknown model, a missing or unfit pin.
func (c *Client) Check(ctx context.Context) error {
	if c.model.API != record.OpenRouter {
		return c.checkKey(ctx, "models")
	}
	// Without a provider the user is shown the choices first, which takes no key.
	if !c.keyed && c.model.Provider != "" && keyName(c.model) == openRouterKey {
		return badInput("OpenRouter needs a key: set %s in the environment or in .env", openRouterKey)
	}
	if err := c.Pin(ctx); err != nil {
		return err
	}
	return c.checkKey(ctx, "key")
}

// Pin is the part of Check that shapes the request, and it needs no key. It
// takes the pinned provider's fields and prices from OpenRouter's listing.
func (c *Client) Pin(ctx context.Context) error {
	if c.model.API != record.OpenRouter {
		return nil
	}
	routes, err := c.Routes(ctx)
	switch {
	case errors.Is(err, errUnlisted) && c.model.Provider != "":
		return nil // a gateway in front of OpenRouter may pass on completions only
	case err != nil && c.model.Provider == "" && !errors.Is(err, record.ErrInput):
		return badInput("%s needs --provider, and the providers cannot be listed: %w", c.model.Name, err)
	case err != nil:
		return err
	}
	if c.route, err = c.pick(routes); err != nil {
		return err
	}
	c.dialect.quirks = quirks{completionTokens: !c.route.takes("max_tokens"), noReasoning: !c.route.takes("reasoning")}
	c.meter.prices, c.meter.ceiling = cmp.Or(c.model.Prices, c.route.Prices), c.route.ceiling
	return nil
}

var errUnlisted = errors.New("the server has no listings")

// Routes lists the providers that serve the model on OpenRouter, cheapest first.
func (c *Client) Routes(ctx context.Context) ([]Route, error) {
	path := url.URL{Path: "models/" + c.model.Name + "/endpoints"}
	listing, err := c.list(ctx, path.EscapedPath())
	if err != nil {
		return nil, err
	}
	if listing.Get("endpoints").IsArray() {
		return c.routesIn(listing), nil
	}
	models, err := c.list(ctx, "models")
	if err != nil {
		return nil, err
	}
	var names []string
	for _, id := range models.Get("#.id").Array() {
		names = append(names, id.Str)
	}
	if len(names) == 0 || slices.Contains(names, c.model.Name) {
		return nil, errUnlisted
	}
	nearest := slices.MinFunc(names, func(a, b string) int { return distance(c.model.Name, a) - distance(c.model.Name, b) })
	return nil, badInput("%s has no model %q; the nearest name is %q", c.base.Host, c.model.Name, nearest)
}

// distance forgives a name typed without its author.
func distance(typed, id string) int {
	_, name, _ := strings.Cut(id, "/")
	return min(levenshtein.ComputeDistance(typed, id), levenshtein.ComputeDistance(typed, name))
}

// list returns the data of a listing, which is null if the server has no such listing.
func (c *Client) list(ctx context.Context, path string) (gjson.Result, error) {
	for try := 1; ; try++ {
		r := c.get(ctx, path)
		var fault *record.Fault
		switch {
		case r.broken != nil:
			fault = c.connectionFault(r.broken)
		case r.status != http.StatusOK && r.status != http.StatusNotImplemented:
			fault = serviceFault(complaintOf(r))
		}
		if fault == nil {
			return gjson.Get(r.raw.String(), "data"), nil
		}
		if try == config.ListingTries {
			return gjson.Result{}, fmt.Errorf("list providers: %s", fault.Message)
		}
		select {
		case <-time.After(config.ListingPause):
		case <-ctx.Done():
			return gjson.Result{}, context.Cause(ctx)
		}
	}
}

// checkKey tries the key on a path that is free. Servers differ in what they
// offer there, so it objects only to what would fail a completion too.
func (c *Client) checkKey(ctx context.Context, path string) error {
	r := c.get(ctx, path)
	switch {
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case r.status == 0 && (neverSent(r.broken) || c.connectionFault(r.broken).Party == record.BySetup):
		return fmt.Errorf("%s; check --base-url, and that the server is running", c.connectionFault(r.broken).Message)
	case r.status == http.StatusUnauthorized && !strings.Contains(r.raw.String(), "scope"): // a narrow OpenAI key may not list models
		return errors.New(c.setupFault(complaintOf(r)).Message)
	case r.status == http.StatusOK && path == "models" && strings.HasPrefix(r.header.Get("Content-Type"), "text/html"):
		return badInput("%s is a web page, not an API: check --base-url, which usually ends in /v1", c.model.BaseURL)
	}
	return nil
}

func (c *Client) get(ctx context.Context, path string) *response {
	ctx, cancel := context.WithTimeout(ctx, config.ListingTimeout)
	defer cancel()
	res, err := c.send(ctx, http.MethodGet, path, nil)
	if err != nil {
		return &response{broken: err}
	}
	defer func() { _ = res.Body.Close() }()
	r := &response{status: res.StatusCode, header: res.Header}
	if _, r.broken = io.Copy(&r.raw, res.Body); r.status != http.StatusOK {
		r.failure = errorIn(r.raw.String())
	}
	return r
}
