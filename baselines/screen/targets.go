package screen

import (
	"bytes"
	"image/color"
	"image/png"
	"math"

	"github.com/disintegration/imaging"

	"github.com/ofb-project/ofb/browser"
	"github.com/ofb-project/ofb/record"
)

// Target is a picture of one red disc, to learn in what a model points.
type Target struct {
	Prompt  record.Prompt
	display Display
	centre  browser.Point
}

// targetRadius and targetCentres are in the viewport's pixels. The centres lie
// low, where the grids are far apart at every width, so no point hits under both.
const targetRadius = 32

var targetCentres = []browser.Point{{X: 1100, Y: 620}, {X: 240, Y: 560}, {X: 880, Y: 430}, {X: 520, Y: 660}}

// Targets asks for a click on each disc, under the instructions of a match in pixels.
func (d Display) Targets() ([]Target, error) {
	d = d.InPixels()
	instructions := d.Instructions(Briefing{Game: "a test of the mouse", Player: "tester", Minutes: 1, Seconds: 1, Recalls: true, OnlyNotes: true})
	var targets []Target
	for _, centre := range targetCentres {
		shot, err := d.Scale(disc(centre))
		if err != nil {
			return nil, err
		}
		prompt := d.Question(instructions, "Click the centre of the red disc.", shot).Prompt
		prompt.Schema = schema(max(d.Width, gridSide+1), max(d.Height, gridSide+1)) // it must let the model point in either
		targets = append(targets, Target{prompt, d, centre})
	}
	return targets, nil
}

func disc(centre browser.Point) []byte {
	picture := imaging.New(browser.ViewportWidth, browser.ViewportHeight, color.White)
	for y := -targetRadius; y <= targetRadius; y++ {
		for x := -targetRadius; x <= targetRadius; x++ {
			if x*x+y*y <= targetRadius*targetRadius {
				picture.Set(int(centre.X)+x, int(centre.Y)+y, color.NRGBA{R: 220, A: 255})
			}
		}
	}
	var out bytes.Buffer
	_ = png.Encode(&out, picture) // a buffer takes every write
	return out.Bytes()
}

// Grid names the one of Grids in which the reply points at the disc or just beside it. It is empty for a miss.
func (t Target) Grid(reply record.Reply) string {
	for i, grid := range []int{0, gridSide} {
		t.display.Grid = grid
		in, err := t.display.Parse(reply)
		if err == nil && math.Hypot(in.At.X-t.centre.X, in.At.Y-t.centre.Y) <= 1.5*targetRadius {
			return Grids[i]
		}
	}
	return ""
}
