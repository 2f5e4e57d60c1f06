package main

import (
	"slices"

	"github.com/ofb-project/ofb/agents/external"
	"github.com/ofb-project/ofb/agents/model"
	"github.com/ofb-project/ofb/baselines"
	"github.com/ofb-project/ofb/baselines/visual"
	"github.com/ofb-project/ofb/eval/files"
	"github.com/ofb-project/ofb/harness"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks"
	"github.com/ofb-project/ofb/tasks/hackernews"
	"github.com/ofb-project/ofb/tasks/openfront"
	"github.com/ofb-project/ofb/tasks/openfront/position"
	"github.com/ofb-project/ofb/train"
)

// newRegistry is the one list of the tasks and agents that ofb ships.
func newRegistry(a *app) harness.Registry {
	return harness.Registry{
		Tasks: []tasks.Kind{openfront.Kind, visual.Kind, position.Kind, hackernews.Kind(&a.data, a.env)},
		Agents: append(slices.Clone(baselines.Kinds),
			baselines.Human{Say: a.Note, Listen: a.ReadLine}.Kind(),
			baselines.ReplayKind(func(source string) (record.Bundle, string, error) { return files.Find(&a.data, source) }),
			baselines.FromMenus(external.ProgramKind(a.environ, a.env)),
			baselines.FromMenus(external.MCPKind),
			train.Kind,
			model.Kind(&a.keys),
		),
	}
}
