package scenario

import (
	"encoding/json"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/ofb-project/ofb/internal/textfile"
	"github.com/ofb-project/ofb/internal/yamlfile"
	"github.com/ofb-project/ofb/record"
)

// File is a scenario with where it was read from. A built-in one has no path.
type File struct {
	Scenario
	path   string
	values map[string]yamlfile.Value
}

// Load returns the built-in scenario of that name, or reads the file, whose path starts from dir.
func Load(name, dir string) (File, error) {
	if s, ok := Builtin(name); ok {
		return File{Scenario: s}, nil
	}
	if !textfile.Meant(dir, name) {
		var names []string
		for _, s := range Builtins() {
			names = append(names, s.Name)
		}
		return File{}, record.BadInput("no scenario or file is called %q%s", name, yamlfile.Suggest(name, names))
	}
	path := textfile.From(dir, name)
	text, err := textfile.Read(path)
	if err != nil {
		return File{}, err
	}
	return Parse(path, text)
}

// Parse reads the text of a scenario file. What it leaves out comes from Defaults, and its name from path.
func Parse(path, text string) (File, error) {
	root, err := yamlfile.Parse(path, text)
	if err != nil {
		return File{}, err
	}
	f := File{Scenario: Defaults(), path: path}
	f.Name = strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
	if f.values, err = root.Decode(&f.Scenario); err != nil {
		return File{}, err
	}
	if strings.EqualFold(f.Rules, Published) { // it has other defaults
		name := f.Name
		f.Scenario = Defaults().Under(Published)
		f.Name = name
		_, _ = root.Decode(&f.Scenario) // it has just been decoded
	}
	f.Size, f.Difficulty, f.Rules = spelled(f.Size, Sizes), spelled(f.Difficulty, Difficulties), strings.ToLower(f.Rules)
	_, x := f.values["spawn.x"]
	_, y := f.values["spawn.y"]
	if f.Spawn != nil && (!x || !y) {
		return File{}, f.Locate(&FieldError{"spawn", "needs both x and y; leave it out to have it chosen from the seed"})
	}
	return f, f.Locate(f.Validate())
}

// spelled returns the choice that is word in any case, or else word.
func spelled(word string, choices []string) string {
	if i := slices.IndexFunc(choices, func(choice string) bool { return strings.EqualFold(choice, word) }); i >= 0 {
		return choices[i]
	}
	return word
}

// Locate adds the file and the line to an error about one of f's settings. Other errors stay as they are.
func (f File) Locate(err error) error {
	field, ok := errors.AsType[*FieldError](err)
	if !ok || f.path == "" {
		return err
	}
	place := f.path
	if value, ok := f.values[field.Field]; ok {
		place = value.Place()
	}
	return record.BadInput("%s: %w", place, field)
}

// YAML writes s as a file that Parse reads.
func (s Scenario) YAML() (string, error) {
	// By way of JSON, which is YAML too, for its names and their order.
	data, err := json.Marshal(s)
	if err != nil {
		return "", err
	}
	var document yaml.Node
	if err := yaml.Unmarshal(data, &document); err != nil {
		return "", err
	}
	plain(&document)
	var text strings.Builder
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	err = errors.Join(encoder.Encode(&document), encoder.Close())
	return text.String(), err
}

func plain(node *yaml.Node) {
	node.Style = 0
	if node.Value == "opponents" {
		node.HeadComment = "A check on the roster. Remove it if you change the map, the seed or the rivals."
	}
	for _, child := range node.Content {
		plain(child)
	}
}
