package hackernews

import (
	"cmp"
	"net"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/ofb-project/ofb/guard"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks/hackernews/target"
)

// Origin checks the URL of a site and returns its origin in one spelling, the
// key of its session and its votes.
func Origin(site string) (string, error) {
	u, err := url.Parse(strings.TrimSpace(site))
	switch {
	case err == nil && u.User != nil:
		return "", record.BadInput("--site must hold no user name or password: set HN_USERNAME and HN_PASSWORD")
	case err != nil || u.Hostname() == "" || u.Scheme != "https" && u.Scheme != "http":
		return "", record.BadInput("--site must be a URL that starts with https://, or the word practice")
	case u.Scheme == "http" && !loopback(u.Hostname()):
		return "", record.BadInput("--site must use https, or the password would cross the network in the clear")
	case u.RawQuery != "" || !slices.Contains([]string{"", target.FrontPage}, strings.Trim(u.Path, "/")):
		return "", record.BadInput("--site names a site, not a page of it: use %s", originOf(u))
	}
	return originOf(u), nil
}

func originOf(u *url.URL) string {
	defaultPort := map[string]string{"http": ":80", "https": ":443"}[u.Scheme]
	return u.Scheme + "://" + strings.TrimSuffix(strings.ToLower(u.Host), defaultPort)
}

func loopback(host string) bool {
	return strings.EqualFold(host, "localhost") || net.ParseIP(host).IsLoopback()
}

// The pages that only read, and the parameters that they take. Listing what is
// allowed, not what acts, keeps out every URL that this code has not heard of.
var (
	readPages  = []string{target.FrontPage, "newest", "front", "ask", "show", "jobs", "best", "item", "upvoted"}
	readParams = []string{"p", "id", "next", "n", "day"}
	plainValue = regexp.MustCompile(`^[\w-]{1,32}$`)
)

// readable returns the path that is opened for an address, built anew from its
// checked parts, or a refusal.
func readable(origin, address string) (string, error) {
	base, _ := url.Parse(origin + "/") // Origin has checked it
	u, err := base.Parse(strings.TrimSpace(address))
	if err != nil || u.User != nil || originOf(u) != origin {
		return "", guard.Refuse("off_site", `goto stays on this site. Give a path, such as "news".`)
	}
	path := cmp.Or(strings.TrimPrefix(u.Path, "/"), target.FrontPage)
	query, err := url.ParseQuery(u.RawQuery)
	ok := err == nil && slices.Contains(readPages, path)
	for name, values := range query {
		ok = ok && slices.Contains(readParams, name) && len(values) == 1 && plainValue.MatchString(values[0])
	}
	if !ok {
		return "", guard.Refuse("not_readable", "goto opens only these pages: %s. To vote, click a ref from get_stories.", strings.Join(readPages, ", "))
	}
	return (&url.URL{Path: path, RawQuery: query.Encode()}).String(), nil
}

func itemPath(id string) string { return "item?id=" + id }
