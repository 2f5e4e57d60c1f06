package report

import (
	"encoding/json"
	"io"
	"strings"

	"github.com/ofb-project/ofb/record"
)

// Formats are the names that Write takes.
var Formats = []string{"text", "markdown", "csv", "json", "html", "latex"}

// Write writes the report in one of Formats.
func (r Report) Write(w io.Writer, format string) error {
	switch format {
	case "text":
		return r.text(w)
	case "markdown":
		return r.markdown(w)
	case "csv":
		return r.csv(w)
	case "json":
		encoder := json.NewEncoder(w)
		encoder.SetIndent("", "  ")
		return encoder.Encode(r)
	case "html":
		return r.HTML(w, nil)
	case "latex":
		return r.latex(w)
	}
	return record.BadInput("format %q is not one of %s", format, strings.Join(Formats, ", "))
}

// Title names what the report covers.
func (r Report) Title() string {
	if r.Evaluation == "" {
		return "All stored matches"
	}
	return "Evaluation “" + r.Evaluation + "”"
}

// scope says how much the report covers.
func (r Report) scope() string {
	if len(r.Rows) == 0 {
		return "No match is stored yet"
	}
	var scored, planned int
	scenarios := map[string]bool{}
	for _, row := range r.Rows {
		scored, planned = scored+row.Scored, planned+row.Planned
		for _, m := range row.Matches {
			scenarios[m.Scenario] = true
		}
	}
	return count(len(r.Rows), "condition") + ", " + count(len(scenarios), "scenario") + ", " +
		number(scored) + " of " + count(planned, "trial") + " scored"
}
