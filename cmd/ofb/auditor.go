package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/ofb-project/ofb/agents/external"
	"github.com/ofb-project/ofb/agents/model"
	"github.com/ofb-project/ofb/baselines"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks"
	"github.com/ofb-project/ofb/tasks/openfront/archive"
	"github.com/ofb-project/ofb/tasks/openfront/audit"
	"github.com/ofb-project/ofb/verify"
)

// newAudit begins the audit of a match that session plays again.
func (a *app) newAudit(file archive.File, session tasks.Session) *audit.Run {
	auditor, agent := newAuditor(file.Run)
	sources := verify.Sources{Agent: auditor}
	if fork := file.Run.Fork; fork != nil && !isFile(fork.Parent) {
		parent, _ := a.readRun(fork.Parent) // without it the run is partly verified
		sources.Parent = parent.Steps
	}
	return audit.NewRun(file, harness.Setup(session.Setup(), agent), sources)
}

// newAuditor is newAgent for a record. Spec may be someone else's, so only ofb's own controls
// are built from it. If the agent is ofb's, it is returned too, but only to name its protocol.
func newAuditor(run record.Run) (verify.Auditor, tasks.Agent) {
	spec := run.Spec
	refuse := func(err error) verify.Auditor { return func(*tasks.Question, record.Attempt) error { return err } }
	program := strings.HasPrefix(spec.Agent, external.ExecPrefix)
	switch {
	case (spec.Agent == agentModel) != (spec.Model != nil) || program != (spec.Program != nil):
		return refuse(fmt.Errorf("the agent %.40q is recorded with the settings of another kind", spec.Agent)), nil
	case spec.Model != nil:
		return modelAuditor(*spec.Model), new(harness.ModelAgent)
	case program:
		return external.Audit
	case spec.Agent == agentHuman || strings.HasPrefix(spec.Agent, agentReplay) || strings.HasPrefix(spec.Agent, external.MCPPrefix):
		return verify.Bare
	}
	if clicker, err := newClicker(spec); err == nil && spec.Mode == modeVisual {
		return verify.Scripted(clicker), clicker
	}
	if control, ok := baselines.Control(spec.Agent, run.Setup.Seed); ok {
		return verify.Scripted(control), control
	}
	return refuse(record.Errorf(verify.ErrUnchecked, "requests and responses, since this ofb does not have the agent %.40q", spec.Agent)), nil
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
