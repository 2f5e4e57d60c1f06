package report

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"

	"github.com/jedib0t/go-pretty/v6/text"
	"golang.org/x/text/unicode/norm"
)

const (
	latexPackages = `\usepackage{booktabs,graphicx}`
	// linesToAPage is the most that one float gets, since a float cannot break.
	linesToAPage = 36
	// headingWidth is where the name of a column wraps, and nameWidth where that in a cell does.
	headingWidth, nameWidth = 16, 40
)

// latexSigns are set so that they print as themselves under any engine and font encoding.
var latexSigns = map[rune]string{
	'\\': `\textbackslash{}`, '{': `\{`, '}': `\}`, '$': `\$`, '&': `\&`, '#': `\#`, '%': `\%`, '_': `\_`, '^': `\textasciicircum{}`, '~': `\textasciitilde{}`,
	'<': `\textless{}`, '>': `\textgreater{}`, '|': `\textbar{}`, '"': `\texttt{\char34}`, '`': `\textasciigrave{}`, '[': `{[}`, ']': `{]}`, '*': `{*}`,
	'–': `\textendash{}`, '—': `\textemdash{}`, '“': `\textquotedblleft{}`, '”': `\textquotedblright{}`, '‘': `\textquoteleft{}`, '’': `\textquoteright{}`, '…': `\dots{}`,
	'×': `$\times$`, '÷': `$\div$`, '∞': `$\infty$`, '−': `$-$`, 'ß': `\ss{}`, 'æ': `\ae{}`, 'Æ': `\AE{}`, 'ø': `\o{}`, 'Ø': `\O{}`, 'ł': `\l{}`, 'Ł': `\L{}`,
}

var latexAccents = map[rune]string{
	'\u0300': "`", '\u0301': `'`, '\u0302': `^`, '\u0303': `~`, '\u0304': `=`, '\u0306': `u`, '\u0307': `.`, '\u0308': `"`, '\u030a': `r`, '\u030b': `H`, '\u030c': `v`, '\u0327': `c`,
}

// latex escapes text into ASCII. A character that pdfLaTeX cannot set is shown as its code point.
func latex(s string) string {
	var b strings.Builder
	var last rune
	for _, r := range norm.NFC.String(oneLine(s)) {
		switch parts := []rune(norm.NFD.String(string(r))); {
		case latexSigns[r] != "":
			b.WriteString(latexSigns[r])
		case r == last && strings.ContainsRune("-',", r): // two would make a ligature
			b.WriteString("{}" + string(r))
		case r <= unicode.MaxASCII:
			b.WriteRune(r)
		case unicode.IsSpace(r):
			b.WriteByte(' ')
		case len(parts) == 2 && parts[0] <= unicode.MaxASCII && unicode.IsLetter(parts[0]) && latexAccents[parts[1]] != "":
			fmt.Fprintf(&b, `\%s{%c}`, latexAccents[parts[1]], parts[0])
		default:
			fmt.Fprintf(&b, "{[}%U{]}", r)
		}
		last = r
	}
	return b.String()
}

// latex writes a whole document.
func (r Report) latex(w io.Writer) error {
	var b strings.Builder
	fmt.Fprintf(&b, "\\documentclass{article}\n\\usepackage[margin=2cm]{geometry}\n%s\n\\begin{document}\n\\section*{%s}\n%s.\n", latexPackages, latex(r.Title()), latex(r.scope()))
	for _, f := range r.LaTeXTables() {
		fmt.Fprintf(&b, "\n%s", f.Content)
	}
	if len(r.Rows) > 0 {
		b.WriteString("\n\\clearpage\n\\section*{Method}\n")
		for _, paragraph := range r.method() {
			fmt.Fprintf(&b, "%s\n\n", latex(paragraph))
		}
	}
	_, err := io.WriteString(w, b.String()+"\\end{document}\n")
	return err
}

// LaTeXTables gives each table as a float, for \input. Its label is tab:EVALUATION-NAME, after the file's name.
func (r Report) LaTeXTables() (all []File) {
	for _, t := range r.Tables() {
		name := fileName(t.Title, all)
		all = append(all, File{name + ".tex", t.latex(slug(r.Evaluation + " " + name))})
	}
	return all
}

// latex spans both columns of a page that has two.
func (t Table) latex(label string) string {
	var b strings.Builder
	fmt.Fprintf(&b, "%% Needs %s\n", latexPackages)
	pages := t.pages()
	for i, rows := range pages {
		b.WriteString("\\begin{table*}[!htbp]\n\\centering\n")
		if title := latex(t.Title); i == 0 {
			fmt.Fprintf(&b, "\\caption[%s]{%s}\n\\label{tab:%s}\n", title, strings.TrimSpace(title+". "+latex(t.Lead)), label)
		} else {
			fmt.Fprintf(&b, "\\addtocounter{table}{-1}\n\\caption[]{%s, continued.}\n", title)
		}
		t.tabular(&b, rows)
		if i == len(pages)-1 {
			b.WriteString("\\par\\smallskip\\begin{minipage}{\\linewidth}\\footnotesize\n")
			for _, note := range slices.Concat([]string{t.Caption}, t.Notes) {
				fmt.Fprintf(&b, "%s\\par\n", latex(note))
			}
			b.WriteString("\\end{minipage}\n")
		}
		b.WriteString("\\end{table*}\n")
	}
	return b.String()
}

// pages sets the rows, and splits them into those of each float.
func (t Table) pages() (pages [][]string) {
	used := linesToAPage
	for _, cells := range t.Rows {
		var row []string
		height := 1
		for i, cell := range cells {
			if lines := wrapped(cell.String(), nameWidth); i < t.Labels {
				row, height = append(row, stacked(lines, 't', 'l')), max(height, len(lines))
			} else {
				row = append(row, cell.latex())
			}
		}
		if used += height; used > linesToAPage {
			pages, used = append(pages, nil), height
		}
		// Without the braces, \midrule would take a name in parentheses for its own argument.
		pages[len(pages)-1] = append(pages[len(pages)-1], "{}"+strings.Join(row, " & ")+" \\\\\n")
	}
	return pages
}

// tabular shrinks to the line if it is wider.
func (t Table) tabular(b *strings.Builder, rows []string) {
	align := strings.Repeat("l", t.Labels) + strings.Repeat("r", len(t.Header)-t.Labels)
	var header []string
	for i, name := range t.Header {
		header = append(header, stacked(wrapped(t.heading(i, oneLine(name)), headingWidth), 'b', align[i]))
	}
	b.WriteString("\\smallskip\\small\\setlength{\\tabcolsep}{4pt}\n\\resizebox{\\ifdim\\width>\\linewidth\\linewidth\\else\\width\\fi}{!}{%\n")
	fmt.Fprintf(b, "\\begin{tabular}{@{}%s@{}}\n\\toprule\n%s \\\\\n\\midrule\n%s\\bottomrule\n\\end{tabular}}\n", align, strings.Join(header, " & "), strings.Join(rows, ""))
}

// wrapped keeps the breaks that s has.
func wrapped(s string, width int) (lines []string) {
	for given := range strings.SplitSeq(s, "\n") {
		for line := range strings.SplitSeq(text.WrapSoft(given, width), "\n") {
			lines = append(lines, strings.TrimSpace(line))
		}
	}
	return lines
}

// stacked sets lines in one cell. Those after the first of a row's name are indented.
func stacked(lines []string, baseline, align byte) string {
	var set []string
	for _, line := range lines {
		set = append(set, latex(line))
	}
	if len(set) == 1 {
		return set[0]
	}
	between := `\\`
	if baseline == 't' {
		between += `\quad `
	}
	return fmt.Sprintf(`\begin{tabular}[%c]{@{}%c@{}}%s\end{tabular}`, baseline, align, strings.Join(set, between))
}

// minusSigns turns the hyphens that begin numbers into minus signs.
var minusSigns = strings.NewReplacer("[-", "[−", " -", " −")

// latex sets a figure.
func (c Cell) latex() string {
	c.Text, c.Detail = minusSigns.Replace(" " + c.Text)[1:], minusSigns.Replace(c.Detail)
	if c.Detail == "" {
		return latex(c.Text)
	}
	return fmt.Sprintf(`%s {\scriptsize %s}`, latex(c.Text), latex(c.Detail))
}
