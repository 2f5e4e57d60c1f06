package openenv_test

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net"
	"os"
	"slices"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/tidwall/gjson"
	"go.uber.org/goleak"

	"github.com/ofb-project/ofb/baselines"
	"github.com/ofb-project/ofb/browser"
	"github.com/ofb-project/ofb/harness"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/record/store"
	"github.com/ofb-project/ofb/tasks"
	"github.com/ofb-project/ofb/tasks/openfront"
	"github.com/ofb-project/ofb/tasks/openfront/scenario"
	"github.com/ofb-project/ofb/train"
	"github.com/ofb-project/ofb/train/openenv"
)

var browsers = &harness.Pool{Options: browser.Options{Driver: cmp.Or(os.Getenv("OFB_TEST_DRIVER"), browser.CDP), Path: os.Getenv("OFB_BROWSER")}}

type closing struct{ *testing.M }

func (m closing) Run() int {
	defer browsers.Close()
	return m.M.Run()
}

func TestMain(m *testing.M) {
	goleak.VerifyTestMain(closing{m}, goleak.IgnoreAnyFunction("net/http.(*persistConn).readLoop"), goleak.IgnoreAnyFunction("net/http.(*persistConn).writeLoop"))
}

// brief is a match of six decisions on the arena.
func brief() scenario.Scenario {
	s := scenario.Defaults()
	s.Name, s.Map, s.Minutes = "brief", scenario.PracticeMap, 1
	return s
}

// rig is a server of one scenario, which tests may change before they start it.
type rig struct {
	openenv.Server
	train.Config
	url string
}

func newRig(tb testing.TB, game string, s scenario.Scenario) *rig {
	data := &store.Folder{Dir: tb.TempDir()}
	tb.Cleanup(func() { _ = data.Close() })
	registry := harness.Registry{Tasks: []tasks.Kind{openfront.Kind}, Agents: append(slices.Clone(baselines.Kinds), train.Kind)}
	return &rig{Server: openenv.Server{Patience: openenv.DefaultPatience}, Config: train.Config{
		Job: harness.Job{Registry: registry, Browsers: browsers}, Data: data, Limit: train.DefaultLimit,
		Spec:      record.Spec{Task: openfront.Name, Mode: record.HarnessMode, Machine: record.Machine{Where: game}},
		Scenarios: []tasks.Scenario{{Name: s.Name, Settings: func(seed string) (json.RawMessage, error) { return json.Marshal(s.WithSeed(seed)) }}},
	}}
}

func (r *rig) start(tb testing.TB) *rig {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	check(tb, err)
	r.url, r.Episodes = "http://"+listener.Addr().String(), train.New(r.Config)
	ctx, stop := context.WithCancel(context.Background())
	served := make(chan error)
	go func() { served <- r.Serve(ctx, listener) }()
	tb.Cleanup(func() {
		stop()
		check(tb, <-served)
		r.Episodes.Close()
	})
	return r
}

// await waits until so many episodes are under way, and so many matches warm.
func (r *rig) await(tb testing.TB, playing, warm int) {
	tb.Helper()
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(5 * time.Millisecond) {
		if p, w := r.Episodes.Load(); p == playing && w == warm {
			return
		} else if time.Now().After(deadline) {
			tb.Fatalf("%d episodes and %d warm matches, want %d and %d", p, w, playing, warm)
		}
	}
}

func check(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

// client answers pings only while it waits for an answer.
type client struct {
	testing.TB
	conn *websocket.Conn
}

func (r *rig) dial(tb testing.TB) client {
	conn, _, err := websocket.Dial(tb.Context(), r.url+"/ws", nil) //nolint:bodyclose // the library does
	check(tb, err)
	conn.SetReadLimit(-1)
	tb.Cleanup(func() { _ = conn.CloseNow() })
	return client{tb, conn}
}

// send returns the data of the answer.
func (c client) send(message string) gjson.Result {
	c.Helper()
	check(c, c.conn.Write(c.Context(), websocket.MessageText, []byte(message)))
	_, answer, err := c.conn.Read(c.Context())
	check(c, err)
	return gjson.GetBytes(answer, "data")
}

func (c client) must(kind, data string) gjson.Result {
	c.Helper()
	answer := c.send(`{"type":"` + kind + `","data":` + data + `}`)
	if answer.Get("code").Exists() {
		c.Fatalf("%s %s: %s", kind, data, answer)
	}
	return answer
}

func (c client) reset(args string, values ...any) gjson.Result {
	c.Helper()
	return c.must("reset", fmt.Sprintf(args, values...))
}

// next answers a step with a pick that depends on every byte of its messages.
func (c client) next(step gjson.Result) gjson.Result {
	c.Helper()
	ids := step.Get("observation.menu.#(slots.0==1)#.id").Array()
	digest := record.Digest([]byte(step.Get("observation.messages").Raw))
	return c.must("step", fmt.Sprintf(`{"strategy":%q,"action1":%q,"action2":"hold","notes":%q}`, digest[:6], ids[int(digest[0]+digest[1])%len(ids)].Str, digest[6:12]))
}

// finish plays on from a step, and returns it and all that follow.
func (c client) finish(step gjson.Result) []gjson.Result {
	c.Helper()
	steps := []gjson.Result{step}
	for !step.Get("done").Bool() {
		step = c.next(step)
		steps = append(steps, step)
	}
	return steps
}

func wantSame(tb testing.TB, name string, got, want []gjson.Result) {
	tb.Helper()
	if len(got) != len(want) {
		tb.Fatalf("%s: %d steps, want %d", name, len(got), len(want))
	}
	for i := range got {
		if a, b := got[i].Get("[observation,reward,done]").Raw, want[i].Get("[observation,reward,done]").Raw; a != b {
			tb.Fatalf("%s: step %d is\n%s\nwant\n%s", name, i, a, b)
		}
	}
}
