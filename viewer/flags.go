package viewer

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/ofb-project/ofb/record"
)

// suspectFailures is how often in a row one action must fail before the agent is blamed.
const suspectFailures = 3

// party is whose fault a flag is.
type party string

const (
	byModel    party = "model" // or whichever agent played
	byProvider party = "provider"
	byGame     party = "game" // or the site
	byHarness  party = "harness"
)

// flag marks the decisions From to To, both included, as worth a look. Flags
// with the same party and title are the same kind of trouble.
type flag struct {
	Party  party  `json:"party"`
	Title  string `json:"title"`
	Detail string `json:"detail"`
	From   int    `json:"from"`
	To     int    `json:"to"`
	// Inherited is set if the decisions are those of a fork's parent.
	Inherited bool `json:"inherited,omitempty"`
}

func flagAt(i int, by party, title, detail string) flag {
	return flag{Party: by, Title: title, Detail: detail, From: i, To: i}
}

// findFlags returns a run's flags in order of their first decision.
func findFlags(b record.Bundle, decisions []decision) ([]flag, holds) {
	flags, held := holdFlags(b)
	flags = append(flags, fallbackFlags(b)...)
	for i, step := range b.Steps {
		flags = append(flags, faultFlags(i, step.Attempts)...)
		flags = append(flags, guardFlags(i, step.Plan)...)
		flags = append(flags, checkFlags(i, step.Outcome)...)
	}
	flags = append(flags, failureFlags(decisions)...)
	for _, c := range b.Run.Contradicted {
		detail := fmt.Sprintf("%s is recorded as %s, but the engine shows %s: %s.", c.Action, c.Recorded, c.Found, c.Evidence)
		flags = append(flags, flagAt(c.Decision, byHarness, "Outcome disproved", detail))
	}
	if last := len(b.Steps) - 1; b.Run.Status == record.Failed && last >= 0 &&
		!slices.ContainsFunc(flags, func(f flag) bool { return f.To == last }) {
		flags = append(flags, flagAt(last, byHarness, "Run failed", b.Run.Reason))
	}
	for i := range flags {
		flags[i].Inherited = flags[i].From < b.Run.Inherited()
	}
	slices.SortStableFunc(flags, func(a, b flag) int { return cmp.Compare(a.From, b.From) })
	return append([]flag{}, flags...), held
}

func blame(by record.Party) party {
	if by == record.ByAgent {
		return byModel
	}
	return byProvider
}

// words makes prose of a code.
var words = strings.NewReplacer("_id", " ID", "_json", " JSON", "_", " ").Replace

// faultFlags gives one flag for each kind of fault among a step's attempts.
func faultFlags(i int, attempts []record.Attempt) []flag {
	var flags []flag
	for _, a := range attempts {
		if a.Fault == nil || a.Fault.Party == record.ByNobody {
			continue
		}
		title := "Call failed: "
		if a.Fault.Party == record.ByAgent {
			title = "Reply refused: "
		}
		title += words(a.Fault.Code)
		if !slices.ContainsFunc(flags, func(f flag) bool { return f.Title == title }) {
			flags = append(flags, flagAt(i, blame(a.Fault.Party), title, a.Fault.Message))
		}
	}
	return flags
}

// fallbackFlags blames each fallback on the fault that ended its step. After a
// forfeit nobody is asked, so the cause of the forfeit stands. A fork whose
// parent is missing has no cause for those that it inherited, and blames nobody.
func fallbackFlags(b record.Bundle) []flag {
	var flags []flag
	var cause *record.Fault
	for i, step := range b.Steps {
		if n := len(step.Attempts); n > 0 {
			cause = step.Attempts[n-1].Fault
		}
		if step.Plan == nil || !step.Plan.Fallback || cause == nil && i < b.Run.Inherited() {
			continue
		}
		if step.Plan.OverBudget != nil {
			flags = append(flags, flagAt(i, byModel, "Fallback: budget spent", "The seat had reached its own limit, and holds from then on."))
			continue
		}
		by, title := byModel, "Fallback"
		if cause != nil {
			by, title = blame(cause.Party), "Fallback: "+words(cause.Code)
		}
		flags = append(flags, flagAt(i, by, title, "No usable reply came, so the harness chose the safe default."))
	}
	return flags
}

func guardFlags(i int, plan *record.Plan) []flag {
	if plan == nil {
		return nil
	}
	var flags []flag
	if n := len(plan.Dropped); n > 0 {
		flags = append(flags, flagAt(i, byModel, "Intents dropped", fmt.Sprintf("The guard kept out %d of the intents that the inputs caused.", n)))
	}
	for _, m := range plan.Transcript {
		if m.Refused != "" {
			flags = append(flags, flagAt(i, byModel, "Call refused: "+words(m.Refused), m.Text))
		}
	}
	return flags
}

func checkFlags(i int, outcome *record.Outcome) []flag {
	if outcome == nil {
		return nil
	}
	var flags []flag
	for _, c := range outcome.Checks {
		if !c.OK {
			flags = append(flags, flagAt(i, byHarness, "Check failed: "+words(c.Name), c.Detail))
		}
	}
	return flags
}

// purpose is the same for actions that differ only in their amount or their site.
func (a played) purpose() string {
	name := trailingNumber.ReplaceAllString(a.ID, "")
	if a.Player != nil {
		name += fmt.Sprint(" against ", *a.Player)
	}
	return name
}

var trailingNumber = regexp.MustCompile(`:\d+$`)

// failureFlags blames an approved action's failure on the game, until the
// agent has seen it fail often enough to know better.
func failureFlags(decisions []decision) []flag {
	var flags []flag
	streaks := map[string]int{}
	for i, d := range decisions {
		for slot, a := range d.Actions {
			v := a.last()
			if v.State != record.Unsuccessful {
				delete(streaks, a.purpose())
				continue
			}
			// Both slots of one decision were chosen before either result was known.
			if !slices.ContainsFunc(d.Actions[:slot], func(b played) bool { return b.purpose() == a.purpose() }) {
				streaks[a.purpose()]++
			}
			if n := streaks[a.purpose()]; n >= suspectFailures {
				flags = append(flags, flagAt(i, byModel, "Repeats a failing action", fmt.Sprintf("%s: failed %d times in a row. %s", a.Label, n, v.Evidence)))
			} else {
				flags = append(flags, flagAt(i, byGame, "Action failed: "+words(cmp.Or(v.Code, "no effect")), a.Label+": "+v.Evidence))
			}
		}
	}
	return flags
}
