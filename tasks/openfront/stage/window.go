package stage

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	"github.com/ofb-project/ofb/browser"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks/openfront/scenario"
)

// The pace of a match in a window.
const (
	// DefaultSpeed is the default, in game seconds to a second. MinSpeed and MaxSpeed bound it.
	DefaultSpeed = 5.0
	MinSpeed     = 0.1
	MaxSpeed     = 1000.0
	// playCall is the longest that one call to the page spends showing ticks.
	playCall = 5 * time.Second
)

// Window shows a match to a person. Steps that are not announced pass at full
// speed, which is how a resumed run catches up.
type Window struct {
	page *browser.Page
	// speed is that of the step announced, 0 once it has been played.
	speed float64
	// verdict stays on show through the next step.
	verdict []section
}

// NewWindow takes a page that was launched with Script.
func NewWindow(page *browser.Page) *Window { return &Window{page: page} }

// Show draws the match as it stands, with the agent's land in view.
func (w *Window) Show(ctx context.Context) error { return w.present(ctx, nil, nil) }

// Announce shows a step's plan before it is committed, and makes Play take it
// at speed game seconds to a second.
func (w *Window) Announce(ctx context.Context, step record.Step, speed float64) error {
	var intents []json.RawMessage
	for _, action := range step.Plan.Actions {
		if len(action.Intent) > 0 {
			intents = append(intents, action.Intent)
		}
	}
	if err := w.present(ctx, intents, append(planSections(step), w.verdict...)); err != nil {
		return err
	}
	w.speed = speed
	return w.page.Call(ctx, "() => stage.hold(true)", nil, nil)
}

func (w *Window) present(ctx context.Context, intents []json.RawMessage, sections []section) error {
	if err := w.page.Call(ctx, "p => stage.present(p.intents ?? [], p.sections ?? [])", map[string]any{"intents": intents, "sections": sections}, nil); err != nil {
		return fmt.Errorf("show step: %w", err)
	}
	return nil
}

// Play shows the ticks that the engine has been sent, if they were announced.
func (w *Window) Play(ctx context.Context) error {
	pace := map[string]float64{"ticksPerSecond": w.speed * scenario.TicksPerSecond, "ms": float64(playCall.Milliseconds())}
	for done := w.speed == 0; !done; {
		if err := w.page.Call(ctx, "p => stage.play(p)", pace, &done); err != nil {
			return fmt.Errorf("show ticks: %w", err)
		}
	}
	w.speed = 0
	return nil
}

// Report shows a step with its outcome.
func (w *Window) Report(ctx context.Context, step record.Step) error {
	w.verdict = []section{verdictSection(step)}
	return w.page.Call(ctx, "s => stage.overlay.show(s)", append(planSections(step), w.verdict...), nil)
}
