package visual

import (
	"context"
	"encoding/json"
	"fmt"
	"math"
	"time"

	"github.com/ofb-project/ofb/baselines/screen"
	"github.com/ofb-project/ofb/browser"
	"github.com/ofb-project/ofb/tasks/openfront/stage"
)

// keyHold is how long a key is down, on the page's clock.
const keyHold = 120 * time.Millisecond

// notchPixels is how far a browser scrolls for one notch of a wheel.
const notchPixels = 100

// input turns the agent's commands into mouse and keyboard events.
type input struct {
	page  *browser.Page
	still *stage.Still
}

// perform carries out a command, lets the page settle, and returns the intents that the client made.
func (i input) perform(ctx context.Context, in screen.Input) ([]json.RawMessage, error) {
	var early []json.RawMessage
	var err error
	switch in.Command {
	case screen.Move:
		err = i.page.Move(ctx, in.At)
	case screen.Click:
		// As with a real hand, the pointer arrives first: the client judges a building's site by what it hovers over.
		if early, err = i.perform(ctx, screen.Input{Reply: screen.Reply{Command: screen.Move}, At: in.At}); err == nil {
			err = i.page.Click(ctx, in.At, browser.Button(in.Button), in.Chord...)
		}
	case screen.Drag:
		err = i.page.Drag(ctx, in.At, in.To, in.Chord...)
	case screen.Scroll:
		for notch := 0.0; notch < math.Abs(in.Amount) && err == nil; notch++ {
			err = i.page.Scroll(ctx, in.At, math.Copysign(notchPixels, in.Amount), in.Chord...)
		}
	case screen.Keypress:
		err = i.page.Hold(ctx, in.Chord, func() error { return i.still.Advance(ctx, keyHold) })
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", in.Command, err)
	}
	intents, err := i.still.Settle(ctx)
	return append(early, intents...), err
}
