package harness

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/ofb-project/ofb/guard"
	"github.com/ofb-project/ofb/internal/yamlfile"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks"
	"github.com/ofb-project/ofb/tasks/memory"
	"github.com/ofb-project/ofb/verify"
)

// Registry lists the tasks and agents that a program has, and makes them from a record.Spec.
type Registry struct {
	// Tasks begins with the one that a suite plays unless it names another.
	Tasks  []tasks.Kind
	Agents []AgentKind
}

// AgentKind is an agent as a program registers it. Only Name and New are needed.
type AgentKind struct {
	// Name is a record.Agent, with a placeholder if it takes an argument: "greedy" or "exec:COMMAND".
	Name record.Agent
	// Task and Mode, if set, are all that it can play.
	Task, Mode string
	// New makes the agent of one run. It finds what would stop it at once, and spends nothing.
	New func(ctx context.Context, spec record.Spec, task tasks.Kind) (tasks.Agent, error)
	// Prepare completes what the user asked for, before it is stored or becomes a trial.
	Prepare func(spec *record.Spec) error
	// CheckCap refuses, before anyone is contacted, to play under a cap that could not hold.
	CheckCap func(spec record.Spec, usd float64) error
	// Protocol is part of a trial's identity. Raise a version in it whenever the agent would answer differently.
	Protocol record.Protocol
	// Scripted says that a reply follows from the question alone, so a verifier may make the agent from
	// anyone's record and ask again. Another agent has an Audit, or its runs are only partly verified.
	Scripted bool
	Audit    func(spec record.Spec) verify.Auditor
}

func modeOf(mode string) string { return cmp.Or(mode, record.HarnessMode) }

// Task returns the kind of spec's task.
func (r Registry) Task(spec record.Spec) (tasks.Kind, error) {
	var names, modes []string
	for _, kind := range r.Tasks {
		if kind.Name != spec.Task {
			names = append(names, kind.Name)
		} else if modes = append(modes, modeOf(kind.Mode)); modeOf(kind.Mode) == modeOf(spec.Mode) {
			return kind, nil
		}
	}
	if modes != nil {
		return tasks.Kind{}, record.BadInput("%s has no mode %.60q%s", spec.Task, spec.Mode, yamlfile.Suggest(spec.Mode, modes))
	}
	return tasks.Kind{}, record.BadInput("there is no task %.60q among %s", spec.Task, strings.Join(slices.Compact(names), ", "))
}

// AgentsFor lists the agents that can play spec's task.
func (r Registry) AgentsFor(spec record.Spec) (able []AgentKind) {
	task, _ := r.Task(spec) // one that is not registered is like no other
	for _, kind := range r.Agents {
		if slices.Contains([]string{"", spec.Task, task.Like}, kind.Task) && cmp.Or(kind.Mode, modeOf(spec.Mode)) == modeOf(spec.Mode) {
			able = append(able, kind)
		}
	}
	return able
}

// Agent returns the kind of spec's agent.
func (r Registry) Agent(spec record.Spec) (AgentKind, error) {
	var names []string
	for _, kind := range r.AgentsFor(spec) {
		if kind.Name == spec.Agent || kind.Name.Arg() != "" && kind.Name.With(spec.Agent.Arg()) == spec.Agent {
			return kind, nil
		}
		if !kind.Name.IsClient() { // nobody asks for one
			names = append(names, string(kind.Name))
		}
	}
	return AgentKind{}, record.BadInput("unknown agent %q for %s in %s mode: use %s", spec.Agent, spec.Task, modeOf(spec.Mode), strings.Join(names, ", "))
}

// NewTask makes the task of a spec, or of those of a match's seats. The caller closes it.
func (r Registry) NewTask(ctx context.Context, specs ...record.Spec) (tasks.Task, error) {
	first := specs[0]
	kind, err := r.Task(first)
	if err != nil {
		return nil, err
	}
	if slices.ContainsFunc(specs, func(s record.Spec) bool { return !s.SameMatch(first) }) {
		return nil, record.BadInput("the seats of a match need the same task, mode and scenario")
	}
	task, err := kind.New(ctx, first)
	if err != nil {
		return nil, err
	}
	if shared, ok := task.(tasks.Shared); ok && len(specs) > 1 {
		shared.Seat(specs)
	} else if slices.ContainsFunc(specs, func(s record.Spec) bool {
		return s.Memory != first.Memory || !reflect.DeepEqual(s.Prompt, first.Prompt)
	}) {
		_ = task.Close() // nothing was played
		return nil, record.BadInput("the seats of %s need the same prompt and memory", first.Task)
	}
	return task, nil
}

// Seated returns spec's Settings for a match that n agents share.
func (r Registry) Seated(spec record.Spec, n int) (json.RawMessage, error) {
	switch kind, err := r.Task(spec); {
	case err != nil:
		return nil, err
	case kind.Seated == nil:
		return nil, record.BadInput("%s has no seats in %s mode: it is played by one agent", spec.Task, modeOf(spec.Mode))
	case n < 2 || n > record.MaxSeats:
		return nil, record.BadInput("a shared match has 2 to %d seats, not %d", record.MaxSeats, n)
	default:
		return kind.Seated(spec.Settings, n)
	}
}

// NewAgent makes spec's agent.
func (r Registry) NewAgent(ctx context.Context, spec record.Spec) (tasks.Agent, error) {
	task, taskErr := r.Task(spec)
	kind, err := r.Agent(spec)
	if err := cmp.Or(taskErr, err); err != nil {
		return nil, err
	}
	return kind.New(ctx, spec, task)
}

// CheckCap calls that of spec's agent, if it has one.
func (r Registry) CheckCap(spec record.Spec, usd float64) error {
	kind, err := r.Agent(spec)
	if kind.CheckCap == nil {
		return err
	}
	return kind.CheckCap(spec, usd)
}

// Setup completes a task's Setup with what the loop, spec's agent and its memory bring to a run.
func (r Registry) Setup(spec record.Spec, setup record.Setup) record.Setup {
	protocol := record.Protocol{
		"retries": Retries, "failures_to_forfeit": FailedStepsToForfeit, "echoed_reply": maxEchoedReply, "echoed_fault": maxEchoedFault,
	}
	agent, _ := r.Agent(spec) // one that is not registered has no settings
	maps.Copy(protocol, setup.Protocol)
	maps.Copy(protocol, agent.Protocol)
	maps.Copy(protocol, memory.Protocol(spec.Memory))
	setup.Reader, setup.Protocol = guard.ReaderVersion, protocol
	return setup
}

// Auditor returns what checks the attempts on a record, which may be someone else's.
func (r Registry) Auditor(ctx context.Context, spec record.Spec) verify.Auditor {
	kind, _ := r.Agent(spec)
	err := record.Errorf(verify.ErrUnchecked, "requests and responses, since this ofb cannot check the agent %.40q", spec.Agent)
	switch {
	case (spec.Agent == record.ModelAgent) != (spec.Model != nil) || (spec.Agent.Kind() == record.ProgramAgent) != (spec.Program != nil):
		err = fmt.Errorf("the agent %.40q is recorded with the settings of another kind", spec.Agent)
	case kind.Audit != nil:
		return kind.Audit(spec)
	case kind.Scripted:
		var agent tasks.Agent
		if agent, err = r.NewAgent(ctx, spec); err == nil {
			return verify.Scripted(agent)
		}
	}
	return func(*tasks.Question, record.Attempt) error { return err }
}
