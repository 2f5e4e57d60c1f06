package guard

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/ofb-project/ofb/record"
)

// ReaderVersion is stored with each run. It rises whenever a reply would be read differently.
const ReaderVersion = 2

// maxDepth bounds the wrappers around an answer, and so the time that reading takes.
const maxDepth = 8

// Form is the object that an agent is asked for. Its methods read that object
// if what the agent said has exactly one reading. Otherwise they return a
// *Refusal. into is a pointer to a struct or a map that holds the fields' types.
type Form []Field

// Read reads a reply: its text and its tool calls or, if it has neither, its reasoning.
func (f Form) Read(reply record.Reply, into any) (record.Repairs, error) {
	r := reader{form: f, repairs: reply.Repairs}
	text := scan(reply.Text)
	r.add(text, 0)
	for _, call := range reply.Calls {
		r.repairs.Add(record.InToolCall)
		r.add(scan(call.Arguments), 0)
	}
	if len(reply.Calls) == 0 && strings.TrimSpace(strings.Join(text.answer, "")) == "" {
		r.repairs.Add(record.InReasoning)
		r.add(scan(strings.Join(text.thoughts, "")+reply.Thoughts), 0)
	}
	err := r.finish(into)
	return r.repairs, err
}

// ReadArguments reads the arguments of a tool call, which may be left out.
func (f Form) ReadArguments(arguments string, into any) (record.Repairs, error) {
	if slices.Contains([]string{"", "null", "[]", `""`, `"{}"`}, strings.TrimSpace(arguments)) {
		arguments = "{}"
	}
	return f.Read(record.Reply{Text: arguments}, into)
}

// Take reads the fields of a protocol that carries a reply, and returns the other keys as that reply.
func (f Form) Take(text string, into any) (record.Reply, error) {
	r := reader{form: f, passOn: true}
	r.add(scan(text), 0)
	err := r.finish(into)
	return record.Reply{Text: "{" + strings.Join(r.rest, ",") + "}", Repairs: r.repairs}, err
}

// reader gathers the readings of one reply.
type reader struct {
	form Form
	// answers are the objects that have a key that marks one, and others the outermost of the rest.
	answers, others []gjson.Result
	// unread is why a part of the reply that may be an answer could not be read.
	unread error
	// rest holds the members that the form lacks, if they are to be passed on.
	passOn  bool
	rest    []string
	repairs record.Repairs
}

func (r *reader) add(s scanned, depth int) {
	r.repairs.Add(slices.Concat(s.repairs, s.surroundings())...)
	broken := keyName(strings.Join(s.broken, ""))
	switch {
	case s.cut:
		r.unread = Refuse(record.InvalidJSON, "The reply ends inside a JSON object or one of its strings. %s", r.form.advice())
	case slices.ContainsFunc(r.form, func(f Field) bool { return r.form.marksAnswer(f) && strings.Contains(broken, keyName(f.Name)) }):
		r.unread = Refuse(record.InvalidJSON, "The reply has an object that is not valid JSON: check its quotes and commas. %s", r.form.advice())
	case s.trailsOff():
		r.unread = Refuse(record.InvalidJSON, "The reply ends in the middle of its reasoning. %s", r.form.advice())
	}
	for _, v := range s.values {
		before := len(r.answers)
		if r.search(v, depth); len(r.answers) == before && v.IsObject() {
			r.others = append(r.others, v)
		}
	}
}

// search looks through wrappers, lists and strings. What an answer holds under an extra key is no second answer.
func (r *reader) search(v gjson.Result, depth int) {
	switch {
	case r.form.answeredBy(v):
		if r.answers = append(r.answers, v); depth > 0 {
			r.repairs.Add(record.Wrapped)
		}
	case v.Type != gjson.JSON && !strings.HasPrefix(strings.TrimSpace(v.Str), "{"):
	case depth >= maxDepth:
		r.unread = Refuse(record.InvalidShape, "The reply is nested too deeply. %s", r.form.advice())
	case v.Type == gjson.String:
		r.add(scan(v.Str), depth+1)
	default:
		for _, inner := range v.ForEach {
			r.search(inner, depth+1)
		}
	}
}

func (r *reader) finish(into any) error {
	switch {
	case r.unread != nil:
		return r.unread
	case len(r.answers)+len(r.others) == 0:
		return Refuse(record.InvalidJSON, "The reply has no JSON object. %s", r.form.advice())
	case len(r.answers) == 0:
		r.answers = r.others // they will do if no field is required
	case len(r.others) > 0:
		r.repairs.Add(record.ExtraText)
	}
	values := map[string]any{}
	for i, answer := range r.answers {
		next, err := r.fields(answer)
		if err != nil {
			return err
		}
		if i > 0 {
			if r.repairs.Add(record.Repeated); slices.ContainsFunc(r.form, func(f Field) bool { return f.differs(values[f.Name], next[f.Name]) }) {
				return Refuse(record.Ambiguous, "The reply has two different answers. %s", r.form.advice())
			}
		}
		maps.Copy(values, next)
	}
	data, _ := json.Marshal(values) // they were read from JSON
	return json.Unmarshal(data, into)
}

// fields reads one object.
func (r *reader) fields(object gjson.Result) (map[string]any, error) {
	values := map[string]any{}
	for key, v := range object.ForEach {
		f, known := r.form.field(key.Str)
		if !known {
			if r.rest = append(r.rest, key.Raw+":"+v.Raw); !r.passOn {
				r.repairs.Add(record.ExtraKey)
			}
			continue
		}
		if key.Str != f.Name {
			r.repairs.Add(record.KeySpelling)
		}
		value, err := f.read(v, &r.repairs)
		if err != nil {
			return nil, err
		}
		if earlier, twice := values[f.Name]; twice {
			if r.repairs.Add(record.Repeated); f.differs(earlier, value) {
				return nil, Refuse(record.Ambiguous, "The reply gives %s twice, with different values. Give it once.", f.Name)
			}
		}
		values[f.Name] = value
	}
	return values, r.complete(values)
}

func (r *reader) complete(values map[string]any) error {
	for _, f := range r.form {
		switch {
		case values[f.Name] != nil:
		case f.Required:
			return Refuse(record.InvalidShape, "%s is missing. %s", f.Name, r.form.advice())
		case f.NoteLength > 0 && !f.Optional:
			r.repairs.Add(record.MissingNote)
		}
	}
	return nil
}

func (f Field) differs(a, b any) bool { return f.NoteLength == 0 && !reflect.DeepEqual(a, b) }

var keyGaps = strings.NewReplacer("_", "", "-", "", " ", "")

func keyName(key string) string { return keyGaps.Replace(strings.ToLower(key)) }

func (f Form) field(key string) (Field, bool) {
	key = keyName(key)
	for _, field := range f {
		if keyName(field.Name) == key {
			return field, true
		}
	}
	return Field{}, false
}

// marksAnswer reports whether an object with field is an answer, and not just something that the agent quotes.
func (f Form) marksAnswer(field Field) bool {
	return field.Required || !slices.ContainsFunc(f, func(other Field) bool { return other.Required })
}

func (f Form) answeredBy(v gjson.Result) bool {
	for key := range v.ForEach {
		if field, known := f.field(key.Str); known && f.marksAnswer(field) {
			return true
		}
	}
	return false
}

func (f Form) advice() string {
	var names []string
	for _, field := range f {
		names = append(names, field.Name)
	}
	return fmt.Sprintf("Send exactly one JSON object, whose keys are: %s.", cmp.Or(strings.Join(names, ", "), "none"))
}
