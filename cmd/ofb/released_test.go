package main

import (
	"compress/gzip"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/ofb-project/ofb/tasks/openfront/gametest"
)

// releasedDir holds what the released version wrote; testdata/README.md says how.
const releasedDir = "../../testdata/released/"

// released returns a fixture, unzipped.
func released(t *testing.T, name string) string {
	t.Helper()
	file, err := os.Open(releasedDir + name + ".gz")
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	content, err := gzip.NewReader(file)
	if err != nil {
		t.Fatal(err)
	}
	data, err := io.ReadAll(content)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// releasedStore returns the environment for a copy of the released version's store.
func releasedStore(t *testing.T) []string {
	t.Helper()
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "ofb.db"), []byte(released(t, "ofb.db")), 0o600); err != nil {
		t.Fatal(err)
	}
	return []string{"OFB_DATA=" + dir, "OFB_GAME=practice"}
}

// leaves calls visit with the path of each value in a JSON text that holds no other.
func leaves(path string, value gjson.Result, visit func(path string, value gjson.Result)) {
	if !value.IsObject() && !value.IsArray() {
		visit(path, value)
		return
	}
	value.ForEach(func(key, child gjson.Result) bool {
		leaves(strings.TrimPrefix(path+"."+gjson.Escape(key.String()), "."), child, visit)
		return true
	})
}

// wantKept wants every value of was in now, which may have more. Paths that hold one of except are passed over.
func wantKept(t *testing.T, was, now string, except ...string) {
	t.Helper()
	found := map[string]any{}
	leaves("", gjson.Parse(now), func(path string, value gjson.Result) { found[path] = value.Value() })
	leaves("", gjson.Parse(was), func(path string, want gjson.Result) {
		for _, part := range except {
			if strings.Contains(path, part) {
				return
			}
		}
		if found[path] != want.Value() {
			t.Errorf("%s is %.200v, and was %.200s", path, found[path], want.Raw)
		}
	})
}

// Each released match has 611 ticks, and so 8 hashes: of every hundredth turn, and of the last.
func TestAReleasedStoreOpensWhole(t *testing.T) {
	t.Parallel()
	env := releasedStore(t)
	for name, args := range map[string][]string{
		"runs.json": {"runs", "--json"}, "report.json": {"report", "released", "--json"}, "evaluation.json": {"export", "released"},
	} {
		out, _ := wantExit(t, exitOK, env, args...)
		wantKept(t, released(t, name), out, "notes.")
	}
	runs := gjson.Parse(released(t, "runs.json"))
	if out, _ := wantExit(t, exitOK, env, "export", runs.Get(`#(task=="hackernews").run_id`).Str); gjson.Get(out, "steps.0.plan.transcript.#").Int() < 5 {
		t.Errorf("the upvote run lacks its conversation: %s", out)
	}
	out, _ := wantExit(t, exitOK, env, "verify", "--json", "released", runs.Get("1.run_id").Str, runs.Get("2.run_id").Str)
	wantFields(t, out, map[string]string{"..#.[ok,verification]": "[" + strings.Repeat(`[true,"partly verified"],`, 2) + `[true,"partly verified"]]`, "..1.hashes_matched": "8"})
}

func TestReleasedExportsOpenWhole(t *testing.T) {
	t.Parallel()
	env := evalEnv(t)
	bundle, run := releasedDir+"evaluation.json.gz", releasedDir+"run.json.gz"
	wantExit(t, exitOK, env, "import", bundle, run)
	for name, ref := range map[string]string{"evaluation.json": "released", "run.json": "last"} {
		out, _ := wantExit(t, exitOK, env, "export", ref)
		wantKept(t, released(t, name), out)
	}
	out, _ := wantExit(t, exitOK, env, "report", "released", "--json")
	wantKept(t, released(t, "report.json"), out, "notes.", ".imported", ".unverified")
	wantExit(t, exitOK, env, "verify", bundle, run)
}

func TestAReleasedMatchVerifiesOnTheRealClient(t *testing.T) {
	t.Parallel()
	out, _ := wantExit(t, exitOK, []string{"OFB_GAME=" + gametest.Real(t)}, "verify", "--json", releasedDir+"openfront.json.gz")
	wantFields(t, out, map[string]string{"[ok,verification,hashes_checked,hashes_matched]": `[true,"partly verified",8,8]`})
}

func TestAReleasedMatchPlaysOnByForkUnderTheNewRules(t *testing.T) {
	t.Parallel()
	env := releasedStore(t)
	parent := gjson.Get(released(t, "runs.json"), `#(agent=="random")#.run_id|@reverse|0`).Str
	for _, args := range [][]string{{"--all"}, {"--agent", "greedy"}} {
		wantExit(t, exitOK, env, append([]string{"fork", parent, "--at", "2"}, args...)...)
	}
	out, _ := wantExit(t, exitOK, env, "export", "last")
	wantFields(t, out, map[string]string{"[run.setup.rules,run.spec.settings.troops.weaker_only,steps.#.plan.rules]": `["full-2",false,["full-1","full-1"]]`})
	out, _ = wantExit(t, exitOK, env, "verify", "last", "--json")
	wantFields(t, out, map[string]string{"[verification,menus_matched]": `["partly verified",3]`})
}
