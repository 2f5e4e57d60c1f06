package guard_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/ofb-project/ofb/guard"
)

func TestLoops(t *testing.T) {
	// Each action is its own result, and fails if it ends in "!".
	for actions, stuckAt := range map[string]int{
		"a a a a":                         3,
		"a b c a b c a b c a":             9,
		"a! b! c! d! e! f!":               5,
		"x a! b! x c! d! x e! f!":         8,
		"a! b! c! x d! e! f! y g! h! i!":  -1,
		"a b c d e f g h i j k l m n a b": -1,
	} {
		var loops guard.Loops
		got := slices.IndexFunc(strings.Fields(actions), func(a string) bool {
			return loops.Observe(a, a, strings.HasSuffix(a, "!")) != ""
		})
		if got != stuckAt {
			t.Errorf("%q: stuck at %d, want %d", actions, got, stuckAt)
		}
	}
}

func TestTheSameActionWithNewResultsIsNoLoop(t *testing.T) {
	var loops guard.Loops
	for page := range strings.FieldsSeq("1 2 3 4 5 6") {
		if why := loops.Observe("next", page, false); why != "" {
			t.Fatal(why)
		}
	}
}
