package trial

import (
	"cmp"
	"maps"
	"strconv"
	"strings"

	"github.com/ofb-project/ofb/record"
)

const (
	protocolTerm = "protocol."
	// RulesTerm names the version of the rules.
	RulesTerm  = gameTerm + "rules"
	readerTerm = protocolTerm + "reader"
)

// defaultProtocol is the protocol that a definition means where it names no setting. Stored trials depend on it, so it never changes.
var defaultProtocol = record.Protocol{
	"retries": 1, "failures_to_forfeit": 5, "echoed_reply": 2000, "echoed_fault": 1000, "recent_decisions": 3, "strategy_length": 160,
	"commands": 8, "orders": 2, "notes_kept": 3, "note_length": 160, "scroll": 10, "key_hold_ms": 120, "viewport_width": 1280, "viewport_height": 720,
	"controls": 1, "clicker": 1, "reasoning_levels": 1034391184, "fair_output_tokens": 4096,
}

func (d Definition) addProtocol(setup record.Setup, prompted bool) {
	for name, value := range setup.Protocol {
		if usual, known := defaultProtocol[name]; !known || value != usual {
			d[protocolTerm+name] = strconv.Itoa(value)
		}
	}
	if prompted && setup.Reader != 0 {
		d[readerTerm] = strconv.Itoa(setup.Reader)
	}
}

// Value words a term for people, also one that d leaves out.
func (d Definition) Value(name string) string {
	if usual, known := defaultProtocol[strings.TrimPrefix(name, protocolTerm)]; known && d[name] == "" {
		return strconv.Itoa(usual)
	}
	return cmp.Or(d[name], "unset")
}

// firstReaderLimits are the output limits that definitions of reader 1 name although the user gave none.
var firstReaderLimits = map[string]string{"none": "512", "minimal": "4096", "low": "4096", "medium": "8192", "high": "16384", "xhigh": "32768", "max": "32768"}

// firstGates are the gates that the rules full-1 had by default, beside what those are now.
var firstGates = map[string][2]string{"min_capacity": {"0.55", "0"}, "weaker_only": {"true", "false"}, "min_force": {"0.2", "0"}}

// firstArena is the fingerprint of the first release's practice arena. The arena ships with ofb, so no command can ask for it now.
const firstArena = "3898f0d4d5c8"

// Precedes reports whether d is what the command that now gives next gave in the first release, and differs from it.
func (d Definition) Precedes(next Definition) bool {
	then := maps.Clone(next)
	for _, term := range []string{readerTerm, protocolTerm + "command_schema"} {
		if then[term] == "2" {
			delete(then, term)
		}
	}
	if then["model.name"] != "" && then["model.reasoning"] == "" {
		then["model.reasoning"] = record.NoReasoning
	}
	if then["model.name"] != "" && then["model.max_output_tokens"] == "" {
		then["model.max_output_tokens"] = firstReaderLimits[then["model.reasoning"]]
	}
	if then[RulesTerm] == "full-2" {
		then[RulesTerm] = "full-1"
		if _, prompted := then[gameTerm+"prompt"]; prompted && then["mode"] == record.HarnessMode {
			then[gameTerm+"prompt"] = d[gameTerm+"prompt"] // the user's own is another term
		}
		if d[gameTerm+"engine"] == firstArena && then["game"] == record.Practice {
			then[gameTerm+"engine"] = firstArena
		}
		for gate, values := range firstGates {
			if term := scenarioTerm + "troops." + gate; d[term] == values[0] && then[term] == values[1] {
				then[term] = values[0]
			}
		}
	}
	return maps.Equal(d, then) && !maps.Equal(d, next)
}
