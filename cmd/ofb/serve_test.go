package main

import (
	"bytes"
	"encoding/json"
	"io"
	"math"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/ofb-project/ofb/tasks/openfront/gametest"
)

// serving runs `ofb serve` until the test ends, and returns the address that it prints.
func serving(t *testing.T, environ []string, args ...string) string {
	t.Helper()
	printed, stdout := io.Pipe()
	signals, code := make(chan os.Signal, 1), make(chan int, 1)
	var log bytes.Buffer
	go func() {
		defer stdout.Close()
		code <- execute(system{
			args: append([]string{"serve", "--port", "0", "--json"}, args...), environ: environ, stdout: stdout, stderr: &log, signals: signals, lend: browsers.lend,
		})
	}()
	t.Cleanup(func() {
		signals <- os.Interrupt
		if got := <-code; got != exitOK && got != exitInterrupted {
			t.Errorf("exit code %d\n%s", got, &log)
		}
	})
	var answer struct{ URL string }
	if err := json.NewDecoder(printed).Decode(&answer); err != nil {
		t.Fatal(err)
	}
	return answer.URL
}

// briefScenario writes one of six decisions on the arena.
func briefScenario(t *testing.T) string {
	path := filepath.Join(t.TempDir(), "brief.yaml")
	if err := os.WriteFile(path, []byte("map: Practice\nminutes: 1\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestOpenEnvsOwnToolsValidateAndPlay(t *testing.T) {
	bin := os.Getenv("OFB_TEST_OPENENV")
	if bin == "" {
		t.Skip("SKIPPED: OFB_TEST_OPENENV names no folder with openenv and its python, as .ci/test has it")
	}
	t.Run("arena", func(t *testing.T) { playWithOpenEnv(t, bin, "practice", briefScenario(t)) })
	t.Run("real", func(t *testing.T) {
		gametest.Long(t)
		playWithOpenEnv(t, bin, gametest.Real(t), "smoke")
	})
}

func playWithOpenEnv(t *testing.T, bin, game, scenario string) {
	const token = "0123456789abcdef"
	env := []string{"OFB_DATA=" + t.TempDir(), "OFB_GAME=" + game, "OFB_SERVE_TOKEN=" + token}
	address := serving(t, env, "--scenario", scenario) + "/token/" + token
	tool := func(name string, args ...string) gjson.Result {
		var log bytes.Buffer
		cmd := exec.CommandContext(t.Context(), filepath.Join(bin, name), args...)
		cmd.Stderr = &log
		out, err := cmd.Output()
		if err != nil {
			t.Fatalf("%s: %v\n%s%s", name, err, out, &log)
		}
		return gjson.ParseBytes(out)
	}
	if report := tool("openenv", "validate", "--url", address, "--json"); !report.Get("passed").Bool() || report.Get("mode").Str != "simulation" {
		t.Errorf("openenv validate found %s", report)
	}
	episodes, hashes := tool("python", "testdata/openenv_client.py", address).Array(), map[float64]bool{}
	for i, e := range episodes {
		sum, rewards := 0.0, e.Get("rewards").Array()
		for _, reward := range rewards {
			sum += reward.Num
		}
		if math.Abs(sum-e.Get("end.score").Num) > 1e-9 || e.Get("end.result.truncated").Bool() || int(e.Get("steps").Int()) != len(rewards) ||
			e.Get("rewards").Raw != episodes[i^1].Get("rewards").Raw {
			t.Errorf("episode %d is %s", i, e)
		}
		hashes[e.Get("end.result.final_hash").Num] = true
	}
	if len(episodes) != 16 || len(hashes) != 8 {
		t.Fatalf("%d episodes ended in %d ways", len(episodes), len(hashes))
	}

	id := episodes[0].Get("run_id").Str
	if runs, _ := wantExit(t, exitOK, env, "runs", "--json"); gjson.Get(runs, "#").Int() != 1 {
		t.Errorf("one episode was to be kept, and the store has %s", runs)
	}
	wantFullyVerified(t, env, id)
	// The first reward is that of a refusal.
	if lines, _ := wantExit(t, exitOK, env, "export", id, "--format", "jsonl"); gjson.Get(lines, "..#.reward").String() !=
		strings.Replace(episodes[0].Get("rewards|@ugly").Raw, "0.0,", "", 1) {
		t.Errorf("its data set has the rewards %s, and its client got %s", gjson.Get(lines, "..#.reward"), episodes[0].Get("rewards"))
	}
}

func wantFullyVerified(t *testing.T, env []string, id string) {
	t.Helper()
	if report, _ := wantExit(t, exitOK, env, "verify", id, "--json"); gjson.Get(report, "unchecked.#").Int() > 0 {
		t.Errorf("verify found %s", report)
	}
}

func post(t *testing.T, address, body string) gjson.Result {
	t.Helper()
	response, err := http.Post(address, "application/json", strings.NewReader(body))
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	answer, _ := io.ReadAll(response.Body)
	if response.StatusCode != http.StatusOK {
		t.Fatalf("%s: %s", response.Status, answer)
	}
	return gjson.ParseBytes(answer)
}

func TestAKeptPositionVerifies(t *testing.T) {
	env := []string{"OFB_DATA=" + t.TempDir()}
	address := serving(t, env, "--scenario", briefScenario(t), "--keep", "--memory", "notes", "--allow-test")
	post(t, address+"/reset", `{"seed":"TEST0001","decision":2,"horizon":1,"rivals":["greedy"]}`)
	end := post(t, address+"/step", `{"action":{"action1":"expand:neutral:100","action2":"hold","notes":"go on"}}`)
	id := end.Get("metadata.run_id").Str
	wantFullyVerified(t, env, id)
	line, log := wantExit(t, exitOK, env, "export", id, "--format", "jsonl")
	if got := gjson.Get(line, "[decision,test,reward]").Raw; got != "[2,true,"+end.Get("reward").Raw+"]" || !strings.Contains(log, "do not train") {
		t.Errorf("its line has %s, with %q", got, log)
	}
	run, _ := wantExit(t, exitOK, env, "export", id)
	wantFullyVerified(t, env, gjson.Get(run, "run.fork.parent").Str)
}

func TestServeRefusesBadFlagsAtOnce(t *testing.T) {
	address, _ := url.Parse(serving(t, nil))
	for want, args := range map[string][]string{
		"another --port":  {"--port", address.Port()},
		"--episodes":      {"--episodes", "0"},
		"no scenario":     {"--scenario", "nowhere"},
		"tell them apart": {"--scenario", briefScenario(t), "--scenario", briefScenario(t)},
	} {
		if _, log := wantExit(t, exitInput, nil, append([]string{"serve"}, args...)...); !strings.Contains(log, want) {
			t.Errorf("%q: %s", args, log)
		}
	}
	wantExit(t, exitInput, []string{"OFB_SERVE_TOKEN=short"}, "serve")
}
