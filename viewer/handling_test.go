package viewer

import (
	"fmt"
	"strings"
	"testing"

	"github.com/ofb-project/ofb/record"
)

// bare is a match without maps, which is quick to store.
func bare(id string) record.Bundle {
	b := sampleMatch(id, 0)
	b.Run.Result.Match.Board.Frame = nil
	return b
}

func TestBackAndReloadKeepTheReadersPlace(t *testing.T) {
	s := serve(t, sampleMatch("long", 60))
	for i := range 30 {
		must(s.store.Import(bare(fmt.Sprint("r", i))))
	}
	page := s.visit(t, "")
	page.click("[data-sort=agent]")
	page.is(`document.activeElement.dataset.sort`, "agent")
	page.click("input[value=r8]")
	must(s.store.Import(bare("new")))
	page.sees(agents, "model-new")
	page.is(`document.activeElement.value`, "r8")
	scrolled := page.eval(`() => String(Math.round(scrollY))`, nil)
	if scrolled == "0" {
		t.Fatal("the list is too short to scroll")
	}
	page.click("tr:has([value=r5]) .scored")
	page.seesOnly("h1", "model-r5")
	page.eval(`() => String(history.back())`, nil)
	page.is(`[document.querySelector(":checked[type]")?.value, Math.round(scrollY)]`, "r8,"+scrolled)

	page.open("run/long/0")
	page.click("[data-tab=notes]")
	page.click(".pace")
	page.press("Space")
	page.until("play", `() => location.hash`, "the address", func(got string) bool { return !strings.Contains(got, "/0") })
	page.is(`[document.querySelector(".pace").textContent, !!document.querySelector(".icon.pause")]`, "12/s,true")
	page.do(page.page.Navigate(page.ctx, func() error {
		return page.page.Call(page.ctx, `() => void setTimeout(() => location.reload())`, nil, nil)
	}))
	page.is(`[document.querySelector(".sidebar [aria-selected=true]")?.textContent, document.querySelector(".plot")?.ariaValueNow > 0]`, "Notes,true")

	// Space is a button's own where the keyboard went there.
	page.click("[title^='Next decision']")
	page.press("Tab", "Space")
	page.seesOnly(".pace", "12/s")
}

// inSight gives the texts of the elements that lie wholly within the window, and are not covered.
const inSight = `(selector) => [...document.querySelectorAll(selector)].filter((e) => {
	const box = e.getBoundingClientRect();
	return box.width && box.right <= innerWidth && e.contains(document.elementFromPoint(box.x + box.width / 2, box.bottom - 2));
}).map((e) => e.textContent).join("|")`

// stroke sends the events of a finger on the timeline, which a browser cancels once it scrolls.
const stroke = `([right, down, end]) => {
	const plot = document.querySelector(".plot"), box = plot.getBoundingClientRect();
	[["pointerdown", 0], ["pointermove", 1], [end, 1]].forEach(([type, moved]) => plot.dispatchEvent(new PointerEvent(type,
		{ pointerType: "touch", buttons: 1, clientX: box.x + box.width / 4 + moved * right, clientY: box.y + moved * down })));
	return plot.ariaValueNow;
}`

func TestSmallScreensHideNothingThatMatters(t *testing.T) {
	b := scripted("a", "MMMMMPJxc...........")
	b.Run.Spec.Model.Name = "a-maker-of-models/a-long-name-of-a-model-2026-preview"
	for i := range 6 {
		board := &b.Steps[5].Offer.Board
		board.Standings = append(board.Standings, record.Standing{ID: fmt.Sprint("nation ", i)})
	}
	page := serve(t, b).visit(t, "run/a/5")
	shows := func(selector, want string) {
		t.Helper()
		page.until(want, inSight, selector, func(got string) bool { return strings.Contains(got, want) })
	}
	page.do(page.page.Resize(page.ctx, 1366, 625))
	shows(".flagged b", "Fallback: rate limited|Call failed: rate limited")
	shows(".finding b", "5|2|1")
	shows(".labels > div", "Model|Provider|Game|Harness")

	page.do(page.page.Resize(page.ctx, 390, 800))
	page.is(`document.querySelector(".plot").clientWidth === Math.round(document.querySelector(".lane").getBBox().width)`, "true")
	for _, touch := range []struct {
		stroke []any
		want   string
	}{{[]any{2, 30, "pointercancel"}, "0"}, {[]any{0, 0, "pointerup"}, "5"}, {[]any{300, 9, "pointerup"}, "20"}} {
		page.press("Home")
		if got := page.eval(stroke, touch.stroke); got != touch.want {
			t.Errorf("a finger's %v leads to decision %s, want %s", touch.stroke, got, touch.want)
		}
	}
	page.open("")
	shows("td.cost", "$0.020")
}
