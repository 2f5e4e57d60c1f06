package viewer

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/ofb-project/ofb/record"
)

func TestAReportKeepsItsChartsApartAndItsScoresInSight(t *testing.T) {
	var runs []record.Bundle
	for i := range 10 {
		b, minutes := sampleMatch(fmt.Sprint("r", i), 2), 2
		if i == 9 {
			minutes = 20
		}
		b.Run.Spec.Model.Name = fmt.Sprint("a-maker-of-models/a-long-name-of-a-model-2026-preview-", i)
		b.Run.Spec.Settings = json.RawMessage(fmt.Sprintf(`{"minutes":%d}`, minutes))
		runs = append(runs, b)
	}
	page := serve(t, runs...).visit(t, "report")
	page.reportHas("Ranking")
	const within = `(selector) => [...document.querySelector(".article").shadowRoot.querySelectorAll(selector)]
		.filter((e) => e.getBoundingClientRect().right <= innerWidth).map((e) => e.textContent).join("|")`
	if titles := page.eval(within, "figure"); strings.Count(titles, "2-minute") != 2 || strings.Count(titles, "20-minute") != 1 {
		t.Errorf("nine short matches and a long one are charted as %.600q", titles)
	}
	page.do(page.page.Resize(page.ctx, 390, 800))
	page.until("Score", within, "section:first-of-type th", func(got string) bool { return strings.Contains(got, "Score") })
}
