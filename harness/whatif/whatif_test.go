package whatif

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/ofb-project/ofb/record"
)

var step = record.Step{
	Offer: record.Offer{Menu: []record.Entry{
		{ID: "hold:1", Category: "hold", Slots: []int{1}},
		{ID: "hold:2", Category: "hold", Slots: []int{2}, Intent: json.RawMessage("null")},
		{ID: "a", Slots: []int{1, 2}, Intent: json.RawMessage("{}")},
		{ID: "b", Slots: []int{1}, Intent: json.RawMessage("{}")},
		{ID: "c", Slots: []int{1}, Intent: json.RawMessage("{}")},
	}},
	Plan: &record.Plan{Actions: []record.Action{{ID: "b"}, {ID: "a"}}},
}

func fork(match record.Match, rival float64) record.Bundle {
	match.Board.Standings = []record.Standing{{ID: "me"}, {ID: "rival", TerritoryPercent: rival}}
	return record.Bundle{Run: record.Run{
		Fork: &record.Fork{At: 3}, Spec: record.Spec{Settings: json.RawMessage(`{"minutes":1}`)},
		Setup:  record.Setup{Players: []record.Player{{ID: "me"}, {ID: "rival"}}},
		Result: &record.Result{Match: &match},
	}}
}

func TestEveryEntryIsTriedOnceAndRanked(t *testing.T) {
	all := branches(step.Offer.Menu, step.Plan)
	for i, b := range all {
		// With a it has less land than with b, and so has its rival.
		land := map[string][2]float64{"a": {18, 10}, "b": {20, 40}, "hold:1": {10, 40}}[b.Pick[0]]
		played := fork(record.Match{TerritoryPercent: land[0]}, land[1])
		if b.Pick[0] == "c" {
			played = fork(record.Match{Won: true, WinType: "conquest", TerritoryPercent: 1}, 0)
		}
		if err := all[i].score(played); err != nil {
			t.Fatal(err)
		}
	}
	rank(all)
	var got []string
	for _, b := range all {
		got = append(got, fmt.Sprint(b.Rank, b.Pick, b.Actual))
	}
	want := []string{"1 [c hold:2] false", "2 [a hold:2] false", "3 [b a] true", "3 [b hold:2] false", "5 [hold:1 hold:2] false"}
	if !slices.Equal(got, want) {
		t.Errorf("%q", got)
	}
}

func TestAHoldMayBeNamedAsRankingsPrintIt(t *testing.T) {
	for given, want := range map[string]string{"hold": "hold:1 hold:2", "hold a": "hold:1 a", "b hold": "b hold:2"} {
		if got, err := Pair(step.Offer.Menu, strings.Fields(given)...); err != nil || strings.Join(got, " ") != want {
			t.Errorf("%s: got %q, %v", given, got, err)
		}
	}
}
