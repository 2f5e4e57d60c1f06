package main

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"github.com/ofb-project/ofb/verify"
)

var (
	fieldCases = flag.Int("fields", 40, "change this many fields of an evaluation; 0 changes one of every path in every run")
	fieldSeed  = flag.Uint64("fields-seed", 1, "the seed that chooses the fields and their changes")
)

// unprovable reads the fields that the docs say cannot be proved.
func unprovable(t *testing.T) []string {
	page, err := os.ReadFile("../../docs/verification.md")
	_, section, _ := strings.Cut(string(page), "### What cannot be proved")
	section, _, _ = strings.Cut(section, "\n#")
	if err != nil || !strings.Contains(section, verify.Unprovable) {
		t.Fatalf("the docs do not say what the command says (%v)", err)
	}
	var fields []string
	for _, match := range regexp.MustCompile("`([a-z_]+\\.[a-z_]+)`").FindAllStringSubmatch(section, -1) {
		fields = append(fields, match[1])
	}
	return fields
}

var (
	indices   = regexp.MustCompile(`\.\d+\b`)
	runOf     = regexp.MustCompile(`^runs\.(\d+)`)
	attemptOf = regexp.MustCompile(`^.*\.attempts\.\d+`)
)

// fieldsOf groups a bundle's fields by their path without indices, apart for each run and each kind of attempt.
func fieldsOf(bundle string) map[string][]string {
	fields := map[string][]string{}
	leaves("", gjson.Parse(bundle), func(path string, _ gjson.Result) {
		kind := runOf.FindString(path) + " " + indices.ReplaceAllString(path, "")
		if attempt := attemptOf.FindString(path); attempt != "" {
			kind += " " + gjson.Get(bundle, attempt+".fault.party").Str
		}
		fields[kind] = append(fields[kind], path)
	})
	return fields
}

// changed returns the bundle with a field removed, or given another value.
func changed(t *testing.T, bundle, path string, draw *rand.Rand) (forged, how string) {
	value := gjson.Get(bundle, path)
	others := []any{!value.Bool()}
	switch value.Type {
	case gjson.Number:
		others = []any{value.Num + 1, value.Num - 1, 2*value.Num + 1}
	case gjson.String:
		at := draw.IntN(len(value.Str) + 1)
		others = []any{value.Str + "1", value.Str[:at] + "0" + value.Str[at:]}
	}
	other := others[draw.IntN(len(others))]
	forged, err := sjson.Set(bundle, path, other)
	if how = fmt.Sprintf("%.60s made %.60v", value.Raw, fmt.Sprint(other)); draw.IntN(5) == 0 {
		forged, err = sjson.Delete(bundle, path)
		how = "removed"
	}
	if err != nil {
		t.Fatal(err)
	}
	return forged, how
}

// tryCommand runs a command that may say no.
func tryCommand(t *testing.T, env []string, args ...string) (stdout string, ok bool) {
	code, out, log := inProcess(env, args)
	if code == exitFault {
		t.Fatalf("ofb %q met a fault: %s", args, log)
	}
	return out, code == exitOK
}

// importedReport is the report of a bundle in a store of its own, whatever its import said.
func importedReport(t *testing.T, bundle string) string {
	env := evalEnv(t)
	tryCommand(t, env, "import", saved(t, bundle))
	report, _ := tryCommand(t, env, "report", "honest", "--json")
	return report
}

func TestAnyChangedFieldFailsOrIsHarmlessOrIsListed(t *testing.T) {
	t.Parallel()
	bundle, listed, draw := honestBundle(t), unprovable(t), rand.New(rand.NewPCG(*fieldSeed, 0))
	fields, report := fieldsOf(bundle), importedReport(t, bundle)
	kinds := slices.Sorted(maps.Keys(fields))
	draw.Shuffle(len(kinds), func(i, j int) { kinds[i], kinds[j] = kinds[j], kinds[i] })
	if *fieldCases > 0 {
		kinds = kinds[:min(len(kinds), *fieldCases)]
	}
	counts := map[string]int{}
	for _, kind := range kinds {
		path := fields[kind][draw.IntN(len(fields[kind]))]
		t.Run(path, func(t *testing.T) {
			forged, how := changed(t, bundle, path, draw)
			if importedReport(t, forged) == report {
				counts["the same report"]++
				return
			}
			if run := runOf.FindStringSubmatch(path); run != nil { // the others are known to verify
				n, _ := strconv.Atoi(run[1])
				forged = only(t, forged, n).text
			}
			out, ok := tryCommand(t, nil, "verify", "--json", "--driver", "cdp", saved(t, forged))
			i := slices.IndexFunc(listed, func(field string) bool { return strings.HasSuffix(indices.ReplaceAllString(path, ""), "."+field) })
			switch {
			case !ok:
				counts["verify fails"]++
			case gjson.Get(out, "unchecked.#").Int() > 0:
				counts["partly verified"]++
			case i >= 0:
				counts["listed: "+listed[i]]++
			default:
				t.Errorf("%s changes the report, and verifies", how)
			}
		})
	}
	t.Logf("%d of %d fields: %v", len(kinds), len(fields), counts)
	if counts["verify fails"] == 0 || counts["the same report"] == 0 {
		t.Error("these cases show nothing")
	}
}
