package browser

import (
	"context"
	_ "embed"
)

//go:embed js/deaf.js
var deafScript string

// IgnoreUser makes the current document deaf to a person's mouse and keyboard.
// The page's own methods still reach it.
func (p *Page) IgnoreUser(ctx context.Context) error {
	if !p.browser.headed {
		return nil
	}
	p.backdate = true
	return p.Call(ctx, deafScript, nil, nil)
}
