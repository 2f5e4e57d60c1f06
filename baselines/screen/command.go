package screen

import (
	"cmp"
	"encoding/json"
	"math"
	"slices"
	"strings"

	"github.com/ofb-project/ofb/browser"
	"github.com/ofb-project/ofb/guard"
	"github.com/ofb-project/ofb/record"
)

// MaxScroll is the most notches that one command turns the wheel.
const MaxScroll = 10

// The commands.
const (
	Move     = "move"
	Click    = "click"
	Drag     = "drag"
	Scroll   = "scroll"
	Keypress = "keypress"
	Wait     = "wait"
	Done     = "done"
)

var commands = []string{Move, Click, Drag, Scroll, Keypress, Wait, Done}

// Codes of refusals that only visual mode makes.
const (
	OffScreen  = "off_screen"
	UnknownKey = "unknown_key"
)

// Reply is the agent's answer to one screenshot. Points are in that screenshot's pixels, or on the display's grid.
type Reply struct {
	Note    string   `json:"note"`
	Command string   `json:"command"`
	X       *float64 `json:"x,omitempty"`
	Y       *float64 `json:"y,omitempty"`
	ToX     *float64 `json:"to_x,omitempty"`
	ToY     *float64 `json:"to_y,omitempty"`
	Button  string   `json:"button,omitempty"`
	Amount  float64  `json:"amount,omitempty"`
	Keys    string   `json:"keys,omitempty"`
}

// Text words the reply as a model would.
func (r Reply) Text() string {
	text, _ := json.Marshal(r) // strings and numbers read from JSON always marshal
	return string(text)
}

var form = guard.Form{
	{Name: "note", Type: guard.String, NoteLength: NoteLength},
	{Name: "command", Type: guard.String, Required: true, Spell: guard.OneOf(commands...)},
	{Name: "x", Type: guard.Number}, {Name: "y", Type: guard.Number},
	{Name: "to_x", Type: guard.Number}, {Name: "to_y", Type: guard.Number},
	{Name: "button", Type: guard.String, Spell: guard.OneOf(string(browser.Left), string(browser.Right))},
	{Name: "amount", Type: guard.Number},
	{Name: "keys", Type: guard.String, Join: "+"},
}

// Input is a reply that the guard has passed. The Reply's points are now in the
// screenshot's pixels, whatever the grid, and At and To in the viewport's.
type Input struct {
	Reply
	// Scratchpad is the reply's notes, if Parse was given that field.
	Scratchpad *string `json:"notes"`
	Repairs    record.Repairs
	At, To     browser.Point
	// Chord is pressed by a keypress, and held during a click, drag or scroll.
	Chord browser.Chord
}

// Parse guards a reply, which may have more fields than a command's. Its error is a *guard.Refusal.
func (d Display) Parse(reply record.Reply, more ...guard.Field) (in Input, err error) {
	if in.Repairs, err = slices.Concat(form, more).Read(reply, &in); err == nil {
		err = d.check(&in)
	}
	return in, err
}

// Said words a command that was carried out as the agent would give it, with its points on the display's grid.
func (d Display) Said(in Input) string {
	r := in.Reply
	if d.Grid == 0 || r.Command == Wait || r.Command == Done || r.Command == Keypress {
		return r.Text()
	}
	onGrid := func(pixel *float64, size int) *float64 {
		return new(math.Ceil(*pixel * float64(d.Grid) / float64(size)))
	}
	r.X, r.Y = onGrid(r.X, d.Width), onGrid(r.Y, d.Height)
	if r.Command == Drag {
		r.ToX, r.ToY = onGrid(r.ToX, d.Width), onGrid(r.ToY, d.Height)
	}
	return r.Text()
}

func (d Display) check(in *Input) (err error) {
	switch in.Command {
	case Wait, Done:
		return nil
	case Keypress:
		return in.readKeys()
	case Move:
	case Click:
		in.Button = cmp.Or(in.Button, string(browser.Left))
		if !slices.Contains([]browser.Button{browser.Left, browser.Right}, browser.Button(in.Button)) {
			return guard.Refuse(record.InvalidShape, `The button must be "left" or "right".`)
		}
	case Drag:
		if in.To, err = d.point("to_x and to_y", in.ToX, in.ToY); err != nil {
			return err
		}
	case Scroll:
		if in.Amount == 0 || max(in.Amount, -in.Amount) > MaxScroll {
			return guard.Refuse(record.InvalidShape, "A scroll needs an amount from -%d to %[1]d, other than 0.", MaxScroll)
		}
	default:
		return guard.Refuse(record.InvalidShape, "The command %.40q is not one of %s.", in.Command, strings.Join(commands, ", "))
	}
	if in.At, err = d.point("x and y", in.X, in.Y); err != nil || in.Keys == "" || in.Command == Move {
		return err
	}
	return in.readKeys()
}

// point checks a point of a reply, and turns it into pixels in place.
func (d Display) point(names string, x, y *float64) (browser.Point, error) {
	if x == nil || y == nil {
		return browser.Point{}, guard.Refuse(record.InvalidShape, "This command needs %s.", names)
	}
	if !d.holds(*x, *y) {
		width, height := d.extent()
		return browser.Point{}, guard.Refuse(OffScreen, "The point (%g, %g) is off the screen: x runs from 0 to %d, and y from 0 to %d.", *x, *y, width-1, height-1)
	}
	*x, *y = d.pixel(*x, *y)
	return d.Viewport(*x, *y), nil
}

func (in *Input) readKeys() (err error) {
	switch in.Chord, err = browser.ParseChord(in.Keys); {
	case err == nil:
		return nil
	case in.Command == Keypress:
		return guard.Refuse(UnknownKey, `In keys: %v. Name one key or one chord, such as "1", "Escape" or "shift+r".`, err)
	}
	return guard.Refuse(UnknownKey, `In keys: %v. Set keys to null, or name a key to hold during the %s, such as "ctrl".`, err, in.Command)
}
