package queue

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"github.com/ofb-project/ofb/eval"
	"github.com/ofb-project/ofb/record"
)

// wire returns what plays a queued match on this machine, or why this worker must not. It gives the seats their Specs here. It spends nothing.
func (w *Worker) wire(ctx context.Context, seats []eval.Unit) (_ eval.Runner, free func(), err error) {
	r, game := w.Runner, seats[0].Definition["game"]
	if r.Machine.View = seats[0].Spec.View; game == record.Practice {
		r.Machine.Where = ""
	}
	runs := make([]record.Run, len(seats))
	for i := range seats {
		if err := w.permit(&seats[i].Spec, game); err != nil {
			return r, nil, err
		}
		if runs[i].Spec = r.Here(seats[i].Spec); len(seats) > 1 {
			runs[i].Seat = &record.Seat{Index: i, Of: len(seats)}
		}
	}
	if r.Job, free, err = r.Wire(ctx, record.Specs(runs)...); err != nil {
		return r, nil, err
	}
	for i, run := range runs {
		if err := sameTrial(seats[i], run.Spec, r.SetupOf(run, r.Task.Setup())); err != nil {
			free()
			return r, nil, err
		}
	}
	r.Agent, r.Rivals = nil, nil // a resumed run's are made from what it has settled
	return r, free, nil
}

// sameTrial refuses a trial that would be another one here.
func sameTrial(u eval.Unit, spec record.Spec, setup record.Setup) error {
	here, err := eval.Define(spec, setup)
	if err != nil {
		return err
	}
	var terms []string
	for _, name := range here.Differing(u.Definition) {
		if name != "scenario.seed" { // a definition has its scenario's own
			terms = append(terms, fmt.Sprintf("its %s is %.40s, and the trial's %.40s", name, here.Value(name), u.Definition.Value(name)))
		}
	}
	if terms != nil {
		return record.BadInput("it has another game or ofb: %s", strings.Join(terms, "; "))
	}
	return nil
}

// permit refuses a queued Spec that would have this machine run, read or sign in to anything without leave.
func (w *Worker) permit(spec *record.Spec, game string) error {
	task, err := w.Registry.Task(*spec)
	if err != nil {
		return err
	}
	if task.Once && game != record.Practice {
		return record.BadInput("a worker plays %s on its practice site only", spec.Task)
	}
	agent, err := w.Registry.Agent(*spec)
	if err != nil || agent.Scripted || spec.Agent == record.ModelAgent && spec.Model != nil {
		return err
	}
	i := slices.IndexFunc(w.Allow, func(own record.Agent) bool { return own == spec.Agent || sameFileName(own, spec.Agent) })
	if i < 0 || spec.Agent == record.ModelAgent {
		return record.BadInput("it has no leave to run that agent: start it with --allow %s", shellescape.Quote(string(spec.Agent)))
	}
	if spec.Agent = w.Allow[i]; spec.Program == nil {
		return nil
	}
	for _, name := range spec.Program.Env {
		if !slices.Contains(w.AgentEnv, name) {
			return record.BadInput("it has no leave to pass that agent a variable: start it with --agent-env %s", shellescape.Quote(name))
		}
	}
	spec.Program.Dir = w.ProgramDir
	return nil
}

// sameFileName lets each machine keep a replay in a folder of its own. The trial's definition has its contents.
func sameFileName(a, b record.Agent) bool {
	return a.Kind() == record.ReplayAgent && record.Spec{Agent: a}.AgentName() == record.Spec{Agent: b}.AgentName()
}
