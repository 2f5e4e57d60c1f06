// Package yamlfile reads settings that people write. It refuses what it does
// not know, and each error names the file, the line and a likely fix.
package yamlfile

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
	"go.yaml.in/yaml/v3"

	"github.com/ofb-project/ofb/internal/errkind"
)

// Value is a part of a file that has not been interpreted yet.
type Value struct {
	file, key string
	line      int
	node      *yaml.Node
}

// Parse reads the one document in text. Errors call it file.
func Parse(file, text string) (Value, error) {
	var found []*yaml.Node
	for decoder := yaml.NewDecoder(strings.NewReader(text)); ; {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return Value{}, syntaxError(file, err)
		}
		if root := document.Content[0]; root.Tag != "!!null" {
			found = append(found, root)
		}
	}
	switch len(found) {
	case 0:
		return Value{}, errkind.Errorf(errkind.ErrInput, "%s is empty", file)
	case 1:
		return Value{file: file, line: found[0].Line, node: found[0]}, nil
	}
	return Value{}, Value{file: file, line: found[1].Line}.Errorf("a second document begins: give it a file of its own")
}

func syntaxError(file string, err error) error {
	if several, ok := errors.AsType[*yaml.TypeError](err); ok {
		err = errors.New(several.Errors[0])
	}
	problem := strings.TrimPrefix(err.Error(), "yaml: ")
	if strings.Contains(problem, "cannot start any token") {
		problem += " (indent with spaces, not tabs, and quote a value that begins with @ or `)"
	} else if strings.Contains(problem, "mapping values are not allowed") {
		problem += " (check the indentation, and that a plain space follows each colon here and on the line above)"
	}
	return errkind.Errorf(errkind.ErrInput, "%s, %s", file, problem)
}

// Place names the file and the line.
func (v Value) Place() string { return fmt.Sprintf("%s, line %d", v.file, v.line) }

// Errorf returns an input error about v.
func (v Value) Errorf(format string, args ...any) error {
	prefix := v.Place() + ": "
	if v.key != "" {
		prefix += v.key + ": "
	}
	return errkind.Errorf(errkind.ErrInput, "%s%w", prefix, fmt.Errorf(format, args...))
}

func (v Value) child(key string, line int, node *yaml.Node) Value {
	if node.Kind == yaml.AliasNode {
		node = node.Alias
	}
	return Value{v.file, key, line, node}
}

// Field is one key of a mapping.
type Field struct {
	Name string
	Value
}

// Fields lists a mapping in the file's order, and refuses a key that is not known.
func (v Value) Fields(known []string) ([]Field, error) {
	if v.node.Kind != yaml.MappingNode {
		return nil, v.Errorf("expected lines of the form `key: value`, with keys among %s", strings.Join(known, ", "))
	}
	var nodes map[string]yaml.Node // the library merges `<<` and finds a key given twice
	if err := v.node.Decode(&nodes); err != nil {
		return nil, syntaxError(v.file, err)
	}
	lines := map[string]int{}
	for pair := range slices.Chunk(v.node.Content, 2) {
		lines[pair[0].Value] = pair[0].Line
	}
	var fields []Field
	for name, node := range nodes {
		line, ok := lines[name]
		if !ok {
			line = node.Line
		}
		fields = append(fields, Field{name, v.child(strings.TrimPrefix(v.key+"."+name, "."), line, &node)})
	}
	slices.SortFunc(fields, func(a, b Field) int {
		if a.line != b.line {
			return a.line - b.line
		}
		return strings.Compare(a.Name, b.Name)
	})
	for _, f := range fields {
		if !slices.Contains(known, f.Name) {
			return nil, Value{file: v.file, line: f.line}.Errorf("unknown key %.60q%s", f.key, Suggest(f.Name, known))
		}
	}
	return fields, nil
}

// Items lists a sequence. Anything else is a list of one, and nothing at all a list of none.
func (v Value) Items() []Value {
	if v.Empty() {
		return nil
	}
	if !v.IsList() {
		return []Value{v}
	}
	items := make([]Value, len(v.node.Content))
	for i, node := range v.node.Content {
		items[i] = v.child(v.key, node.Line, node)
	}
	return items
}

// IsList reports whether v is a sequence.
func (v Value) IsList() bool { return v.node.Kind == yaml.SequenceNode }

// Empty reports whether a key was given no value.
func (v Value) Empty() bool { return v.node.Tag == "!!null" }

// Suggest ends a message about a word that is not one of choices.
func Suggest(word string, choices []string) string {
	word = strings.ToLower(fmt.Sprintf("%.60s", word))
	distance := func(choice string) int { return levenshtein.ComputeDistance(word, strings.ToLower(choice)) }
	nearest := slices.MinFunc(choices, func(a, b string) int { return distance(a) - distance(b) })
	if distance(nearest) <= max(1, len(word)/3) {
		return fmt.Sprintf("; did you mean %q?", nearest)
	}
	return "; choose from " + strings.Join(choices, ", ")
}
