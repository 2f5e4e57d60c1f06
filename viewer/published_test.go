package viewer

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/ofb-project/ofb/tasks/openfront/archive"
	"github.com/ofb-project/ofb/tasks/openfront/gametest"
)

func TestFlagsExplainThePublishedDeepSeekRuns(t *testing.T) {
	fallbacks := map[party]int{}
	var held holds
	for _, path := range gametest.Published(t, "") {
		if !strings.Contains(filepath.Dir(path), "deepseek") {
			continue
		}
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
