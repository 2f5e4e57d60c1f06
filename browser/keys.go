package browser

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/chromedp/chromedp/kb"
)

// Key is a key of a US keyboard. Get one from ParseChord.
type Key struct {
	// Value and Code are the key and code of its KeyboardEvent.
	Value, Code string
	text        string
	virtual     int64
	shifted     bool
}

// Modifier reports whether the key is Alt, Control, Meta or Shift.
func (k Key) Modifier() bool { return modifierBits[k.Value] != 0 }

// Chord is keys that are down together, modifiers first.
type Chord []Key

// String spells the chord as ParseChord reads it, such as "ControlLeft+KeyA".
func (c Chord) String() string {
	codes := make([]string, len(c))
	for i, k := range c {
		codes[i] = k.Code
	}
	return strings.Join(codes, "+")
}

// aliases are other names of keys, from keyboards, xdotool and pyautogui.
var aliases = map[string]string{
	"escape":      "esc",
	"enter":       "return ret cr kpenter numpadenter ↵ ⏎",
	"space":       "spacebar spc",
	"backspace":   "bksp bs",
	"delete":      "del",
	"insert":      "ins",
	"pageup":      "pgup prior",
	"pagedown":    "pgdn pgdown next",
	"arrowup":     "up uparrow ↑",
	"arrowdown":   "down downarrow ↓",
	"arrowleft":   "left leftarrow ←",
	"arrowright":  "right rightarrow →",
	"control":     "ctrl ctl ctrlleft ctrlright control_l control_r controlright lctrl rctrl leftctrl rightctrl controlormeta ⌃",
	"alt":         "option opt alt_l alt_r altright lalt ralt leftalt rightalt ⌥",
	"meta":        "cmd command win windows super super_l meta_l metaright ⌘",
	"shift":       "shift_l shift_r shiftright lshift rshift leftshift rightshift ⇧",
	"contextmenu": "menu apps",
	"+":           "plus add",
	"-":           "dash hyphen subtract",
	"=":           "equals",
	".":           "dot",
	"'":           "apostrophe",
	"`":           "grave backtick",
}

// keysByName has lower-case names; printableKeys and shiftedKeys give the key
// that types a character, and what a code becomes under Shift.
var keysByName, printableKeys, shiftedKeys = indexKeys()

func indexKeys() (byName map[string]Key, printable map[rune]Key, shifted map[string]Key) {
	byName, printable, shifted = map[string]Key{}, map[rune]Key{}, map[string]Key{}
	// Chromium's table has the left-hand codes, where pages expect the generic ones.
	generic := map[string]int64{"Shift": 16, "Control": 17, "Alt": 18}
	for r, entry := range kb.Keys {
		k := Key{entry.Key, entry.Code, entry.Text, cmp.Or(generic[entry.Key], entry.Windows), entry.Shift}
		switch {
		case r > '~' && entry.Print || entry.Code == "":
			continue
		case r >= ' ' && r <= '~':
			printable[r] = k
		}
		if k.shifted {
			shifted[k.Code] = k
		} else {
			byName[strings.ToLower(k.Code)] = k
		}
		if r < 'A' || r > 'Z' {
			byName[strings.ToLower(k.Value)] = k
		}
	}
	for name, others := range aliases {
		for other := range strings.FieldsSeq(strings.ReplaceAll(others, "_", "")) {
			byName[other] = byName[name]
		}
	}
	return byName, printable, shifted
}

// firstKey splits off a chord's first name, which may itself be + or -.
var firstKey = regexp.MustCompile(`^(\S.*?)(?:(?:\s*[+-]\s*|\s+)(\S.*))?$`)

// ParseChord reads a key or a chord in any usual spelling: "ESC", "Return",
// "page_down", "KeyA", "ctrl+a", "Ctrl-Shift-Tab", "ctrl++". Case never
// matters, so "A" is the A key without Shift; "?" is Shift with its key.
func ParseChord(spelling string) (Chord, error) {
	if spelling == " " {
		spelling = "space"
	}
	var chord Chord
	add := func(k Key) {
		if !slices.ContainsFunc(chord, func(down Key) bool { return down.Code == k.Code }) {
			chord = append(chord, k)
		}
	}
	for rest := strings.TrimSpace(spelling); rest != ""; {
		k, ok := lookupKey(rest)
		name, after := rest, ""
		if parts := firstKey.FindStringSubmatch(rest); !ok && parts != nil {
			name, after = parts[1], parts[2]
			k, ok = lookupKey(name)
		}
		if !ok {
			return nil, fmt.Errorf("unknown key %.40q", name)
		}
		if k.shifted {
			add(keysByName["shift"])
		}
		add(k)
		rest = after
	}
	if len(chord) == 0 {
		return nil, errors.New("no key named")
	}
	slices.SortStableFunc(chord, func(a, b Key) int {
		return min(modifierBits[b.Value], 1) - min(modifierBits[a.Value], 1)
	})
	return chord, nil
}

// wordGap is what may stand between the words of one name, as in "page_down".
var wordGap = regexp.MustCompile(`([a-z])[ _-]([a-z0-9])`)

func lookupKey(name string) (Key, bool) {
	name = strings.ToLower(name)
	if first, _, _ := strings.Cut(name, "-"); first != name && keysByName[first].Modifier() {
		return Key{}, false // "alt-r" is a chord, where "Alt_R" is a key
	}
	k, ok := keysByName[wordGap.ReplaceAllString(name, "$1$2")]
	return k, ok
}
