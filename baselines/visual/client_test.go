package visual

import (
	"bytes"
	_ "embed"
	"errors"
	"fmt"
	"image"
	"math"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/ofb-project/ofb/baselines/screen"
)

//go:embed testdata/shown.js
var shownScript string

type shown struct {
	Own, Empty  []image.Point
	Leaderboard []string
	Clock       string
}

// speckles tests that the agent's purple lies on its land and nowhere else.
func (s shown) speckles(picture image.Image) error {
	purple := func(points []image.Point) (n int) {
		for _, p := range points {
			if r, g, b := rgb(picture, p.X, p.Y); b > g+8 || r+g+b < 150 { // or the black of its name
				n++
			}
		}
		return n
	}
	// The crown and the edges of letters cover a little of its land.
	if own, stray := purple(s.Own), purple(s.Empty); len(s.Own) < 300 || own < len(s.Own)*95/100 || stray > 0 {
		return fmt.Errorf("%d of %d points on its land are purple, and %d off it", own, len(s.Own), stray)
	}
	return nil
}

// staleness compares the leaderboard and the clock with the engine, to the last digit shown.
func (p *player) staleness(s shown) (err error) {
	for _, player := range p.State.Players {
		row := s.Leaderboard[slices.Index(s.Leaderboard, player.Name):]
		percent, _ := strconv.ParseFloat(strings.TrimSuffix(row[1], "%"), 64)
		gold, _ := strconv.ParseFloat(strings.TrimSuffix(row[2], "K"), 64)
		if math.Abs(percent-p.State.Percent(player.Tiles, false)) > 0.051 || math.Abs(gold*1000-float64(player.Gold)) >= 100 {
			err = errors.Join(err, fmt.Errorf("the leaderboard has %v, and the engine %g%% and %d gold", row[:3], p.State.Percent(player.Tiles, false), player.Gold))
		}
	}
	left := 20*60 - (p.State.Tick-1)/10
	if want := fmt.Sprintf("%02d:%02d", left/60, left%60); s.Clock != want {
		err = errors.Join(err, fmt.Errorf("the clock has %s, and the engine %s", s.Clock, want))
	}
	return err
}

func TestScreenshotsAreTrueToTheirTick(t *testing.T) {
	p := sit(t, japan(t, 0))
	ctx, still := t.Context(), p.input.still
	var draws int
	p.ask(`() => { const gl = __webglView.renderer.gl, clear = gl.clear.bind(gl); window.draws = 0; gl.clear = (bits) => { draws++; clear(bits) } }`, nil, nil)
	p.do(key("y"), key("y"), key("y"), click(900, 300), scroll(4))
	p.pass()
	p.do(click(900, 200))
	p.rush()
	if p.ask(`() => draws`, nil, &draws); draws != 0 {
		t.Errorf("%d passes were drawn that nobody saw", draws)
	}

	// Left to itself the client fails both tests.
	var s shown
	p.ask(shownScript, nil, &s)
	raw, err := still.Yardstick(ctx, true)
	check(t, err)
	if s.speckles(decode(t, raw)) == nil || p.staleness(s) == nil {
		t.Errorf("an unsettled page passes: speckles %v, staleness %v", s.speckles(decode(t, raw)), p.staleness(s))
	}

	p.settle()
	shot, err := p.look(ctx)
	check(t, err)
	p.ask(shownScript, nil, &s)
	check(t, errors.Join(s.speckles(decode(t, shot)), p.staleness(s)))

	// Nothing was still on its way, and the work that ofb skips paints nothing.
	p.settle()
	later, err := still.Yardstick(ctx, true)
	check(t, err)
	if !bytes.Equal(shot, later) {
		t.Error("a later frame, drawn as the client would, differs from the screenshot")
	}
	p.do(rightClick(640, 360))
	if menu, err := p.look(ctx); err != nil || !wrenchAt(decode(t, menu), 560, 385) {
		t.Errorf("the menu that a click opened is not in the next screenshot (%v)", err)
	}
}

func wrenchAt(picture image.Image, x, y int) bool {
	r, g, b := rgb(picture, x, y)
	return r > 190 && g > 150 && b < 130
}

// centre finds an element by its selector and its text.
func (p *player) centre(selector, text string) screen.Reply {
	p.t.Helper()
	var at struct{ X, Y float64 }
	p.ask(`([selector, text]) => {
		const all = (root) => [...root.querySelectorAll(selector), ...[...root.querySelectorAll("*")].flatMap((e) => e.shadowRoot ? all(e.shadowRoot) : [])];
		const element = all(document).find((e) => e.checkVisibility() && e.textContent.toLowerCase().includes(text));
		element.scrollIntoView({ block: "nearest" });
		const box = element.getBoundingClientRect();
		return { x: box.x + box.width / 2, y: box.y + box.height / 2 };
	}`, []string{selector, text}, &at)
	return click(at.X, at.Y)
}

func TestTheMatchCannotBeStalledOrLeft(t *testing.T) {
	p := sit(t, japan(t, 0))
	p.ask(`() => {
		window.sameDocument = true;
		for (const [top, target] of [[300, "_self"], [340, "_blank"]]) {
			const link = Object.assign(document.createElement("a"), { href: "/robots.txt", target, textContent: "link" + top });
			link.style.cssText = "position: fixed; z-index: 99999; left: 20px; top: " + top + "px";
			document.body.append(link);
		}
	}`, nil, nil)
	if got := p.do(key("p")); got != "toggle_pause" || len(p.orders) > 0 {
		t.Errorf("pausing made %q, of which %d entered the turn", got, len(p.orders))
	}
	p.do(key(","), key(","), key("F5"), key("ctrl+r"), key("ctrl+w"), key("alt+left"), key("F11"), p.centre("a", "link300"), p.centre("a", "link340"))
	p.do(p.centre("img[alt=exit]", ""))
	p.do(p.centre("button", "confirm"))
	p.do(p.centre("img[alt=settings]", ""))
	p.do(p.centre("settings-modal button", "exit game"), key("esc"))

	if got := p.do(click(900, 300)); got != "attack" {
		t.Errorf("after all that a click made %q", got)
	}
	before := p.State.Self().Tiles
	p.pass()
	var same bool
	if p.ask(`() => window.sameDocument`, nil, &same); !same || p.State.Tick != 103 || p.State.Self().Tiles <= before {
		t.Errorf("same document %v, tick %d, tiles from %d to %d", same, p.State.Tick, before, p.State.Self().Tiles)
	}
}

func TestControlsOfTheManual(t *testing.T) {
	p := sit(t, japan(t, 50_000_000))
	makes := func(want string, replies ...screen.Reply) {
		t.Helper()
		if got := p.do(replies...); got != want {
			t.Errorf("%s made %q, want %q", replies[len(replies)-1].Text(), got, want)
		}
	}
	makes("", click(640, 360), click(1200, 400))
	makes("attack", key("y"), key("y"), key("y"), key("y"), key("y"), key("t"), move(900, 300), key("g"))
	p.pass()
	for range 3 {
		makes("attack", scroll(1), click(640, 100))
		p.pass()
	}
	makes("build_unit City", rightClick(640, 360), click(572, 360), click(545, 415))
	makes("build_unit Missile Silo", key("5"), click(540, 260))
	held := click(740, 260)
	held.Keys = "ctrl"
	if runtime.GOOS == "darwin" {
		held.Keys = "meta"
	}
	p.do(held)
	makes("build_unit Factory", p.centre(".build-button", "factory"))
	p.pass()
	p.pass()
	makes("upgrade_structure City", key("1"), click(640, 360))
	makes("build_unit Atom Bomb", key("8"), click(420, 560))
	makes("", key("esc"), key("2"), key("esc"), click(640, 360))
	makes("", scroll(10), scroll(3), p.centre("leader-board .truncate, player-stats .truncate", "kansai"))
	makes("allianceRequest", move(640, 360), key("k"))
	p.do(rightClick(640, 360), click(640, 292))
	makes("embargo", p.centre("player-panel button", "stop trading"))
}
