package report

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/record/trial"
)

const (
	modelSetting = "model"
	// settledSetting is the level of reasoning at which a model played, whoever chose it.
	settledSetting = "settled_reasoning"
)

// settings names a condition's terms as a suite does, as far as it has names for them. The model of any other agent is that agent.
func (g *group) settings() trial.Definition {
	all := trial.Definition{}
	for term, value := range g.condition {
		if !slices.Contains([]string{"game", "agent", "model.name"}, term) {
			all[strings.TrimPrefix(term, "model.")] = value
		}
	}
	all[modelSetting] = cmp.Or(g.condition["model.name"], g.condition["agent"])
	if g.pool.Reasoning != "" {
		all[settledSetting] = g.pool.Reasoning
	}
	if g.pool.Prompt != "" {
		all["memory"] = cmp.Or(all["memory"], record.DefaultMemory)
	}
	return all
}

// varying lists the names whose values are not the same in all, in order.
func varying(all []trial.Definition) []string {
	names := map[string]bool{}
	for _, d := range all {
		for _, name := range d.Differing(all[0]) {
			names[name] = true
		}
	}
	return slices.Sorted(maps.Keys(names))
}

// settingColumns lists the model, then what varies among the conditions, then among the scenarios.
// A control lacks all of a model's settings, which does not make them vary.
func (r Report) settingColumns() (conditions, scenarios []string) {
	var prompted, controls, played []trial.Definition
	for _, row := range r.Rows {
		if row.Prompt != "" {
			prompted = append(prompted, row.Settings)
		} else if row.Seeds > 0 {
			controls = append(controls, row.Settings)
		}
		for _, m := range row.Matches {
			played = append(played, m.Settings)
		}
	}
	conditions = slices.Concat(varying(prompted), varying(controls))
	slices.Sort(conditions)
	conditions = slices.DeleteFunc(slices.Compact(conditions), func(name string) bool { return name == modelSetting })
	return slices.Insert(conditions, 0, modelSetting), slices.DeleteFunc(varying(played), func(name string) bool { return name == "scenario.seed" })
}

// settings adds a column for each name. One that a metric has taken gets a prefix.
func (f *fields) settings(names []string, values trial.Definition) {
	for _, name := range names {
		if value := values[name]; slices.Contains(f.names, name) {
			f.text("setting."+name, value)
		} else {
			f.text(name, value)
		}
	}
}
