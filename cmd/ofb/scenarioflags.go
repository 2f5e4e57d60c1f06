package main

import (
	"cmp"
	"encoding/json"

	"github.com/spf13/pflag"

	"github.com/ofb-project/ofb/internal/record"
	"github.com/ofb-project/ofb/tasks/openfront/scenario"
)

// scenarioFlags say which match is played.
type scenarioFlags struct{ name, seed string }

func (f *scenarioFlags) add(fs *pflag.FlagSet) {
	fs.StringVar(&f.name, "scenario", "", "`NAME` of a built-in scenario, or a scenario file (default japan, or practice without a game)")
	fs.StringVar(&f.seed, "seed", "", "play the scenario under another game `ID`: 8 letters or digits")
}

// apply needs spec.Where.
func (f *scenarioFlags) apply(spec *record.Spec) error {
	name := "japan"
	if spec.Where == "" {
		name = "practice"
	}
	name = cmp.Or(f.name, name)
	s, ok := scenario.Builtin(name)
	if !ok {
		return record.Errorf(record.ErrInput, "unknown scenario %q", name)
	}
	s = s.WithSeed(cmp.Or(f.seed, s.Seed))
	if spec.Where == "" {
		s = s.OnPracticeMap()
	}
	err := s.Validate()
	if err != nil {
		return record.Errorf(record.ErrInput, "%w", err)
	}
	spec.Settings, err = json.Marshal(s)
	return err
}
