// Package stage looks after what the game's page shows: still pictures that
// are true to their tick, and a moving one that a person can follow. Nothing
// here can change the match, which lives in the worker.
package stage

import (
	"context"
	"embed"
	"encoding/json"
	"fmt"
	"sync"
	"time"

	"github.com/ofb-project/ofb/browser"
)

//go:embed page/*.js
var scripts embed.FS

// Script stages the page that it runs in. It is safe to add twice.
var Script = sync.OnceValue(func() string { return "if (!globalThis.stage) " + browser.Bundle(scripts, "page") })

// StillScript is Script for a page that is to be a Still.
func StillScript() string { return Script() + "stage.still = true;" }

// Still is a page whose clock has stopped: it moves only with the game's ticks and when it is settled.
type Still struct{ page *browser.Page }

// NewStill takes over a page that was launched with StillScript.
func NewStill(ctx context.Context, page *browser.Page) (*Still, error) {
	// The client ignores a pointer's first move, which has no direction.
	return &Still{page}, page.Move(ctx, browser.Point{})
}

// Advance moves the page's clock, and not the game's.
func (s *Still) Advance(ctx context.Context, d time.Duration) error {
	return s.page.Call(ctx, "ms => stage.advance(ms)", d.Milliseconds(), nil)
}

// Settle lets menus, camera and HUD come to rest, and returns the intents that
// the client has made from input since the last call. It draws nothing.
func (s *Still) Settle(ctx context.Context) (intents []json.RawMessage, err error) {
	if err := s.page.Call(ctx, "() => stage.settle()", nil, &intents); err != nil {
		return nil, fmt.Errorf("settle page: %w", err)
	}
	return intents, nil
}

// Screenshot draws one frame of a settled page, which must stand at tick, and returns it as a PNG.
func (s *Still) Screenshot(ctx context.Context, tick int) ([]byte, error) {
	var shown int
	if err := s.page.Call(ctx, "() => stage.pose()", nil, &shown); err != nil {
		return nil, fmt.Errorf("draw frame: %w", err)
	}
	if shown != tick {
		return nil, fmt.Errorf("the page shows tick %d, and the engine stands at tick %d", shown, tick)
	}
	shot, err := s.page.Screenshot(ctx)
	if err != nil {
		return nil, err
	}
	return shot, s.page.Call(ctx, "() => stage.overlay.hide(false)", nil, nil)
}

// Yardstick draws a frame and takes its PNG with nothing else done. A stock
// frame includes the blank work that ofb otherwise skips.
func (s *Still) Yardstick(ctx context.Context, stock bool) ([]byte, error) {
	if err := s.page.Call(ctx, "stock => stock ? stage.drawStock() : stage.draw()", stock, nil); err != nil {
		return nil, fmt.Errorf("draw frame: %w", err)
	}
	return s.page.Screenshot(ctx)
}
