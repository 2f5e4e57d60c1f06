package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/ofb-project/ofb/baselines"
	"github.com/ofb-project/ofb/internal/model"
	"github.com/ofb-project/ofb/internal/outside"
	"github.com/ofb-project/ofb/internal/record"
	"github.com/ofb-project/ofb/tasks"
	"github.com/ofb-project/ofb/verify"
)

// sourcesOf finds what a run is checked against, beside its replay.
func (a *app) sourcesOf(run record.Run) verify.Sources {
	sources := verify.Sources{Agent: newAuditor(run)}
	if run.Fork != nil && !isFile(run.Fork.Parent) {
		parent, _ := a.readRun(run.Fork.Parent) // without it the run is partly verified
		sources.Parent = parent.Steps
	}
	return sources
}

// newAuditor is newAgent for a record. Spec may be someone else's, so only ofb's own controls are built from it.
func newAuditor(run record.Run) verify.Auditor {
	spec := run.Spec
	refuse := func(err error) verify.Auditor { return func(*tasks.Question, record.Attempt) error { return err } }
	program := strings.HasPrefix(spec.Agent, outside.ExecPrefix)
	switch {
	case (spec.Agent == agentModel) != (spec.Model != nil) || program != (spec.Program != nil):
		return refuse(fmt.Errorf("the agent %.40q is recorded with the settings of another kind", spec.Agent))
	case spec.Model != nil:
		return modelAuditor(*spec.Model)
	case program:
		return outside.Audit
	case spec.Agent == agentHuman || strings.HasPrefix(spec.Agent, agentReplay) || strings.HasPrefix(spec.Agent, outside.MCPPrefix):
		return verify.Bare
	}
	if clicker, err := newClicker(spec); err == nil && spec.Mode == modeVisual {
		return verify.Scripted(clicker)
	}
	if control, ok := baselines.Control(spec.Agent, run.Setup.Seed); ok {
		return verify.Scripted(control)
	}
	return refuse(record.Errorf(verify.ErrUnchecked, "requests and responses, since this ofb does not have the agent %.40q", spec.Agent))
}

func modelAuditor(m record.Model) verify.Auditor {
	return func(q *tasks.Question, a record.Attempt) error {
		err := model.Audit(m, q.Prompt, a)
		if errors.Is(err, model.ErrIncomplete) {
			return record.Errorf(verify.ErrUnchecked, "%w", err)
		}
		return err
	}
}
