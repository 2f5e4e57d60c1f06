package record

import (
	"maps"
	"testing"
)

func TestABoatToEmptyLandCountsAsExpansion(t *testing.T) {
	plan := Plan{Actions: []Action{{ID: "boat:neutral-largest:100"}, {ID: "boat:p2:100"}, {ID: "expand:neutral:25"}}}
	if got := Summarize([]Step{{Plan: &plan}}).Actions; !maps.Equal(got, map[string]int{"expand": 2, "boat": 1}) {
		t.Errorf("actions = %v", got)
	}
}
