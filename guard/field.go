package guard

import (
	"encoding/json"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/ofb-project/ofb/record"
)

// Type is what a field holds, under its name in JSON Schema.
type Type string

// The types. An Object is passed on unread.
const (
	String  Type = "string"
	Number  Type = "number"
	Integer Type = "integer"
	Boolean Type = "boolean"
	Object  Type = "object"
)

var typeWords = map[Type]string{String: "one string", Number: "one number", Integer: "a whole number", Boolean: "true or false"}

// Field is one key of the object that an agent is asked for.
type Field struct {
	Name     string
	Type     Type
	Required bool
	// Spell, if set, returns a String as the task spells it, or as given if the task has no such word.
	Spell func(given string) (string, error)
	// Join, if set, lets a String come as a list of its parts, and goes between them.
	Join string
	// NoteLength, if set, makes the field a note of that many characters. A note
	// decides nothing, so none is ever the cause of a refusal.
	NoteLength int
	// Optional lets a note be left out without a repair.
	Optional bool
}

// read returns the field's value, or nil if it is left empty.
func (f Field) read(v gjson.Result, repairs *record.Repairs) (any, error) {
	switch {
	case v.Type == gjson.Null:
		return nil, nil
	case f.NoteLength > 0:
		return f.note(v, repairs), nil
	case f.Type == Object:
		return json.RawMessage(v.Raw), nil
	case v.IsArray():
		return f.list(v.Array(), repairs)
	case f.Type != String && v.Type == gjson.String || f.Type == String && v.Type != gjson.String:
		repairs.Add(record.ValueType)
	}
	if !f.Required && v.Type == gjson.String && (v.Str == "" || slices.Contains([]string{"null", "none", "n/a"}, strings.ToLower(v.Str))) {
		if v.Str != "" {
			repairs.Add(record.ValueType)
		}
		return nil, nil
	}
	return f.scalar(v, repairs)
}

func (f Field) scalar(v gjson.Result, repairs *record.Repairs) (any, error) {
	text := strings.ToLower(strings.TrimSpace(v.String()))
	switch f.Type {
	case String:
		if v.Type == gjson.String || v.Type == gjson.Number {
			return f.spell(v.String(), repairs)
		}
	case Boolean:
		if text == "true" || text == "false" {
			return text == "true", nil
		}
	default:
		n, err := strconv.ParseFloat(text, 64)
		if err == nil && json.Valid([]byte(text)) && (f.Type == Number || n == math.Trunc(n) && math.Abs(n) <= math.MaxInt32) {
			return n, nil
		}
	}
	return nil, Refuse(record.InvalidShape, "%s must be %s, not %.40s.", f.Name, typeWords[f.Type], v.Raw)
}

func (f Field) spell(given string, repairs *record.Repairs) (string, error) {
	if f.Spell == nil {
		return given, nil
	}
	spelled, err := f.Spell(given)
	if spelled != given {
		repairs.Add(record.ValueSpelling)
	}
	return spelled, err
}

func (f Field) list(items []gjson.Result, repairs *record.Repairs) (any, error) {
	repairs.Add(record.ValueType)
	var parts []string
	for _, item := range items {
		if item.Type != gjson.String && item.Type != gjson.Number || len(items) > 1 && f.Join == "" {
			return nil, Refuse(record.InvalidShape, "%s must be %s, not a list.", f.Name, typeWords[f.Type])
		}
		parts = append(parts, item.String())
	}
	if len(parts) == 0 {
		return nil, nil
	}
	text, _ := json.Marshal(strings.Join(parts, f.Join)) // strings always marshal
	return f.read(gjson.ParseBytes(text), repairs)
}

func (f Field) note(v gjson.Result, repairs *record.Repairs) string {
	if v.Type != gjson.String {
		repairs.Add(record.ValueType)
	}
	note := []rune(v.String())
	if len(note) > f.NoteLength {
		repairs.Add(record.LongNote)
	}
	return string(note[:min(len(note), f.NoteLength)])
}
