// Package prompt words a decision for a model. It says each fact once: what
// follows from others, or is zero or false, is left out.
package prompt

import (
	"cmp"
	"embed"
	"fmt"
	"slices"
	"strings"
	"text/template"

	"github.com/ofb-project/ofb/guard"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks/openfront/action"
	"github.com/ofb-project/ofb/tasks/openfront/menu"
	"github.com/ofb-project/ofb/tasks/openfront/scenario"
)

//go:embed *.tmpl
var templates embed.FS

var instructions = template.Must(template.ParseFS(templates, "*.tmpl"))

// Instructions states the rules and mechanics of a scenario, and gives no advice.
func Instructions(s scenario.Scenario) string {
	var text strings.Builder
	_ = instructions.ExecuteTemplate(&text, s.Rules+".tmpl", map[string]any{ // they use only these values
		"Seconds": float64(s.Interval) / scenario.TicksPerSecond, "Shared": s.Shared(), "Talks": s.Talks(),
		"Reserves": fmt.Sprintf("%.0f%% of max, %.0f%% beside a rival, %.0f%% under heavy attack", 100*s.Troops.ExpansionReserve, 100*s.Troops.CombatReserve, 100*s.Troops.EmergencyReserve),
		"Strategy": guard.StrategyLength, "Message": guard.MessageLength,
	})
	return strings.TrimSpace(text.String())
}

// Decision is the prompt for one decision. It is made from what a program gets, and nothing else.
func Decision(instructions string, seen menu.Observation, entries []record.Entry) record.Prompt {
	var text strings.Builder
	if seen.Rules == "" {
		writePublished(&text, seen)
	} else {
		writeFull(&text, seen)
	}
	writeMenu(&text, entries)
	return record.Prompt{
		Instructions: instructions,
		Messages:     []record.Message{{Role: "user", Text: strings.TrimSpace(text.String())}},
		Schema:       schema(entries, seen.Addressees),
	}
}

func writeRecent(w *strings.Builder, recent []menu.Recent) {
	w.WriteString(when(len(recent) > 0, "Your last decisions, oldest first:\n"))
	for _, decision := range recent {
		var actions []string
		for i, id := range decision.Actions {
			if !action.IsHold(id) {
				actions = append(actions, id+" "+decision.Outcomes[i])
			}
		}
		if len(actions) == 2 && actions[0] == actions[1] {
			actions = []string{"twice " + actions[0]}
		}
		fmt.Fprintf(w, "%q %s", decision.Strategy, cmp.Or(strings.Join(actions, "; "), "held"))
		if said := decision.Said; said != nil {
			fmt.Fprintf(w, "; you told %s %q", said.To, said.Text)
		}
		w.WriteString("\n")
	}
}

// MenuHeading begins the line that parts the observation from the menu.
const MenuHeading = "Menu "

// writeMenu gives one line to the IDs that differ only in their last part.
func writeMenu(w *strings.Builder, entries []record.Entry) {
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
	w.WriteString(MenuHeading + "(a:b|c means a:b or a:c):")
	for _, l := range lines {
		w.WriteString("\n" + l.stem + strings.Join(ends[l], "|") + when(l.note != "", " (%s)", l.note))
	}
}

func targetName(id *string) string {
	if id == nil {
		return "empty"
	}
	return *id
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
