package audit

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"

	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks/openfront/engine"
)

// menuDifference names the first difference in IDs, order or intents, or returns nothing.
func menuDifference(recorded, found []record.Entry) string {
	for i := range min(len(recorded), len(found)) {
		switch was, now := recorded[i], found[i]; {
		case was.ID != now.ID:
			return fmt.Sprintf("menu entry %d is recorded as %s, and is %s", i+1, was.ID, now.ID)
		case !engine.SameIntent(was.Intent, now.Intent):
			return fmt.Sprintf("the intent of %s is recorded as %s, and is %s", was.ID, was.Intent, now.Intent)
		}
	}
	if len(recorded) != len(found) {
		return fmt.Sprintf("the menu is recorded with %d entries, and has %d", len(recorded), len(found))
	}
	return ""
}

func observationDifference(recorded, found json.RawMessage) string {
	return jsonDifference("observation", recorded, found)
}

// prose names the fields of an observation that word a fact and are not one.
var prose = []string{"timerVictoryRule", "outcomes", "actionOutcomes", "why"}

func jsonDifference(name string, recorded, found json.RawMessage) string {
	var was, now any
	if json.Unmarshal(recorded, &was) != nil || json.Unmarshal(found, &now) != nil {
		return "the " + name + " is missing"
	}
	return difference(name, was, now)
}

// difference names the first place where two JSON values part, or returns nothing.
func difference(path string, recorded, found any) string {
	switch was := recorded.(type) {
	case map[string]any:
		if now, ok := found.(map[string]any); ok {
			return objectDifference(path, was, now)
		}
	case []any:
		if now, ok := found.([]any); ok && len(now) == len(was) {
			for i := range was {
				if d := difference(fmt.Sprintf("%s[%d]", path, i), was[i], now[i]); d != "" {
					return d
				}
			}
			return ""
		}
	case float64:
		// The published runs' time remaining carries the noise of a subtraction.
		if now, ok := found.(float64); ok && math.Abs(now-was) < 1e-9 {
			return ""
		}
	}
	if reflect.DeepEqual(recorded, found) {
		return ""
	}
	was, _ := json.Marshal(recorded) // both came from JSON
	now, _ := json.Marshal(found)
	return fmt.Sprintf("%s is recorded as %.200s, and is %.200s", path, was, now)
}

func objectDifference(path string, recorded, found map[string]any) string {
	keys := slices.AppendSeq(slices.Collect(maps.Keys(recorded)), maps.Keys(found))
	slices.Sort(keys)
	for _, key := range slices.Compact(keys) {
		if slices.Contains(prose, key) {
			continue
		}
		if d := difference(path+"."+key, recorded[key], found[key]); d != "" {
			return d
		}
	}
	return ""
}
