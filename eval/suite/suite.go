// Package suite says what an evaluation plays, and reads that from a file.
package suite

import (
	"cmp"
	"crypto/sha256"
	"embed"
	"fmt"
	"maps"
	"math/big"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/ofb-project/ofb/internal/textfile"
	"github.com/ofb-project/ofb/internal/yamlfile"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks"
)

// MaxTrials is the most that one command may ask for.
const MaxTrials = 100_000

// Suite is conditions × scenarios × seeds × trials.
type Suite struct {
	Name string
	// Task is the first in the registry unless it is set.
	Task string
	// Scenarios are what the task's Kind takes. Paths start from Dir.
	Scenarios []string
	Dir       string
	// Places has the file and line of each scenario, if it has any.
	Places []string
	// Seeds is the number of fresh seeds beside each scenario's own. Trials is 1 unless it is set.
	Seeds, Trials int
	// Seats, unless 0, makes a tournament: the conditions play each other in matches of so many seats.
	Seats      int
	Conditions []Condition
}

//go:embed builtin/*.yaml
var builtin embed.FS

// Load returns a built-in suite, the suite in a file, or a suite of the one scenario of task that name means.
func Load(name string, task tasks.Kind) (Suite, error) {
	if text, err := builtin.ReadFile("builtin/" + name + ".yaml"); err == nil {
		s, err := Parse(name, string(text))
		for i := range s.Conditions {
			s.Conditions[i].Place = "" // the user has no such file
		}
		s.Places = nil
		return s, err
	}
	var names []string
	entries, _ := builtin.ReadDir("builtin") // it is embedded
	for _, entry := range entries {
		names = append(names, stem(entry.Name()))
	}
	path, err := textfile.ExpandHome(name), record.BadInput("no suite or file is called %q%s", name, yamlfile.Suggest(name, names))
	if textfile.Meant("", name) {
		var text string
		if text, err = textfile.Read(path); err != nil {
			return Suite{}, err
		}
		var s Suite
		if s, err = Parse(path, text); err == nil {
			return s, nil
		}
	}
	if _, notScenario := task.Scenario(name, "", record.Machine{}); notScenario != nil {
		return Suite{}, err
	}
	return Suite{Name: stem(path), Task: task.Name, Scenarios: []string{name}}, nil
}

func stem(path string) string { return strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)) }

// Parse reads the text of a suite file.
func Parse(path, text string) (Suite, error) {
	root, err := yamlfile.Parse(path, text)
	if err != nil {
		return Suite{}, err
	}
	fields, err := root.Fields([]string{"name", "task", "scenarios", "seeds", "trials", "seats", "conditions"})
	if err != nil {
		return Suite{}, err
	}
	s := Suite{Name: stem(path), Dir: filepath.Dir(path)}
	for _, f := range fields {
		switch f.Name {
		case "name":
			s.Name, err = f.Text()
		case "task":
			s.Task, err = f.Text()
		case "seeds":
			s.Seeds, err = number(f.Value, 0)
		case "trials":
			s.Trials, err = number(f.Value, 1)
		case "seats":
			if s.Seats, err = f.Int(); err == nil && (s.Seats < 2 || s.Seats > record.MaxSeats) {
				err = f.Errorf("a shared match has 2 to %d seats, not %d", record.MaxSeats, s.Seats)
			}
		case "scenarios":
			for _, item := range f.Items() {
				name, textErr := item.Text()
				s.Scenarios, s.Places, err = append(s.Scenarios, name), append(s.Places, item.Place()), cmp.Or(err, textErr)
			}
		case "conditions":
			for _, item := range f.Items() {
				c, itemErr := parseCondition(item, s.Dir)
				s.Conditions, err = append(s.Conditions, c), cmp.Or(err, itemErr)
			}
		}
		if err != nil {
			return Suite{}, err
		}
	}
	if len(s.Scenarios) == 0 {
		return Suite{}, root.Errorf("a suite needs `scenarios`, a list of names or files")
	}
	return s, nil
}

func parseCondition(item yamlfile.Value, dir string) (Condition, error) {
	c := Condition{Place: item.Place()}
	values, err := item.Decode(&c)
	for _, key := range slices.Sorted(maps.Keys(values)) {
		switch value := values[key]; {
		case err != nil:
		case value.Empty() && key != "conditions.agent_env":
			err = value.Errorf("has no value")
		case key == "conditions.trials":
			_, err = number(value, 1)
		}
	}
	if c.Prompt != "" {
		c.Prompt = textfile.From(dir, c.Prompt)
	}
	if c.Agent.Kind() == record.ReplayAgent {
		c.Agent = c.Agent.With(textfile.From(dir, c.Agent.Arg()))
	}
	return c, err
}

// Fill gives each condition the defaults that it leaves open and that concern it, and refuses one that none takes.
// A suite without conditions has the defaults as its one. Their Name replaces that of a single condition.
// In a tournament, an agent that they name joins the conditions, under that Name.
func (s Suite) Fill(defaults Condition) ([]Condition, error) {
	if s.Seats > 0 {
		s.Conditions, defaults = s.join(defaults)
	}
	filled := slices.Clone(s.Conditions)
	switch {
	case len(filled) == 0:
		return []Condition{defaults}, nil
	case defaults.Name != "" && len(filled) > 1:
		return nil, record.BadInput("--label names one condition, and this suite has %d", len(filled))
	}
	filled[0].Name, defaults.Name = cmp.Or(defaults.Name, filled[0].Name), ""
	for _, setting := range defaults.given() {
		used := false
		for i, written := range s.Conditions {
			if field := reflect.ValueOf(&filled[i]).Elem().Field(setting.index); field.IsZero() && written.takes(setting) {
				field.Set(reflect.ValueOf(defaults).Field(setting.index))
				used = true
			}
		}
		if !used {
			return nil, record.BadInput("--%s has no use: the suite settles it for every condition", setting.flag)
		}
	}
	return filled, nil
}

// join adds an open condition for the agent that the defaults name, unless the suite has one open, or lists that very agent.
func (s Suite) join(defaults Condition) ([]Condition, Condition) {
	has := func(is func(Condition) bool) bool { return slices.ContainsFunc(s.Conditions, is) }
	switch {
	case defaults.Agent == "" && defaults.Model == "":
	case has(func(c Condition) bool {
		return !c.NamesAgent() || defaults.Model != "" && c.Model == "" && cmp.Or(c.Agent, record.ModelAgent) == record.ModelAgent
	}):
	case defaults.Name == "" && defaults.Model == "" && has(func(c Condition) bool { return c.Agent == defaults.Agent && c.Agent != record.ModelAgent }):
		defaults.Agent = ""
	default:
		joined := Condition{Name: defaults.Name}
		defaults.Name = ""
		return append(slices.Clone(s.Conditions), joined), defaults
	}
	return s.Conditions, defaults
}

func number(v yamlfile.Value, least int) (int, error) {
	if v.IsList() {
		return 0, v.Errorf("expected a number; a particular seed belongs in a scenario file")
	}
	n, err := v.Int()
	if err == nil && (n < least || n > MaxTrials) {
		err = v.Errorf("%d is not between %d and %d", n, least, MaxTrials)
	}
	return n, err
}

// Seeds returns a scenario's own seed and n fresh ones. They follow from own
// alone, so every condition and every machine gets the same, and a larger n extends the list.
func Seeds(own string, n int) []string {
	seeds := []string{own}
	for i := range n {
		sum := sha256.Sum256(fmt.Appendf(nil, "%s/%d", own, i+1))
		digits := new(big.Int).SetBytes(sum[:]).Text(62)
		seeds = append(seeds, digits[len(digits)-len(own):])
	}
	return seeds
}
