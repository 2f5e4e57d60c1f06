// Package suite reads the file that says what an evaluation plays.
package suite

import (
	"crypto/sha256"
	"fmt"
	"math/big"
	"path/filepath"
	"strings"

	"github.com/ofb-project/ofb/internal/yamlfile"
)

// MaxTrials is the most that one command may ask for.
const MaxTrials = 100_000

// Suite is conditions × scenarios × seeds × trials.
type Suite struct {
	Name string
	// Scenarios are names or paths, for the caller to resolve.
	Scenarios []yamlfile.Value
	// Seeds is the number of fresh seeds beside each scenario's own.
	Seeds, Trials int
	Conditions    []Condition
}

// Condition is one player in one configuration.
type Condition struct {
	Name string
	// Trials is 0 unless the condition has a number of its own.
	Trials int
	// Settings are for the caller to interpret.
	Settings []yamlfile.Field
	// Place is the file and line, for errors.
	Place string
}

// Parse reads the text of a suite file. settings lists the keys that a condition may have beside name and trials.
func Parse(path, text string, settings []string) (Suite, error) {
	root, err := yamlfile.Parse(path, text)
	if err != nil {
		return Suite{}, err
	}
	fields, err := root.Fields([]string{"name", "scenarios", "seeds", "trials", "conditions"})
	if err != nil {
		return Suite{}, err
	}
	s := Suite{Name: strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)), Trials: 1}
	for _, f := range fields {
		switch f.Name {
		case "name":
			s.Name, err = f.Text()
		case "scenarios":
			s.Scenarios = f.Items()
		case "seeds":
			s.Seeds, err = number(f.Value, 0)
		case "trials":
			s.Trials, err = number(f.Value, 1)
		case "conditions":
			s.Conditions, err = conditions(f.Items(), settings)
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

func conditions(items []yamlfile.Value, settings []string) ([]Condition, error) {
	all := make([]Condition, len(items))
	for i, item := range items {
		fields, err := item.Fields(append([]string{"name", "trials"}, settings...))
		if err != nil {
			return nil, err
		}
		c := &all[i]
		c.Place = item.Place()
		for _, f := range fields {
			switch f.Name {
			case "name":
				c.Name, err = f.Text()
			case "trials":
				c.Trials, err = number(f.Value, 1)
			default:
				c.Settings = append(c.Settings, f)
			}
			if err != nil {
				return nil, err
			}
		}
	}
	return all, nil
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
