package main

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"
)

type mcpClient struct {
	*mcp.ClientSession
	t *testing.T
}

func connectMCP(t *testing.T, data string) mcpClient {
	cmd := exec.Command("ofb", "mcp", "--game", "practice", "--driver", "cdp", "--data", data)
	cmd.Stderr = os.Stderr
	session, err := mcp.NewClient(&mcp.Implementation{Name: "tester"}, nil).Connect(t.Context(), &mcp.CommandTransport{Command: cmd}, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = session.Close() })
	return mcpClient{session, t}
}

// call uses a tool. It wants an error that contains refusal, or none if that is empty.
func (c mcpClient) call(refusal, tool string, args map[string]any) gjson.Result {
	c.t.Helper()
	result, err := c.CallTool(c.t.Context(), &mcp.CallToolParams{Name: tool, Arguments: args})
	if err != nil {
		c.t.Fatal(err)
	}
	text := result.Content[0].(*mcp.TextContent).Text
	if result.IsError != (refusal != "") || !strings.Contains(text, refusal) {
		c.t.Fatalf("%s %v gave %.500s; want %q", tool, args, text, refusal)
	}
	return gjson.Parse(text)
}

func mcpPick(decision int64, action1 string) map[string]any {
	return map[string]any{"decision": decision, "action1": action1, "action2": "hold:2"}
}

func TestAnMCPClientPlaysDisconnectsAndResumes(t *testing.T) {
	data := t.TempDir()
	c := connectMCP(t, data)
	c.call("call start_match", "observe", nil)
	c.call("not one of the scenarios", "start_match", map[string]any{"scenario": "../match.yaml"})
	view := c.call("", "start_match", nil)
	if view.Get("instructions").Str == "" || view.Get("notice").Str == "" || !strings.HasPrefix(view.Get("next.text").Str, "Decision 0,") || strings.Contains(view.Get("next").Raw, `"intent"`) {
		t.Errorf("the start was %s", view)
	}
	c.call("under way", "start_match", nil)
	c.call("takes only", "start_match", map[string]any{"abandon": true, "intent": map[string]any{"type": "attack"}})

	c.call("unknown_action_id", "act", mcpPick(0, "win:now"))
	expand := view.Get(`next.menu.#(id%"expand:*").id`).Str
	if view = c.call("", "act", mcpPick(0, expand)); view.Get("played.verdicts.#(slot==0).action").Str != expand {
		t.Errorf("played %s", view.Get("played"))
	}
	c.call("not open", "act", mcpPick(0, expand)) // a call that is repeated plays nothing
	c.call("once more", "act", mcpPick(1, "win:now"))
	if view = c.call("", "act", mcpPick(1, "win:now")); !view.Get("played.fallback").Bool() || view.Get("played.refused.code").Str == "" {
		t.Errorf("after two refusals: %s", view.Get("played"))
	}
	if played := c.call("", "verdicts", map[string]any{"from": 1}).Get("played.#.decision").Raw; played != "[1]" {
		t.Errorf("verdicts of %s", played)
	}
	if err := c.Close(); err != nil {
		t.Errorf("the server ended with %v", err)
	}
	out, _ := wantExit(t, exitOK, nil, "runs", "--json", "--data", data)
	if run := gjson.Get(out, "0"); run.Get("status").Str != "interrupted" || !strings.Contains(run.Get("reason").Str, "disconnected") || run.Get("agent").Str != "mcp:tester" {
		t.Errorf("after a disconnect: %s", out)
	}

	c = connectMCP(t, data)
	if view = c.call("", "start_match", map[string]any{"resume": view.Get("run_id").Str}); view.Get("next.decision").Int() != 2 {
		t.Fatalf("resumed at %s", view.Get("next.decision"))
	}
	for view.Get("next").Exists() {
		view = c.call("", "act", mcpPick(view.Get("next.decision").Int(), "hold:1"))
	}
	if view = c.call("", "result", nil); view.Get("status").Str != "finished" || view.Get("result.won").Raw != "false" || view.Get("result.score").Type != gjson.Number {
		t.Errorf("the result was %s", view)
	}
	c.call("has ended", "act", mcpPick(99, "hold:1"))
}
