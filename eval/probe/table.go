package probe

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"
)

// Table has a row for each provider, under a header.
func Table(reports []Report) [][]string {
	rows := [][]string{{"PROVIDER", "PIN", "VALID", "ENUM", "LENGTH", "OUTPUT LIMIT", "NO REASONING", "FIRST TOKEN", "LATENCY", "SLOWEST", "PER MATCH"}}
	for _, r := range reports {
		rows = append(rows, []string{
			r.name(), findingText(r.Pin), fmt.Sprintf("%d/%d", r.Valid, r.Answered),
			findingText(r.Enum), findingText(r.Length), findingText(r.OutputLimit), findingText(r.NoReasoning),
			figure("%.0f ms", r.MedianFirstTokenMS), figure("%.0f ms", r.MedianLatencyMS), figure("%.0f ms", r.MaxLatencyMS),
			figure("$%.4f", r.CostPerMatchUSD),
		})
	}
	return rows
}

func (r Report) name() string {
	return cmp.Or(r.Provider, strings.Join(r.ServedBy, ", "))
}

// Details words what does not fit a column.
func (r Report) Details() string {
	details := []string{count(r.Requests, "request") + ", cost " + figure("$%.4f", r.CostUSD)}
	if len(r.ServedModels) > 0 {
		details = append(details, fmt.Sprintf("served by %s as %s", cmp.Or(strings.Join(r.ServedBy, ", "), "no named provider"), strings.Join(r.ServedModels, ", ")))
	}
	if aim := r.Pointing; aim != nil && aim.Grid != "" {
		details = append(details, fmt.Sprintf("hit %d of %s: play with --grid %s", aim.Hits[aim.Grid], count(aim.Targets, "target"), aim.Grid))
	} else if aim != nil {
		details = append(details, "no grid fits most of "+count(aim.Targets, "target"))
	}
	if r.ReasoningTokens > 0 {
		details = append(details, count(r.ReasoningTokens, "reasoning token"))
	}
	for _, code := range slices.Sorted(maps.Keys(r.ServiceFaults)) {
		details = append(details, fmt.Sprintf("%s ×%d", code, r.ServiceFaults[code]))
	}
	if r.Error != "" {
		details = append(details, "stopped: "+r.Error)
	}
	return r.name() + ": " + strings.Join(details, "; ")
}

func findingText(f Finding) string {
	return map[Finding]string{Held: "held", Broken: "BROKEN", Untested: "-"}[f]
}

func figure(format string, value *float64) string {
	if value == nil {
		return "unknown"
	}
	return fmt.Sprintf(format, *value)
}

func count(n int, noun string) string { return english.Plural(n, noun, "") }
