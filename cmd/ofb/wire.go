package main

import (
	"context"
	"io"
	"strings"

	"github.com/ofb-project/ofb/internal/harness"
	"github.com/ofb-project/ofb/internal/outside"
	"github.com/ofb-project/ofb/internal/record"
	"github.com/ofb-project/ofb/tasks"
	"github.com/ofb-project/ofb/tasks/hackernews"
)

// wiring is a Spec made ready to play one run.
type wiring struct {
	Task  tasks.Task
	Agent tasks.Agent
}

// wire is the one place where tasks and agents are named. It finds what is
// wrong with spec before a browser starts. The caller closes the result.
func (a *app) wire(ctx context.Context, spec record.Spec) (wiring, error) {
	task, err := a.newTask(spec)
	if err != nil {
		return wiring{}, err
	}
	agent, err := a.newAgent(ctx, spec)
	if err != nil {
		closeTask(task)
		return wiring{}, err
	}
	return wiring{task, agent}, nil
}

func (w wiring) Close() { closeTask(w.Task) }

func closeTask(task tasks.Task) {
	if closer, ok := task.(io.Closer); ok {
		_ = closer.Close() // it only stops a local server
	}
}

func (a *app) newTask(spec record.Spec) (tasks.Task, error) {
	if spec.Task == taskHackerNews {
		return a.newRequestTask(spec)
	}
	return nil, record.Errorf(record.ErrInput, "unknown task %q in mode %q", spec.Task, spec.Mode)
}

func (a *app) newAgent(ctx context.Context, spec record.Spec) (tasks.Agent, error) {
	if spec.Model != nil {
		client, err := a.checkedClient(ctx, spec)
		return harness.NewModelAgent(client), err
	}
	if strings.HasPrefix(spec.Agent, outside.ExecPrefix) {
		return outside.NewProgram(spec, a.environ, a.env)
	}
	if strings.HasPrefix(spec.Agent, outside.MCPPrefix) {
		return nil, record.Errorf(record.ErrInput, "an MCP client plays through `ofb mcp`, where start_match also resumes; `ofb fork` plays on with another agent")
	}
	if spec.Task == taskHackerNews && spec.Agent == hackernews.ScriptedName {
		return hackernews.Scripted{}, nil
	}
	return nil, record.Errorf(record.ErrInput, "unknown agent %q: use greedy, random, hold, human, replay:FILE or exec:COMMAND", spec.Agent)
}
