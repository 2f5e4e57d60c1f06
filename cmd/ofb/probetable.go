package main

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/ofb-project/ofb/eval/probe"
)

// printReports prints a row for each provider, and below them what does not fit a column.
func (a *app) printReports(reports []probe.Report) {
	if len(reports) == 0 {
		return
	}
	rows := [][]string{{"PROVIDER", "PIN", "VALID", "ENUM", "LENGTH", "OUTPUT LIMIT", "NO REASONING", "FIRST TOKEN", "LATENCY", "SLOWEST", "PER MATCH"}}
	for _, r := range reports {
		rows = append(rows, []string{
			probedName(r), findingText(r.Pin), fmt.Sprintf("%d/%d", r.Valid, r.Answered),
			findingText(r.Enum), findingText(r.Length), findingText(r.OutputLimit), findingText(r.NoReasoning),
			figure("%.0f ms", r.MedianFirstTokenMS), figure("%.0f ms", r.MedianLatencyMS), figure("%.0f ms", r.MaxLatencyMS),
			figure("$%.4f", r.CostPerMatchUSD),
		})
	}
	a.printTable(rows)
	a.printf("\n")
	for _, r := range reports {
		a.printf("%s: %s\n", probedName(r), oneLine(strings.Join(probeDetails(r), "; ")))
	}
}

func probedName(r probe.Report) string {
	return cmp.Or(r.Provider, strings.Join(r.ServedBy, ", "))
}

func probeDetails(r probe.Report) []string {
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
	return details
}

func findingText(f probe.Finding) string {
	return map[probe.Finding]string{probe.Held: "held", probe.Broken: "BROKEN", probe.Untested: "-"}[f]
}

func figure(format string, value *float64) string {
	if value == nil {
		return "unknown"
	}
	return fmt.Sprintf(format, *value)
}
