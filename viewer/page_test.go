package viewer

import (
	"bytes"
	"encoding/json"
	"image"
	"image/png"
	"math"
	"net/url"
	"os"
	"path/filepath"
	"testing"

	"github.com/ofb-project/ofb/record"
)

const (
	agents   = ".runs .lead a"
	headline = ".inspector h2"
)

func TestTheListFiltersSortsAndLeadsToRuns(t *testing.T) {
	lost := scripted("b", "..P.")
	lost.Run.Result.Match.Won = false
	page := serve(t, sampleMatch("a", 3), lost, sampleMatch("c", 2)).visit(t, "")
	page.seesOnly(agents, "model-c|model-b|model-a")
	page.click("[data-sort=territory]")
	page.seesOnly(agents, "model-b|model-a|model-c")
	page.click("input[type=search]")
	page.do(page.page.Type(page.ctx, "WON"))
	page.seesOnly(agents, "model-a|model-c")
	page.isAt("?sort=-territory&q=WON")

	page.open("?fault=provider")
	page.seesOnly(agents, "model-b")
	page.sees("td.faults", "2 provider")
	page.click("td.share")
	page.seesOnly(headline, "Result")
	page.isAt("run/b/4")
}

func TestAnEmptyListSaysWhatToDoAndFillsItself(t *testing.T) {
	s := serve(t)
	page := s.visit(t, "")
	page.sees(".empty", "ofb run")
	must(s.store.Import(sampleMatch("a", 1)))
	page.seesOnly(agents, "model-a")

	page.open("run/missing")
	page.sees("[role=alert]", `no run "missing"`)
}

// ownWidth is how far across the map the agent's territory is drawn.
func ownWidth(page tab) (share float64) {
	page.do(page.page.Call(page.ctx, `() => {
		const [own, all] = [".territories .p0", ".coast"].map((part) => document.querySelector(part).getBBox().width);
		return own / all;
	}`, nil, &share))
	return share
}

func TestScrubbingMovesEverythingBothWays(t *testing.T) {
	page := serve(t, sampleMatch("a", 39)).visit(t, "run/a/5")
	page.seesOnly(headline, "Decision 5")
	drag := func(from, to float64) {
		page.do(page.page.Drag(page.ctx, page.spot(".plot", (from+0.5)/40, 0.3), page.spot(".plot", (to+0.5)/40, 0.3)))
	}
	drag(5, 30)
	page.seesOnly(headline, "Decision 30")
	page.seesOnly(".reading", "26.0%|500")
	far := ownWidth(page)
	drag(30, 10)
	page.seesOnly(".claim", "note 10")
	page.sees(".standings .own", "12.0%")
	if near := ownWidth(page); math.Abs(far-0.26) > 0.01 || math.Abs(near-0.12) > 0.01 {
		t.Errorf("the agent's land spans %.3f and then %.3f of the map, want 0.26 and 0.12", far, near)
	}
	page.sees(".map .aim", expand.Label)
	page.sees(".map .unit", "City of Agent")
	page.sees(".evidence", "took 40 tiles")
	page.seesOnly(".menu .picked .slot", "2|1")

	page.click("[data-tab=attempts]")
	page.click(".attempt summary")
	page.press("Right", "Right", "Left")
	page.sees(".attempt details pre", "question 11 ")
	page.isAt("run/a/11?tab=attempts")

	page.click(".plot")
	page.press("End", "Left", "Left", "Space")
	page.seesOnly(headline, "Result")
}

func TestFlagsLeadToTheirDecisions(t *testing.T) {
	page := serve(t, scripted("a", "..HHHH.M..P.")).visit(t, "run/a/0")
	page.sees(".holds > *", "5 holds at 90% capacity or more|4 were forced")
	page.press("n")
	page.seesOnly(headline, "Decision 2")
	page.seesOnly(".flagged .party", "Harness")
	page.press("n")
	page.seesOnly(".flagged .party", "Model")
	page.click(".finding.by-provider")
	page.seesOnly(headline, "Decision 10")
	page.sees(".flagged", "Fallback: rate limited")

	page.click("[data-tab=notes]")
	page.press("/")
	page.do(page.page.Type(page.ctx, "note 4"))
	page.seesOnly(".said span", "note 4")
	page.click(".said")
	page.seesOnly(headline, "Decision 4")
}

func TestALiveRunIsFollowedUntilTheUserLooksBack(t *testing.T) {
	s, b := serve(t), sampleMatch("", 4)
	result := b.Run.Result
	b.Run.Result = nil
	w := must(s.store.Create(b.Run))
	defer w.Release()
	answer := func(step record.Step) {
		check(w.Attempt(step.Attempts[0]))
		check(w.Plan(*step.Plan))
		check(w.Outcome(*step.Outcome))
	}
	page := s.visit(t, "run/last")
	page.sees(".missing", "Waiting for the first decision")

	check(w.Offer(b.Steps[0].Offer))
	page.sees(".summary", "The agent is choosing")
	answer(b.Steps[0])
	check(w.Offer(b.Steps[1].Offer))
	page.sees(".position", "/ 0:10")
	page.seesOnly(".claim", "note 0")
	answer(b.Steps[1])
	page.seesOnly(".claim", "note 1")

	page.press("Left")
	check(w.Offer(b.Steps[2].Offer))
	answer(b.Steps[2])
	page.sees(".position", "/ 0:20")
	page.seesOnly(".claim", "note 0")
	if share := ownWidth(page); math.Abs(share-0.05) > 0.01 {
		t.Errorf("the first frame spans %.3f of the map after an update", share)
	}

	page.click(".catch-up")
	w.Run.Status, w.Run.Result = record.Finished, result
	check(w.End())
	page.seesOnly(headline, "Result")
	page.sees(".heading", "Won on the timer")
}

func TestTwoRunsOpenWhereTheyPart(t *testing.T) {
	other := sampleMatch("b", 4)
	other.Steps[2].Plan.Actions[0] = attack
	page := serve(t, sampleMatch("a", 6), other).visit(t, "")
	page.click("input[value=a]")
	page.click("input[value=b]")
	page.click(".tray a")
	page.sees(".divergence", "They part at decision 2")
	page.seesOnly(".side .action:first-child span[title]", expand.Label+"|"+attack.Label)
	page.press("Right", "Right", "Right")
	page.seesOnly(".side .summary h2", "Decision 5|Result")
	page.isAt("compare/a/b/5")
}

// saved opens a run's offline file in a page that can reach no network.
func saved(t *testing.T, s site, run, address string) tab {
	var file bytes.Buffer
	check(WriteHTML(&file, s.store, run))
	path := filepath.Join(t.TempDir(), "run.html")
	check(os.WriteFile(path, file.Bytes(), 0o600))
	return visit(t, "", (&url.URL{Scheme: "file", Path: filepath.ToSlash(path)}).String()+address)
}

func TestTheOfflineFileNeedsNothing(t *testing.T) {
	b := sampleMatch("a", 5)
	page := saved(t, serve(t, b), "a", "#/run/a/3?tab=observation")
	page.sees(".pair", "decision3")
	page.press("Left")
	page.sees(".pair", "decision2")
	page.isAt("run/a/2?tab=observation")
	if share := ownWidth(page); math.Abs(share-0.064) > 0.01 {
		t.Errorf("the agent's land spans %.3f of the map, want 0.064", share)
	}
	if got := page.eval(`() => getComputedStyle(document.querySelector(".match")).display`, nil); got != "grid" {
		t.Errorf("the styles are missing: display is %q", got)
	}
}

func TestAReportsFiguresLeadToTheirRuns(t *testing.T) {
	runs := []record.Bundle{scripted("a", "P."), scripted("b", ".."), scripted("c", ".P"), sampleMatch("d", 1)}
	for i := range 3 {
		runs[i].Run.Spec.Model.Name, runs[i].Run.Trial = "<b>m</b>", &record.Trial{Eval: "my trial", ID: runs[i].Run.ID}
	}
	page := serve(t, runs...).visit(t, "report")
	page.click(".reports nav a:last-child")
	page.sees(".reports [aria-current]", "my trial")
	page.until("a link", `(heading) => {
		const report = document.querySelector(".article").shadowRoot;
		const head = [...report.querySelectorAll("th")].find((th) => th.textContent === heading);
		const row = head?.closest("table").tBodies[0].rows[0];
		row?.cells[head.cellIndex].querySelector("a").click();
		return row ? row.cells[0].textContent + " " + row.cells[head.cellIndex].textContent : "";
	}`, "Rate limits", func(got string) bool { return got == "<b>m</b> 4" })
	page.seesOnly(".runs .lead small", "c · my trial|a · my trial")
}

func TestScriptTagsStayText(t *testing.T) {
	const markup = `</script><script>document.title="ran"</script><!--<img src=x onerror="document.title='ran'">`
	b := sampleMatch("a", 1)
	b.Run.Spec.Model.Name = markup
	b.Run.Setup.Players = []record.Player{{ID: "me", Name: markup}}
	step := &b.Steps[0]
	step.Plan.Claim, step.Plan.Actions[0].Label, step.Offer.Menu[0].Label, step.Attempts[0].Reply.Text = markup, markup, markup, markup
	step.Offer.Observation = must(json.Marshal(map[string]string{markup: markup}))
	s := serve(t, b)
	for _, page := range []tab{s.visit(t, "run/a/0"), saved(t, s, "a", "#/run/a/0")} {
		for _, place := range []string{".claim", "h1", ".name", ".action", ".menu", ".standings"} {
			page.sees(place, markup)
		}
		for _, name := range []string{"observation", "attempts"} {
			page.click("[data-tab=" + name + "]")
			page.sees(".panel", markup)
		}
		if got := page.eval(`() => document.title === "ran" ? "ran" : document.querySelector("main :is(script, img)")?.outerHTML ?? ""`, nil); got != "" {
			t.Errorf("text became markup: %s", got)
		}
	}
}

func TestCommandsAreDrawnOnTheirScreenshots(t *testing.T) {
	var picture bytes.Buffer
	check(png.Encode(&picture, image.NewGray(image.Rect(0, 0, 640, 360))))
	b := sampleMatch("a", 1)
	b.Run.Spec.Mode = "visual"
	b.Steps[0].Attempts = []record.Attempt{
		{Image: record.NewImage(picture.Bytes()), Reply: record.Reply{Text: `{"note":"look","command":"keypress","keys":"c"}`}},
		{Image: record.NewImage(picture.Bytes()), Reply: record.Reply{Text: `Now: {"note":"go","command":"CLICK","x":"250","y":500}`}, Exchange: 1},
	}
	b.Run.Spec.Grid, b.Steps[0].Plan.Repairs = 1000, record.Repairs{record.ExtraText}
	b.Steps[0].Plan.Inputs = []json.RawMessage{[]byte(b.Steps[0].Attempts[0].Reply.Text), []byte(`{"note":"go","command":"click","x":160,"y":180}`)}
	s := serve(t, b)
	for _, page := range []tab{s.visit(t, "run/a/0"), saved(t, s, "a", "#/run/a/0")} {
		page.sees(".command", "keys c")
		page.sees(".repairs", "extra text")
		page.seesOnly(".summary .title .pill, .attempt b", "2 commands|Command 1|Command 2")
		page.click("[data-tab=notes]")
		page.seesOnly(".said span", "look\ngo\nnote 0")
		page.press("]")
		// The stage is taller than the picture, which so fills its width.
		got, want := page.spot(".screen .aim", 0.5, 0.5), page.spot(".picture", 0.25, 0.5)
		if math.Hypot(got.X-want.X, got.Y-want.Y) > 1 {
			t.Errorf("the click is drawn at %v, want %v", got, want)
		}
	}
}

func TestAConversationShowsCallsRefusalsAndTheVerdict(t *testing.T) {
	page := serve(t, record.Bundle{
		Run: record.Run{ID: "a", Status: record.Failed, Spec: record.Spec{Task: "hackernews", Agent: "model"}, Result: &record.Result{Summary: "no vote was cast"}},
		Steps: []record.Step{{Outcome: &record.Outcome{}, Plan: &record.Plan{Claim: "I upvoted it", Transcript: []record.Message{
			{Role: "user", Text: "upvote servo"},
			{Role: "assistant", Calls: []record.ToolCall{{ID: "1", Name: "get_stories", Arguments: "{}"}, {ID: "2", Name: "click", Arguments: `{"ref":"v1"}`}}},
			{Role: "tool", CallID: "1", Text: "1. Servo"},
			{Role: "tool", CallID: "2", Text: "Call set_target first.", Refused: "no_target"},
		}}}},
	}).visit(t, "run/a")
	page.seesOnly(".call:not(.refused)", "get_stories 1. Servo")
	page.seesOnly(".call.refused", `click {"ref":"v1"}Refused: no targetCall set_target first.`)
	page.seesOnly(".verdictCard .claim", "I upvoted it")
	page.sees(".verdictCard .verdict", "no vote was cast")
}
