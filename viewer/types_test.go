package viewer

import (
	"encoding/json"
	options "flag"
	"fmt"
	"maps"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"
)

var update = options.Bool("update", false, "write web/types.d.ts anew")

const handWritten = `// Made from the Go types by ` + "`go test ./viewer -run Types -update`" + `. Do not edit.

export type Json = null | boolean | number | string | Json[] | { [key: string]: Json };
export type Party = "model" | "provider" | "game" | "harness";
/** Route is the address after the #. A page's work stops when its signal aborts. */
export interface Route { path: string[]; query: URLSearchParams; signal: AbortSignal }
`

// declarations has a TypeScript type for each struct that the page is sent.
type declarations map[string]string

func (d declarations) name(t reflect.Type) string {
	switch {
	case t == reflect.TypeFor[json.RawMessage]():
		return "Json"
	case t == reflect.TypeFor[party]():
		return "Party"
	case t == reflect.TypeFor[time.Time](), t == reflect.TypeFor[[]byte](), t.Kind() == reflect.String:
		return "string"
	}
	switch t.Kind() {
	case reflect.Bool:
		return "boolean"
	case reflect.Pointer:
		return d.name(t.Elem())
	case reflect.Slice:
		return d.name(t.Elem()) + "[]"
	case reflect.Array:
		return "[" + strings.Join(slices.Repeat([]string{d.name(t.Elem())}, t.Len()), ", ") + "]"
	case reflect.Map:
		return "Record<" + d.name(t.Key()) + ", " + d.name(t.Elem()) + ">"
	case reflect.Struct:
		name := strings.ToUpper(t.Name()[:1]) + t.Name()[1:]
		if d[name] == "" {
			d[name] = "begun" // a type may hold itself
			d[name] = fmt.Sprintf("export type %s = { %s };\n", name, strings.Join(d.fields(t), "; "))
		}
		return name
	}
	return "number"
}

func (d declarations) fields(t reflect.Type) (all []string) {
	for field := range t.Fields() {
		name, option, _ := strings.Cut(field.Tag.Get("json"), ",")
		switch kind := field.Type.Kind(); {
		case field.Anonymous:
			all = append(all, d.fields(field.Type)...)
		case name == "-" || !field.IsExported():
		case option != "":
			all = append(all, name+"?: "+d.name(field.Type))
		// The viewer fills its own lists; those of a record may be nil.
		case kind == reflect.Pointer || kind == reflect.Slice && t.PkgPath() != reflect.TypeFor[row]().PkgPath() && field.Type.Elem().Kind() != reflect.Uint8:
			all = append(all, name+": "+d.name(field.Type)+" | null")
		default:
			all = append(all, name+": "+d.name(field.Type))
		}
	}
	return all
}

func TestThePagesTypesAreThoseOfGo(t *testing.T) {
	d := declarations{}
	for _, sent := range []any{listing{}, comparison{}, offline{}} {
		d.name(reflect.TypeOf(sent))
	}
	var want strings.Builder
	want.WriteString(handWritten)
	for _, name := range slices.Sorted(maps.Keys(d)) {
		want.WriteString(d[name])
	}
	if *update {
		if err := os.WriteFile("web/types.d.ts", []byte(want.String()), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if got, _ := os.ReadFile("web/types.d.ts"); string(got) != want.String() {
		t.Error("web/types.d.ts is out of date: run this test with -update")
	}
}
