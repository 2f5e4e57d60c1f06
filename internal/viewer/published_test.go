package viewer

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/ofb-project/ofb/tasks/openfront/archive"
)

func TestFlagsExplainThePublishedDeepSeekRuns(t *testing.T) {
	paths, _ := filepath.Glob("../../../shared/published-runs/deepseek-v4-flash/*.json.gz")
	if len(paths) == 0 {
		t.Skip("the published runs are not in ../shared/published-runs")
	}
	fallbacks := map[party]int{}
	var held holds
	for _, path := range paths {
		line := newTimeline(must(archive.Read(path)).Bundle)
		for _, f := range line.Flags {
			if strings.HasPrefix(f.Title, "Fallback") {
				fallbacks[f.Party]++
			}
		}
		if strings.HasPrefix(line.Run.ID, "8d43865f") {
			held = line.Holds
		}
	}
	if held.Total != 61 || held.Forced != 54 {
		t.Errorf("8d43865f: %+v, want 54 of 61 holds forced", held)
	}
	if fallbacks[byProvider] != 11 || len(fallbacks) != 1 {
		t.Errorf("fallbacks: %v, want 11, all the provider's", fallbacks)
	}
}
