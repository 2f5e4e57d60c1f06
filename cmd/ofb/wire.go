package main

import (
	"context"
	"io"
	"strings"

	"github.com/ofb-project/ofb/agents/external"
	"github.com/ofb-project/ofb/baselines"
	"github.com/ofb-project/ofb/baselines/screen"
	"github.com/ofb-project/ofb/baselines/visual"
	"github.com/ofb-project/ofb/harness"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks"
	"github.com/ofb-project/ofb/tasks/hackernews"
	"github.com/ofb-project/ofb/tasks/openfront"
	"github.com/ofb-project/ofb/tasks/openfront/scenario"
)

// wiring is a Spec made ready to play one run.
type wiring struct {
	Task  tasks.Task
	Agent tasks.Agent
}

// wire is the one place where tasks and agents are named. It finds what is
// wrong with spec before a browser starts. The caller closes the result.
func (a *app) wire(ctx context.Context, spec record.Spec) (wiring, error) {
	task, err := a.newTask(ctx, spec)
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

func (a *app) newTask(ctx context.Context, spec record.Spec) (tasks.Task, error) {
	if spec.Task == taskHackerNews {
		return a.newRequestTask(spec)
	}
	if spec.Task == taskOpenFront && spec.Mode == modeHarness {
		return openfront.New(ctx, spec)
	}
	if spec.Task == taskOpenFront && spec.Mode == modeVisual {
		return visual.New(ctx, spec)
	}
	return nil, record.Errorf(record.ErrInput, "unknown task %q in mode %q", spec.Task, spec.Mode)
}

func (a *app) newAgent(ctx context.Context, spec record.Spec) (tasks.Agent, error) {
	if spec.Model != nil {
		client, err := a.checkedClient(ctx, spec)
		return harness.NewModelAgent(client), err
	}
	if strings.HasPrefix(spec.Agent, external.ExecPrefix) && spec.Mode != modeVisual {
		return external.NewProgram(spec, a.environ, a.env)
	}
	if strings.HasPrefix(spec.Agent, external.MCPPrefix) {
		return nil, record.Errorf(record.ErrInput, "an MCP client plays through `ofb mcp`, where start_match also resumes; `ofb fork` plays on with another agent")
	}
	if spec.Task == taskHackerNews && spec.Agent == hackernews.ScriptedName {
		return hackernews.Scripted{}, nil
	}
	if spec.Task == taskOpenFront && spec.Mode == modeVisual {
		return newClicker(spec)
	}
	if spec.Task == taskOpenFront && spec.Mode == modeHarness {
		if spec.Agent == agentHuman {
			return baselines.Human{Say: a.note, Listen: a.readLine}, nil
		}
		if source, ok := strings.CutPrefix(spec.Agent, agentReplay); ok {
			file, err := a.readRun(source)
			return baselines.Replay(file.Steps), err
		}
		s, err := scenario.Of(spec)
		if control, ok := baselines.Control(spec.Agent, s.Seed); ok {
			return control, err
		}
	}
	return nil, record.Errorf(record.ErrInput, "unknown agent %q: use greedy, random, hold, human, replay:FILE or exec:COMMAND", spec.Agent)
}

func newClicker(spec record.Spec) (tasks.Agent, error) {
	if spec.Agent != agentRandom {
		return nil, record.Errorf(record.ErrInput, "%q cannot play from screenshots: in visual mode use a model or random", spec.Agent)
	}
	s, err := scenario.Of(spec)
	if err != nil {
		return nil, err
	}
	display, err := screen.NewDisplay(spec)
	return screen.Clicker{Seed: s.Seed, Display: display}, err
}
