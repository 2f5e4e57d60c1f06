package hackernews

import (
	"context"
	_ "embed"
	"time"

	"github.com/ofb-project/ofb/browser"
	"github.com/ofb-project/ofb/record/store"
)

// voteWait is how long a vote's background request may take before the page is left.
const voteWait = 10 * time.Second

//go:embed js/vote.js
var voteScript string

// voter is the one thing here that acts on the site.
type voter struct {
	tab    *browser.Page
	ledger store.Ledger
}

// cast clicks a story's arrow on the current page. The row is written first,
// so that no vote can reach the site without one.
func (v voter) cast(ctx context.Context, s story) error {
	if err := v.ledger.Begin(s.ID, s.Title); err != nil {
		return err
	}
	err := v.tab.Call(ctx, voteScript, map[string]any{"id": s.ID, "waitMS": voteWait.Milliseconds()}, nil)
	if err != nil {
		// A click that navigates takes the script with it. Where it led is of
		// no interest: only a fresh load says whether the vote counted.
		_, err = v.tab.Status(ctx)
	}
	return err
}
