package viewer

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/ofb-project/ofb/tasks/openfront/archive"
	"github.com/ofb-project/ofb/tasks/openfront/gametest"
)

func TestFlagsExplainThePublishedRuns(t *testing.T) {
	got := map[string]int{}
	for _, path := range gametest.Published(t, "") {
		line := newTimeline(must(archive.Read(path)).Bundle, nil)
		for _, f := range line.Flags {
			if strings.HasPrefix(f.Title, "Fallback") {
				got["fallbacks of the "+string(f.Party)]++
			} else if f.Party == byHarness || strings.HasPrefix(f.Title, "Held") {
				got[f.Title] += f.To - f.From + 1
			}
		}
	}
	if diff := cmp.Diff(map[string]int{"fallbacks of the provider": 11, "Held behind its own alliances": 597}, got); diff != "" {
		t.Error(diff)
	}
}
