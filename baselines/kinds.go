package baselines

import (
	"cmp"
	"context"

	"github.com/tidwall/gjson"

	"github.com/ofb-project/ofb/baselines/expert"
	"github.com/ofb-project/ofb/baselines/screen"
	"github.com/ofb-project/ofb/harness"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks"
	"github.com/ofb-project/ofb/tasks/hackernews"
	"github.com/ofb-project/ofb/tasks/openfront"
	"github.com/ofb-project/ofb/tasks/openfront/scenario"
	"github.com/ofb-project/ofb/verify"
)

// controls is the version of the scripted agents. It rises whenever one of them would pick differently.
var controls = record.Protocol{"controls": 1}

// Kinds registers the scripted agents. The first for a task plays when no model is configured.
var Kinds = []harness.AgentKind{
	control("greedy"), control("random"), control("hold"),
	FromMenus(harness.AgentKind{Name: "expert", Scripted: true, Protocol: record.Protocol{"expert": expert.Version}, New: always(expert.New(0))}),
	noisyKind, searchKind,
	{
		Name: "random", Task: openfront.Name, Mode: record.VisualMode, Scripted: true, Protocol: record.Protocol{"clicker": 1},
		New: func(_ context.Context, spec record.Spec, _ tasks.Kind) (tasks.Agent, error) {
			s, scenarioErr := scenario.Of(spec)
			display, err := screen.NewDisplay(spec)
			return screen.Clicker{Seed: s.Seed, Display: display}, cmp.Or(scenarioErr, err)
		},
	},
	{Name: "scripted", Task: hackernews.Name, Scripted: true, New: always(hackernews.Scripted{})},
}

func always(agent tasks.Agent) func(context.Context, record.Spec, tasks.Kind) (tasks.Agent, error) {
	return func(context.Context, record.Spec, tasks.Kind) (tasks.Agent, error) { return agent, nil }
}

// FromMenus limits a kind of agent to matches that are played from menus.
func FromMenus(kind harness.AgentKind) harness.AgentKind {
	kind.Task, kind.Mode = openfront.Name, record.HarnessMode
	return kind
}

func control(name string) harness.AgentKind {
	return FromMenus(harness.AgentKind{
		Name: record.Agent(name), Scripted: true, Protocol: controls,
		New: func(_ context.Context, spec record.Spec, _ tasks.Kind) (tasks.Agent, error) {
			agent, _ := Control(name, seedOf(spec))
			return agent, nil
		},
	})
}

// seedOf is a match's seed, or the name of a position.
func seedOf(spec record.Spec) string {
	return cmp.Or(gjson.GetBytes(spec.Settings, "seed").String(), gjson.GetBytes(spec.Settings, "name").String())
}

func bare(record.Spec) verify.Auditor { return verify.Bare }

// HumanName is the agent that a Human plays as.
const HumanName = "human"

// Kind registers h.
func (h Human) Kind() harness.AgentKind {
	return FromMenus(harness.AgentKind{Name: HumanName, New: always(h), Audit: bare})
}

// ReplayKind registers Replay. read finds a RUN or FILE, and a name for it that means the same later and from any folder.
func ReplayKind(read func(source string) (b record.Bundle, name string, err error)) harness.AgentKind {
	return FromMenus(harness.AgentKind{
		Name: record.ReplayAgent + ":FILE", Protocol: controls, Audit: bare,
		New: func(_ context.Context, spec record.Spec, _ tasks.Kind) (tasks.Agent, error) {
			b, _, err := read(spec.Agent.Arg())
			return Replay(b.Steps), err
		},
		Prepare: func(spec *record.Spec) error {
			_, name, err := read(spec.Agent.Arg())
			spec.Agent = spec.Agent.With(name)
			return err
		},
	})
}
