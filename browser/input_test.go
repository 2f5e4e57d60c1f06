package browser

import (
	"strings"
	"testing"

	"pgregory.net/rapid"
)

const eventLog = `<body style="margin:0;height:100vh"><input><script>
const log = [];
for (const type of ["keydown", "keyup", "pointerdown", "pointerup", "contextmenu", "wheel"]) addEventListener(type, (e) => {
	const held = ["ctrl", "shift", "alt"].filter((name) => e[name + "Key"]);
	const detail = e.code ? [e.code, e.key] : [e.clientX, e.clientY, e.deltaY ?? e.button];
	if (e.isTrusted) log.push([type, ...held, ...detail].join(" "));
	if (type === "contextmenu") e.preventDefault();
}, { passive: false });
</script>`

func TestInput(t *testing.T) {
	conform(t, func(t *testing.T, b *Browser) {
		ctx := t.Context()
		page := visit(t, b, PageOptions{Origin: serve(t, html(eventLog))})
		caused := func(err error, want string) {
			t.Helper()
			check(t, err)
			equal(t, "events", call[string](t, page, `() => log.splice(0).join(", ")`, nil), want)
		}
		caused(page.Press(ctx, chord(t, "ctrl+a")), "keydown ctrl ControlLeft Control, keydown ctrl KeyA a, keyup ctrl KeyA a, keyup ControlLeft Control")
		caused(page.Press(ctx, chord(t, "1+shift")), "keydown shift ShiftLeft Shift, keydown shift Digit1 !, keyup shift Digit1 !, keyup ShiftLeft Shift")
		caused(page.Click(ctx, Point{300, 200}, Left, chord(t, "alt")...), "keydown alt AltLeft Alt, pointerdown alt 300 200 0, pointerup alt 300 200 0, keyup AltLeft Alt")
		caused(page.Drag(ctx, Point{300, 200}, Point{100, 400}), "pointerdown 300 200 0, pointerup 100 400 0")
		caused(page.Scroll(ctx, Point{50, 60}, -120), "wheel 50 60 -120")
		caused(page.Click(ctx, Point{30, 200}, Right), "pointerdown 30 200 2, contextmenu 30 200 2, pointerup 30 200 2")
		caused(page.Hold(ctx, chord(t, "w"), func() error { caused(nil, "keydown KeyW w"); return nil }), "keyup KeyW w")

		const text = `pA$$ w"rd\~é日😀`
		check(t, page.Click(ctx, Point{10, 10}, Left))
		check(t, page.Type(ctx, text+"x"))
		check(t, page.Press(ctx, chord(t, "BackSpace")))
		equal(t, "typed text", call[string](t, page, `() => document.querySelector("input").value`, nil), text)
	})
}

func TestParseChord(t *testing.T) {
	for want, spellings := range map[string]string{
		"Escape":                      "ESC|esc|Escape| escape ",
		"Enter":                       "Return|ENTER|KP_Enter",
		"Space":                       " |space|Spacebar",
		"KeyA":                        "a|A|KeyA|key_a",
		"Digit1":                      "1|Digit1",
		"Minus":                       "-|minus",
		"PageDown":                    "Page_Down|page down|page-down|PgDn",
		"ArrowLeft":                   "left|ArrowLeft|arrow-left|←",
		"F5":                          "f5|F5",
		"AltLeft":                     "alt|Option|Alt_L",
		"AltLeft+KeyR":                "alt+r|Alt-R|option + r",
		"ControlLeft+KeyA":            "ctrl+a|CTRL+A|Control-a|ctrl + a|a+ctrl|ctrl+ctrl+a|Control_L+a|ctrl a",
		"ControlLeft+Minus":           "ctrl+-|ctrl--",
		"ShiftLeft+Equal":             "+|plus|shift+=",
		"ControlLeft+ShiftLeft+Equal": "ctrl++",
		"ControlLeft+ShiftLeft+Tab":   "Ctrl-Shift-Tab",
		"MetaLeft+PageUp":             "cmd+page_up|⌘+PgUp",
	} {
		for spelling := range strings.SplitSeq(spellings, "|") {
			got, err := ParseChord(spelling)
			if err != nil || got.String() != want {
				t.Errorf("ParseChord(%q) = %v, %v, want %s", spelling, got, err, want)
			}
		}
	}
	for _, spelling := range []string{"", "  ", "attack", "ctrl+", "ctrl+banana", "é", "\x00"} {
		if got, err := ParseChord(spelling); err == nil {
			t.Errorf("ParseChord(%q) = %v, want an error", spelling, got)
		}
	}
	for name := range aliases {
		if keysByName[name].Code == "" {
			t.Errorf("the aliases of %q name no key", name)
		}
	}
}

func TestNoKeyStaysDown(t *testing.T) {
	name := rapid.SampledFrom(strings.Fields("ctrl shift alt cmd a A ? + - esc F5 up 1"))
	rapid.Check(t, func(t *rapid.T) {
		c, err := ParseChord(strings.Join(rapid.SliceOfN(name, 1, 5).Draw(t, "names"), "+"))
		if err != nil {
			t.Fatal(err)
		}
		down := map[any]bool{}
		events := c.around()
		for _, e := range events {
			down[e.params["code"]] = e.params["type"] == "keyDown"
		}
		for code, stuck := range down {
			if stuck || events[len(events)-1].params["modifiers"] != 0 {
				t.Fatalf("%s leaves %s or a modifier down", c, code)
			}
		}
	})
}
