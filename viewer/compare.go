package viewer

import (
	"encoding/json"
	"reflect"

	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks/openfront/action"
)

// comparison is two runs and where they differ.
type comparison struct {
	Runs [2]timeline `json:"runs"`
	// Differ lists the decisions, among those that both made, at which they
	// acted differently. The first is where they part.
	Differ []int `json:"differ"`
	// Unlike names what differs in their setups, so that equal play need not give equal results.
	Unlike []string `json:"unlike"`
}

// compare leaves the timelines to its caller.
func compare(a, b record.Bundle) comparison {
	c := comparison{Differ: []int{}, Unlike: []string{}}
	for i := range min(len(a.Steps), len(b.Steps)) {
		if p, q := a.Steps[i].Plan, b.Steps[i].Plan; p != nil && q != nil && !reflect.DeepEqual(effects(p), effects(q)) {
			c.Differ = append(c.Differ, i)
		}
	}
	s, t := a.Run.Setup, b.Run.Setup
	for _, fact := range [][3]string{
		{"game", s.Game, t.Game}, {"scenario", s.Scenario, t.Scenario}, {"seed", s.Seed, t.Seed},
		{"rules", s.Rules, t.Rules}, {"engine", s.Engine, t.Engine},
	} {
		if fact[1] != fact[2] && fact[1] != "" && fact[2] != "" {
			c.Unlike = append(c.Unlike, fact[0])
		}
	}
	return c
}

// effects is what a plan does to the game. Intents are compared where there
// are any, because the same one has other IDs under other rules or modes.
func effects(plan *record.Plan) []any {
	var all []any
	for _, a := range plan.Actions {
		var intent any
		if json.Unmarshal(a.Intent, &intent) == nil && intent != nil {
			all = append(all, intent)
		} else if !action.IsHold(a.ID) {
			all = append(all, a.ID)
		}
	}
	return all
}
