// Package browsertest shares one browser among the tests of a package.
package browsertest

import (
	"context"
	"fmt"
	"os"
	"sync"
	"testing"

	"go.uber.org/goleak"

	"github.com/ofb-project/ofb/browser"
)

var shared struct {
	sync.Mutex
	browser *browser.Browser
}

// Main runs a package's tests, closes the shared browser, fails if a goroutine
// is left over, and exits. Call it from TestMain.
func Main(m *testing.M, ignore ...goleak.Option) {
	code := m.Run()
	if shared.browser != nil {
		if err := shared.browser.Close(); err != nil {
			fmt.Fprintln(os.Stderr, "close browser:", err)
			code = 1
		}
	}
	// Idle HTTP connections belong to their client's pool.
	ignore = append(ignore,
		goleak.IgnoreAnyFunction("net/http.(*persistConn).readLoop"),
		goleak.IgnoreAnyFunction("net/http.(*persistConn).writeLoop"),
		goleak.IgnoreAnyFunction("net/http.(*http2ClientConn).readLoop"))
	if code == 0 {
		if err := goleak.Find(ignore...); err != nil {
			fmt.Fprintln(os.Stderr, err)
			code = 1
		}
	}
	os.Exit(code)
}

// Browser returns the shared headless browser, starting it on first use. Tests
// open and close pages of their own in it. OFB_BROWSER names the browser and
// OFB_TEST_DRIVER the driver.
func Browser(tb testing.TB) *browser.Browser {
	tb.Helper()
	shared.Lock()
	defer shared.Unlock()
	if shared.browser == nil {
		b, err := browser.Launch(context.Background(), browser.Options{
			Driver: os.Getenv("OFB_TEST_DRIVER"), Path: os.Getenv("OFB_BROWSER"),
		})
		if err != nil {
			tb.Fatal(err)
		}
		shared.browser = b
	}
	return shared.browser
}

// Page opens a page in the shared browser, and closes it when the test ends.
func Page(tb testing.TB, o browser.PageOptions) *browser.Page {
	tb.Helper()
	page, err := Browser(tb).NewPage(tb.Context(), o)
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() { _ = page.Close() })
	return page
}
