package main

import (
	"cmp"
	"context"
	"io"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/spf13/cobra"

	"github.com/ofb-project/ofb/agents/external"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks/memory"
	"github.com/ofb-project/ofb/tasks/openfront/scenario"
)

func (a *app) mcpCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "mcp",
		Short: "Serve matches to an MCP client over stdin and stdout",
		Long: "An MCP client starts this command, and plays through the tools start_match, observe, act,\n" +
			"verdicts and result. Its matches are guarded, verified and stored like any other.",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return a.serveMCP(cmd.Context()) },
	}
	a.machineFlags(cmd.Flags(), "on")
	a.scenarioFlags(cmd.Flags())
	// A client keeps its own conversation.
	choiceVar(cmd.Flags(), &a.condition.Memory, "memory", "", "what the client is shown of its past (default recent)", memory.None, memory.Recent, memory.Notes)
	return cmd
}

// serveMCP takes whatever names a path from the flags, never from the client.
func (a *app) serveMCP(ctx context.Context) error {
	if a.outPath != "" {
		return record.BadInput("-o has no use: an MCP server answers on stdout")
	}
	server := &external.MCP{Job: a.job, Spec: func(name, seed string) (record.Spec, error) {
		spec, _, err := a.match(name, seed)
		spec.Agent, spec.Limits = external.MCPKind.Name, record.Limits{} // ofb does not see the client's bill
		return spec, cmp.Or(err, a.condition.ApplyMemory(a.job.Registry, &spec))
	}}
	// Bad flags are the user's to hear of, now, and not the client's later.
	spec, err := server.Spec("", "")
	if err == nil {
		err = a.checkTask(ctx, spec)
	}
	if err == nil {
		server.Job.Store, err = a.data.Open()
	}
	if err != nil {
		return err
	}
	server.Job.Hooks.Notify = a.Note
	for _, s := range scenario.Builtins() {
		if (s.Map == scenario.PracticeMap) == (spec.Where == "") {
			server.Scenarios = append(server.Scenarios, s.Name)
		}
	}
	return server.Serve(ctx, &mcp.IOTransport{Reader: io.NopCloser(a.stdin), Writer: unclosed{a.stdout}})
}

type unclosed struct{ io.Writer }

func (unclosed) Close() error { return nil }

// checkTask checks the game, the map and the spawn, without a browser.
func (a *app) checkTask(ctx context.Context, spec record.Spec) error {
	task, err := a.job.Registry.NewTask(ctx, spec)
	if err != nil {
		return err
	}
	return task.Close()
}
