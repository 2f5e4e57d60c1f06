package external

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/ofb-project/ofb/record"
)

func write(t *testing.T, dir, name, text string) {
	t.Helper()
	path := filepath.Join(dir, name)
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o700)); err != nil {
		t.Fatal(err)
	}
}

// project returns a folder with agents of several shapes, whose bin is on PATH.
func project(t *testing.T) string {
	dir := t.TempDir()
	for name, text := range map[string]string{
		"agent.py":  "#!/usr/bin/env python3\nimport sys, helper\nfrom lib.deep import (\n  policy,\n)\nopen('weights.txt'), open('run.log') # unlike other\n",
		"helper.py": "", "lib/deep/policy.py": "", "other.py": "", "weights.txt": "", "run.log": "", "cfg.json": "",
		"pkg/__main__.py": "from . import part", "pkg/part.py": "", "bin/bot": "", "js/a.mjs": "import x from '../shared/x.mjs'", "shared/x.mjs": "",
		"ckpt/good/final/w": "", "ckpt/bad/final/w": "",
	} {
		write(t, dir, name, text)
	}
	t.Setenv("PATH", filepath.Join(dir, "bin"))
	return dir
}

func described(t *testing.T, dir, command, version string) record.Spec {
	t.Helper()
	p, err := Describe(record.Agent("exec:"+command), record.Program{Dir: dir, Version: version})
	if err != nil {
		t.Fatal(err)
	}
	return record.Spec{Agent: record.Agent("exec:" + command), Program: p}
}

func TestAnAgentIsKnownByWhatItRuns(t *testing.T) {
	for _, c := range []struct {
		command, edited string
		same            bool
	}{
		{"python3 agent.py", "agent.py", false},
		{"python3 agent.py", "helper.py", false},
		{"python3 agent.py", "lib/deep/policy.py", false},
		{"python3 -m agent", "helper.py", false},
		{"python3 -m pkg", "pkg/part.py", false},
		{"./agent.py cfg.json", "agent.py", false},
		{"./agent.py --config=cfg.json", "cfg.json", false},
		{"python3 agent.py ckpt/good", "ckpt/good/final/w", false},
		{"sh -c 'exec python3 agent.py'", "helper.py", false},
		{"node js/a.mjs", "shared/x.mjs", false},
		{"bot cfg.json", "bin/bot", false},
		{"python3 agent.py", "other.py", true},
		{"python3 agent.py", "run.log", true},
		{"python3 agent.py ckpt/good", "ckpt/bad/final/w", true},
		{"python3 -m pkg", "pkg/__pycache__/part.pyc", true},
	} {
		dir := project(t)
		was := described(t, dir, c.command, "")
		write(t, dir, c.edited, "edited")
		if got := Same(was, described(t, dir, c.command, "")); got != c.same {
			t.Errorf("after an edit of %s, %s is the same: %v", c.edited, c.command, got)
		}
	}
}

func TestArgumentsTellAgentsApartAndPlacesDoNot(t *testing.T) {
	here, there := project(t), project(t)
	for _, version := range []string{"", "v1"} {
		good := described(t, here, "python3 agent.py ./ckpt/good/final", version)
		if Same(good, described(t, here, "python3 agent.py ./ckpt/bad/final", version)) {
			t.Errorf("under the version %q two checkpoints are one agent", version)
		}
		if !Same(good, described(t, there, "python3 '"+there+"/agent.py' ckpt/good/final", version)) {
			t.Errorf("under the version %q a copy elsewhere is another agent", version)
		}
	}
}

func TestDoubt(t *testing.T) {
	dir := project(t)
	before, after := time.Now().Add(-time.Hour), time.Now().Add(time.Hour)
	for _, c := range []struct {
		command, version string
		since            time.Time
		want             string
	}{
		{"python3 agent.py", "", after, ""},
		{"python3 agent.py", "", before, "weights.txt was written"},
		{"python3 -m pkg", "", before, ""},
		{"python3 -m installed", "", after, "does not show"},
		{"python3 -m installed", "v1", before, ""},
		{"sh -c 'python3 agent.py $MODE'", "", after, "does not show"},
		{"bot", "", after, "does not show"},
	} {
		if got := Doubt(described(t, dir, c.command, c.version), c.since); !strings.Contains(got, c.want) || (got == "") != (c.want == "") {
			t.Errorf("%s: %q, want %q", c.command, got, c.want)
		}
	}
}

func TestARecordWithoutArgsIsKnownByItsCommand(t *testing.T) {
	dir := project(t)
	const good = "python3 agent.py ckpt/good/final"
	stored := record.Spec{Agent: record.Agent("exec:" + good), Program: &record.Program{Dir: dir, Files: filesDigest(dir, strings.Fields(good))}}
	if !Same(stored, described(t, dir, good, "")) || Same(stored, described(t, dir, "python3 agent.py ckpt/bad/final", "")) {
		t.Error("it is not the same as itself, or is the same as another")
	}
	later := time.Now().Add(time.Hour)
	if err := os.Chtimes(filepath.Join(dir, "helper.py"), later, later); err != nil {
		t.Fatal(err)
	}
	if got := Doubt(stored, later.Add(-time.Minute)); !strings.Contains(got, "helper.py") {
		t.Errorf("an import that it has no hash of was edited, and the doubt is %q", got)
	}
}
