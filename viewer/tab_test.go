package viewer

import (
	"context"
	"strings"
	"testing"
	"time"

	"github.com/ofb-project/ofb/browser"
	"github.com/ofb-project/ofb/browser/browsertest"
)

func TestMain(m *testing.M) { browsertest.Main(m) }

const patience = 30 * time.Second

// watchErrors keeps whatever would have gone to the console in red.
const watchErrors = `window.problems = [];
addEventListener("error", (e) => problems.push(e.message));
addEventListener("unhandledrejection", (e) => problems.push(String(e.reason)));
addEventListener("securitypolicyviolation", (e) => problems.push(e.violatedDirective + " " + e.blockedURI));`

// tab uses a page as a person would: with the mouse and the keys.
type tab struct {
	testing.TB
	page *browser.Page
	ctx  context.Context
}

// visit opens a URL in a page that can reach only origin, and fails the test on any script error.
func visit(tb testing.TB, origin, url string) tab {
	tb.Helper()
	options := browser.PageOptions{Origin: origin, Width: 1400, Height: 900, Scripts: []string{watchErrors}}
	t := tab{tb, browsertest.Page(tb, options), context.WithoutCancel(tb.Context())}
	t.do(t.page.Goto(t.ctx, url))
	tb.Cleanup(func() {
		if problems := t.eval(`() => problems.join("\n")`, nil); problems != "" {
			tb.Errorf("in the page: %s", problems)
		}
	})
	return t
}

func (s site) visit(tb testing.TB, address string) tab {
	tb.Helper()
	return visit(tb, s.URL, s.URL+s.viewer.Path()+"#/"+address)
}

func (t tab) do(err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (t tab) eval(fn string, arg any) (out string) {
	t.Helper()
	t.do(t.page.Call(t.ctx, fn, arg, &out))
	return out
}

// until waits for fn's answer to be accepted.
func (t tab) until(want, fn, arg string, accept func(got string) bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); ; time.Sleep(15 * time.Millisecond) {
		got := t.eval(fn, arg)
		if accept(got) {
			return
		}
		if time.Now().After(deadline) || t.eval(`() => problems.join()`, nil) != "" {
			t.Fatalf("%s: want %q, got %.600q", arg, want, got)
		}
	}
}

const textOf = `(selector) => [...document.querySelectorAll(selector)].map((e) => e.textContent).join("|")`

// sees waits until the elements that match have the text somewhere.
func (t tab) sees(selector, want string) {
	t.Helper()
	t.until(want, textOf, selector, func(got string) bool { return strings.Contains(got, want) })
}

// seesOnly waits until their texts, joined by |, are exactly want.
func (t tab) seesOnly(selector, want string) {
	t.Helper()
	t.until(want, textOf, selector, func(got string) bool { return got == want })
}

// is waits until an expression, as a string, is want.
func (t tab) is(expression, want string) {
	t.Helper()
	t.until(want, `() => String(`+expression+`)`, expression, func(got string) bool { return got == want })
}

func (t tab) reportHas(want string) {
	t.Helper()
	t.until(want, `() => document.querySelector(".article")?.shadowRoot.textContent ?? ""`, "the report", func(got string) bool { return strings.Contains(got, want) })
}

// open goes to another address, and takes the old page away at once.
func (t tab) open(address string) {
	t.Helper()
	t.eval(`(address) => (document.querySelector("main")?.replaceChildren(), location.hash = "#/" + address)`, address)
}

func (t tab) isAt(address string) {
	t.Helper()
	t.until(address, `() => location.pathname + location.hash`, "address", func(got string) bool {
		return strings.HasSuffix(got, "#/"+address) && !strings.Contains(got, tokenPath)
	})
}

// spot waits for an element, and returns the point at these shares of its width and height.
func (t tab) spot(selector string, x, y float64) browser.Point {
	t.Helper()
	t.until("it", `(selector) => String(!!document.querySelector(selector))`, selector, func(got string) bool { return got == "true" })
	var box struct{ X, Y, Width, Height float64 }
	t.do(t.page.Call(t.ctx, `(selector) => {
		const element = document.querySelector(selector);
		element.scrollIntoView({ block: "nearest" });
		return element.getBoundingClientRect().toJSON();
	}`, selector, &box))
	return browser.Point{X: box.X + x*box.Width, Y: box.Y + y*box.Height}
}

func (t tab) click(selector string) {
	t.Helper()
	t.do(t.page.Click(t.ctx, t.spot(selector, 0.5, 0.5), browser.Left))
}

func (t tab) press(keys ...string) {
	t.Helper()
	for _, key := range keys {
		t.do(t.page.Press(t.ctx, must(browser.ParseChord(key))))
	}
}
