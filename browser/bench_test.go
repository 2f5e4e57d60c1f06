package browser

import (
	"strings"
	"testing"
)

func BenchmarkLaunchAndFirstPage(b *testing.B) {
	for _, driver := range drivers {
		b.Run(driver, func(b *testing.B) {
			for b.Loop() {
				browser := launch(b, Options{Driver: driver})
				visit(b, browser, PageOptions{})
				check(b, browser.Close())
			}
		})
	}
}

func BenchmarkCall100KB(b *testing.B) {
	payload := strings.Fields(strings.Repeat("1234567 ", 10_000))
	for _, driver := range drivers {
		b.Run(driver, func(b *testing.B) {
			page := visit(b, sharedBrowser(b, driver), PageOptions{})
			for b.Loop() {
				call[[]string](b, page, `(x) => x`, payload)
			}
		})
	}
}
