// Package screen is the agent's side of visual mode: what it is shown and what
// it may answer. It imports nothing that can read a match, so a question can
// hold only fixed text, the agent's own notes and pixels.
package screen

import (
	"bytes"
	"cmp"
	"fmt"
	"image/png"

	"github.com/disintegration/imaging"

	"github.com/ofb-project/ofb/browser"
	"github.com/ofb-project/ofb/internal/config"
	"github.com/ofb-project/ofb/internal/record"
)

// Display is the size of the pictures that the agent sees and points at.
type Display struct{ Width, Height int }

// NewDisplay keeps the viewport's shape. A width of 0 means the viewport's own.
func NewDisplay(width int) (Display, error) {
	width = cmp.Or(width, config.ViewportWidth)
	if width < config.MinImageWidth || width > config.ViewportWidth {
		return Display{}, record.Errorf(record.ErrInput, "the image width %d is not between %d and %d", width, config.MinImageWidth, config.ViewportWidth)
	}
	return Display{width, (width*config.ViewportHeight + config.ViewportWidth/2) / config.ViewportWidth}, nil
}

// Scale shrinks a screenshot of the viewport to the display.
func (d Display) Scale(shot []byte) ([]byte, error) {
	if d.Width == config.ViewportWidth {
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

func (d Display) holds(x, y float64) bool {
	return x >= 0 && x < float64(d.Width) && y >= 0 && y < float64(d.Height)
}

// Viewport returns the pixel of the viewport under the centre of a pixel of the display.
func (d Display) Viewport(x, y float64) browser.Point {
	return browser.Point{
		X: float64((2*int(x) + 1) * config.ViewportWidth / (2 * d.Width)),
		Y: float64((2*int(y) + 1) * config.ViewportHeight / (2 * d.Height)),
	}
}
