package main

import (
	"cmp"
	"context"
	"io"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/spf13/cobra"

	"github.com/ofb-project/ofb/agents/external"
	"github.com/ofb-project/ofb/harness"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks"
	"github.com/ofb-project/ofb/tasks/openfront/scenario"
)

// mcpHost plays the matches that an MCP client asks for. Whatever names a path is a flag, never the client's.
type mcpHost struct {
	*app
	game     gameFlags
	scenario scenarioFlags
	browser  browserFlags
	browsers *harness.Pool
}

func (a *app) mcpCommand() *cobra.Command {
	h := mcpHost{app: a}
	cmd := &cobra.Command{
		Use:   "mcp",
		Short: "Serve matches to an MCP client over stdin and stdout",
		Long: "An MCP client starts this command, and plays through the tools start_match, observe, act,\n" +
			"verdicts and result. Its matches are guarded, verified and stored like any other.",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return h.serve(cmd.Context()) },
	}
	fs := cmd.Flags()
	fs.SortFlags = false
	h.game.add(fs, "on")
	h.scenario.add(fs)
	h.browser.add(fs)
	return cmd
}

func (h *mcpHost) serve(ctx context.Context) error {
	if h.outPath != "" {
		return record.Errorf(record.ErrInput, "-o has no use: an MCP server answers on stdout")
	}
	// Bad flags are the user's to hear of, now, and not the client's later.
	spec, err := h.spec(external.Request{})
	if err != nil {
		return err
	}
	task, err := h.newTask(ctx, spec)
	if err != nil {
		return err
	}
	closeTask(task)
	if _, err := h.store(); err != nil {
		return err
	}

	h.browsers = h.browser.pool(h.app)
	defer h.browsers.Close()
	server := &external.MCP{Version: version(), Play: h.play}
	for _, s := range scenario.Builtins() {
		if (s.Map == scenario.PracticeMap) == (spec.Where == "") {
			server.Scenarios = append(server.Scenarios, s.Name)
		}
	}
	return server.Serve(ctx, &mcp.IOTransport{Reader: io.NopCloser(h.stdin), Writer: unclosed{h.stdout}})
}

type unclosed struct{ io.Writer }

func (unclosed) Close() error { return nil }

func (h *mcpHost) spec(request external.Request) (record.Spec, error) {
	spec := record.Spec{Task: taskOpenFront, Mode: modeHarness, Agent: request.Agent}
	h.browser.apply(&spec)
	if err := h.game.apply(h.app, &spec); err != nil {
		return spec, err
	}
	chosen := h.scenario
	chosen.name, chosen.seed = cmp.Or(request.Scenario, chosen.name), cmp.Or(request.Seed, chosen.seed)
	err := chosen.apply(&spec)
	return spec, err
}

func (h *mcpHost) play(ctx context.Context, request external.Request, agent tasks.Agent, opened func(record.Run)) (record.Run, error) {
	db, err := h.store()
	if err != nil {
		return record.Run{}, err
	}
	run := record.Run{Version: version()}
	if request.Resume == "" {
		run.Spec, err = h.spec(request)
	} else if run, err = db.Run(request.Resume); err == nil {
		err = resumableOverMCP(run)
	}
	if err != nil {
		return record.Run{}, err
	}
	task, err := h.newTask(ctx, run.Spec)
	if err != nil {
		return record.Run{}, err
	}
	defer closeTask(task)
	job := harness.Job{Store: db, Browsers: h.browsers, Task: task, Agent: agent, Hooks: harness.Hooks{Opened: opened, Notify: h.note}}
	if request.Resume != "" {
		return harness.Resume(ctx, job, run.ID, run.Spec)
	}
	return harness.Run(ctx, job, run)
}

// resumableOverMCP keeps a client from finishing a match that would be scored as another agent's.
func resumableOverMCP(run record.Run) error {
	if !strings.HasPrefix(run.Spec.Agent, external.MCPPrefix) {
		return record.Errorf(record.ErrInput, "run %s was not played over MCP", run.ID)
	}
	return harness.Resumable(run)
}
