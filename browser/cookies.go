package browser

import (
	"context"
	"fmt"
)

// Cookie is a cookie as Chromium keeps it. Its value may be a credential.
type Cookie struct {
	Name  string `json:"name"`
	Value string `json:"value"`
	// Domain starts with a dot if subdomains get the cookie too.
	Domain string `json:"domain"`
	Path   string `json:"path"`
	// Expires is in seconds since 1970, and not positive for a session cookie.
	Expires  float64 `json:"expires"`
	HTTPOnly bool    `json:"httpOnly"`
	Secure   bool    `json:"secure"`
	SameSite string  `json:"sameSite,omitempty"`
}

// Cookies returns the cookies that a request to url would carry, HTTP-only ones included.
func (p *Page) Cookies(ctx context.Context, url string) ([]Cookie, error) {
	var reply struct {
		Cookies []Cookie `json:"cookies"`
	}
	if err := p.send(ctx, "Network.getCookies", params{"urls": []any{url}}, &reply); err != nil {
		return nil, fmt.Errorf("read cookies: %w", err)
	}
	return reply.Cookies, nil
}

// SetCookies stores cookies as if url had set them. Only Name and Value are required.
func (p *Page) SetCookies(ctx context.Context, url string, cookies ...Cookie) error {
	for _, c := range cookies {
		args := params{"url": url, "name": c.Name, "value": c.Value, "httpOnly": c.HTTPOnly, "secure": c.Secure}
		for name, value := range map[string]string{"domain": c.Domain, "path": c.Path, "sameSite": c.SameSite} {
			if value != "" {
				args[name] = value
			}
		}
		if c.Expires > 0 {
			args["expires"] = c.Expires
		}
		if err := p.send(ctx, "Network.setCookie", args, nil); err != nil {
			return fmt.Errorf("set cookie %q: %w", c.Name, err)
		}
	}
	return nil
}
