package scenario

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/ofb-project/ofb/record"
)

func TestEveryBuiltinReadsBackFromItsFile(t *testing.T) {
	for _, want := range append(Builtins(), Twelve()[0].WithSeed("00123456")) {
		text, err := want.YAML()
		if err != nil {
			t.Fatal(err)
		}
		got, err := Parse("any.yaml", text)
		if diff := cmp.Diff(want, got.Scenario); err != nil || diff != "" {
			t.Errorf("%s: %v\n%s", want.Name, err, diff)
		}
	}
}

func TestAFileMeansWhatWasTyped(t *testing.T) {
	for _, seed := range []string{"00123456", "12345678", "1234e567", "0x123456", "Infinity"} {
		want := Defaults()
		want.Name, want.Map, want.Seed, want.Spawn = "mine", "Four Islands", seed, &Point{10, 20}
		want.Difficulty, want.Bots, want.Troops.WeakerOnly, want.Troops.MinForce = "Hard", 10, false, 0.5
		got, err := Parse("some/mine.yaml", "---\nmap: Four Islands # mine\nseed: "+seed+
			"\nspawn: [10, 20]\ndifficulty: hard\nbots: 010\ntroops: {weaker_only: No, min_force: '.5'}\n---\n")
		if diff := cmp.Diff(want, got.Scenario); err != nil || diff != "" {
			t.Errorf("%s: %v\n%s", seed, err, diff)
		}
	}
}

func TestABadFileNamesItsLineAndAFix(t *testing.T) {
	for text, want := range map[string]string{
		"":                                     "s.yaml is empty",
		"bots: 1":                              "s.yaml: map: is missing",
		"map: Japan\ndifficlty: Hard":          `line 2: unknown key "difficlty"; did you mean "difficulty"?`,
		"map: Japan\ntimer: 5":                 `line 2: unknown key "timer"; choose from name, map,`,
		"map: Japan\ntroops:\n  min_forse: 1":  `line 3: unknown key "troops.min_forse"; did you mean "min_force"?`,
		"map: Japan\n\nseed: 42":               `line 3: seed: "42" is not 8 letters or digits`,
		"map: Japan\ntroops:\n  min_force: 20": "line 3: troops.min_force: 20 is not between 0 and 1",
		"map: Japan\nbots: 1\nbots: 2":         `line 3: mapping key "bots" already defined at line 2`,
		"map: Japan\nbots:":                    "line 2: bots: has no value",
		"map: Japan\nbots: 2.5":                `line 2: bots: "2.5" is not a plain whole number`,
		"map: Japan\nstarting_gold: 1.000":     `line 2: starting_gold: "1.000" is not a plain whole number`,
		"map: Japan\nstarting_gold: 1,000":     `line 2: starting_gold: "1,000" is not a number`,
		"map: Japan\nspawn:\n  x: 5":           "line 2: spawn: needs both x and y",
		"map: Japan\nspawn: Kanto":             "line 2: spawn: expected lines of the form",
		"map: Japan\ntroops:\n\tmin_force: 1":  "line 3: found character that cannot start any token (indent with spaces",
		"map: Japan\n---\nmap: World":          "line 3: a second document",
		"map: [Japan, World]":                  "line 1: map: expected a single value",
		"map:Japan":                            "line 1: expected lines of the form `key: value`",
	} {
		if _, err := Parse("s.yaml", text); !errors.Is(err, record.ErrInput) || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func TestWhatTheGameRefusesIsLocated(t *testing.T) {
	f, err := Parse("s.yaml", "map: Japan\nspawn:\n  x: 0\n  y: 0\n")
	if err != nil {
		t.Fatal(err)
	}
	if got := f.Locate(fmt.Errorf("game: %w", &FieldError{"spawn", "is in water"})); got.Error() != "s.yaml, line 2: spawn: is in water" {
		t.Errorf("got %v", got)
	}
}

func FuzzParse(f *testing.F) {
	f.Add("map: &a Japan\nname: *a\nspawn: [1, 2]\ntroops: {<<: {min_force: 1}}\nopponents: [a]")
	f.Fuzz(func(t *testing.T, text string) {
		if file, err := Parse("s.yaml", text); err == nil && file.Validate() != nil || err != nil && !errors.Is(err, record.ErrInput) {
			t.Errorf("%q: %v", text, err)
		}
	})
}
