package report

import (
	"fmt"
	"io"
	"strings"
	"unicode"

	"github.com/jedib0t/go-pretty/v6/table"
	"github.com/jedib0t/go-pretty/v6/text"
)

// proseWidth is where notes and captions wrap in a terminal.
const proseWidth = 100

// oneLine keeps a name from an imported file from moving the cursor or breaking a row.
func oneLine(s string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsGraphic(r) {
			return r
		}
		return ' '
	}, s)
}

func (c Cell) String() string { return oneLine(strings.TrimSpace(c.Text + " " + c.Detail)) }

func (r Report) text(w io.Writer) error {
	var b strings.Builder
	fmt.Fprintf(&b, "%s: %s\n", oneLine(r.Title()), r.scope())
	for _, t := range r.Tables() {
		kind, detail, _ := strings.Cut(oneLine(t.Title), ":")
		fmt.Fprintf(&b, "\n%s\n", strings.TrimSuffix(strings.ToUpper(kind)+":"+detail, ":"))
		if t.Lead != "" {
			fmt.Fprintf(&b, "%s\n\n", wrap(oneLine(t.Lead), ""))
		}
		fmt.Fprintf(&b, "%s\n", t.text())
		if t.Title != resultsTitle && t.Lead == "" && len(t.Notes) == 0 {
			continue
		}
		fmt.Fprintf(&b, "\n%s\n", wrap(oneLine(t.Caption), ""))
		for _, note := range t.Notes {
			fmt.Fprintf(&b, "* %s\n", wrap(oneLine(note), "  "))
		}
	}
	_, err := io.WriteString(w, b.String())
	return err
}

func wrap(prose, indent string) string {
	lines := strings.Split(text.WrapSoft(prose, proseWidth), "\n")
	for i := range lines {
		lines[i] = strings.TrimRight(lines[i], " ")
	}
	return strings.Join(lines, "\n"+indent)
}

func (t Table) text() string {
	style := table.StyleDefault
	style.Options, style.Format.Header = table.OptionsNoBordersAndSeparators, text.FormatDefault
	style.Box.PaddingLeft, style.Box.PaddingRight = "", "  "
	out := table.NewWriter()
	out.SetStyle(style)
	out.SuppressTrailingSpaces()

	var header table.Row
	var columns []table.ColumnConfig
	for i, name := range t.Header {
		header = append(header, t.heading(i, oneLine(name)))
		column := table.ColumnConfig{Number: i + 1, VAlignHeader: text.VAlignBottom}
		if i >= t.Labels {
			column.Align, column.AlignHeader = text.AlignRight, text.AlignRight
		}
		columns = append(columns, column)
	}
	out.AppendHeader(header)
	out.SetColumnConfigs(columns)
	for _, cells := range t.Rows {
		var row table.Row
		for _, cell := range cells {
			row = append(row, cell.String())
		}
		out.AppendRow(row)
	}
	return out.Render()
}

// heading breaks a column's name in two if its figures are narrower, so that the table fits a terminal.
func (t Table) heading(column int, name string) string {
	for _, cells := range t.Rows {
		if len(cells[column].String()) >= len(name) {
			return name
		}
	}
	return strings.Replace(name, " ", "\n", 1)
}

// markup escapes what Markdown would take for a link, a tag, emphasis or a column's end.
var markup = strings.NewReplacer(
	`\`, `\\`, "|", `\|`, "*", `\*`, "_", `\_`, "`", "\\`", "<", "&lt;", "&", "&amp;", "](", `]\(`, "~", `\~`, "$", `\$`,
)

func markdown(s string) string { return markup.Replace(oneLine(s)) }

func (r Report) markdown(w io.Writer) error {
	var b strings.Builder
	fmt.Fprintf(&b, "# %s\n\n%s.\n", markdown(r.Title()), r.scope())
	for _, t := range r.Tables() {
		fmt.Fprintf(&b, "\n## %s\n\n", markdown(t.Title))
		if t.Lead != "" {
			fmt.Fprintf(&b, "**%s**\n\n", strings.TrimSpace(markdown(t.Lead)))
		}
		for _, name := range t.Header {
			fmt.Fprintf(&b, "| %s ", markdown(name))
		}
		fmt.Fprintf(&b, "|\n%s%s|\n", strings.Repeat("|---", t.Labels), strings.Repeat("|--:", len(t.Header)-t.Labels))
		for _, cells := range t.Rows {
			for _, cell := range cells {
				fmt.Fprintf(&b, "| %s ", markdown(cell.String()))
			}
			b.WriteString("|\n")
		}
		fmt.Fprintf(&b, "\n%s\n", markdown(t.Caption))
		if len(t.Notes) > 0 {
			b.WriteString("\n")
			for _, note := range t.Notes {
				fmt.Fprintf(&b, "- %s\n", markdown(note))
			}
		}
	}
	if len(r.Rows) > 0 {
		fmt.Fprintf(&b, "\n## Method\n\n%s\n", strings.Join(r.method(), "\n\n"))
	}
	_, err := io.WriteString(w, b.String())
	return err
}

// method travels with the formats that get published.
func (r Report) method() []string {
	paragraphs := []string{
		"Only a match played to its end is scored. An agent's own failures count against it; a failure of the browser, the game or the provider is retried and never counts as a loss.",
		"Each pair of scenario and seed weighs the same, and its repeats are averaged first. Over several seeds, a win rate has Wilson's interval with n equal to the number of seeds, and a mean has Student's interval over the seeds' means. Over a single seed the repeats are the sample. A deterministic agent's repeats count once.",
		"Differences use the seeds that both conditions played: Bonett and Price's interval for win rates and Student's paired interval for means, or on a single seed Newcombe's and Welch's. Each interval is 95% on its own. A mean of values that do not vary has none.",
		"Two conditions are separated if the two-sided test that goes with that interval gives p under 0.05 after Holm's correction, over all pairs of their ranking. The seeds that would settle a comparison are those for a power of 80% at the measured gap and spread, with 0.05 divided among the comparisons that are still open.",
	}
	if len(r.Ratings) > 0 {
		paragraphs = append(paragraphs, "Ratings are one Plackett–Luce fit to all finishing orders. Their intervals and tests come from a jackknife over seeds, with Student's t; the variance that independent matches would have counts as one seed more. Where one condition never finished behind another, a sign test over their seeds counts if its p is smaller.")
	}
	return paragraphs
}
