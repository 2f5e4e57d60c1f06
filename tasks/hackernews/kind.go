package hackernews

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/ofb-project/ofb/internal/secret"
	"github.com/ofb-project/ofb/login"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/record/store"
	"github.com/ofb-project/ofb/tasks"
	"github.com/ofb-project/ofb/tasks/hackernews/target"
)

// Kind registers the task. A real site's account comes from getenv, and its ledger and session are kept in data.
// A request is played only once: ranks shift, so the second time could vote for a second story.
func Kind(data *store.Folder, getenv func(string) string) tasks.Kind {
	return tasks.Kind{
		Name: Name, Tools: true, Once: true, Scenario: scenario,
		Decisions: func(record.Spec) int { return typicalCalls },
		New: func(_ context.Context, spec record.Spec) (tasks.Task, error) {
			return New(spec, data, login.FromEnv(getenv, "HN"), login.SessionDir(data.Dir))
		},
	}
}

// scenario makes a suite's request one that is played on a fresh practice site: no suite can name another.
func scenario(request, _ string, _ record.Machine) (tasks.Scenario, error) {
	parsed, err := target.Parse(request, "")
	if err == nil && parsed.Problem != "" {
		err = record.BadInput("%.80q names no single story: give words of its title, or its rank; in YAML, quote a request that has a #", request)
	}
	name := fmt.Sprintf("%.200s", secret.Unmistakable().Redact(request))
	return tasks.Scenario{Name: name, Settings: func(string) (json.RawMessage, error) { return Settings{Request: request, Fresh: true}.JSON(), nil }}, err
}

// typicalCalls is about how many model calls a request takes.
const typicalCalls = 6
