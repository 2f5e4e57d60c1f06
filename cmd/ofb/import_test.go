package main

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/record/store"
)

func TestImportLimitsWhatIsDecoded(t *testing.T) {
	list := func(item string, n int) string { return "[" + strings.Repeat(item+",", n-1) + item + "]" }
	run := func(steps string) string {
		return `{"format":"ofb-run","version":1,"run":{"id":"a"},"steps":` + steps + `}`
	}
	bundle := func(cells, runs string) string {
		return fmt.Sprintf(`{"format":"ofb-eval","version":1,"evaluation":{"name":"e","cells":%s},"runs":%s}`, cells, runs)
	}
	many := list("{}", 1_000_000)
	env := []string{"OFB_DATA=" + t.TempDir()}
	for name, c := range map[string]struct{ text, cause string }{
		"steps":           {run(many), "limit for an import"},
		"fewer steps":     {run(list("{}", 30_000)), "30000 steps"},
		"attempts":        {run(`[{"attempts":` + list("{}", 50_000) + `}]`), "50000 attempts"},
		"many short ones": {run(list(`{"attempts":`+list("0", 1000)+`}`, 1000)), "nearly empty items"},
		"a bundle's run":  {bundle("[]", "["+run(many)+"]"), "limit for an import"},
		"a bundle's plan": {bundle(list("{}", 30_000), "[]"), "limit for an import"},
		"two bundles":     {bundle("[]", "[]") + bundle("[]", "[]"), "more follows"},
		"published":       {`{"schemaVersion":2,"decisions":` + many + `}`, "limit for an import"},
		"game record":     {`{"info":{},"turns":` + many + `}`, "limit for an import"},
	} {
		var zipped bytes.Buffer
		zip := gzip.NewWriter(&zipped)
		_, _ = zip.Write([]byte(c.text))
		_ = zip.Close()
		path := filepath.Join(t.TempDir(), "file.json.gz")
		if err := os.WriteFile(path, zipped.Bytes(), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, log := wantExit(t, exitInput, env, "import", path); !strings.Contains(log, c.cause) {
			t.Errorf("%s: %s", name, log)
		}
	}

	other, err := store.Open(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	defer other.Close()
	steps := []record.Step{{Offer: record.Offer{Observation: []byte(many)}}}
	if _, err := other.Import(record.Bundle{Run: record.Run{ID: "a"}, Steps: steps}); err != nil {
		t.Fatal(err)
	}
	if _, log := wantExit(t, exitInput, env, "import", other.Dir()); !strings.Contains(log, "limit for an import") {
		t.Errorf("a data folder: %s", log)
	}
}
