package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestAReportWritesTheFilesOfAPaper(t *testing.T) {
	t.Parallel()
	env, dir := releasedStore(t), t.TempDir()
	document, parts := filepath.Join(dir, "all.tex"), filepath.Join(dir, "new", "parts")
	wantExit(t, exitOK, env, "report", "released", "-o", document, "--tables", parts, "--charts", parts)
	for path, want := range map[string]string{
		document: `\end{document}`, filepath.Join(parts, "results.tex"): `\label{tab:released-results}`, filepath.Join(parts, "win-rate.svg"): "<circle",
	} {
		if text, err := os.ReadFile(path); err != nil || !strings.Contains(string(text), want) {
			t.Errorf("%s lacks %s: %v", path, want, err)
		}
	}
	if _, log := wantExit(t, exitInput, env, "report", "--charts", document); !strings.Contains(log, "--charts") {
		t.Errorf("a file in place of a folder gives %s", log)
	}
}
