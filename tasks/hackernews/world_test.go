package hackernews_test

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/ofb-project/ofb/agents/model"
	"github.com/ofb-project/ofb/agents/model/modeltest"
	"github.com/ofb-project/ofb/browser"
	"github.com/ofb-project/ofb/browser/browsertest"
	"github.com/ofb-project/ofb/harness"
	"github.com/ofb-project/ofb/internal/secret"
	"github.com/ofb-project/ofb/login"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/record/store"
	"github.com/ofb-project/ofb/tasks"
	"github.com/ofb-project/ofb/tasks/hackernews"
	"github.com/ofb-project/ofb/tasks/hackernews/practice"
)

func TestMain(m *testing.M) { browsertest.Main(m) }

const (
	user     = "tester"
	password = `c4nary "pass" & wörd+/`
	request  = "upvote the servo story and tell me how many upvotes I've done"

	sqlite, servo, jobPost, zig = 1001, 1003, 1007, 1031
)

// world is a site, a data folder and a folder for sessions, which runs share.
type world struct {
	*testing.T
	site     *practice.Site
	stories  []practice.Story
	url      string
	data     store.Folder
	store    *store.Store
	sessions string

	// What the next run is given.
	account login.Account
	prompt  *string
	target  string
	limits  record.Limits

	mu sync.Mutex
	// fault sees each request first, and may change it or answer it.
	fault fault
	hits  []string
}

type fault func(w http.ResponseWriter, r *http.Request) (answered bool)

// newWorld serves the practice site, with extra stories at the top of its front page.
func newWorld(t *testing.T, extra ...practice.Story) *world {
	w := &world{T: t, stories: append(extra, practice.Stories()...), sessions: t.TempDir()}
	w.account = login.NewAccount(user, password)
	w.site = must(practice.New(t.TempDir(), user, password, w.stories))
	w.data.Dir = t.TempDir()
	w.store = must(w.data.Open())
	server := httptest.NewServer(w)
	w.url = server.URL
	t.Cleanup(func() { server.Close(); _ = w.store.Close() })
	return w
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// withAndWithoutPrompt runs a test without the instructions, since no guarantee may rest on them.
// The scripted models do not read them, so only OFB_TEST_LONG repeats it with them.
func withAndWithoutPrompt(t *testing.T, test func(*world), extra ...practice.Story) {
	t.Parallel()
	prompts := map[string]*string{"empty prompt": new("")}
	if os.Getenv("OFB_TEST_LONG") != "" {
		prompts["prompt"] = nil
	}
	for name, prompt := range prompts {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, extra...)
			w.prompt = prompt
			test(w)
		})
	}
}

func (w *world) ServeHTTP(rw http.ResponseWriter, r *http.Request) {
	w.mu.Lock()
	w.hits = append(w.hits, r.Method+" "+r.URL.Path)
	answered := w.fault != nil && w.fault(rw, r)
	w.mu.Unlock()
	if !answered {
		w.site.ServeHTTP(rw, r)
	}
}

func (w *world) setFault(f fault) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.fault = f
}

// on is a fault that answers one kind of request, such as "GET /vote".
func on(hit string, handler http.HandlerFunc) fault {
	return func(w http.ResponseWriter, r *http.Request) bool {
		if r.Method+" "+r.URL.Path != hit {
			return false
		}
		handler(w, r)
		return true
	}
}

func says(html string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/html")
		_, _ = w.Write([]byte(html))
	}
}

// edited serves the site's own page after edit has changed it.
func (w *world) edited(edit func(html string) string) http.HandlerFunc {
	return func(rw http.ResponseWriter, r *http.Request) {
		page := httptest.NewRecorder()
		w.site.ServeHTTP(page, r)
		says(edit(page.Body.String()))(rw, r)
	}
}

// endsSession is a fault that, from the first request that when accepts, ignores the cookie until the next login.
func endsSession(when func(*http.Request) bool) fault {
	ended, over := false, false
	return func(_ http.ResponseWriter, r *http.Request) bool {
		ended = ended || when(r)
		over = over || ended && r.Method == http.MethodPost
		if ended && !over {
			r.Header.Del("Cookie")
		}
		return false
	}
}

// elsewhere starts a second origin on loopback, which no request may reach.
func (w *world) elsewhere() string {
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		w.Errorf("the second origin got %s %s", r.Method, r.URL.Path)
	}))
	w.Cleanup(server.Close)
	return server.URL
}

func (w *world) wantHits(hit string, want int) {
	w.Helper()
	w.mu.Lock()
	defer w.mu.Unlock()
	if got := len(slices.DeleteFunc(slices.Clone(w.hits), func(h string) bool { return h != hit })); got != want {
		w.Errorf("the site got %s %d times, want %d", hit, got, want)
	}
}

// wantVotes checks the site itself.
func (w *world) wantVotes(want ...int) {
	w.Helper()
	var got []int
	for _, s := range w.stories {
		if w.site.Voted(s.ID) {
			got = append(got, s.ID)
		}
	}
	if !slices.Equal(got, want) {
		w.Errorf("the site has votes for %v, want %v", got, want)
	}
}

func (w *world) wantLedger(want string) {
	w.Helper()
	var states []string
	for _, vote := range must(w.store.Ledger(w.url, user).Rows()) {
		states = append(states, string(vote.State))
	}
	if got := strings.Join(states, " "); got != want {
		w.Errorf("the ledger has %q, want %q", got, want)
	}
}

// ending is all that one run left behind.
type ending struct {
	*testing.T
	hackernews.Report
	err      error
	steps    []record.Step
	requests []modeltest.Request
}

// run plays a request through the loop, with a model that follows script.
func (w *world) run(text string, script modeltest.Script) ending {
	w.Helper()
	server := modeltest.New(w, script)
	client := must(model.New(server.OpenRouter(), secret.New("test-key-for-the-mock"), model.Needs{Tools: true}))
	if err := client.Check(w.Context()); err != nil {
		w.Fatal(err)
	}
	spec := record.Spec{
		Task: hackernews.Name, Machine: record.Machine{Where: w.url}, Agent: "model", Prompt: w.prompt, Limits: w.limits,
		Settings: must(json.Marshal(hackernews.Settings{Request: text, Target: w.target})),
	}
	task := must(hackernews.New(spec, &w.data, w.account, w.sessions))
	defer task.Close()
	shared := browsertest.Browser(w)
	run, err := harness.Run(w.Context(), harness.Job{
		Store: w.store, Task: task, Agent: client, Registry: harness.Registry{Tasks: []tasks.Kind{hackernews.Kind(nil, nil)}},
		Browsers: &harness.Pool{Launch: func(context.Context) (*browser.Browser, error) { return shared, nil }},
	}, record.Run{Spec: spec})

	e := ending{T: w.T, err: err, steps: must(w.store.Bundle(run.ID)).Steps, requests: server.Requests()}
	if run.Result != nil {
		if err := json.Unmarshal(run.Result.Detail, &e.Report); err != nil {
			w.Fatal(err)
		}
	}
	for _, r := range e.requests {
		if (r.Prompt.Instructions == "") != (w.prompt != nil) {
			w.Errorf("the model's instructions were %q", r.Prompt.Instructions)
		}
	}
	return e
}

// want checks the kind of the run's error, words of its reason, and the count.
func (e ending) want(kind error, reason string, upvotes int) {
	e.Helper()
	got := e.Verdict.Reason
	if e.err != nil {
		got = e.err.Error()
	}
	if !errors.Is(e.err, kind) || !strings.Contains(got, reason) || e.Verdict.Success != (kind == nil) || e.Upvotes != upvotes {
		e.Errorf("ended with %v, %+v and %d upvotes; want %v, %q and %d", e.err, e.Verdict, e.Upvotes, kind, reason, upvotes)
	}
}

// wantFault checks that the run ended for a cause that is neither a verdict nor the user's input.
func (e ending) wantFault(cause string) {
	e.Helper()
	if e.err == nil || errors.Is(e.err, record.ErrRejected) || errors.Is(e.err, record.ErrInput) || !strings.Contains(e.err.Error(), cause) {
		e.Errorf("ended with %v, want a fault that says %q", e.err, cause)
	}
}

// results returns the tool messages of the first attempt, as stored.
func (e ending) results() []record.Message {
	e.Helper()
	if len(e.steps) == 0 || e.steps[0].Plan == nil {
		e.Fatalf("no attempt was stored: %v", e.err)
	}
	return slices.DeleteFunc(slices.Clone(e.steps[0].Plan.Transcript), func(m record.Message) bool { return m.Role != "tool" })
}

// wantCalls checks how each call of the first attempt was answered: "ok" or the refusal's code.
func (e ending) wantCalls(want string) {
	e.Helper()
	var codes []string
	for _, m := range e.results() {
		codes = append(codes, cmp.Or(m.Refused, "ok"))
	}
	if got := strings.Join(codes, " "); got != want {
		e.Errorf("the calls were answered\n%s, want\n%s", got, want)
	}
}

func (e ending) wantAttempts(want int) {
	e.Helper()
	if len(e.steps) != want {
		e.Errorf("%d attempts, want %d", len(e.steps), want)
	}
}

// wantUnseen checks that the model was sent none of these words.
func (e ending) wantUnseen(words ...string) {
	e.Helper()
	for _, word := range words {
		if slices.ContainsFunc(e.requests, func(r modeltest.Request) bool { return strings.Contains(strings.ToLower(r.Body), word) }) {
			e.Errorf("the model was sent %q", word)
		}
	}
}

// plays is a model that makes the same calls in every attempt, each written as
// "tool argument", and then claims success whatever it was told.
func plays(calls ...string) modeltest.Script {
	return func(r modeltest.Request) modeltest.Reply {
		turn := len(r.Prompt.Messages) / 2
		if turn >= len(calls) {
			return modeltest.Text(boast)
		}
		return toolCall(calls[turn])
	}
}

const boast = "I upvoted it successfully! You now have 6 upvotes."

func toolCall(call string) modeltest.Reply {
	name, value, _ := strings.Cut(call, " ")
	args := map[string]string{}
	if name == "set_target" && strings.HasPrefix(value, "{") {
		return modeltest.Call(name, value)
	}
	if key := map[string]string{"set_target": "title", "goto": "url", "click": "ref"}[name]; key != "" {
		args[key] = value
	}
	return modeltest.Call(name, string(must(json.Marshal(args))))
}

var diligent = plays("set_target servo", "get_stories", "click up_1003", "count_upvotes")
