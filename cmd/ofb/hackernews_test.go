package main

import (
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"html"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/ofb-project/ofb/agents/model/modeltest"
	"github.com/ofb-project/ofb/tasks/hackernews"
	"github.com/ofb-project/ofb/tasks/hackernews/practice"
)

const servoRequest = "upvote the servo story and tell me how many upvotes I've done"

func TestUpvoteOnThePracticeSite(t *testing.T) {
	env := []string{"OFB_DATA=" + t.TempDir()}
	out, log := wantExit(t, exitOK, env, "run", "--task", "hackernews", servoRequest)
	if !regexp.MustCompile(`Claim \(unverified\) .*\nVerdict +OK: .*Servo.*\nUpvotes +1 `).MatchString(out) || !strings.Contains(log, "scripted") {
		t.Errorf("the first run printed\n%s%s", out, log)
	}

	out, _ = wantExit(t, exitRejected, env, "run", "--task", "hackernews", "--json", "upvote the rust story")
	var report hackernews.Report
	if err := json.Unmarshal([]byte(out), &report); err != nil || report.Upvotes != 1 || len(report.Candidates) != 2 || report.Verdict.Success {
		t.Errorf("the second run printed %s", out)
	}
	if _, log := wantExit(t, exitInput, env, "resume", "last"); !strings.Contains(log, "start a new run") {
		t.Errorf("resume printed %s", log)
	}
}

func TestUpvoteUsage(t *testing.T) {
	env := []string{"OFB_DATA=" + t.TempDir()}
	for want, args := range map[string][]string{
		"say what to do":       {"--task", "hackernews"},
		"go with --task":       {"--target", "servo"},
		"are for matches":      {"--task", "hackernews", "--seed", "abcd1234", servoRequest},
		"use scripted, model":  {"--task", "hackernews", "--agent", "greedy", servoRequest},
		"must be a URL":        {"--task", "hackernews", "--site", "nowhere", servoRequest},
		"request asks for non": {"--task", "hackernews", "--target", "servo", "did I upvote servo?"},
	} {
		if _, log := wantExit(t, exitInput, env, append([]string{"run"}, args...)...); !strings.Contains(log, want) {
			t.Errorf("%q printed %q, want %q", args, log, want)
		}
	}
}

func TestEvalCannotNameASite(t *testing.T) {
	dir := t.TempDir()
	suite, env := filepath.Join(dir, "suite.yaml"), []string{"OFB_DATA=" + dir, "OFB_GAME=practice"}
	for key, text := range map[string]string{"site": "site: somewhere", "conditions.site": "conditions:\n  - site: somewhere"} {
		if err := os.WriteFile(suite, []byte("scenarios: [smoke]\n"+text+"\n"), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, log := wantExit(t, exitInput, env, "eval", suite); !strings.Contains(log, `"`+key+`"`) {
			t.Errorf("a suite with %s printed %q", key, log)
		}
	}
	if _, log := wantExit(t, exitInput, env, "eval", "smoke", "--site", "somewhere"); !strings.Contains(log, "--site") {
		t.Errorf("--site printed %q", log)
	}
}

func TestNoSiteSecretLeaks(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only on Linux can the folder for sessions be moved without moving the browser's")
	}
	t.Setenv("XDG_CONFIG_HOME", t.TempDir())
	// Every way of escaping the password leaves its core as it is.
	const core, password = "Canary7Kq2Zx9Vb", `Canary7Kq2Zx9Vb "&<+/é`
	site, tokens := talkativeSite(t, password)
	model := modeltest.New(t, modeltest.Replies(
		modeltest.Call("set_target", `{"title":"servo"}`), modeltest.Call("read_page", "{}"), modeltest.Call("get_stories", "{}"),
		modeltest.Call("click", `{"ref":"up_1003"}`), modeltest.Text("Done.")))
	data := t.TempDir()
	run := []string{"run", "-v", "--task", "hackernews", "--site", site, "--model", modeltest.ModelName, "--base-url", model.URL(), servoRequest}

	places := map[string]string{}
	keep := func(name string, code int, password string, args ...string) {
		out, log := wantExit(t, code, []string{"OFB_DATA=" + data, "HN_USERNAME=tester", "HN_PASSWORD=" + password}, args...)
		places[name] = out + log
	}
	keep("a bad login", exitInput, password+"x", run...)
	keep("its export", exitOK, "", "export", "last")
	keep("the run", exitOK, password, run...)
	keep("the export", exitOK, "", "export", "last")
	for _, r := range model.Requests() {
		places["the model's requests"] += r.Body
	}
	if err := filepath.WalkDir(data, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := os.ReadFile(path)
		places[path] = string(content)
		return err
	}); err != nil {
		t.Fatal(err)
	}

	if !strings.Contains(places["the model's requests"], "Echo: [redacted]") || !strings.Contains(places["the export"], `"transcript"`) {
		t.Error("the page that repeats the secrets did not reach the model and the export")
	}
	for _, value := range append(tokens(), core) {
		for _, form := range encodings(value) {
			for place, text := range places {
				if strings.Contains(text, form) {
					t.Errorf("%s holds %s as %s", place, value, form)
				}
			}
		}
	}
}

// talkativeSite is the practice site with the password, the cookie and a vote
// link written on each page. tokens returns those that it has handed out.
func talkativeSite(t *testing.T, password string) (url string, tokens func() []string) {
	site, err := practice.New(t.TempDir(), "tester", password, practice.Stories()[:3])
	if err != nil {
		t.Fatal(err)
	}
	var mu sync.Mutex
	var served string
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/news" {
			site.ServeHTTP(w, r)
			return
		}
		page := httptest.NewRecorder()
		site.ServeHTTP(page, r)
		link := regexp.MustCompile(`vote\?[^"]*`).FindString(page.Body.String())
		echo := "Echo: " + html.EscapeString(password+" "+r.Header.Get("Cookie")) + " " + link
		body := strings.Replace(page.Body.String(), `id="bigbox"><td>`, `id="bigbox"><td>`+echo, 1)
		mu.Lock()
		served += body
		mu.Unlock()
		_, _ = w.Write([]byte(body))
	}))
	t.Cleanup(server.Close)
	return server.URL, func() []string {
		mu.Lock()
		defer mu.Unlock()
		return regexp.MustCompile(`[0-9a-f]{40}`).FindAllString(served, -1)
	}
}

// encodings returns value raw, in hex, in UTF-16, and in base64 at each alignment.
func encodings(value string) []string {
	forms := []string{value, hex.EncodeToString([]byte(value)), strings.Join(strings.Split(value, ""), "\x00")}
	for shift := range 3 {
		forms = append(forms, base64.StdEncoding.EncodeToString([]byte(value[shift:shift+12])))
	}
	return forms
}
