package archive

import (
	"errors"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks/openfront/gametest"
)

func publishedBundles(t *testing.T) []record.Bundle {
	t.Helper()
	var bundles []record.Bundle
	for _, path := range gametest.Published(t, "") {
		data, err := Load(path)
		if err != nil {
			t.Fatal(err)
		}
		b, _, err := fromPublished(data)
		if err != nil {
			t.Fatalf("%s: %v", path, err)
		}
		bundles = append(bundles, b)
	}
	return bundles
}

func TestPublishedRunsKeepTheirFigures(t *testing.T) {
	got := map[string]int{}
	for _, b := range publishedBundles(t) {
		m := b.Run.Result.Match
		if m.Won {
			got[m.WinType]++
		}
		got["decisions"] += b.Run.Totals.Decisions
		got["fallbacks"] += b.Run.Totals.Fallbacks
		for _, step := range b.Steps {
			for _, a := range step.Attempts {
				if a.Fault != nil {
					got[string(a.Fault.Party)+" "+a.Fault.Code]++
				}
			}
		}
		checkHashes(t, b)
		if p := b.Run.Setup.Players; len(p) != 4 || p[0].ID != "7skzti8f" || p[1].ID != "mx6susv9" || p[3].ID != "jld9qemv" {
			t.Errorf("%s: players %v are not in engine order", b.Run.ID, p)
		}
	}
	want := map[string]int{
		"conquest": 7, "timer": 10, "decisions": 2099, "fallbacks": 11,
		"agent conflicting_action_ids": 12, "service rate_limited": 23,
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

// checkHashes wants each hash with the step that it belongs to, from the first turn's to the final one.
func checkHashes(t *testing.T, b record.Bundle) {
	t.Helper()
	var hashes []record.Hash
	for _, step := range b.Steps {
		for _, h := range step.Outcome.Hashes {
			if h.Turn >= step.Outcome.Tick || (h.Turn < step.Offer.Tick && step.Index > 0) {
				t.Errorf("%s: step %d has the hash of turn %d", b.Run.ID, step.Index, h.Turn)
			}
		}
		hashes = append(hashes, step.Outcome.Hashes...)
	}
	m := b.Run.Result.Match
	if hashes[0] != (record.Hash{Value: 67503080743751}) || hashes[len(hashes)-1] != (record.Hash{Turn: m.Ticks - 1, Value: m.FinalHash}) {
		t.Errorf("%s: hashes run from %v to %v", b.Run.ID, hashes[0], hashes[len(hashes)-1])
	}
}

func TestPublishedRunThatCannotBeReadSaysWhy(t *testing.T) {
	for data, cause := range map[string]string{
		`{"schemaVersion":1,"replay":{}}`:                                                "schemaVersion is 1",
		`{"schemaVersion":2,"replay":{},"scenario":{"id":"japan-v4"}}`:                   `"japan-v4"`,
		`{"schemaVersion":2,"replay":{},"scenario":{"id":"japan-v5","seed":"JAPAN01A"}}`: "needs a runId",
	} {
		if _, _, err := fromPublished([]byte(data)); !errors.Is(err, record.ErrInput) || !strings.Contains(err.Error(), cause) {
			t.Errorf("%s: got %v, want an input error that says %s", data, err, cause)
		}
	}
}
