package main

import (
	"encoding/json"
	"io"
	"net/http"
	"net/url"
	"os"
	"strings"
	"testing"

	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/record/store"
)

func dataWithOneRun(t *testing.T) []string {
	t.Helper()
	dir := t.TempDir()
	db, err := store.Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	run := record.Run{ID: "abc123", Status: record.Stopped, Spec: record.Spec{Task: "openfront", Agent: "exec:/home/ann/bot"}}
	if _, err := db.Import(record.Bundle{Run: run}); err != nil {
		t.Fatal(err)
	}
	return []string{"OFB_DATA=" + dir}
}

func TestViewServesOnLoopbackUntilInterrupted(t *testing.T) {
	env := dataWithOneRun(t)
	printed, stdout := io.Pipe()
	signals, code := make(chan os.Signal, 1), make(chan int, 1)
	go func() {
		defer stdout.Close()
		code <- execute(system{args: []string{"view", "last", "--port", "0", "--json"}, environ: env, stdout: stdout, stderr: io.Discard, signals: signals})
	}()
	defer func() {
		signals <- os.Interrupt
		if got := <-code; got != exitOK {
			t.Errorf("exit code %d", got)
		}
	}()
	var answer struct{ URL string }
	if err := json.NewDecoder(printed).Decode(&answer); err != nil {
		t.Fatal(err)
	}
	address, err := url.Parse(answer.URL)
	if err != nil || address.Hostname() != "127.0.0.1" || address.Fragment != "/run/abc123" {
		t.Fatalf("address %q: %v", answer.URL, err)
	}
	response, err := http.Get(strings.TrimSuffix(answer.URL, "#/run/abc123") + "api/runs/abc")
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	if body, _ := io.ReadAll(response.Body); !strings.Contains(string(body), `"agent":"exec:bot"`) {
		t.Errorf("%s: %s", response.Status, body)
	}
	for page, want := range map[string]int{answer.URL: http.StatusOK, "http://" + address.Host + "/api/runs": http.StatusForbidden} {
		response, err := http.Get(page)
		if err != nil || response.Body.Close() != nil || response.StatusCode != want {
			t.Errorf("%s: %v, %v", page, response, err)
		}
	}

	if _, log := wantExit(t, exitInput, env, "view", "--port", address.Port()); !strings.Contains(log, "another --port") {
		t.Errorf("a taken port: %s", log)
	}
	wantExit(t, exitInput, env, "view", "nothing")
}

func TestExportWritesAPageWithoutLocalPaths(t *testing.T) {
	out, _ := wantExit(t, exitOK, dataWithOneRun(t), "export", "last", "--html")
	if !strings.HasPrefix(out, "<!doctype html>") || !strings.Contains(out, `"id":"abc123"`) || strings.Contains(out, "/home/ann") {
		t.Errorf("the page begins %.200q", out)
	}
}
