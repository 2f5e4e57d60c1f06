package browser

import (
	"context"
	"errors"
	"slices"
)

// DevTools' bits for the modifier keys.
const (
	altBit = 1 << iota
	controlBit
	metaBit
	shiftBit
)

var modifierBits = map[string]int{"Alt": altBit, "Control": controlBit, "Meta": metaBit, "Shift": shiftBit}

func (c Chord) modifiers() (bits int) {
	for _, k := range c {
		bits |= modifierBits[k.Value]
	}
	return bits
}

// around returns events with the chord's keys pressed before them and
// released, in reverse, after them. No key can stay down.
func (c Chord) around(events ...command) []command {
	var downs, ups []command
	for i, k := range c {
		downs = append(downs, k.event("keyDown", c[:i+1].modifiers()))
		ups = append(ups, k.event("keyUp", c[:i].modifiers()))
	}
	slices.Reverse(ups)
	return slices.Concat(downs, events, ups)
}

func (k Key) event(kind string, modifiers int) command {
	if shifted, ok := shiftedKeys[k.Code]; ok && modifiers&shiftBit != 0 {
		k = shifted
	}
	args := params{"type": kind, "modifiers": modifiers, "key": k.Value, "code": k.Code, "windowsVirtualKeyCode": k.virtual}
	if kind == "keyDown" && modifiers&^shiftBit == 0 {
		args["text"] = k.text
	}
	return command{"Input.dispatchKeyEvent", args}
}

// Press presses the chord's keys in order and releases them all.
func (p *Page) Press(ctx context.Context, chord Chord) error {
	return p.sendAll(ctx, chord.around())
}

// Hold keeps the chord's keys down while during runs, and then releases them all.
func (p *Page) Hold(ctx context.Context, chord Chord, during func() error) error {
	events := chord.around()
	if err := p.sendAll(ctx, events[:len(chord)]); err != nil {
		return err
	}
	return errors.Join(during(), p.sendAll(ctx, events[len(chord):]))
}

// Type enters text into the focused element, key by key. Characters that a US
// keyboard lacks are inserted as an input method would.
func (p *Page) Type(ctx context.Context, text string) error {
	var events []command
	for _, r := range text {
		if k, ok := printableKeys[r]; ok {
			events = append(events, Chord{k}.around()...)
		} else {
			events = append(events, command{"Input.insertText", params{"text": string(r)}})
		}
	}
	return p.sendAll(ctx, events)
}
