package suite

import (
	"errors"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks"
)

func TestConditionsMayShareSettingsByAnchor(t *testing.T) {
	s, err := Parse("dir/mine.yml", "scenarios: japan\nconditions:\n  - &m {model: a, trials: 2}\n  - <<: *m\n    mode: visual\n")
	if err != nil {
		t.Fatal(err)
	}
	second := s.Conditions[1]
	if s.Name != "mine" || len(s.Scenarios) != 1 || second.Trials != 2 || second.Model != "a" || second.Mode != "visual" || second.Place != "dir/mine.yml, line 4" {
		t.Errorf("got %+v", s)
	}
}

func TestABadSuiteNamesItsLine(t *testing.T) {
	for text, want := range map[string]string{
		"scenarios: a\nconditions:\n  - model: a\n    temperature:\n":  "line 4: conditions.temperature: has no value",
		"scenarios: a\nconditions:\n  - model: a\n    timeout: soon\n": `line 4: conditions.timeout: "soon": use a time`,
		"scenarios: a\nsite: https://example.com":                      `line 2: unknown key "site"`,
		"trials: 2":                                "a suite needs `scenarios`",
		"scenario: [a]":                            `line 1: unknown key "scenario"; did you mean "scenarios"?`,
		"scenarios: a\ntrials: 0":                  "line 2: trials: 0 is not between 1 and",
		"scenarios: a\nseats: 9":                   "line 2: seats: a shared match has 2 to 8 seats",
		"scenarios: a\nseeds: [ABCDEFGH]":          "line 2: seeds: expected a number",
		"scenarios: a\nconditions:\n  - mdel: x\n": `line 3: unknown key "conditions.mdel"; did you mean "model"?`,
	} {
		if _, err := Parse("s.yaml", text); !errors.Is(err, record.ErrInput) || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func TestFreshSeedsAreValidDistinctAndExtendTheList(t *testing.T) {
	seeds := Seeds("JAPAN01A", 500)
	valid := regexp.MustCompile(`^[A-Za-z0-9]{8}$`)
	if slices.ContainsFunc(seeds, func(s string) bool { return !valid.MatchString(s) }) || len(slices.Compact(slices.Sorted(slices.Values(seeds)))) != 501 {
		t.Errorf("got %v", seeds)
	}
	if few := Seeds("JAPAN01A", 2); !slices.Equal(few, seeds[:3]) || few[0] != "JAPAN01A" || Seeds("JAPAN01B", 1)[1] == few[1] {
		t.Errorf("got %v, then %v", few, seeds[:3])
	}
}

func TestTheCommandsAgentJoinsATournament(t *testing.T) {
	s, err := Load("versus", tasks.Kind{})
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		flags  Condition
		joined []Condition
	}{
		{Condition{}, nil},
		{Condition{Agent: "greedy"}, nil},
		{Condition{Model: "m", Provider: "p", Name: "mine"}, []Condition{{Model: "m", Provider: "p", Name: "mine"}}},
		{Condition{Agent: "exec:x"}, []Condition{{Agent: "exec:x"}}},
	} {
		if got, err := s.Fill(c.flags); err != nil || !reflect.DeepEqual(got, slices.Concat(s.Conditions, c.joined)) {
			t.Errorf("%+v gives %+v, %v", c.flags, got, err)
		}
	}
}
