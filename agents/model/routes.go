package model

import (
	"cmp"
	"fmt"
	"math"
	"path"
	"regexp"
	"slices"
	"strings"
	"text/tabwriter"
	"unicode"

	"github.com/tidwall/gjson"

	"github.com/ofb-project/ofb/agents/model/api"
	"github.com/ofb-project/ofb/agents/model/prices"
	"github.com/ofb-project/ofb/record"
)

// Route is one provider's offer of a model on OpenRouter.
type Route struct {
	// Slug is what --provider takes. Name is what replies call the provider.
	Slug, Name string
	// Lacks lists what the run needs and the route does not offer.
	Lacks []string

	abilities            api.Abilities
	rates                prices.Schedule // nil if the listing has none
	perRequest, perImage float64
	// variants are the other routes that OpenRouter would match to the same pin.
	variants []string
}

// tier returns the route's class of service if it is not the usual one. Only its full slug selects it.
func (r Route) tier() string {
	if tier := path.Base(r.Slug); tier != r.Slug && slices.Contains([]string{"flex", "priority", "fast", "batch"}, tier) {
		return tier
	}
	return ""
}

// caveat says what makes the route a worse first choice, or is empty.
func (r Route) caveat() string {
	switch {
	case r.tier() == "flex" || r.tier() == "batch":
		return "slow"
	case r.abilities.Quirks.Format != "":
		return "enforces no schema"
	}
	return ""
}

// routesIn reads an endpoint listing. The cheapest comes first, of those without a caveat.
func (c *Client) routesIn(listing, reasoning gjson.Result) []Route {
	modalities := listing.Get("architecture.input_modalities")
	var routes []Route
	for _, endpoint := range listing.Get("endpoints").Array() {
		takes := func(parameter string) bool {
			return endpoint.Get(`supported_parameters.#(=="` + parameter + `")`).Exists()
		}
		pricing := endpoint.Get("pricing")
		route := Route{
			Slug: oneLine(endpoint.Get("tag").Str), Name: oneLine(endpoint.Get("provider_name").Str),
			rates: ratesIn(pricing), perRequest: pricing.Get("request").Float(), perImage: pricing.Get("image").Float(),
			abilities: api.Abilities{
				Levels: levelsIn(reasoning), MaxOutputTokens: int(endpoint.Get("max_completion_tokens").Int()),
				NoImages: modalities.IsArray() && !modalities.Get(`#(=="image")`).Exists(),
				Quirks:   record.Quirks{CompletionTokens: !takes("max_tokens"), NoReasoningField: !takes("reasoning")},
			},
		}
		switch can := &route.abilities; {
		case !c.needs.Schema || takes("structured_outputs"):
		case takes("response_format"):
			can.Quirks.Format = record.AnyJSON
		default:
			can.Quirks.Format = record.NoFormat
		}
		if !takes("reasoning") {
			route.abilities.Levels = slices.DeleteFunc(route.abilities.Levels, func(level string) bool { return level != record.NoReasoning })
		}
		route.Lacks = c.lacking(route.abilities, takes)
		routes = append(routes, route)
	}
	slices.SortStableFunc(routes, func(a, b Route) int {
		return cmp.Or(cmp.Compare(a.caveat(), b.caveat()), cmp.Compare(a.inputPrice(), b.inputPrice()))
	})
	return routes
}

func (r Route) inputPrice() float64 {
	if r.rates == nil {
		return math.Inf(1)
	}
	return r.rates[0].Input
}

// levelsIn reads which levels of reasoning a model takes. OpenRouter can turn off all that is not mandatory.
func levelsIn(reasoning gjson.Result) []string {
	efforts, mandatory := reasoning.Get("supported_efforts"), reasoning.Get("mandatory").Bool()
	return slices.DeleteFunc(api.LevelNames(), func(level string) bool {
		if level == record.NoReasoning {
			return mandatory
		}
		return efforts.IsArray() && !efforts.Get(`#(=="`+level+`")`).Exists()
	})
}

func (c *Client) lacking(can api.Abilities, takes func(parameter string) bool) (lacks []string) {
	m := c.model
	for _, need := range []struct {
		what    string
		missing bool
	}{
		{"tool calls", c.needs.Tools && !takes("tools")},
		{"image input", c.needs.Images && can.NoImages},
		{fmt.Sprintf("reasoning %s (it has %s)", m.Reasoning, cmp.Or(strings.Join(can.Levels, ", "), "no levels")), m.Reasoning != "" && !slices.Contains(can.Levels, m.Reasoning)},
		{"temperature", m.Temperature != nil && !takes("temperature")},
		{"an output limit", !takes("max_tokens") && !takes("max_completion_tokens")},
		{fmt.Sprintf("room for %d output tokens", m.MaxOutputTokens), can.MaxOutputTokens > 0 && can.MaxOutputTokens < m.MaxOutputTokens},
	} {
		if need.missing {
			lacks = append(lacks, need.what)
		}
	}
	return lacks
}

// ratesIn reads a listing's prices, which are strings of dollars per token. An override takes what it leaves out from the base.
func ratesIn(pricing gjson.Result) (rates prices.Schedule) {
	for _, tier := range append([]gjson.Result{pricing}, pricing.Get("overrides").Array()...) {
		price := func(key string) *float64 {
			for _, value := range []gjson.Result{tier.Get(key), pricing.Get(key)} {
				if value.Type != gjson.Null {
					return new(math.Round(value.Float()*1e15) / 1e9)
				}
			}
			return nil
		}
		if price("prompt") == nil || price("completion") == nil {
			return nil
		}
		rate := prices.Rate{Above: int(tier.Get("min_prompt_tokens").Int()), Prices: record.Prices{
			Input: *price("prompt"), Output: max(*price("completion"), *cmp.Or(price("internal_reasoning"), new(0.0))),
			Cached: price("input_cache_read"), CacheWrite: price("input_cache_write"),
		}}
		if start, end := tier.Get("utc_start").Int(), tier.Get("utc_end").Int(); start != end {
			rate.Hours = fmt.Sprintf("%02d:%02d-%02d:%02d", start/100, start%100, end/100, end%100)
		}
		if rates = append(rates, rate); !validPrices(rate.Prices) {
			return nil
		}
	}
	return rates
}

// pick returns the one route that the pin names. OpenRouter matches a bare slug
// to each of a provider's variants, which differ in price and in precision.
func (c *Client) pick(routes []Route) (Route, error) {
	pin := c.model.Provider
	refuse := func(format string, args ...any) (Route, error) {
		return Route{}, record.BadInput("%s\n%s", fmt.Sprintf(format, args...), choices(routes))
	}
	if pin == "" {
		return refuse("%s needs --provider, since a model behaves differently from one provider to the next.", c.model.Name)
	}
	var matches []Route
	for _, route := range routes {
		if route.Slug == pin || strings.HasPrefix(route.Slug, pin+"/") && route.tier() == "" {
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

var lineEnds = regexp.MustCompile(` +\n`)

// choices lists the routes that fit or, if none does, what each one lacks.
func choices(routes []Route) string {
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	if fit := Fitting(routes); len(fit) > 0 {
		text.WriteString("These fit (dollars per million tokens):\n")
		for _, route := range fit {
			cost := "prices unknown\t"
			if route.rates != nil {
				cost = fmt.Sprintf("$%g in\t$%g out", route.rates[0].Input, route.rates[0].Output)
			}
			_, _ = fmt.Fprintf(table, "  --provider %s\t%s\t%s\t%s\n", route.Slug, route.Name, cost, route.caveat())
		}
	} else {
		text.WriteString("No provider fits.\n")
		for _, route := range routes {
			_, _ = fmt.Fprintf(table, "  %s\tlacks %s\n", route.Slug, strings.Join(route.Lacks, ", "))
		}
	}
	_ = table.Flush() // a strings.Builder cannot fail
	return lineEnds.ReplaceAllString(strings.TrimSpace(text.String()), "\n")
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
