//go:build unix

package main

import (
	"bytes"
	"compress/gzip"
	"io"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/ofb-project/ofb/record"
)

// inShell runs a script in a new folder, and returns all that it printed.
func inShell(t *testing.T, script string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "sh", "-c", script)
	cmd.Dir = t.TempDir()
	out, _ := cmd.CombinedOutput()
	return strings.Join(strings.Fields(string(out)), " ")
}

func TestOutputGoesWhereAShellWouldPutIt(t *testing.T) {
	const write = "ofb runs --json -o "
	for name, c := range map[string]struct{ script, want string }{
		"mode":          {"echo old >f; chmod 640 f; " + write + "f; cat f; ls -l f | cut -c1-10; ls -A", "[] -rw-r----- f"},
		"link":          {"mkdir d; echo old >d/f; ln -s f d/l; " + write + "d/l; cat d/f; readlink d/l", "[] f"},
		"dangling link": {"ln -s f l; " + write + "l; cat f; readlink l", "[] f"},
		"pipe":          {"mkfifo p; cat p & " + write + "p; wait; test -p p && echo pipe", "[] pipe"},
		"stdout":        {"echo old >f; " + write + "/dev/stdout >>f; cat f", "old []"},
		"full disk":     {"echo old >f; (ulimit -f 1; ofb scenarios --json -o f 2>/dev/null; echo $?); cat f; ls -A", "3 old f"},
	} {
		if got := inShell(t, c.script); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestOnlyAWholeResultReplacesTheFile(t *testing.T) {
	for name, c := range map[string]struct {
		cause        error
		streamed     bool
		file, stdout string
	}{
		"success":             {nil, true, "new", ""},
		"verdict":             {record.ErrRejected, false, "new", ""},
		"interrupted outcome": {record.ErrInterrupted, false, "old", "new"},
		"interrupted export":  {record.ErrInterrupted, true, "old", ""},
	} {
		dir := t.TempDir()
		path := dir + "/out.json.gz"
		write := func(text string, cause error, streamed bool) string {
			var stdout bytes.Buffer
			a := newApp(system{stdout: &stdout, stderr: io.Discard})
			a.Out.Streamed = streamed
			if err := a.Out.Redirect(path, nil); err != nil {
				t.Fatal(err)
			}
			_, _ = io.WriteString(a.Out, text)
			if err := a.closeOutput(cause); err != nil {
				t.Fatal(err)
			}
			return stdout.String()
		}
		write("old", nil, false)
		stdout := write("new", c.cause, c.streamed)
		zipped, _ := os.ReadFile(path)
		unzip, err := gzip.NewReader(bytes.NewReader(zipped))
		if err != nil {
			t.Fatal(err)
		}
		file, err := io.ReadAll(unzip)
		if left, _ := os.ReadDir(dir); err != nil || string(file) != c.file || stdout != c.stdout || len(left) != 1 {
			t.Errorf("%s: the file has %q (%v), stdout %q, and the folder %v", name, file, err, stdout, left)
		}
	}
}
