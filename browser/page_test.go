package browser

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image/color"
	"image/png"
	"net/http"
	"strings"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"
)

func TestCall(t *testing.T) {
	conform(t, func(t *testing.T, b *Browser) {
		page := visit(t, b, PageOptions{
			Origin:  serve(t, html(`<script>order.push("page"); alert("dismissed")</script>`)),
			Scripts: []string{`window.order = ["first"]`, `order.push("second")`},
		})
		equal(t, "script order", call[string](t, page, "// a file\n() => order.join(); \n", nil), "first,second,page")
		for _, text := range []string{"", "'\"`${x}\\\n\u2028\x00</script> 日本 😀", strings.Repeat("0123456789", 100_000)} {
			equal(t, "text came back", call[string](t, page, `async (x) => x.text`, params{"text": text}) == text, true)
		}
		equal(t, "undefined", call[any](t, page, `() => {}`, nil), nil)
		equal(t, "WebGL 2", call[bool](t, page, `() => !!document.createElement("canvas").getContext("webgl2")`, nil), true)
		check(t, page.Call(t.Context(), `() => window`, nil, nil))

		for fn, want := range map[string]string{
			`() => { throw new Error("no map") }`: "no map",
			`() => Promise.reject("plain")`:       "plain",
			`() => { throw 7 }`:                   "7",
			`() => nothing`:                       "ReferenceError: nothing is not defined",
		} {
			thrown, ok := errors.AsType[*ScriptError](page.Call(t.Context(), fn, nil, nil))
			if !ok || thrown.Message != want {
				t.Errorf("%s threw %v, want %q", fn, thrown, want)
			}
		}
	})
}

func TestDeadlines(t *testing.T) {
	conform(t, func(t *testing.T, b *Browser) {
		page := visit(t, b, PageOptions{})
		const never = `() => new Promise(() => {})`
		limit := errors.New("the run's own limit")
		ctx, cancel := context.WithTimeoutCause(t.Context(), 20*time.Millisecond, limit)
		defer cancel()
		equal(t, "error at a deadline with a cause", page.Call(ctx, never, nil, nil), limit)

		ctx, cancel = context.WithCancel(t.Context())
		time.AfterFunc(20*time.Millisecond, cancel)
		equal(t, "error after cancelling", page.Call(ctx, never, nil, nil), context.Canceled)

		ctx, cancel = context.WithTimeout(t.Context(), 100*time.Millisecond)
		defer cancel()
		wantError(t, page.Call(ctx, `() => { for (;;); }`, nil, nil), ErrCrashed)
		check(t, page.Close())
		wantError(t, page.Call(t.Context(), `() => 1`, nil, nil), ErrClosed)
		equal(t, "the next page's answer", call[int](t, visit(t, b, PageOptions{}), `() => 1`, nil), 1)
	})
}

func wantError(t *testing.T, got, want error) {
	t.Helper()
	if !errors.Is(got, want) {
		t.Errorf("error = %v, want %v", got, want)
	}
}

func TestScreenshot(t *testing.T) {
	conform(t, func(t *testing.T, b *Browser) {
		page := visit(t, b, PageOptions{Width: 320, Height: 200, Dark: true, Origin: serve(t, html(
			`<style>html { background: red } @media (prefers-color-scheme: dark) { html { background: #0000ff } }</style>`))})
		data, err := page.Screenshot(t.Context())
		check(t, err)
		shot, err := png.Decode(bytes.NewReader(data))
		check(t, err)
		equal(t, "size", shot.Bounds().String(), "(0,0)-(320,200)")
		equal(t, "corner", color.RGBAModel.Convert(shot.At(319, 199)), color.Color(color.RGBA{0, 0, 255, 255}))
	})
}

func TestNavigation(t *testing.T) {
	mux := http.NewServeMux()
	mux.Handle("/", html(`<form method=post action=/post><input name=q autofocus></form>`))
	mux.Handle("/hop", html(`<script>location.replace("/done#end")</script>`))
	mux.HandleFunc("/busy", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusTooManyRequests) })
	mux.HandleFunc("/post", func(w http.ResponseWriter, r *http.Request) {
		time.Sleep(100 * time.Millisecond)
		http.Redirect(w, r, "/got/"+r.FormValue("q"), http.StatusFound)
	})
	conform(t, func(t *testing.T, b *Browser) {
		ctx, origin := t.Context(), serve(t, mux)
		page := visit(t, b, PageOptions{Origin: origin})
		at := func(path string, status int) {
			t.Helper()
			got, err := page.Status(ctx)
			check(t, err)
			url, err := page.URL(ctx)
			check(t, err)
			equal(t, "page", fmt.Sprint(url, " ", got), fmt.Sprint(origin, path, " ", status))
		}
		check(t, page.Call(ctx, `() => document.querySelector("input").focus()`, nil, nil))
		check(t, page.Type(ctx, "ada"))
		check(t, page.Navigate(ctx, func() error { return page.Press(ctx, chord(t, "Return")) }))
		at("/got/ada", 200)
		check(t, page.Goto(ctx, origin+"/hop"))
		at("/done#end", 200)
		check(t, page.Goto(ctx, origin+"/busy"))
		at("/busy", 429)

		brief, cancel := context.WithTimeout(ctx, time.Second)
		defer cancel()
		wantError(t, page.Navigate(brief, func() error { return nil }), ErrNoNavigation)
	})
}

func chord(t *testing.T, spelling string) Chord {
	t.Helper()
	c, err := ParseChord(spelling)
	check(t, err)
	return c
}

func TestCookiesBelongToOnePage(t *testing.T) {
	conform(t, func(t *testing.T, b *Browser) {
		origin := serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path == "/" { // the icon's reply may come after the test has set its own
				http.SetCookie(w, &http.Cookie{Name: "user", Value: "ada&1", HttpOnly: true, MaxAge: 600})
			}
			html("<body>"+r.Header.Get("Cookie"))(w, r)
		}))
		cookies, err := visit(t, b, PageOptions{Origin: origin}).Cookies(t.Context(), origin)
		check(t, err)
		second := visit(t, b, PageOptions{Origin: origin})
		const sent = `() => document.body.textContent`
		equal(t, "cookies sent by a new page", call[string](t, second, sent, nil), "")
		if len(cookies) != 1 || !cookies[0].HTTPOnly {
			t.Fatalf("cookies = %+v", cookies)
		}
		cookies[0].Value = "eve&2"
		check(t, second.SetCookies(t.Context(), origin, cookies...))
		check(t, second.Goto(t.Context(), origin))
		equal(t, "cookies sent after setting them", call[string](t, second, sent, nil), "user=eve&2")
	})
}

func TestSixteenPagesAtOnce(t *testing.T) {
	conform(t, func(t *testing.T, b *Browser) {
		origin := serve(t, html(""))
		pages := make([]*Page, 16)
		var group errgroup.Group
		for i := range pages {
			group.Go(func() (err error) {
				if pages[i], err = b.NewPage(t.Context(), PageOptions{Origin: origin, Width: 200, Height: 200}); err != nil {
					return err
				}
				t.Cleanup(func() { _ = pages[i].Close() })
				return errors.Join(pages[i].Goto(t.Context(), origin), pages[i].Call(t.Context(), `(i) => { localStorage.own = i }`, i, nil))
			})
		}
		check(t, group.Wait())
		for i, page := range pages {
			const afterFrame = `() => new Promise(requestAnimationFrame).then(() => localStorage.own + document.visibilityState)`
			equal(t, "storage and visibility", call[string](t, page, afterFrame, nil), fmt.Sprint(i, "visible"))
		}
	})
}
