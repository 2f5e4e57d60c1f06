package screen

import (
	"bytes"
	"encoding/json"
	"errors"
	"go/build"
	"image"
	"image/color"
	"image/png"
	"slices"
	"strings"
	"testing"

	"github.com/disintegration/imaging"
	"pgregory.net/rapid"

	"github.com/ofb-project/ofb/browser"
	"github.com/ofb-project/ofb/guard"
	"github.com/ofb-project/ofb/record"
)

var half = Display{Width: 640, Height: 360}

func TestParse(t *testing.T) {
	in, err := half.Parse(record.Reply{Text: `{"note":"` + strings.Repeat("é", 200) + `","command":"drag","x":0,"y":359,"to_x":639.9,"to_y":10,"button":null,"amount":null,"keys":"SHIFT"}`})
	if err != nil || in.At != (browser.Point{X: 1, Y: 719}) || in.To != (browser.Point{X: 1279, Y: 21}) ||
		in.Chord.String() != "ShiftLeft" || in.Note != strings.Repeat("é", 160) {
		t.Errorf("Parse = %+v, %v", in, err)
	}
	for text, want := range map[string]string{
		`{"command":"done","x":9999,"keys":"banana"}`:               "",
		`{"command":"click","x":1,"y":1,"keys":""}`:                 "",
		`{"command":"keypress","keys":"ESC"}`:                       "",
		`click 5 5`:                                                 record.InvalidJSON,
		`{"command":"done"} {"command":"wait"}`:                     record.Ambiguous,
		`null`:                                                      record.InvalidJSON,
		`At {"x":5,"y":5}: [{"command":"done"}]`:                    "",
		`{"command":"attack"}`:                                      record.InvalidShape,
		`{"command":"click","x":"left","y":1}`:                      record.InvalidShape,
		`{"command":"click","x":1,"y":null}`:                        record.InvalidShape,
		`{"command":"click","x":1,"y":1,"button":"back"}`:           record.InvalidShape,
		`{"command":"drag","x":1,"y":1}`:                            record.InvalidShape,
		`{"command":"scroll","x":1,"y":1,"amount":-11}`:             record.InvalidShape,
		`{"command":"click","x":640,"y":1}`:                         OffScreen,
		`{"command":"move","x":1,"y":-0.5}`:                         OffScreen,
		`{"command":"drag","x":1,"y":1,"to_x":1,"to_y":1e99}`:       OffScreen,
		`{"command":"keypress"}`:                                    UnknownKey,
		`{"command":"click","x":1,"y":1,"keys":"ctrl+any old key"}`: UnknownKey,
	} {
		_, err := half.Parse(record.Reply{Text: text})
		if refusal, ok := errors.AsType[*guard.Refusal](err); want == "" && err != nil || want != "" && (!ok || refusal.Code != want) {
			t.Errorf("Parse(%s) = %v, want code %q", text, err, want)
		}
	}
}

func TestPointsMapBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		d, _ := NewDisplay(record.Spec{ImageWidth: rapid.IntRange(160, 1280).Draw(t, "width")})
		x, y := rapid.IntRange(0, d.Width-1).Draw(t, "x"), rapid.IntRange(0, d.Height-1).Draw(t, "y")
		at := d.Viewport(float64(x), float64(y))
		centreX, centreY := (float64(x)+0.5)*1280/float64(d.Width), (float64(y)+0.5)*720/float64(d.Height)
		if centreX < at.X || centreX >= at.X+1 || centreY < at.Y || centreY >= at.Y+1 {
			t.Fatalf("pixel %v does not hold (%g, %g)", at, centreX, centreY)
		}
	})
}

func TestAGridSpansThePicture(t *testing.T) {
	d, _ := NewDisplay(record.Spec{ImageWidth: 640, Grid: 1000})
	in, err := d.Parse(record.Reply{Text: `{"command":"drag","x":500,"y":250,"to_x":1000,"to_y":1000}`})
	if err != nil || in.At != (browser.Point{X: 641, Y: 181}) || in.To != (browser.Point{X: 1279, Y: 719}) || *in.X != 320 || *in.ToY != 359 {
		t.Errorf("Parse = %+v, %v", in, err)
	}
	if _, err := d.Parse(record.Reply{Text: `{"command":"move","x":1001,"y":0}`}); err == nil || !strings.Contains(err.Error(), "y from 0 to 1000") {
		t.Errorf("off the grid: %v", err)
	}
}

func TestTargetsTellTheGridsApart(t *testing.T) {
	for _, width := range []int{160, 1000, 1280} {
		d, _ := NewDisplay(record.Spec{ImageWidth: width})
		targets, err := d.Targets()
		if err != nil || len(targets) == 0 {
			t.Fatal(err)
		}
		for _, target := range targets {
			for want, size := range map[string][2]int{"pixels": {d.Width, d.Height}, "1000": {1000, 1000}, "": {1, 1}} {
				x, y := target.centre.X/1280*float64(size[0]), target.centre.Y/720*float64(size[1])
				if got := target.Grid(record.Reply{Text: Reply{Command: Click, X: &x, Y: &y}.Text()}); got != want {
					t.Errorf("at width %d, (%g, %g) is taken for %q, not %q", width, x, y, got, want)
				}
			}
		}
	}
}

func TestWhatIsSeenIsWhatIsClicked(t *testing.T) {
	target := image.Rect(1001, 605, 1009, 613)
	var shot bytes.Buffer
	_ = png.Encode(&shot, imaging.Paste(imaging.New(1280, 720, color.Black), imaging.New(8, 8, color.White), target.Min))
	for _, width := range []int{0, 1000, 640, 333} {
		d, _ := NewDisplay(record.Spec{ImageWidth: width})
		data, err := d.Scale(shot.Bytes())
		if err != nil {
			t.Fatal(err)
		}
		scaled, _ := png.Decode(bytes.NewReader(data))
		pixels := imaging.Clone(imaging.Grayscale(scaled)).Pix
		brightest := 0
		for i := 0; i < len(pixels); i += 4 {
			if pixels[i] > pixels[brightest] {
				brightest = i
			}
		}
		at := d.Viewport(float64(brightest/4%d.Width), float64(brightest/4/d.Width))
		if scaled.Bounds().Size() != image.Pt(d.Width, d.Height) || !image.Pt(int(at.X), int(at.Y)).In(target) {
			t.Errorf("at width %d the picture is %v, and its spot maps to %v", width, scaled.Bounds(), at)
		}
	}
	for _, width := range []int{-1, 159, 1281} {
		if _, err := NewDisplay(record.Spec{ImageWidth: width}); !errors.Is(err, record.ErrInput) {
			t.Errorf("NewDisplay(%d) = %v", width, err)
		}
	}
}

func TestInstructionsAndSchemaNameEveryCommand(t *testing.T) {
	text := half.Instructions(Briefing{Game: "Go", Player: "Ada", Minutes: 20, Seconds: 2.5})
	for _, want := range append([]string{"640 by 360", "2.5 game seconds", "160 characters"}, commands...) {
		if !strings.Contains(text, want) {
			t.Errorf("the instructions lack %q", want)
		}
	}
	var shape struct {
		Properties struct{ Command struct{ Enum []string } }
	}
	if err := json.Unmarshal(schema(half.extent()), &shape); err != nil || !slices.Equal(shape.Properties.Command.Enum, commands) {
		t.Errorf("the schema's commands are %v, %v", shape.Properties.Command.Enum, err)
	}
}

func TestNothingHereCanReadAMatch(t *testing.T) {
	pkg, err := build.ImportDir(".", 0)
	if err != nil {
		t.Fatal(err)
	}
	for _, path := range pkg.Imports {
		if strings.Contains(path, "/ofb/tasks/") || strings.Contains(path, "/ofb/baselines") {
			t.Errorf("package screen imports %s", path)
		}
	}
}

func TestClickerIsSeededAndLegal(t *testing.T) {
	play := func(seed string) (replies []string) {
		var notes Notes
		for step := range 50 {
			q := half.Question("", notes.String(), nil)
			q.Step = step
			attempt, _ := Clicker{seed, half}.Answer(t.Context(), q)
			in, err := half.Parse(attempt.Reply)
			if notes = notes.With(in.Note); err != nil || len(notes) != min(step+1, 3) {
				t.Fatalf("%s: %v, with notes %q", attempt.Reply.Text, err, notes)
			}
			replies = append(replies, attempt.Reply.Text)
		}
		return replies
	}
	if !slices.Equal(play("a"), play("a")) || slices.Equal(play("a"), play("b")) {
		t.Error("the clicks do not follow the seed")
	}
}
