package main

import (
	"bytes"
	"cmp"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"image/png"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	mt "github.com/ofb-project/ofb/agents/model/modeltest"
	"github.com/ofb-project/ofb/guard"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks/openfront/gametest"
)

const grow = `{"strategy":"grow","action1":"expand:neutral:25","action2":"hold:2"}`

func growWith(old, replacement string) mt.Reply {
	return mt.Text(strings.Replace(grow, old, replacement, 1))
}

// message is a whole completion whose message is given as JSON.
func message(members string) mt.Reply {
	return mt.Body(http.StatusOK, `{"choices":[{"finish_reason":"stop","message":{"role":"assistant",`+members+`}}]}`)
}

func onBothGames(t *testing.T, test func(t *testing.T, game string)) {
	t.Run("practice", func(t *testing.T) { test(t, record.Practice) })
	t.Run("openfront", func(t *testing.T) { test(t, gametest.Real(t)) })
}

// withMock is a command line that stops after some decisions of server's model.
func withMock(server *mt.Server, decisions int, args ...string) []string {
	return append(args, "--model", mt.ModelName, "--base-url", server.URL(), "--max-decisions", fmt.Sprint(decisions), "-v")
}

func lastRun(t *testing.T, env []string) (export record.Export) {
	t.Helper()
	out, _ := wantExit(t, exitOK, env, "export", "last")
	if err := json.Unmarshal([]byte(out), &export); err != nil {
		t.Fatal(err)
	}
	return export
}

func played(step record.Step) string {
	var ids []string
	for _, action := range step.Plan.Actions {
		ids = append(ids, action.ID)
	}
	return fmt.Sprint(ids, step.Plan.Repairs)
}

func TestNoisyPicksArePlayed(t *testing.T) {
	t.Parallel()
	rows := []struct {
		reply            mt.Reply
		repairs, refusal string
	}{
		{reply: mt.Text(grow)},
		{reply: mt.Text("I will expand first.\n" + grow), repairs: "extra_text"},
		{reply: mt.Text(grow + " That should do."), repairs: "extra_text"},
		{reply: mt.Text("```json\n" + grow), repairs: "code_fence"},
		{reply: mt.Text(`<thought>Or {"action1":"hold:1","action2":"hold:2"}?</thought>` + grow), repairs: "reasoning_tags"},
		{reply: mt.Text("```json\n" + grow + "\n```"), repairs: "code_fence"},
		{reply: message(fmt.Sprintf(`"content":[{"type":"text","text":%q}]`, grow))},
		{reply: message(fmt.Sprintf(`"content":null,"reasoning_content":%q`, grow)), repairs: "in_reasoning"},
		{reply: mt.Call("act", grow), repairs: "in_tool_call"},
		{reply: growWith("grow", strings.Repeat("é", 161)), repairs: "long_note"},
		{reply: growWith(`"strategy":"grow",`, ""), repairs: "missing_note"},
		{reply: growWith("{", `{"intent":{"type":"spawn"},`), repairs: "extra_key"},
		{reply: growWith("expand:neutral", "EXPAND:NEUTRAL"), repairs: "value_spelling"},
		{reply: growWith(":25", ":25 "), repairs: "value_spelling"},
		{reply: growWith("hold:2", "hold:1"), repairs: "value_spelling"},
		{reply: mt.Text(grow + strings.Replace(grow, ":25", ":50", 1)), refusal: "two different answers"},
		{reply: mt.Text("I pick expand:neutral:25 and hold:2."), refusal: "no JSON object"},
		{reply: growWith(":25", ":26"), refusal: "not on the menu"},
	}
	var replies []mt.Reply
	for _, row := range rows {
		if replies = append(replies, row.reply); row.refusal != "" {
			replies = append(replies, mt.Text(grow))
		}
	}
	onBothGames(t, func(t *testing.T, game string) {
		// Decisions come quickly, so that there is empty land for the last of them.
		scenario := filepath.Join(t.TempDir(), "quick.yaml")
		if err := os.WriteFile(scenario, []byte("map: japan\ninterval: 10\n"), 0o600); err != nil {
			t.Fatal(err)
		}
		env := []string{"OFB_DATA=" + t.TempDir()}
		_, log := wantExit(t, exitLimit, env, withMock(mt.New(t, mt.Replies(replies...)), len(rows), "run", "--game", game, "--view", "off", "--scenario", scenario)...)
		export := lastRun(t, env)
		for i, row := range rows {
			step := export.Steps[i]
			refusal := cmp.Or(step.Attempts[0].Fault, &record.Fault{}).Message
			if got := played(step); got != "[expand:neutral:25 hold:2] ["+row.repairs+"]" || len([]rune(step.Plan.Claim)) > 160 ||
				(refusal == "") != (row.refusal == "") || !strings.Contains(refusal, row.refusal) {
				t.Errorf("%+v was played as %s after the refusal %q", row.reply, got, refusal)
			}
		}
		if export.Run.Setup.Reader != guard.ReaderVersion || !strings.Contains(log, "repaired: long_note") {
			t.Errorf("reader %d printed\n%s", export.Run.Setup.Reader, log)
		}
		wantExit(t, exitOK, env, "verify", "last")
	})
}

func TestAPurchaseIsPlayedAsTheMenuSpellsIt(t *testing.T) {
	t.Parallel()
	server := mt.New(t, func(r mt.Request) mt.Reply {
		if strings.Contains(string(r.Prompt.Schema), "build:City") {
			return growWith("expand:neutral:25", "build:city")
		}
		return mt.JSON(holdBoth)
	})
	env := []string{"OFB_DATA=" + t.TempDir()}
	wantExit(t, exitLimit, env, withMock(server, 15, "run")...)
	if steps := lastRun(t, env).Steps; !slices.ContainsFunc(steps, func(s record.Step) bool { return played(s) == "[build:City hold:2] [value_spelling]" }) {
		t.Errorf("no city was built: the last decision was %s", played(steps[14]))
	}
}

func TestNoisyCommandsArePlayedOnTheirGrid(t *testing.T) {
	t.Parallel()
	onBothGames(t, func(t *testing.T, game string) {
		server := mt.New(t, func(r mt.Request) mt.Reply {
			return mt.Text([]string{
				`I see empty land. {"note":"a","command":"CLICK","x":"600","y":500}`, `{"note":"b","command":"keypress","keys":["CTRL","A"]}`, `{'note':'c','command':'done'}`,
			}[r.N%3])
		})
		env := []string{"OFB_DATA=" + t.TempDir()}
		wantExit(t, exitLimit, env, withMock(server, 1, "run", "--game", game, "--mode", "visual", "--grid", "1000")...)
		if plan := lastRun(t, env).Steps[0].Plan; len(plan.Actions) != 1 || fmt.Sprint(plan.Repairs) != "[extra_text loose_json value_spelling value_type]" ||
			gjson.GetBytes(plan.Inputs[1], "keys").Str != "CTRL+A" {
			t.Errorf("the plan has %v and %v from %s", plan.Actions, plan.Repairs, plan.Inputs)
		}
		if game != record.Practice {
			return
		}
		for _, c := range []struct {
			args  []string
			point string
		}{
			{[]string{"resume", "last", "--max-decisions", "2"}, "[768,360]"},
			{[]string{"fork", "last", "--at", "1", "--max-decisions", "1"}, "[768,360]"},
			{[]string{"fork", "last", "--at", "1", "--max-decisions", "1", "--grid", "pixels"}, "[600,500]"},
		} {
			wantExit(t, exitLimit, env, c.args...)
			requests := server.Requests()
			told := strings.Contains(requests[len(requests)-1].Prompt.Instructions, "to 1000 at the right")
			if got := gjson.GetBytes(lastRun(t, env).Steps[1].Plan.Inputs[0], "[x,y]").Raw; got != c.point || told == slices.Contains(c.args, "pixels") {
				t.Errorf("%q clicked at %s; told of the grid: %v", c.args, got, told)
			}
		}
	})
}

// pointer is a model that finds the red in a picture, and gives its place on a scale of width by height.
func pointer(width, height int) mt.Script {
	return func(r mt.Request) mt.Reply {
		if r.Last().Image == nil {
			return mt.JSON(holdBoth)
		}
		picture, err := png.Decode(bytes.NewReader(r.Last().Image.PNG))
		if err != nil {
			return mt.Text(err.Error())
		}
		size := picture.Bounds().Size()
		var x, y, n int
		for i := range size.X * size.Y {
			if _, green, _, _ := picture.At(i%size.X, i/size.X).RGBA(); green == 0 {
				x, y, n = x+i%size.X, y+i/size.X, n+1
			}
		}
		return mt.JSON(map[string]any{"command": "click", "x": x / n * width / size.X, "y": y / n * height / size.Y})
	}
}

func TestProbeTellsTheGrid(t *testing.T) {
	t.Parallel()
	for want, script := range map[string]mt.Script{
		"hit 4 of 4 targets: play with --grid pixels": pointer(640, 360), "play with --grid 1000": pointer(1000, 1000), "no grid fits": pointer(100, 100),
	} {
		server := mt.New(t, script)
		out, log := wantExit(t, exitOK, nil, "probe", "--mode", "visual", "--image-width", "640", "--decisions", "1", "--model", mt.ModelName, "--base-url", server.URL())
		if !strings.Contains(out, want) || !strings.Contains(log, fmt.Sprint(len(server.Requests()), " requests to")) {
			t.Errorf("want %q after %d requests:\n%s%s", want, len(server.Requests()), log, out)
		}
	}
}

func TestNoisyToolCallsCastTheVote(t *testing.T) {
	t.Parallel()
	server := mt.New(t, mt.Replies(
		mt.Call("SET_TARGET", `{'Title': 'servo',}`), mt.Call("get_stories", `{"page":1}`),
		mt.Call("click", `"{\"ref\":\"UP_1003 \"}"`), mt.Text("<thought>It went through.</thought>Done.")))
	env := []string{"OFB_DATA=" + t.TempDir()}
	wantExit(t, exitOK, env, "run", "--task", "hackernews", "--model", mt.ModelName, "--base-url", server.URL(), servoRequest)
	step := lastRun(t, env).Steps[0]
	if got := played(step); step.Plan.Claim != "Done." || got != "[up_1003] [extra_key key_spelling loose_json reasoning_tags value_spelling wrapped]" {
		t.Errorf("played %s, and claimed %q", got, step.Plan.Claim)
	}
}

func TestNoisyProgramsAndMCPCallsArePlayed(t *testing.T) {
	t.Parallel()
	data := t.TempDir()
	env := []string{"OFB_DATA=" + data, "PATH=" + os.Getenv("PATH")}
	program := filepath.Join(t.TempDir(), "agent.sh")
	if err := os.WriteFile(program, []byte(`echo "{'id': '1', 'action1': 'HOLD:1', 'action2': 'hold:1', 'usage': None}"; cat >/dev/null`), 0o600); err != nil {
		t.Fatal(err)
	}
	wantExit(t, exitLimit, env, "run", "--agent", "exec:sh "+program, "--max-decisions", "1")
	if got := played(lastRun(t, env).Steps[0]); got != "[hold:1 hold:2] [loose_json value_spelling value_type]" {
		t.Errorf("the program played %s", got)
	}

	c := connectMCP(t, data)
	c.call("", "start_match", map[string]any{"seed": nil, "abandon": "false"})
	c.call("whole number", "act", map[string]any{"decision": "first", "action1": "hold:1", "action2": "hold:2"})
	c.call("", "act", map[string]any{"decision": "0", "action1": "hold:1", "action2": "hold:2"})
	c.call("", "act", map[string]any{"decision": 1, "action1": "hold:1", "action2": "hold:2", "strategy": nil})
	c.call("", "act", map[string]any{"decision": 2, "action1": "hold:1", "action2": "hold:2", "intent": map[string]any{"type": "attack"}})
	c.call("", "act", mcpPick(3, "hold:1"))
	c.call("action2 is missing", "act", map[string]any{"decision": 4, "action1": "hold:1"})
	if err := c.Close(); err != nil {
		t.Fatal(err)
	}
	steps := lastRun(t, env).Steps
	for i, repairs := range []string{"value_type", "missing_note", "extra_key", ""} {
		if got := played(steps[i]); got != "[hold:1 hold:2] ["+repairs+"]" {
			t.Errorf("the client's decision %d was %s", i, got)
		}
	}
}

func TestARunOfTheFirstReaderIsResumed(t *testing.T) {
	t.Parallel()
	data := t.TempDir()
	env := []string{"OFB_DATA=" + data}
	wantExit(t, exitLimit, env, withMock(mt.New(t, mt.Replies(mt.Text(grow), mt.Text("So: "+grow))), 1, "run")...)
	db, err := sql.Open("sqlite", filepath.Join(data, "ofb.db"))
	if err == nil {
		_, err = db.Exec(`UPDATE runs SET body = json_remove(body, '$.setup.reader')`)
		err = errors.Join(err, db.Close())
	}
	if err != nil {
		t.Fatal(err)
	}
	wantExit(t, exitLimit, env, "resume", "last", "--max-decisions", "2")
	if export := lastRun(t, env); export.Run.Setup.Reader != 0 || played(export.Steps[1]) != "[expand:neutral:25 hold:2] [extra_text]" {
		t.Errorf("reader %d played %s", export.Run.Setup.Reader, played(export.Steps[1]))
	}
	wantExit(t, exitOK, env, "verify", "last")
}
