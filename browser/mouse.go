package browser

import "context"

// Point is a place in the viewport, in CSS pixels from its top left corner.
type Point struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
}

// Button is a mouse button.
type Button string

// The mouse buttons.
const (
	Left   Button = "left"
	Right  Button = "right"
	Middle Button = "middle"
)

var buttonBits = map[Button]int{Left: 1, Right: 2, Middle: 4}

// dragSteps is how many moves make a drag. Pages that pan ignore the first.
const dragSteps = 4

func mouseEvent(kind string, at Point, held Chord, button Button, down bool) command {
	args := params{"type": kind, "x": at.X, "y": at.Y, "modifiers": held.modifiers()}
	if button != "" {
		args["button"] = string(button)
	}
	if down {
		args["buttons"], args["force"] = buttonBits[button], 0.5
	}
	if kind == "mousePressed" || kind == "mouseReleased" {
		args["clickCount"] = 1
	}
	return command{"Input.dispatchMouseEvent", args}
}

// Move puts the pointer at a point.
func (p *Page) Move(ctx context.Context, to Point) error {
	return p.sendAll(ctx, []command{mouseEvent("mouseMoved", to, nil, "", false)})
}

// Click moves to a point and clicks there, while holding any keys given.
func (p *Page) Click(ctx context.Context, at Point, button Button, held ...Key) error {
	return p.sendAll(ctx, Chord(held).around(
		mouseEvent("mouseMoved", at, held, "", false),
		mouseEvent("mousePressed", at, held, button, true),
		mouseEvent("mouseReleased", at, held, button, false)))
}

// Drag moves from one point to another with the left button down, while holding any keys given.
func (p *Page) Drag(ctx context.Context, from, to Point, held ...Key) error {
	events := []command{mouseEvent("mouseMoved", from, held, "", false), mouseEvent("mousePressed", from, held, Left, true)}
	for i := 1.0; i <= dragSteps; i++ {
		at := Point{from.X + (to.X-from.X)*i/dragSteps, from.Y + (to.Y-from.Y)*i/dragSteps}
		events = append(events, mouseEvent("mouseMoved", at, held, Left, true))
	}
	return p.sendAll(ctx, Chord(held).around(append(events, mouseEvent("mouseReleased", to, held, Left, false))...))
}

// Scroll turns the wheel over a point, while holding any keys given. Positive is down.
func (p *Page) Scroll(ctx context.Context, at Point, pixels float64, held ...Key) error {
	wheel := mouseEvent("mouseWheel", at, held, "", false)
	wheel.params["deltaX"], wheel.params["deltaY"] = 0, pixels
	return p.sendAll(ctx, Chord(held).around(mouseEvent("mouseMoved", at, held, "", false), wheel))
}
