package visual

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/ofb-project/ofb/agents/model/modeltest"
	"github.com/ofb-project/ofb/baselines/screen"
	"github.com/ofb-project/ofb/browser/browsertest"
	"github.com/ofb-project/ofb/harness"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks/openfront/action"
	"github.com/ofb-project/ofb/tasks/openfront/engine"
	"github.com/ofb-project/ofb/tasks/openfront/gametest"
)

func practiceLand(r, g, b int) bool { return r == 190 && g == 180 && b == 150 }
func plains(r, g, b int) bool       { return g > r+5 && g > b+40 && r > 150 }

func TestVisionModelGainsLand(t *testing.T) {
	t.Run("practice", func(t *testing.T) { gainsLand(t, practice(t), practiceLand) })
	t.Run("openfront", func(t *testing.T) { gainsLand(t, japan(t, 0), plains) })
}

// gainsLand plays both variants, which must differ in the manual alone.
func gainsLand(t *testing.T, spec record.Spec, empty func(r, g, b int) bool) {
	spec.ImageWidth = 800
	var bodies [2][]string
	for i, manual := range []bool{false, true} {
		spec.Manual = manual
		agent, server := modelAgent(t, pioneer(t, empty))
		job := newJob(t, spec, agent)
		bundle := play(t, job, spec, 2)
		from, to := bundle.Steps[0].Offer.Board.Standings[0].TerritoryPercent, bundle.Run.Result.Match.TerritoryPercent
		if to < 3*from {
			t.Errorf("its land went from %g%% to %g%%", from, to)
		}
		instructions := newTask(t, spec).instructions
		if strings.Contains(instructions, "# Manual") != manual {
			t.Errorf("with manual %v the instructions are %q", manual, instructions)
		}
		for _, request := range server.Requests() {
			bodies[i] = append(bodies[i], leakFree(t, request, instructions))
			stored, err := job.Store.Image(record.Digest(request.Last().Image.PNG))
			if check(t, err); decode(t, stored).Bounds().Dx() != 800 {
				t.Error("the stored screenshot is not the one sent")
			}
		}
	}
	if len(bodies[0]) != 4 || !slices.Equal(bodies[0], bodies[1]) {
		t.Errorf("apart from the instructions, the requests are\n%q and\n%q", bodies[0], bodies[1])
	}
}

var (
	imageData = regexp.MustCompile(`data:image/png;base64,[^"]*`)
	ownNotes  = regexp.MustCompile(`^Your last notes, oldest first: \[("(acted|finished)",?){0,3}\]$`)
)

// leakFree fails unless a request holds the instructions, the agent's notes and
// one picture. It returns the body without the first, and with the last as a hash.
func leakFree(t *testing.T, request modeltest.Request, instructions string) string {
	t.Helper()
	prompt := request.Prompt
	if prompt.Instructions != instructions || len(prompt.Messages) != 1 || len(prompt.Tools) > 0 || !ownNotes.MatchString(prompt.Messages[0].Text) {
		t.Errorf("the request holds more than it may: %+v", prompt.Messages)
	}
	body := strings.Replace(request.Body, request.Get("messages.0").Raw, "", 1)
	if pictures := imageData.FindAllString(body, -1); len(pictures) != 1 {
		t.Fatalf("the request has %d pictures", len(pictures))
	}
	if words := regexp.MustCompile(`(?i)tick|troop|gold|tile|attack|territor`).FindString(imageData.ReplaceAllString(body, "")); words != "" {
		t.Errorf("the request speaks of %q", words)
	}
	return imageData.ReplaceAllString(body, request.Last().Image.Hash)
}

func TestLimitsAndRetries(t *testing.T) {
	expand, wait := modeltest.JSON(click(640, 360)), modeltest.JSON(screen.Reply{Command: screen.Wait})
	replies := slices.Concat(
		[]modeltest.Reply{expand, expand},
		slices.Repeat([]modeltest.Reply{wait}, 8),
		[]modeltest.Reply{modeltest.JSON(key("banana")), expand, modeltest.JSON(click(1280, 0)), modeltest.JSON(click(0, -1))},
	)
	agent, server := modelAgent(t, modeltest.Replies(replies...))
	var got []string
	for _, step := range play(t, newJob(t, practice(t), agent), practice(t), 3).Steps {
		text := fmt.Sprintf("%d inputs, %d intents, fallback %v", len(step.Plan.Inputs), len(step.Plan.Actions), step.Plan.Fallback)
		for _, attempt := range step.Attempts {
			if attempt.Fault != nil {
				text += " " + attempt.Fault.Code
			}
		}
		got = append(got, text)
	}
	want := []string{
		"2 inputs, 2 intents, fallback false",
		"8 inputs, 0 intents, fallback false",
		"1 inputs, 1 intents, fallback true unknown_key off_screen off_screen",
	}
	if !slices.Equal(got, want) || len(server.Requests()) != len(replies) {
		t.Errorf("after %d requests the steps are %q, want %q", len(server.Requests()), got, want)
	}
}

func TestMovesCountAsTheMenusKinds(t *testing.T) {
	for intent, want := range map[string]string{
		`{"type":"attack","targetID":null}`:    "expand",
		`{"type":"attack","targetID":"rival"}`: "attack",
		`{"type":"build_unit","unit":"City"}`:  "build",
		`{"type":"build_unit","unit":"MIRV"}`:  "nuke",
		`{"type":"allianceRequest"}`:           "alliance",
	} {
		var plan record.Plan
		admit(&plan, []json.RawMessage{json.RawMessage(intent)}, new(engine.State))
		if got := action.Kind(plan.Actions[0].ID); got != want {
			t.Errorf("%s counts as %s, want %s", intent, got, want)
		}
	}
}

func TestOnlyTwoMovesEnterATurn(t *testing.T) {
	var intents []json.RawMessage
	for kind := range strings.FieldsSeq("toggle_pause emoji spawn cancel_boat kick_player embargo_all") {
		intents = append(intents, fmt.Appendf(nil, `{"type":%q,"recipient":7}`, kind))
	}
	var plan record.Plan
	admit(&plan, intents, new(engine.State))
	if len(plan.Actions) != 2 || plan.Actions[0].ID != "emoji" || plan.Actions[1].ID != "recall" || len(plan.Dropped) != 4 {
		t.Errorf("plan = %+v", plan)
	}
	check(t, admitted(plan.Actions))
	if admitted(append(plan.Actions, plan.Actions[0])) == nil || admitted([]record.Action{{Intent: intents[0]}}) == nil {
		t.Error("a forged plan passes")
	}
}

// On the real client a resumed run must also find the camera where it left it.
func TestResumedRunSeesWhatAnUnbrokenOneWould(t *testing.T) {
	for name, newSpec := range map[string]func(testing.TB) record.Spec{
		"practice":  practice,
		"openfront": func(tb testing.TB) record.Spec { gametest.Long(tb); return japan(tb, 0) },
	} {
		t.Run(name, func(t *testing.T) {
			spec := newSpec(t)
			agent, _ := modelAgent(t, func(request modeltest.Request) modeltest.Reply {
				script := []screen.Reply{scroll(3), key("y"), click(900, 300), {Command: screen.Done}, key("a"), click(700, 200), {Command: screen.Done}}
				// Its note counts its commands.
				n := 0
				text := strings.TrimRight(request.Last().Text, `"]`)
				_, _ = fmt.Sscan(text[strings.LastIndex(text, `"`)+1:], &n)
				script[n].Note = fmt.Sprint(n + 1)
				return modeltest.JSON(script[n])
			})
			job := newJob(t, spec, agent)
			unbroken, first := play(t, job, spec, 2), play(t, job, spec, 1)
			run, _ := harness.Resume(t.Context(), job, first.Run.ID, unbroken.Run.Spec)
			resumed, err := job.Store.Bundle(run.ID)
			check(t, err)
			story := func(b record.Bundle) (lines []string) {
				for _, attempt := range b.Steps[1].Attempts {
					lines = append(lines, record.Digest([]byte(attempt.Request))) // it names the screenshot's hash
				}
				return append(lines, fmt.Sprint(len(b.Steps[1].Plan.Actions), b.Run.Result.Match.FinalHash))
			}
			if got, want := story(resumed), story(unbroken); len(want) != 4 || !slices.Equal(got, want) {
				t.Errorf("the resumed run went\n%q\nand the unbroken one\n%q", got, want)
			}
		})
	}
}

func TestWholeMatch(t *testing.T) {
	whole := func(t *testing.T, job harness.Job, spec record.Spec) {
		run := play(t, job, spec, 0).Run
		if run.Status != record.Finished || run.Result.Match.Winner == "" {
			t.Errorf("the run is %s: %s", run.Status, run.Reason)
		}
		t.Log(run.Reason)
	}
	t.Run("practice", func(t *testing.T) {
		s := gametest.Scenario(t, "practice")
		s.Minutes = 1
		spec := gametest.Spec("", s)
		whole(t, newJob(t, spec, screen.Clicker{Seed: s.Seed, Display: screen.Display{Width: 1280, Height: 720}}), spec)
	})
	t.Run("openfront", func(t *testing.T) {
		gametest.Long(t)
		agent, _ := modelAgent(t, pioneer(t, plains))
		whole(t, newJob(t, japan(t, 0), agent), japan(t, 0))
	})
}

// BenchmarkScreenshot reports ofb's time for a command against one frame and its PNG, on the real client.
func BenchmarkScreenshot(b *testing.B) {
	task := newTask(b, japan(b, 0))
	for b.Loop() {
		cost, err := task.Measure(b.Context(), browsertest.Browser(b), 15)
		check(b, err)
		b.ReportMetric(cost.Screenshot.Seconds(), "s/screenshot")
		b.ReportMetric(cost.Frame.Seconds(), "s/frame")
		b.ReportMetric(cost.StockFrame.Seconds(), "s/stock-frame")
		b.ReportMetric(cost.Screenshot.Seconds()/cost.Frame.Seconds(), "screenshot/frame")
	}
}
