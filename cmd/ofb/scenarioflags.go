package main

import (
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/pflag"

	"github.com/ofb-project/ofb/internal/yamlfile"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks/openfront/scenario"
)

// scenarioFlags say which match is played.
type scenarioFlags struct {
	name, seed string
	// file is set by apply. Its Locate adds the line to what the game finds wrong.
	file scenario.File
}

func (f *scenarioFlags) add(fs *pflag.FlagSet) {
	fs.StringVar(&f.name, "scenario", "", "`NAME` of a built-in scenario, or a scenario file (default japan, or practice without a game)")
	fs.StringVar(&f.seed, "seed", "", "play the scenario under another game `ID`: 8 letters or digits")
}

// apply needs spec.Where.
func (f *scenarioFlags) apply(spec *record.Spec) (err error) {
	name := "japan"
	if spec.Where == "" {
		name = "practice"
	}
	if f.file, err = loadScenario(cmp.Or(f.name, name), ""); err != nil {
		return err
	}
	return setScenario(spec, f.file.WithSeed(cmp.Or(f.seed, f.file.Seed)))
}

// setScenario needs spec.Where.
func setScenario(spec *record.Spec, s scenario.Scenario) error {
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

// loadScenario returns the built-in scenario of that name, or reads the file, whose path starts from dir.
func loadScenario(name, dir string) (scenario.File, error) {
	if s, ok := scenario.Builtin(name); ok {
		return scenario.File{Scenario: s}, nil
	}
	path := pathFrom(dir, name)
	if !meansFile(name, path) {
		var names []string
		for _, s := range scenario.Builtins() {
			names = append(names, s.Name)
		}
		return scenario.File{}, record.Errorf(record.ErrInput, "no scenario or file is called %q%s", name, yamlfile.Suggest(name, names))
	}
	text, err := readText(path)
	if err != nil {
		return scenario.File{}, err
	}
	return scenario.Parse(path, text)
}

// meansFile tells a path, which may be wrong, from a misspelt built-in name.
func meansFile(name, path string) bool {
	_, err := os.Stat(path)
	return err == nil || strings.ContainsAny(name, `./\`)
}

// pathFrom resolves a path that a file in dir names.
func pathFrom(dir, path string) string {
	if path = expandHome(path); filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}
