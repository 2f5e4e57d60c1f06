// Package prompt words a decision for a model. It says each fact once: what
// follows from others, or is zero or false, is left out.
package prompt

import (
	_ "embed"
	"fmt"
	"slices"
	"strings"
	"text/template"

	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks/openfront/menu"
	"github.com/ofb-project/ofb/tasks/openfront/scenario"
)

//go:embed instructions.tmpl
var instructionsText string

var instructions = template.Must(template.New("").Parse(instructionsText))

// Instructions states the rules and mechanics of a scenario, and gives no advice.
func Instructions(s scenario.Scenario) string {
	var text strings.Builder
	_ = instructions.Execute(&text, map[string]any{ // it uses only these values
		"Seconds": float64(s.Interval) / scenario.TicksPerSecond, "Full": s.Rules == scenario.Full,
	})
	return strings.TrimSpace(text.String())
}

// Decision is the prompt for one decision.
func Decision(instructions string, seen menu.Observation, m *menu.Menu) record.Prompt {
	var text strings.Builder
	writeObservation(&text, seen)
	writeMenu(&text, m.Entries)
	return record.Prompt{
		Instructions: instructions,
		Messages:     []record.Message{{Role: "user", Text: strings.TrimSpace(text.String())}},
		Schema:       schema(m.Offered()),
	}
}

// writeMenu gives one line to the IDs that differ only in their last part.
func writeMenu(w *strings.Builder, entries []menu.Entry) {
	type line struct{ stem, note string }
	var lines []line
	ends := map[line][]string{}
	for _, e := range entries {
		cut := strings.LastIndex(e.ID, ":") + 1
		l := line{e.ID[:cut], join(e.Note, when(len(e.Slots) == 1 && e.Category != "hold", "action1 only"))}
		if ends[l] == nil {
			lines = append(lines, l)
		}
		ends[l] = append(ends[l], e.ID[cut:])
	}
	w.WriteString("Menu (a:b|c means a:b or a:c):")
	for _, l := range lines {
		w.WriteString("\n" + l.stem + strings.Join(ends[l], "|") + when(l.note != "", " (%s)", l.note))
	}
}

// join lists the parts that are not empty.
func join(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), ", ")
}

// when is the formatted text if ok, and otherwise empty.
func when(ok bool, format string, args ...any) string {
	if !ok {
		return ""
	}
	return fmt.Sprintf(format, args...)
}
