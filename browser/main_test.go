package browser

import (
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"testing"

	"go.uber.org/goleak"
)

var (
	drivers = []string{Playwright, CDP}
	// shared holds a browser for each driver. Tests that use it do not run in parallel.
	shared = map[string]*Browser{}
)

type testMain func() int

func (m testMain) Run() int { return m() }

func TestMain(m *testing.M) {
	goleak.VerifyTestMain(testMain(func() int {
		code := m.Run()
		for _, b := range shared {
			_ = b.Close()
		}
		http.DefaultClient.CloseIdleConnections() // the driver's download
		// A driver whose launch was given up is closed once it has started, which takes seconds on a busy machine.
		for range 60 {
			if goleak.Find() == nil {
				break
			}
		}
		return code
	}))
}

func launch(tb testing.TB, o Options) *Browser {
	tb.Helper()
	o.Path = os.Getenv("OFB_BROWSER")
	b, err := Launch(context.Background(), o)
	if err != nil {
		tb.Fatal(err)
	}
	return b
}

func sharedBrowser(tb testing.TB, driver string) *Browser {
	if shared[driver] == nil {
		shared[driver] = launch(tb, Options{Driver: driver})
	}
	return shared[driver]
}

// conform runs one test against both drivers.
func conform(t *testing.T, test func(*testing.T, *Browser)) {
	for _, driver := range drivers {
		t.Run(driver, func(t *testing.T) { test(t, sharedBrowser(t, driver)) })
	}
}

func serve(tb testing.TB, h http.Handler) string {
	server := httptest.NewServer(h)
	tb.Cleanup(func() { server.CloseClientConnections(); server.Close() })
	return server.URL
}

func html(body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		_, _ = io.WriteString(w, "<!doctype html>"+body)
	}
}

// visit opens a page at the root of its origin.
func visit(tb testing.TB, b *Browser, o PageOptions) *Page {
	tb.Helper()
	page, err := b.NewPage(tb.Context(), o)
	check(tb, err)
	tb.Cleanup(func() { _ = page.Close() })
	if o.Origin != "" {
		check(tb, page.Goto(tb.Context(), o.Origin))
	}
	return page
}

func call[T any](tb testing.TB, page *Page, fn string, arg any) (out T) {
	tb.Helper()
	check(tb, page.Call(tb.Context(), fn, arg, &out))
	return out
}

func check(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

func equal[T comparable](tb testing.TB, what string, got, want T) {
	tb.Helper()
	if got != want {
		tb.Errorf("%s = %v, want %v", what, got, want)
	}
}
