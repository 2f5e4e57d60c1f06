package external

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/ofb-project/ofb/guard"
	"github.com/ofb-project/ofb/harness"
	"github.com/ofb-project/ofb/internal/secret"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks"
	"github.com/ofb-project/ofb/verify"
)

// MCPKind registers the runs that MCP clients have played.
var MCPKind = harness.AgentKind{
	Name: record.MCPAgent + ":CLIENT", Audit: func(record.Spec) verify.Auditor { return verify.Bare },
	New: func(context.Context, record.Spec, tasks.Kind) (tasks.Agent, error) {
		return nil, record.BadInput("an MCP client plays through `ofb mcp`, where start_match also resumes; `ofb fork` plays on with another agent")
	},
}

// MCP serves one client, one match at a time. No tool takes an intent, a script or a path.
type MCP struct {
	// Job has a Store.
	Job harness.Job
	// Scenarios are the names that a client may ask for, and Spec returns the match of one. Either argument may be empty.
	Scenarios []string
	Spec      func(scenario, seed string) (record.Spec, error)

	mu      sync.Mutex
	current *harness.Episode
}

// Serve returns when the client disconnects or ctx ends. A match still under way is then stored as interrupted.
func (s *MCP) Serve(ctx context.Context, transport mcp.Transport) error {
	server := mcp.NewServer(&mcp.Implementation{Name: "ofb", Version: harness.Version()}, &mcp.ServerOptions{
		Instructions: "Play OpenFront. Call start_match, read its instructions, then call act with IDs from each menu until the status " +
			"is no longer running. The game waits for you between calls.",
	})
	reads := &mcp.ToolAnnotations{ReadOnlyHint: true}
	addTool(server, &mcp.Tool{
		Name: "start_match",
		Description: "Start a match, or resume an interrupted one. Returns the rules, the first observation and the menu of legal actions. " +
			"Scenarios: " + strings.Join(s.Scenarios, ", ") + ".",
	}, reading(func(call context.Context, client string, in startInput) (any, error) {
		return s.start(ctx, call, client, in)
	}))
	addTool(server, &mcp.Tool{
		Name: "observe", Annotations: reads, Description: "Read the current decision again: its observation and menu.",
	}, reading(s.observe))
	addTool(server, &mcp.Tool{
		Name: "act",
		Description: "Pick two menu entries by ID and play one interval. Returns the engine's verdicts and the next decision. " +
			"A refused pick may be corrected once; after that the decision is played as two holds.",
	}, tool{schemaOf[actInput](), s.act})
	addTool(server, &mcp.Tool{
		Name: "verdicts", Annotations: reads, Description: "Read what the engine showed of each action that was played in this session.",
	}, reading(s.verdicts))
	addTool(server, &mcp.Tool{
		Name: "result", Annotations: reads, Description: "Read the match's status and, once it has ended, the engine's result.",
	}, reading(s.result))

	err := server.Run(ctx, transport)
	if m, _ := s.match(); m != nil {
		m.Stop("the MCP client disconnected")
	}
	return err
}

// addTool gives a tool's result to the client as JSON text, and its error without keys or this machine's folders.
func addTool(server *mcp.Server, about *mcp.Tool, t tool) {
	about.InputSchema = t.schema
	server.AddTool(about, func(ctx context.Context, req *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		client := "client"
		if params := req.Session.InitializeParams(); params != nil && params.ClientInfo != nil {
			client = fmt.Sprintf("%.40s", params.ClientInfo.Name)
		}
		value, err := t.handle(ctx, client, req.Params.Arguments)
		if err != nil {
			return &mcp.CallToolResult{IsError: true, Content: []mcp.Content{&mcp.TextContent{Text: record.WithoutFolders(secret.Unmistakable().Redact(err.Error()))}}}, nil
		}
		text, err := json.Marshal(value)
		return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: string(text)}}}, err
	})
}

type (
	startInput struct {
		Scenario string `json:"scenario,omitempty" jsonschema:"a scenario's name; leave out for the server's default"`
		Seed     string `json:"seed,omitempty" jsonschema:"8 letters or digits; leave out for the scenario's own"`
		Resume   string `json:"resume,omitempty" jsonschema:"the run_id of an interrupted match to continue, in place of scenario and seed"`
		Abandon  bool   `json:"abandon,omitempty" jsonschema:"leave the match that is under way, unscored"`
	}
	actInput struct {
		Decision int    `json:"decision" jsonschema:"the number of the decision that this answers"`
		Action1  string `json:"action1" jsonschema:"the ID of a menu entry whose slots include 1"`
		Action2  string `json:"action2" jsonschema:"the ID of a menu entry whose slots include 2"`
		Strategy string `json:"strategy,omitempty" jsonschema:"a note of at most 160 characters, stored as an unverified claim"`
		Notes    string `json:"notes,omitempty" jsonschema:"your scratchpad, only if the match's instructions ask for one"`
	}
	verdictsInput struct {
		From int `json:"from,omitempty" jsonschema:"the first decision to list"`
	}
)

// view is where a match stands. Next is set while it runs, Result once it has ended.
type view struct {
	RunID  string `json:"run_id"`
	Game   string `json:"game"`
	Notice string `json:"notice,omitempty"`
	ending
	Instructions string    `json:"instructions,omitempty"`
	Played       *played   `json:"played,omitempty"`
	Next         *decision `json:"next,omitempty"`
}

func viewOf(state harness.State) view {
	v := view{RunID: state.Run.ID, Game: state.Run.Setup.Game, ending: endingOf(state.Run)}
	if state.Question != nil {
		v.Next = new(decisionOf(state.Question))
	}
	return v
}

func (s *MCP) match() (*harness.Episode, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.current == nil {
		return nil, errors.New("no match has been started: call start_match")
	}
	return s.current, nil
}

func (s *MCP) settled(ctx context.Context) (*harness.Episode, harness.State, error) {
	m, err := s.match()
	if err != nil {
		return nil, harness.State{}, err
	}
	state, err := m.State(ctx)
	return m, state, err
}

// run returns the match that a client asks for. It may not finish one that would be scored as another agent's.
func (s *MCP) run(client string, in startInput) (run record.Run, err error) {
	switch {
	case in.Scenario != "" && !slices.Contains(s.Scenarios, in.Scenario):
		return run, fmt.Errorf("that is not one of the scenarios: %s", strings.Join(s.Scenarios, ", "))
	case in.Resume == "":
		run.Spec, err = s.Spec(in.Scenario, in.Seed)
		run.Spec.Agent = MCPKind.Name.With(client)
		return run, err
	case in.Scenario+in.Seed != "":
		return run, errors.New("a resumed match keeps its scenario and seed: leave them out")
	}
	if run, err = s.Job.Store.Run(in.Resume); err == nil && run.Spec.Agent.Kind() != record.MCPAgent {
		err = record.BadInput("run %s was not played over MCP", run.ID)
	}
	return run, cmp.Or(err, harness.Resumable(run))
}

// start begins a match that lives as long as the server's context, not the call's.
func (s *MCP) start(server, call context.Context, client string, in startInput) (any, error) {
	run, err := s.run(client, in)
	if err == nil {
		err = s.replace(call, in.Abandon, func() *harness.Episode { return harness.Reset(server, s.Job, run) })
	}
	if err != nil {
		return nil, err
	}
	_, state, err := s.settled(call)
	v := viewOf(state)
	if state.Question != nil {
		v.Instructions, v.Notice = state.Question.Prompt.Instructions, state.Run.Setup.Notice
	}
	return v, cmp.Or(err, state.Err)
}

func (s *MCP) replace(ctx context.Context, abandon bool, start func() *harness.Episode) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if old := s.current; old != nil {
		if !abandon {
			if state, _ := old.State(ctx); !state.Ended {
				return errors.New("a match is under way: play on with observe and act, or set abandon")
			}
		}
		old.Stop("the MCP client abandoned it")
	}
	s.current = start()
	return nil
}

func (s *MCP) observe(ctx context.Context, _ string, _ struct{}) (any, error) {
	_, state, err := s.settled(ctx)
	return viewOf(state), err
}

func (s *MCP) act(ctx context.Context, _ string, arguments json.RawMessage) (any, error) {
	var in actInput
	reply, err := takePick(guard.Form{{Name: "decision", Type: guard.Integer, Required: true}}, string(arguments), &in)
	if err != nil {
		return nil, errors.New("decision must be given once, as a whole number, beside action1 and action2; nothing was played")
	}
	m, before, err := s.settled(ctx)
	if err != nil {
		return nil, err
	}
	if before.Ended {
		return nil, errors.New("the match has ended: call result")
	}
	q := before.Question
	reply.Text = cleanLine(reply.Text, secret.Unmistakable())
	attempt := record.Attempt{Reply: reply, Usage: record.Usage{CostUnknown: true}} // whatever model is behind the client, ofb does not see its bill
	if in.Decision != q.Step {
		return nil, fmt.Errorf("decision %d is not open, and nothing was played: call observe for the current one", in.Decision)
	}
	after, err := m.Step(ctx, q, attempt)
	if err != nil {
		return nil, err
	}
	v := viewOf(after)
	if len(after.Played) > len(before.Played) {
		v.Played = new(playedOf(after.Played[len(before.Played)]))
	} else if v.Next != nil && v.Next.Refused != nil {
		return nil, fmt.Errorf("refused (%s): %s Nothing was played; you may answer decision %d once more", v.Next.Refused.Code, v.Next.Refused.Message, q.Step)
	}
	return v, nil
}

func (s *MCP) verdicts(ctx context.Context, _ string, in verdictsInput) (any, error) {
	_, state, err := s.settled(ctx)
	list := []played{}
	for _, step := range state.Played {
		if step.Index >= in.From {
			list = append(list, playedOf(step))
		}
	}
	return map[string]any{"played": list}, err
}

func (s *MCP) result(ctx context.Context, _ string, _ struct{}) (any, error) {
	_, state, err := s.settled(ctx)
	v := viewOf(state)
	v.Next = nil
	return v, err
}
