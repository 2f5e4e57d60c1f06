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
	// rowsToAPage is the most that one float gets, since a float cannot break.
	rowsToAPage = 36
	// headingWidth is where the name of a column wraps.
	headingWidth = 12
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

func (t Table) latex(label string) string {
	var b strings.Builder
	fmt.Fprintf(&b, "%% Needs %s\n", latexPackages)
	for first := 0; first < len(t.Rows); first += rowsToAPage {
		b.WriteString("\\begin{table}[!htbp]\n\\centering\n")
		if title := latex(t.Title); first == 0 {
			fmt.Fprintf(&b, "\\caption[%s]{%s. %s}\n\\label{tab:%s}\n", title, title, latex(strings.TrimSpace(t.Lead+" "+t.Caption)), label)
		} else {
			fmt.Fprintf(&b, "\\addtocounter{table}{-1}\n\\caption[]{%s, continued.}\n", title)
		}
		last := min(first+rowsToAPage, len(t.Rows))
		t.tabular(&b, t.Rows[first:last])
		if last == len(t.Rows) && len(t.Notes) > 0 {
			b.WriteString("\\par\\smallskip\\begin{minipage}{\\linewidth}\\footnotesize\n")
			for _, note := range t.Notes {
				fmt.Fprintf(&b, "%s\\par\n", latex(note))
			}
			b.WriteString("\\end{minipage}\n")
		}
		b.WriteString("\\end{table}\n")
	}
	return b.String()
}

// tabular shrinks to the line if it is wider.
func (t Table) tabular(b *strings.Builder, rows [][]Cell) {
	align := strings.Repeat("l", t.Labels) + strings.Repeat("r", len(t.Header)-t.Labels)
	fmt.Fprintf(b, "\\smallskip\\small\\setlength{\\tabcolsep}{4pt}\n\\resizebox{\\ifdim\\width>\\linewidth\\linewidth\\else\\width\\fi}{!}{%%\n\\begin{tabular}{@{}%s@{}}\n\\toprule\n", align)
	header := slices.Clone(t.Header)
	for i, name := range header {
		var lines []string
		for line := range strings.SplitSeq(t.heading(i, oneLine(name)), "\n") {
			for part := range strings.SplitSeq(text.WrapSoft(line, max(headingWidth, text.LongestLineLen(strings.ReplaceAll(line, " ", "\n")))), "\n") {
				lines = append(lines, latex(strings.TrimSpace(part)))
			}
		}
		if header[i] = lines[0]; len(lines) > 1 {
			header[i] = fmt.Sprintf(`\begin{tabular}[b]{@{}%c@{}}%s\end{tabular}`, align[i], strings.Join(lines, `\\`))
		}
	}
	fmt.Fprintf(b, "%s \\\\\n\\midrule\n", strings.Join(header, " & "))
	for _, cells := range rows {
		var line []string
		for i, cell := range cells {
			line = append(line, cell.latex(i >= t.Labels))
		}
		// \midrule would take a first name in parentheses for its own.
		fmt.Fprintf(b, "{}%s \\\\\n", strings.Join(line, " & "))
	}
	b.WriteString("\\bottomrule\n\\end{tabular}}\n")
}

// minusSigns turns the hyphens that begin numbers into minus signs.
var minusSigns = strings.NewReplacer("[-", "[−", " -", " −")

func (c Cell) latex(figure bool) string {
	if figure {
		c.Text, c.Detail = minusSigns.Replace(" " + c.Text)[1:], minusSigns.Replace(c.Detail)
	}
	if c.Detail == "" {
		return latex(c.Text)
	}
	return fmt.Sprintf(`%s {\scriptsize %s}`, latex(c.Text), latex(c.Detail))
}
