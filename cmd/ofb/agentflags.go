package main

import (
	"path/filepath"
	"strings"

	"github.com/spf13/pflag"

	"github.com/ofb-project/ofb/internal/record"
	"github.com/ofb-project/ofb/tasks/hackernews"
)

// agentFlags say who plays.
type agentFlags struct {
	agent string
	model modelFlags
}

func (f *agentFlags) add(fs *pflag.FlagSet) {
	fs.StringVar(&f.agent, "agent", "", "`AGENT` in place of a model: greedy, random, hold, human, replay:FILE or exec:COMMAND")
	f.model.add(fs)
}

// apply needs the rest of spec.
func (f *agentFlags) apply(a *app, spec *record.Spec) error {
	if f.agent == agentModel || f.agent == "" && f.model.wanted(a) {
		return f.model.apply(a, spec)
	}
	if flag := f.model.given(); flag != "" {
		return record.Errorf(record.ErrInput, "--agent plays in place of a model, so --%s has no use: drop one of them", flag)
	}
	spec.Agent = f.agent
	if spec.Agent == "" {
		spec.Agent = "greedy"
		if spec.Task == taskHackerNews {
			spec.Agent = hackernews.ScriptedName
		}
		a.notef("%s plays because no model is configured: set OFB_MODEL or pass --model.", spec.Agent)
	}
	if file, ok := strings.CutPrefix(spec.Agent, "replay:"); ok {
		path, err := filepath.Abs(expandHome(file)) // so that the run resumes from any folder
		spec.Agent = "replay:" + path
		return err
	}
	return nil
}
