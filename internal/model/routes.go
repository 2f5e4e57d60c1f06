package model

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"text/tabwriter"
	"unicode"

	"github.com/tidwall/gjson"

	"github.com/ofb-project/ofb/internal/record"
)

// Route is one provider's offer of a model on OpenRouter.
type Route struct {
	// Slug is what --provider takes. Name is what replies call the provider.
	Slug, Name string
	Prices     *record.Prices // nil if the listing has none
	// Lacks lists what the run needs and the route does not offer.
	Lacks []string

	parameters []string
	ceiling    ceiling
	// variants are the other routes that OpenRouter would match to the same pin.
	variants []string
}

func (r Route) takes(parameter string) bool { return slices.Contains(r.parameters, parameter) }

// routesIn reads an endpoint listing, cheapest first.
func (c *Client) routesIn(listing gjson.Result) []Route {
	modalities := listing.Get("architecture.input_modalities")
	blind := modalities.IsArray() && !modalities.Get(`#(=="image")`).Exists()
	var routes []Route
	for _, endpoint := range listing.Get("endpoints").Array() {
		route := Route{Slug: oneLine(endpoint.Get("tag").Str), Name: oneLine(endpoint.Get("provider_name").Str)}
		for _, parameter := range endpoint.Get("supported_parameters").Array() {
			route.parameters = append(route.parameters, parameter.Str)
		}
		route.Prices, route.ceiling = pricesIn(endpoint.Get("pricing"))
		route.Lacks = c.lacking(route, blind, int(endpoint.Get("max_completion_tokens").Int()))
		routes = append(routes, route)
	}
	slices.SortStableFunc(routes, func(a, b Route) int { return cmp.Compare(a.ceiling.prices.Input, b.ceiling.prices.Input) })
	return routes
}

func (c *Client) lacking(route Route, blind bool, maxOutput int) (lacks []string) {
	for _, need := range []struct {
		what    string
		missing bool
	}{
		{"structured outputs", c.needs.Schema && !route.takes("structured_outputs")},
		{"tool calls", c.needs.Tools && !route.takes("tools")},
		{"image input", c.needs.Images && blind},
		{"reasoning", c.model.Reasoning != noReasoning && !route.takes("reasoning")},
		{"temperature", c.model.Temperature != nil && !route.takes("temperature")},
		{"an output limit", !route.takes("max_tokens") && !route.takes("max_completion_tokens")},
		{fmt.Sprintf("room for %d output tokens", c.model.MaxOutputTokens), maxOutput > 0 && maxOutput < c.model.MaxOutputTokens},
	} {
		if need.missing {
			lacks = append(lacks, need.what)
		}
	}
	return lacks
}

// pricesIn reads a listing's prices, which are strings of dollars per token.
func pricesIn(pricing gjson.Result) (*record.Prices, ceiling) {
	perMillion := func(value gjson.Result) float64 { return math.Round(value.Float()*1e15) / 1e9 }
	prices := record.Prices{Input: perMillion(pricing.Get("prompt")), Output: perMillion(pricing.Get("completion"))}
	if cached := pricing.Get("input_cache_read"); present(cached) {
		prices.Cached = new(perMillion(cached))
	}
	if !present(pricing.Get("prompt")) || !validPrices(prices) {
		return nil, ceiling{}
	}
	most := ceiling{perRequest: pricing.Get("request").Float(), perImage: pricing.Get("image").Float()}
	for _, tier := range append(pricing.Get("overrides").Array(), pricing) {
		most.prices.Input = max(most.prices.Input, perMillion(tier.Get("prompt")), perMillion(tier.Get("input_cache_write")))
		most.prices.Output = max(most.prices.Output, perMillion(tier.Get("completion")), perMillion(tier.Get("internal_reasoning")))
	}
	return &prices, most
}

// pick returns the one route that the pin names. OpenRouter matches a bare slug
// to each of a provider's variants, which differ in price and in precision.
func (c *Client) pick(routes []Route) (Route, error) {
	pin := c.model.Provider
	refuse := func(format string, args ...any) (Route, error) {
		return Route{}, badInput("%s\n%s", fmt.Sprintf(format, args...), choices(routes))
	}
	if pin == "" {
		return refuse("%s needs --provider, since a model behaves differently from one provider to the next.", c.model.Name)
	}
	var matches []Route
	for _, route := range routes {
		if route.Slug == pin || strings.HasPrefix(route.Slug, pin+"/") {
			matches = append(matches, route)
		}
	}
	at := slices.IndexFunc(matches, func(r Route) bool { return r.Slug == pin })
	switch {
	case len(matches) == 0:
		return refuse("provider %q does not serve %s.", pin, c.model.Name)
	case len(matches) > 1 && at < 0:
		return refuse("provider %q has several variants of %s: name one.", pin, c.model.Name)
	}
	route := matches[max(at, 0)]
	if len(route.Lacks) > 0 {
		return refuse("provider %q serves %s without %s.", pin, c.model.Name, strings.Join(route.Lacks, " or "))
	}
	for _, other := range matches {
		if other.Slug != route.Slug {
			route.variants = append(route.variants, other.Slug)
		}
	}
	return route, nil
}

// choices lists the routes that fit or, if none does, what each one lacks.
func choices(routes []Route) string {
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	if fit := Fitting(routes); len(fit) > 0 {
		text.WriteString("These fit (dollars per million tokens):\n")
		for _, route := range fit {
			prices := "prices unknown"
			if p := route.Prices; p != nil {
				prices = fmt.Sprintf("$%g in\t$%g out", p.Input, p.Output)
			}
			_, _ = fmt.Fprintf(table, "  --provider %s\t%s\t%s\n", route.Slug, route.Name, prices)
		}
	} else {
		text.WriteString("No provider fits.\n")
		for _, route := range routes {
			_, _ = fmt.Fprintf(table, "  %s\tlacks %s\n", route.Slug, strings.Join(route.Lacks, ", "))
		}
	}
	_ = table.Flush() // a strings.Builder cannot fail
	return strings.TrimRight(text.String(), "\n")
}

// Fitting returns the routes that lack nothing.
func Fitting(routes []Route) []Route {
	return slices.DeleteFunc(slices.Clone(routes), func(r Route) bool { return len(r.Lacks) > 0 })
}

// isPinned reports whether a reply's provider is the pinned one. Requests name
// providers by slug and replies by display name, and only the listing links the two.
func (c *Client) isPinned(served string) bool {
	slug, _, _ := strings.Cut(c.model.Provider, "/")
	return c.model.API != record.OpenRouter || letters(served) == letters(cmp.Or(c.route.Name, slug))
}

func letters(name string) string {
	return strings.Join(strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }), "")
}
