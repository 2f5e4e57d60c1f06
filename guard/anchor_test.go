package guard_test

import (
	"cmp"
	"errors"
	"testing"

	"github.com/ofb-project/ofb/guard"
)

func TestWordsIgnoreWhatPeopleDoNotMean(t *testing.T) {
	for text, want := range map[string]string{
		"  “Gödel’s\u00a0 PROOF”\u200b ": "godel s proof",
		"Go\u0308del, Straße, Łódź":      "godel strasse lodz",
		"Ｇｏ 1.26: C++ and C#.":           "go 1.26 c++ and c#",
		"Rustで地下鉄":                       "rust で 地 下 鉄",
		"नेपाली कथा":                     "नेपाली कथा",
	} {
		if got := guard.Words(text).String(); got != want {
			t.Errorf("Words(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestAnchor(t *testing.T) {
	anchor := guard.Anchor{Said: guard.Words("Water the fern in the hall, and tell me the time"), Ask: guard.Words("the fern in the hall")}
	for declared, want := range map[string]string{
		"the Fern in the hall": "", "“HALL FERN”": "",
		"the cactus": guard.NotSaid, "fer": guard.NotSaid,
		"the time": guard.OutsideAsk, "fern hall and tell": guard.OutsideAsk,
		"the": guard.LeftOut, "fern": guard.LeftOut, "": guard.LeftOut,
	} {
		got := ""
		err := cmp.Or(anchor.CheckSaid(declared), anchor.CheckAsked(declared), guard.CheckCovers("plant", declared, guard.Words("fern hall")))
		if refusal, ok := errors.AsType[*guard.Refusal](err); ok {
			got = refusal.Code
		}
		if got != want {
			t.Errorf("%q gave %q, want %q", declared, got, want)
		}
	}
}
