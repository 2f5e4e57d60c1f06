package main

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	mt "github.com/ofb-project/ofb/agents/model/modeltest"
	"github.com/ofb-project/ofb/internal/secret"
	"github.com/ofb-project/ofb/tasks"
)

func TestAMatchPlaysAlikeWhateverThePasswordIs(t *testing.T) {
	server := mt.New(t, func(r mt.Request) mt.Reply {
		expand := gjson.GetBytes(r.Prompt.Schema, `properties.action1.enum.#(%"expand:neutral*")`).Str
		return mt.JSON(tasks.Pick{Strategy: "Take neutral land until finished.", Action1: expand, Action2: "hold:2"})
	})
	brief := filepath.Join(filepath.Dir(suiteIn(t, "")), "brief.yaml")
	env := append(append(os.Environ(), evalEnv(t)...), "OFB_API_KEY=neutral", "HN_PASSWORD=finished", "OPENROUTER_API_KEY=expand")
	var all string
	for _, args := range [][]string{
		viaOpenRouter(server, "run", "--scenario", brief, "--max-decisions", "1", "-v"), {"resume", "last"}, {"verify", "last"}, {"export", "last"},
	} {
		// In a process of its own, since a secret is known to all of one.
		cmd := exec.CommandContext(t.Context(), "ofb", args...)
		cmd.Env = env
		out, err := cmd.CombinedOutput()
		if err != nil && args[0] != "run" || bytes.Contains(out, []byte(secret.Mask)) {
			t.Fatalf("%s: %v\n%.2000s", args[0], err, out)
		}
		all += string(out)
	}
	if !strings.Contains(all, `"claim":"Take neutral land until finished."`) || !strings.Contains(all, `"fallbacks":0`) {
		t.Errorf("the match was not played as the model said:\n%.2000s", all)
	}
}
