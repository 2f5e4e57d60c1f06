package visual

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"os"
	"strings"
	"testing"

	"github.com/ofb-project/ofb/agents/model"
	"github.com/ofb-project/ofb/agents/model/modeltest"
	"github.com/ofb-project/ofb/baselines/screen"
	"github.com/ofb-project/ofb/browser"
	"github.com/ofb-project/ofb/browser/browsertest"
	"github.com/ofb-project/ofb/harness"
	"github.com/ofb-project/ofb/internal/secret"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/record/store"
	"github.com/ofb-project/ofb/tasks"
	"github.com/ofb-project/ofb/tasks/openfront"
	"github.com/ofb-project/ofb/tasks/openfront/gametest"
)

func TestMain(m *testing.M) { browsertest.Main(m) }

func check(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

func practice(tb testing.TB) record.Spec {
	spec := gametest.Spec("", gametest.Scenario(tb, "practice"))
	spec.Mode = "visual"
	return spec
}

func japan(tb testing.TB, gold int) record.Spec {
	s := gametest.Scenario(tb, "japan")
	s.StartingGold = gold
	spec := gametest.Spec(gametest.Real(tb), s)
	spec.Mode = "visual"
	return spec
}

func newTask(tb testing.TB, spec record.Spec) *Task {
	tb.Helper()
	task, err := New(tb.Context(), spec)
	check(tb, err)
	tb.Cleanup(func() { _ = task.Close() })
	return task
}

// newJob has a store and a browser of its own.
func newJob(t *testing.T, spec record.Spec, agent tasks.Agent) harness.Job {
	t.Helper()
	db, err := store.Open(t.ArtifactDir())
	check(t, err)
	browsers := &harness.Pool{Options: browser.Options{Driver: browser.CDP, Path: os.Getenv("OFB_BROWSER")}}
	t.Cleanup(func() { browsers.Close(); _ = db.Close() })
	return harness.Job{Store: db, Browsers: browsers, Task: newTask(t, spec), Agent: agent}
}

// play runs spec through the loop, to its end or to a number of decisions.
func play(t *testing.T, job harness.Job, spec record.Spec, decisions int) record.Bundle {
	t.Helper()
	spec.Limits.MaxDecisions = decisions
	run, err := harness.Run(t.Context(), job, record.Run{Spec: spec})
	if decisions == 0 || run.Status != record.Stopped {
		check(t, err)
	}
	bundle, err := job.Store.Bundle(run.ID)
	check(t, err)
	return bundle
}

func modelAgent(t *testing.T, script modeltest.Script) (tasks.Agent, *modeltest.Server) {
	server := modeltest.New(t, script)
	client, err := model.New(server.Model(), secret.New("sk-test-visual"), model.Needs{Images: true})
	check(t, err)
	return client, server
}

func decode(tb testing.TB, shot []byte) image.Image {
	picture, err := png.Decode(bytes.NewReader(shot))
	if err != nil {
		tb.Error(err)
		return image.Rect(0, 0, 0, 0)
	}
	return picture
}

func rgb(picture image.Image, x, y int) (r, g, b int) {
	c := color.RGBAModel.Convert(picture.At(x, y)).(color.RGBA)
	return int(c.R), int(c.G), int(c.B)
}

// pioneer is a vision model. Once in each decision it clicks a patch in the
// colour of empty land, and it zooms out if it sees none.
func pioneer(t *testing.T, empty func(r, g, b int) bool) modeltest.Script {
	return func(request modeltest.Request) modeltest.Reply {
		message := request.Last()
		if strings.HasSuffix(message.Text, `"acted"]`) {
			return modeltest.JSON(screen.Reply{Command: screen.Done, Note: "finished"})
		}
		picture := decode(t, message.Image.PNG)
		size := picture.Bounds().Size()
		at := func(command string, x, y int) modeltest.Reply {
			return modeltest.JSON(screen.Reply{Command: command, Note: "acted", X: new(float64(x)), Y: new(float64(y)), Amount: 5})
		}
		// The HUD is around the edges.
		for y := size.Y / 4; y < size.Y*3/4; y += 5 {
			for x := size.X / 3; x < size.X*3/4; x += 5 {
				if empty(rgb(picture, x-3, y-3)) && empty(rgb(picture, x, y)) && empty(rgb(picture, x+3, y+3)) {
					return at(screen.Click, x, y)
				}
			}
		}
		return at(screen.Scroll, size.X/2, size.Y/2)
	}
}

// player gives commands to a session by hand.
type player struct {
	*session
	t *testing.T
	// orders are the intents made since the last decision.
	orders []record.Action
}

func sit(t *testing.T, spec record.Spec) *player {
	s, err := newTask(t, spec).open(t.Context(), browsertest.Browser(t))
	check(t, err)
	t.Cleanup(func() { _ = s.Close() })
	p := &player{session: s, t: t}
	p.settle()
	return p
}

func (p *player) settle() {
	_, err := p.Next(p.t.Context())
	check(p.t, err)
}

// do performs replies, and returns the types of the intents that they make.
func (p *player) do(replies ...screen.Reply) (types string) {
	p.t.Helper()
	var plan record.Plan
	for _, reply := range replies {
		in, err := p.task.display.Parse(record.Reply{Text: reply.Text()})
		check(p.t, err)
		intents, err := p.input.perform(p.t.Context(), in)
		check(p.t, err)
		for _, raw := range intents {
			intent, _ := readMove(raw)
			types = strings.TrimSpace(types + " " + intent.Type + " " + intent.Unit)
		}
		admit(&plan, intents, p.State)
	}
	p.orders = append(p.orders, plan.Actions...)
	return types
}

// rush plays an interval and leaves the page unsettled.
func (p *player) rush() {
	p.t.Helper()
	outcomes, err := p.Advance(p.t.Context(), openfront.Order{Actions: p.orders})
	check(p.t, err)
	for _, c := range outcomes[0].Checks {
		if !c.OK {
			p.t.Fatalf("the check %q failed: %s", c.Name, c.Detail)
		}
	}
	p.orders = nil
}

func (p *player) pass() { p.rush(); p.settle() }

func (p *player) ask(fn string, arg, out any) {
	p.t.Helper()
	check(p.t, p.Client.Page.Call(p.t.Context(), fn, arg, out))
}

func pointed(command string, x, y float64) screen.Reply {
	return screen.Reply{Command: command, X: &x, Y: &y}
}

func click(x, y float64) screen.Reply { return pointed(screen.Click, x, y) }
func move(x, y float64) screen.Reply  { return pointed(screen.Move, x, y) }
func key(keys string) screen.Reply    { return screen.Reply{Command: screen.Keypress, Keys: keys} }

func rightClick(x, y float64) screen.Reply {
	reply := click(x, y)
	reply.Button = "right"
	return reply
}

func scroll(notches float64) screen.Reply {
	reply := pointed(screen.Scroll, 640, 360)
	reply.Amount = notches
	return reply
}
