package viewer

import (
	"encoding/json"
	"maps"
	"math"
	"reflect"
	"slices"
	"strings"

	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks/openfront/action"
)

// comparison is two runs and where they differ.
type comparison struct {
	Runs [2]timeline `json:"runs"`
	// Shared counts the ticks at which either decided while both played. Differ
	// lists those at which they acted differently. The first is where they part.
	Shared int   `json:"shared"`
	Differ []int `json:"differ"`
	// Unlike names what differs in their setups, so that equal play need not give equal results.
	Unlike []string `json:"unlike"`
}

// compare leaves the timelines to its caller.
func compare(a, b record.Bundle) comparison {
	c := comparison{Differ: []int{}, Unlike: unlike(a.Run, b.Run)}
	acts, end := map[int][2][]any{}, math.MaxInt
	for side, run := range []record.Bundle{a, b} {
		last := -1
		for _, step := range run.Steps {
			if step.Plan != nil {
				both := acts[step.Offer.Tick]
				both[side], last = effects(step.Plan), step.Offer.Tick
				acts[last] = both
			}
		}
		end = min(end, last)
	}
	for _, tick := range slices.Sorted(maps.Keys(acts)) {
		if tick > end {
			break
		}
		if c.Shared++; !reflect.DeepEqual(acts[tick][0], acts[tick][1]) {
			c.Differ = append(c.Differ, tick)
		}
	}
	return c
}

func unlike(a, b record.Run) []string {
	s, t := a.Setup, b.Setup
	if (a.Origin == record.FromPublished) != (b.Origin == record.FromPublished) {
		s.Engine = "" // a published run names a commit, and any other a fingerprint
	}
	differs := map[string]bool{"seats": a.Place().Of != b.Place().Of, "seat": a.Place().Index != b.Place().Index}
	for name, pair := range map[string][2]string{
		"game": {s.Game, t.Game}, "scenario": {s.Scenario, t.Scenario}, "seed": {s.Seed, t.Seed},
		"rules": {s.Rules, t.Rules}, "engine": {s.Engine, t.Engine}, "map": {s.Map, t.Map},
	} {
		differs[name] = pair[0] != pair[1] && pair[0] != "" && pair[1] != ""
	}
	// A scenario's file may have been edited, and kept its name.
	var first, second map[string]any
	if json.Unmarshal(a.Spec.Settings, &first) == nil && json.Unmarshal(b.Spec.Settings, &second) == nil {
		for _, name := range slices.Concat(slices.Collect(maps.Keys(first)), slices.Collect(maps.Keys(second))) {
			if !slices.Contains([]string{"name", "player", "opponents"}, name) && !reflect.DeepEqual(first[name], second[name]) {
				differs[strings.Replace(words(name), "troops", "troop policy", 1)] = true
			}
		}
	}
	maps.DeleteFunc(differs, func(_ string, differ bool) bool { return !differ })
	return append([]string{}, slices.Sorted(maps.Keys(differs))...)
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
