// Package screen is the agent's side of visual mode: what it is shown and what
// it may answer. It imports nothing that can read a match, so a question can
// hold only fixed text, the agent's own notes and pixels.
package screen

import (
	"bytes"
	"cmp"
	"fmt"
	"image/png"
	"math"
	"strconv"

	"github.com/disintegration/imaging"

	"github.com/ofb-project/ofb/browser"
	"github.com/ofb-project/ofb/record"
)

const (
	// minImageWidth is the narrowest that a screenshot may be scaled to.
	minImageWidth = 160
	// gridSide is the greatest x and y for a model that does not point in pixels.
	gridSide = 1000
)

// Grids names what a model may point in.
var Grids = []string{"pixels", strconv.Itoa(gridSide)}

// Display is the size of the pictures that the agent sees and points at.
type Display struct {
	Width, Height int
	// Grid, unless 0, is the greatest x and y of the points that the agent gives in place of pixels.
	Grid int
}

// NewDisplay keeps the viewport's shape. An image width of 0 means the viewport's own.
func NewDisplay(spec record.Spec) (Display, error) {
	width := cmp.Or(spec.ImageWidth, browser.ViewportWidth)
	if width < minImageWidth || width > browser.ViewportWidth {
		return Display{}, record.BadInput("the image width %d is not between %d and %d", width, minImageWidth, browser.ViewportWidth)
	}
	if spec.Grid != 0 && spec.Grid != gridSide {
		return Display{}, record.BadInput("the grid is pixels or %d, not %d", gridSide, spec.Grid)
	}
	return Display{width, (width*browser.ViewportHeight + browser.ViewportWidth/2) / browser.ViewportWidth, spec.Grid}, nil
}

// Scale shrinks a screenshot of the viewport to the display.
func (d Display) Scale(shot []byte) ([]byte, error) {
	if d.Width == browser.ViewportWidth {
		return shot, nil
	}
	full, err := png.Decode(bytes.NewReader(shot))
	if err != nil {
		return nil, fmt.Errorf("read screenshot: %w", err)
	}
	var out bytes.Buffer
	if err := png.Encode(&out, imaging.Resize(full, d.Width, d.Height, imaging.Lanczos)); err != nil {
		return nil, fmt.Errorf("scale screenshot: %w", err)
	}
	return out.Bytes(), nil
}

// InPixels is the display without its grid.
func (d Display) InPixels() Display { return Display{Width: d.Width, Height: d.Height} }

// extent is how many whole values x and y can take.
func (d Display) extent() (width, height int) {
	if d.Grid != 0 {
		return d.Grid + 1, d.Grid + 1
	}
	return d.Width, d.Height
}

func (d Display) holds(x, y float64) bool {
	width, height := d.extent()
	return x >= 0 && x < float64(width) && y >= 0 && y < float64(height)
}

// pixel returns the pixel of the display at a point that it holds.
func (d Display) pixel(x, y float64) (float64, float64) {
	if d.Grid == 0 {
		return x, y
	}
	along := func(v float64, size int) float64 {
		return min(math.Floor(v*float64(size)/float64(d.Grid)), float64(size-1))
	}
	return along(x, d.Width), along(y, d.Height)
}

// Viewport returns the pixel of the viewport under the centre of a pixel of the display.
func (d Display) Viewport(x, y float64) browser.Point {
	return browser.Point{
		X: float64((2*int(x) + 1) * browser.ViewportWidth / (2 * d.Width)),
		Y: float64((2*int(y) + 1) * browser.ViewportHeight / (2 * d.Height)),
	}
}
