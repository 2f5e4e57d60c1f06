package viewer

import (
	"fmt"
	"slices"
	"testing"

	"github.com/ofb-project/ofb/record"
)

// painted resolves after the browser has drawn the frame that follows.
const painted = `await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));`

// opened times a page from the start of its navigation, by the page's own clock.
const opened = `async (selector) => {
	while (!document.querySelector(selector)) await new Promise(requestAnimationFrame);
	` + painted + `
	return performance.now();
}`

// scrubbed times a jump of ten decisions, from the key to the drawn frame.
const scrubbed = `async (key) => {
	const start = performance.now();
	dispatchEvent(new KeyboardEvent("keydown", { key, shiftKey: true }));
	` + painted + `
	return performance.now() - start;
}`

// BenchmarkPages times the viewer in a real browser, over a store of 1,000
// matches of 120 decisions. Filling the store takes minutes.
func BenchmarkPages(b *testing.B) {
	s, match := serve(b), sampleMatch("", 120)
	for i := range 1000 {
		match.Run.ID, match.Run.Spec.Model = fmt.Sprintf("%08x", i), &record.Model{Name: fmt.Sprint("model-", i%5)}
		must(s.store.Import(match))
	}
	for _, p := range []struct{ name, address, ready string }{
		{"list", "", ".runs tbody tr"},
		{"match", "run/00000007/60", ".map .name"},
	} {
		b.Run(p.name, func(b *testing.B) {
			page := s.visit(b, "")
			measure(b, func(i int) (ms float64) {
				page.do(page.page.Goto(page.ctx, fmt.Sprintf("%s/?%d#/%s", s.URL, i, p.address)))
				page.do(page.page.Call(page.ctx, opened, p.ready, &ms))
				return ms
			})
		})
	}
	b.Run("scrub", func(b *testing.B) {
		page := s.visit(b, "run/00000007/0")
		page.sees(".map .name", "Agent")
		measure(b, func(i int) (ms float64) {
			page.do(page.page.Call(page.ctx, scrubbed, []string{"ArrowRight", "ArrowLeft"}[i/11%2], &ms))
			return ms
		})
	})
}

func measure(b *testing.B, once func(i int) float64) {
	var times []float64
	for b.Loop() {
		times = append(times, once(len(times)))
	}
	slices.Sort(times)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(times[len(times)/2], "median-ms")
	b.ReportMetric(times[len(times)-1], "worst-ms")
}
