package report

import (
	"encoding/json"
	"encoding/xml"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/ofb-project/ofb/record"
)

func names(files []File) (all []string) {
	for _, f := range files {
		all = append(all, f.Name)
	}
	return all
}

func TestChartsKeepLengthsApartAndRepeatNoLine(t *testing.T) {
	var all runs
	for i := range 10 {
		all.add(fmt.Sprintf("<m%d>\x00&", i), "A", 1)
	}
	all.add("<m0>\x00&", "A", 1, func(r *record.Run) {
		r.Spec.Settings, r.Result.Match.Ticks = json.RawMessage(`{"map":"m","minutes":20,"seed":"A"}`), 12000
	})
	r := all.report()
	var got []string
	for _, c := range r.territoryCharts() {
		styles := map[lineStyle]bool{}
		for _, l := range c.Lines {
			styles[lineStyles[l.Style]] = true
		}
		got = append(got, fmt.Sprintf("%d lines in %d styles to %s", len(c.Lines), len(styles), c.X[len(c.X)-1].Label))
	}
	if want := []string{"8 lines in 8 styles to 2 min", "2 lines in 2 styles to 2 min", "1 lines in 1 styles to 20 min"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
	files, err := r.SVGCharts()
	if want := []string{
		"score.svg", "win-rate.svg", "territory-in-2-minute-matches.svg", "territory-in-2-minute-matches-2.svg", "territory-in-20-minute-matches.svg", "action-mix.svg",
	}; err != nil || !slices.Equal(names(files), want) {
		t.Fatalf("got %v and %v", names(files), err)
	}
	for _, f := range files {
		if err := xml.Unmarshal([]byte(f.Content), new(struct{})); err != nil || !strings.Contains(f.Content, "&lt;m") || strings.Contains(f.Content, "NaN") {
			t.Errorf("%s: %v in\n%s", f.Name, err, f.Content)
		}
	}
}

func TestLaTeXKeepsTextAsText(t *testing.T) {
	for text, want := range map[string]string{
		`\input{x} 5% $1 a_b #&`: `\textbackslash{}input\{x\} 5\% \$1 a\_b \#\&`,
		"^^5c ~ [1] *\n--yes":    `\textasciicircum{}\textasciicircum{}5c \textasciitilde{} {[}1{]} {*} -{}-yes`,
		"é–模":                    `\'{e}\textendash{}{[}U+6A21{]}`,
	} {
		if got := latex(text); got != want {
			t.Errorf("%q becomes %s, want %s", text, got, want)
		}
	}
	if got, want := (Cell{Text: "-1.5", Detail: "[-∞, -1]"}).latex(), `$-$1.5 {\scriptsize {[}$-$$\infty$, $-$1{]}}`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestALongTableIsSplitIntoFloatsThatFitAPage(t *testing.T) {
	table := Table{Title: "T", Header: []string{"A"}, Rows: slices.Repeat([][]Cell{{{Text: "row"}}}, linesToAPage+1), Notes: []string{"note"}}
	text := table.latex("t")
	for part, want := range map[string]int{`\begin{table*}`: 2, `\label{tab:t}`: 1, "note\\par": 1, `row \\`: linesToAPage + 1} {
		if got := strings.Count(text, part); got != want {
			t.Errorf("%s is there %d times, want %d", part, got, want)
		}
	}
}

func TestAnEmptyReportSaysSo(t *testing.T) {
	for _, format := range []string{"text", "markdown", "html", "latex"} {
		wantText(t, runs{}.report(), format, "No match is stored yet")
	}
	wantText(t, runs{}.report(), "json", `"rankings": \[\], "conditions": \[\]`)
}
