package yamlfile

import (
	"math"
	"reflect"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

// Text returns a scalar as it was written, so that a seed such as 00123456 or 1234e567 stays what it is.
func (v Value) Text() (string, error) {
	switch {
	case v.Empty():
		return "", v.Errorf("has no value")
	case v.node.Kind != yaml.ScalarNode:
		return "", v.Errorf("expected a single value")
	}
	return strings.TrimSpace(v.node.Value), nil
}

// Number reads a decimal number, whatever YAML would make of its leading zeros.
func (v Value) Number() (float64, error) {
	text, err := v.Text()
	if err != nil {
		return 0, err
	}
	n, err := strconv.ParseFloat(strings.ReplaceAll(text, "_", ""), 64)
	if err != nil || math.IsNaN(n) || math.IsInf(n, 0) {
		return 0, v.Errorf("%.60q is not a number: write it like 1000 or 0.35, with no unit or comma", text)
	}
	return n, nil
}

// Int reads a whole number.
func (v Value) Int() (int, error) {
	n, err := v.Number()
	// 1.000 is one to some people and a thousand to others.
	if err == nil && (n != math.Trunc(n) || math.Abs(n) > math.MaxInt32 || strings.HasSuffix(v.node.Value, ".000")) {
		err = v.Errorf("%.60q is not a plain whole number of at most %d", v.node.Value, math.MaxInt32)
	}
	return int(n), err
}

// Bool reads true or false, in any of YAML's spellings.
func (v Value) Bool() (bool, error) {
	text, err := v.Text()
	if err != nil {
		return false, err
	}
	switch strings.ToLower(text) {
	case "true", "yes", "on":
		return true, nil
	case "false", "no", "off":
		return false, nil
	}
	return false, v.Errorf("%.60q is not true or false", text)
}

// Decode fills the struct that target points to, by its JSON names, and leaves
// what the file does not mention. It returns each value under its dotted key.
// A list may stand for a nested struct, field by field, as [x, y] does for a point.
// A type that has the Set method of a flag reads itself.
func (v Value) Decode(target any) (map[string]Value, error) {
	seen := map[string]Value{}
	return seen, v.decode(reflect.ValueOf(target).Elem(), seen)
}

func (v Value) decode(to reflect.Value, seen map[string]Value) error {
	if custom, ok := reflect.TypeAssert[interface{ Set(string) error }](to.Addr()); ok {
		text, err := v.Text()
		if err == nil {
			if err = custom.Set(text); err != nil {
				return v.Errorf("%.60q: %w", text, err)
			}
		}
		return err
	}
	switch to.Kind() {
	case reflect.Struct:
		return v.decodeStruct(to, seen)
	case reflect.Pointer:
		if v.Empty() {
			return nil
		}
		to.Set(reflect.New(to.Type().Elem()))
		return v.decode(to.Elem(), seen)
	case reflect.Slice:
		for i, item := range v.Items() {
			to.Set(reflect.Append(to, reflect.Zero(to.Type().Elem())))
			if err := item.decode(to.Index(i), seen); err != nil {
				return err
			}
		}
		return nil
	case reflect.Int:
		return set(to, v.Int)
	case reflect.Float64:
		return set(to, v.Number)
	case reflect.Bool:
		return set(to, v.Bool)
	}
	return set(to, v.Text)
}

func set[T any](to reflect.Value, read func() (T, error)) error {
	value, err := read()
	to.Set(reflect.ValueOf(value).Convert(to.Type()))
	return err
}

func (v Value) decodeStruct(to reflect.Value, seen map[string]Value) (err error) {
	var names []string
	targets := map[string]reflect.Value{}
	for field, value := range to.Fields() {
		if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); name != "-" {
			names, targets[name] = append(names, name), value
		}
	}
	var fields []Field
	if items := v.Items(); v.IsList() && v.key != "" && len(items) == len(names) {
		for i, item := range items {
			item.key += "." + names[i]
			fields = append(fields, Field{names[i], item})
		}
	} else if fields, err = v.Fields(names); err != nil {
		return err
	}
	for _, f := range fields {
		seen[f.key] = f.Value
		if err := f.decode(targets[f.Name], seen); err != nil {
			return err
		}
	}
	return nil
}
