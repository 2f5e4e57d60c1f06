package main

import (
	"strings"
	"time"

	"github.com/spf13/pflag"

	"github.com/ofb-project/ofb/agents/external"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks/hackernews"
)

// Agents that a mode treats specially.
const (
	agentHuman  = "human"
	agentRandom = "random"
)

// agentFlags say who plays.
type agentFlags struct {
	agent string
	model modelFlags
	// env and version are for exec: agents.
	env     []string
	version string
}

func (f *agentFlags) add(fs *pflag.FlagSet) {
	fs.StringVar(&f.agent, "agent", "", "`AGENT` in place of a model: greedy, random, hold, human, replay:FILE or exec:COMMAND")
	fs.StringArrayVar(&f.env, "agent-env", nil, "pass the secret variable `NAME` to an exec: agent; may be repeated")
	fs.StringVar(&f.version, "agent-version", "", "`VERSION` that names an exec: agent (default a fingerprint of its files and imports)")
	f.model.add(fs)
}

// given reports whether the command line says anything about the agent.
func (f *agentFlags) given() bool {
	return f.agent != "" || f.env != nil || f.version != "" || f.model.given() != ""
}

// apply needs the rest of spec.
func (f *agentFlags) apply(a *app, spec *record.Spec) error {
	if strings.HasPrefix(f.agent, external.ExecPrefix) {
		return f.applyProgram(spec)
	}
	if f.env != nil || f.version != "" {
		return record.Errorf(record.ErrInput, "--agent-env and --agent-version go with --agent exec:COMMAND")
	}
	if f.agent == agentModel || f.agent == "" && f.model.wanted(a) {
		return f.model.apply(a, spec)
	}
	if flag := f.model.given(); flag != "" {
		return uselessModelFlag(flag)
	}
	spec.Agent = f.agent
	if spec.Agent == "" {
		spec.Agent = "greedy"
		if spec.Task == taskHackerNews {
			spec.Agent = hackernews.ScriptedName
		}
		who := spec.Agent
		if spec.Mode == modeVisual {
			spec.Agent, who = agentRandom, "A seeded random clicker"
		}
		a.notef("%s plays because no model is configured: set OFB_MODEL or pass --model.", who)
	}
	if source, ok := strings.CutPrefix(spec.Agent, agentReplay); ok {
		name, err := a.lastingName(source)
		spec.Agent = agentReplay + name
		return err
	}
	return nil
}

func (f *agentFlags) applyProgram(spec *record.Spec) (err error) {
	if flag := f.model.given("timeout"); flag != "" {
		return uselessModelFlag(flag)
	}
	spec.Agent = f.agent
	spec.Program, err = external.Describe(f.agent, record.Program{Env: f.env, Version: f.version, TimeoutS: time.Duration(f.model.timeout).Seconds()})
	return err
}

func uselessModelFlag(name string) error {
	return record.Errorf(record.ErrInput, "--agent plays in place of a model, so --%s has no use: drop one of them", name)
}
