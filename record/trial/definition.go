// Package trial says what a trial is: what defines it, what it is called, and
// which of its runs counts.
package trial

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/ofb-project/ofb/record"
)

// Definition maps a name, such as "model.temperature", to its value.
type Definition map[string]string

// Names begin with scenarioTerm for a scenario's settings, and with gameTerm for
// what the game makes of them. The rest belong to the condition.
const (
	scenarioTerm = "scenario."
	gameTerm     = "game."
)

// Define lists what in spec can change a result. It leaves out labels, the
// Machine and ofb's version, so that two machines agree.
func Define(spec record.Spec) Definition {
	spec = record.Run{Spec: spec}.Portable().Spec
	d := Definition{"task": spec.Task, "mode": spec.Mode, "agent": string(spec.Agent)}
	d.add("scenario", spec.Settings)
	for _, label := range []string{"name", "player", "opponents"} {
		delete(d, scenarioTerm+label)
	}
	if content := d.only(isContent); len(content) > 0 {
		maps.DeleteFunc(d, func(name, _ string) bool { return isContent(name) })
		d[scenarioTerm+"content"] = content.Key()[:32]
	}
	if !spec.Prompted() {
		spec.Limits = record.Limits{MaxDecisions: spec.Limits.MaxDecisions} // a control spends nothing
	}
	d.add("limits", spec.Limits)
	d.add("agent", spec.Program)
	if m := spec.Model; m != nil {
		asked := *m
		// Game time stands still, and a late reply is asked for again.
		asked.TimeoutS, asked.KeyEnv, asked.Settled = 0, "", nil
		d.add("model", asked)
	}
	if spec.Prompt != nil {
		d["prompt"] = Short(record.Digest([]byte(*spec.Prompt)))
	}
	if spec.Memory != "" {
		d["memory"] = spec.Memory
	}
	if spec.Manual {
		d["manual"] = "true"
	}
	if spec.Grid != 0 {
		d["grid"] = strconv.Itoa(spec.Grid)
	}
	if spec.ImageWidth != 0 {
		d["image_width"] = strconv.Itoa(spec.ImageWidth)
	}
	return d
}

// isContent marks what a scenario holds under "content". That is too long to list, and counts by its digest.
func isContent(name string) bool { return strings.HasPrefix(name, scenarioTerm+"content.") }

// add flattens the JSON form of v under name.
func (d Definition) add(name string, v any) {
	data, _ := json.Marshal(v) // records always marshal
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	var tree any
	_ = decoder.Decode(&tree) // it was just marshalled
	d.flatten(name, tree)
}

func (d Definition) flatten(name string, tree any) {
	switch v := tree.(type) {
	case nil:
	case map[string]any:
		for key, child := range v {
			d.flatten(name+"."+key, child)
		}
	default:
		d[name] = fmt.Sprint(v)
	}
}

// AddSetup adds what is known of a run before it opens.
func (d Definition) AddSetup(spec record.Spec, setup record.Setup) {
	d["game"], d[RulesTerm] = setup.Game, setup.Rules
	d[gameTerm+"engine"], d[gameTerm+"map"] = Short(setup.Engine), Short(setup.Map)
	if spec.Prompted() {
		d[gameTerm+"prompt"] = Short(setup.PromptHash)
	}
	d.addProtocol(setup, spec.Prompted())
}

// Settings returns the terms that say which match is played.
func (d Definition) Settings() Definition {
	return d.only(func(name string) bool { return strings.HasPrefix(name, scenarioTerm) })
}

// Condition returns the terms that say who plays, and how.
func (d Definition) Condition() Definition {
	return d.only(func(name string) bool {
		return !strings.HasPrefix(name, scenarioTerm) && !strings.HasPrefix(name, gameTerm)
	})
}

func (d Definition) only(keep func(name string) bool) Definition {
	part := Definition{}
	for name, value := range d {
		if keep(name) {
			part[name] = value
		}
	}
	return part
}

// Key is equal for equal definitions.
func (d Definition) Key() string {
	data, _ := json.Marshal(d) // sorted by name
	return record.Digest(data)
}

// ID names one repeat of d under a seed.
func (d Definition) ID(seed string, repeat int) string {
	one := maps.Clone(d)
	one[scenarioTerm+"seed"], one["repeat"] = seed, strconv.Itoa(repeat)
	return one.Key()[:16]
}

// Differing lists the names whose values differ between d and other, in order.
func (d Definition) Differing(other Definition) []string {
	all := Definition{}
	maps.Copy(all, d)
	maps.Copy(all, other)
	return slices.DeleteFunc(slices.Sorted(maps.Keys(all)), func(name string) bool { return d[name] == other[name] })
}

// Short cuts a fingerprint to a length that people can compare.
func Short(fingerprint string) string { return fingerprint[:min(len(fingerprint), 12)] }

// Label is what a condition is called when the user has not named it.
func Label(spec record.Spec) string {
	label := spec.AgentName()
	if m := spec.Model; m != nil && m.Provider != "" {
		label += " @" + m.Provider
	}
	if spec.Mode != record.HarnessMode {
		label += " " + spec.Mode
	}
	if spec.Agent == record.Ceiling {
		label += " (ceiling)"
	}
	if spec.Manual {
		label += "+manual"
	}
	if spec.Memory != "" {
		label += " memory:" + spec.Memory
	}
	return label
}
