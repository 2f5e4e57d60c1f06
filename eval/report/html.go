package report

import (
	_ "embed"
	"fmt"
	"html/template"
	"io"
	"slices"
	"unicode/utf8"

	"github.com/ofb-project/ofb/tasks/openfront/action"
)

// CSS styles a report. Every rule is under the class "report", so that it can stand within another page.
var CSS = layout + paletteCSS()

//go:embed report.css
var layout string

//go:embed report.html
var page string

// longName is the length past which a name may break anywhere, so that it leaves room for the figures.
const longName = 14

// Link gives the address that shows some runs.
type Link func(runs []string) string

// HTML writes the report as one page that needs no script and loads nothing.
// With a link, every figure leads to the runs behind it.
func (r Report) HTML(w io.Writer, link Link) error { return r.render(w, "page", link) }

// Article writes the report for use within a page that has CSS.
func (r Report) Article(w io.Writer, link Link) error { return r.render(w, "article", link) }

func (r Report) render(w io.Writer, part string, link Link) error {
	t, err := template.New("").Funcs(template.FuncMap{
		"link": func(runs []string) string {
			if link == nil || len(runs) == 0 {
				return ""
			}
			return link(runs)
		},
		"at":   func(percent float64) string { return fmt.Sprintf("%.2f%%", percent) },
		"uses": func() []string { return action.Uses },
		"long": func(text string) bool { return utf8.RuneCountInString(text) > longName },
	}).Parse(page)
	if err != nil {
		return err
	}
	tables := r.Tables()
	return t.ExecuteTemplate(w, part, map[string]any{
		"Report": r, "Scope": r.scope(), "Tables": tables, "Charts": r.charts(), "Method": r.method(), "Matches": r.matches(),
		"ChartsAfter": slices.IndexFunc(tables, func(t Table) bool { return t.Title == resultsTitle }),
		"CSS":         template.CSS(CSS), //nolint:gosec // ofb's own file
	})
}

// matches lists every run, so that a published page shows what was left out as well as what was counted.
func (r Report) matches() Table {
	t := Table{Labels: 5, Header: []string{"Run", "Condition", "Scenario", "Seed", "Counted", "Score", "Place", "Final land", "Decisions", "Cost"}}
	for _, row := range r.Rows {
		for _, m := range row.Matches {
			counted, place, land := Cell{Text: "yes", Detail: string(m.Verification)}, Cell{Text: none}, Cell{Text: none}
			if m.Excluded != "" {
				counted = Cell{Text: "no:", Detail: m.Excluded}
			}
			if end := m.Result; end != nil {
				place.Text, land.Text = fmt.Sprintf("%d of %d", end.Placement, end.Players), fmt.Sprintf("%.1f%%", end.Territory)
			}
			t.Rows = append(t.Rows, []Cell{
				{Text: m.Run, Runs: []string{m.Run}}, {Text: row.Condition}, {Text: m.Scenario}, {Text: m.Seed},
				counted, {Text: scoreText(orZero(m.Result).Score)}, place, land, {Text: number(m.Tally.Decisions)}, {Text: dollars(m.Tally.Spend, 1)},
			})
		}
	}
	return t
}
