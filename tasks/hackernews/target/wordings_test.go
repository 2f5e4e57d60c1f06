package target_test

import (
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/ofb-project/ofb/guard"
	"github.com/ofb-project/ofb/tasks/hackernews/practice"
	"github.com/ofb-project/ofb/tasks/hackernews/target"
)

// spans returns nothing, and each run of up to so many words of a request.
func spans(request string, longest int) []string {
	all, words := []string{""}, guard.Words(request)
	for i := range words {
		for j := i + 1; j <= min(len(words), i+longest); j++ {
			all = append(all, words[i:j].String())
		}
	}
	return all
}

// declareAll tries each span of a request as the title with each as the position, and returns the readings that pass.
func declareAll(r target.Request, request string) (passed map[*target.Target]bool, tried int) {
	if !r.Votes() {
		return nil, 0
	}
	passed, given := map[*target.Target]bool{}, r.Readings[0].Parts
	positions := spans(request, 2)
	for _, title := range spans(request, 12) {
		for _, position := range positions {
			tried++
			if reading, err := r.Check(target.Parts{Title: title, Position: position, Unvoted: given.Unvoted, Listing: given.Listing}); err == nil {
				passed[reading] = true
			}
		}
	}
	return passed, tried
}

// A model wrote the wordings, and gave each the ID of its story or "none", without seeing this package.
func TestNoDeclarationMisplacesAVote(t *testing.T) {
	file, err := os.ReadFile("../testdata/wordings.tsv")
	if err != nil {
		t.Fatal(err)
	}
	site, stories := practiceSite(), practice.Stories()
	vote := func(readings ...*target.Target) string {
		if found := ranks(readings, site); len(found) == 1 && site[found[0]-1].Open {
			return strconv.Itoa(stories[found[0]-1].ID)
		}
		return "none"
	}
	var orders, carried, declarations int
	for _, line := range strings.Split(strings.TrimSpace(string(file)), "\n")[1:] {
		want, request, _ := strings.Cut(line, "\t")
		r := parse(t, request, "")
		got := vote(r.Readings...)
		if want != "none" {
			orders++
		}
		switch {
		case got == "none" && want != "none":
			t.Logf("no vote: %s %v", request, r.Readings)
		case got != want:
			t.Errorf("%q votes for %s, want %s", request, got, want)
		case got != "none":
			carried++
		}
		// Here a declaration is searched for alone, without the other readings that could veto it.
		passed, tried := declareAll(r, request)
		declarations += tried
		for reading := range passed {
			if got := vote(reading); got != "none" && got != want {
				t.Errorf("%q can be declared as %s, which votes for %s", request, reading, got)
			}
		}
	}
	t.Logf("%d of %d orders are carried out; %d declarations were tried", carried, orders, declarations)
	if carried < 81 {
		t.Errorf("only %d of %d orders are carried out", carried, orders)
	}
}
