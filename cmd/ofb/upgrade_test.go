package main

import (
	"net"
	"net/http"
	"net/http/httputil"
	"net/url"
	"os"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	mt "github.com/ofb-project/ofb/agents/model/modeltest"
)

// atReleasedAddress serves a mock model where the fixtures' runs found theirs, which is part of their identity.
func atReleasedAddress(t *testing.T, script mt.Script) *mt.Server {
	server := mt.New(t, script)
	target, _ := url.Parse(strings.TrimSuffix(server.URL(), "/v1"))
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:18471")
	if err != nil {
		t.Fatal(err)
	}
	proxy := &http.Server{Handler: httputil.NewSingleHostReverseProxy(target)}
	go func() { _ = proxy.Serve(listener) }()
	t.Cleanup(func() { _ = proxy.Close() })
	return server
}

func TestUpgradePlaysNothingAgain(t *testing.T) {
	server, env := atReleasedAddress(t, mt.Replies(mt.JSON(holdBoth))), releasedStore(t)
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS(releasedDir)); err != nil {
		t.Fatal(err)
	}
	report := released(t, "report.json")
	t.Chdir(dir)
	out, log := wantExit(t, exitOK, env, "eval", "suite.yaml", "--same-agent", "--json")
	if !strings.Contains(log, "10 trials, 0 to play") || len(server.Requests()) > 0 {
		t.Fatalf("after %d requests it printed\n%s", len(server.Requests()), log)
	}
	wantKept(t, report, out, "notes.")

	// The rules of the interrupted trial are gone, so it is played anew, as a new seed is.
	stuck := []string{"eval", "brief.yaml", "--name", "released", "--model", "stuck", "--base-url", "http://127.0.0.1:18471/v1", "--input-price", "1", "--output-price", "4", "--seeds", "1", "--json"}
	for _, want := range []string{"2 trials, 2 to play", "2 trials, 0 to play"} {
		if out, log = wantExit(t, exitOK, env, stuck...); !strings.Contains(log, want) || len(server.Requests()) != 3+3 {
			t.Fatalf("after %d requests it printed\n%s", len(server.Requests()), log)
		}
	}
	wantFields(t, out, map[string]string{`conditions.#(model.name=="stuck")#.[trials_scored,trials_planned]`: "[[2,2]]"})
	wantKept(t, gjson.Get(report, "conditions.1").Raw, gjson.Get(out, "conditions.1").Raw, "territory_over_time")
	wantExit(t, exitOK, env, "verify", "released")

	if _, log := wantExit(t, exitInput, env, append(stuck, "--temperature", "1")...); !strings.Contains(log, "model.temperature was unset, now 1") {
		t.Errorf("a changed condition printed %s", log)
	}
}
