package viewer

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/record/store"
)

// forkOf is a fork as the harness stores it: what it inherited is replayed, and has no attempts.
func forkOf(parent record.Bundle, id, script string, at int) record.Bundle {
	b := scripted(id, script)
	b.Run.Fork, b.Run.Setup.Engine = &record.Fork{Parent: parent.Run.ID, At: at}, "fingerprint"
	for i := range at {
		b.Steps[i].Attempts, b.Steps[i].Offer.Observation = nil, json.RawMessage(`{"rebuilt":true}`)
	}
	return b
}

func TestAForkIsNotBlamedForWhatItInherited(t *testing.T) {
	parent := scripted("parent", ".Px..")
	parent.Run.Origin, parent.Run.Setup.Engine = record.FromPublished, "commit"
	child := forkOf(parent, "child", ".PxJ.", 3)
	orphan := forkOf(sampleMatch("gone", 0), "orphan", ".P.", 2)
	orphan.Steps[1].Plan.Actions[0] = record.Action{ID: expand.ID, Label: "Expand with 90 troops", Intent: expand.Intent}
	s := serve(t, parent, child, forkOf(child, "grand", ".PxJ.", 4), orphan)

	page := s.visit(t, "?q=parent")
	page.seesOnly(agents+", .forked", "model-child|Fork of parent at 3|model-parent")
	page.seesOnly("tr:has(.forked) .faults > *", "1 model|1 provider|1 fallback")

	for _, page := range []tab{page, saved(t, s, "grand", "")} {
		page.open("run/grand/1?tab=attempts")
		page.seesOnly(".parentage", "Inherited from parent, where model-parent made it.")
		page.seesOnly(".flagged .party", "Parent's provider|Parent's provider")
		page.sees(".attempt", "Failed: rate limited")
		page.click("[data-tab=observation]")
		page.sees(".panel > *", "As the parent's agent got it")
		page.sees(".pair", "decision1")
		page.press("Right", "Right")
		page.sees(".parentage", "where model-child made it")
		page.press("Right")
		page.seesOnly(".parentage, .flagged", "")
	}

	page.open("run/orphan/1?tab=observation")
	page.sees(".parentage", "which is not stored here")
	page.sees(".action", "Expand with 9 troops")
	page.sees(".panel", "Rebuilt by the fork's replay")
	page.seesOnly(".flagged", "")

	page.open("compare/parent/child")
	page.sees(".divergence", "They act alike")
	page.seesOnly(".divergence .warn", "")
}

func TestRunsOfAnEditedScenarioAreComparedInGameTime(t *testing.T) {
	slow, fast := sampleMatch("slow", 10), sampleMatch("fast", 20)
	slow.Run.Spec.Settings = json.RawMessage(`{"difficulty":"Medium","interval":100,"player":"A"}`)
	fast.Run.Spec.Settings = json.RawMessage(`{"difficulty":"Hard","interval":50,"player":"B"}`)
	for i := range fast.Steps {
		fast.Steps[i].Offer.Tick = 3 + 50*i
	}
	slow.Run.Result.Match.Ticks, fast.Run.Result.Match.Ticks = 1003, 1003
	page := serve(t, slow, fast).visit(t, "compare/slow/fast/9")
	page.seesOnly(".divergence .warn", "Not like for like: different difficulty, interval")
	page.sees(".divergence", "They part at 0:05")
	page.seesOnly(".position b, .side .summary h2", "Decision 4|Decision 9|0:45")
	// Both are read at once, since the layout moves while the maps load.
	page.is(`Math.abs([".side0 .line", ".side1 .line"].map((line) => document.querySelector(line)?.getBoundingClientRect().right).reduce((a, b) => a - b)) <= 2`, "true")

	page.open("compare/slow")
	page.seesOnly(".tray", "Tick a run to compare with slow")
	page.click(".tray button")
	page.isAt("")
}

func TestConditionsOfOneModelGoByTheirNames(t *testing.T) {
	runs := []record.Bundle{sampleMatch("a", 1), scripted("b", "P")}
	for i, name := range []string{"bold prompt", "shy prompt"} {
		runs[i].Run.Spec.Model.Name, runs[i].Run.Trial = "acme/one", &record.Trial{Eval: "prompts", ID: name, Condition: name}
	}
	page := serve(t, runs...).visit(t, "")
	page.seesOnly(agents+", .lead small", "shy prompt|b · acme/one · prompts|bold prompt|a · acme/one · prompts")
	page.sees("tbody", ", 2026")
	for search, want := range map[string]string{"bold": "bold prompt", "1+fallback+provider": "shy prompt", "acme+timer+unverified+2026": "shy prompt|bold prompt"} {
		page.open("?q=" + search)
		page.seesOnly(agents, want)
	}
	page.open("compare/a/b")
	page.seesOnly("h1", "bold prompt|shy prompt")
}

func TestAPublishedRunHasStandingsAndOneUnitOfTroops(t *testing.T) {
	b := sampleMatch("a", 3)
	b.Run.Origin, b.Run.Result.Match.Board = record.FromPublished, record.Board{}
	b.Steps[2].Plan.Actions[0] = record.Action{ID: "attack:rival:100", Label: "Attack Rival with 40,973 troops", Intent: json.RawMessage(`{"type":"attack","troops":40973}`)}
	b.Steps[2].Outcome.Verdicts[0].Evidence = "Attack 7up remains active with 31000 troops"
	s := serve(t, b)
	for _, page := range []tab{s.visit(t, "run/a?tab=proof"), saved(t, s, "a", "#/run/a?tab=proof")} {
		page.seesOnly(".standings :is(caption, .own)", "As of decision 2: the record has no later standings.|Agent6.4%500")
		page.seesOnly(".reading", "6.4%|500")
		page.press("Left")
		page.sees(".action", "with 4,097 troops")
		page.sees(".evidence", "Attack 7up remains active with 3,100 troops")
		page.sees(".intent", "troops4,097")
	}
}

func TestPagesFollowTheStore(t *testing.T) {
	s, b := serve(t), sampleMatch("", 3)
	b.Run.Result.Match.Ticks = 103
	w := must(s.store.Create(b.Run))
	play := func(step record.Step) {
		check(w.Offer(step.Offer))
		check(w.Plan(*step.Plan))
		check(w.Outcome(*step.Outcome))
	}
	play(b.Steps[0])
	w.Run.Status = record.Stopped
	check(w.End())
	run, pair, scores := s.visit(t, "run/last"), s.visit(t, "compare/last/last"), s.visit(t, "report")
	run.seesOnly(headline, "Where it stopped")
	pair.sees(".divergence", "all 1 shared")
	scores.reportHas("0 of 1 trial scored")

	w = must(s.store.Continue("last"))
	w.Run.Status, w.Run.Result = record.Running, nil
	check(w.Save())
	play(b.Steps[1])
	run.seesOnly(headline+", .heading .live", "Live|Decision 1")
	pair.sees(".divergence", "all 2 shared")
	saved(t, s, "last", "").seesOnly(".heading .pill", "Unfinished")
	w.Run.Status, w.Run.Result = record.Finished, b.Run.Result
	check(w.End())
	scores.reportHas("1 of 1 trial scored")

	check(os.RemoveAll(s.store.Dir()))
	run.sees(".stale", "Not updating: there are no runs in")
	scores.seesOnly("h1", "Nothing to report yet")
	pair.open("")
	anew := must(store.Open(s.store.Dir()))
	defer anew.Close()
	must(anew.Import(sampleMatch("x", 1)))
	pair.seesOnly(agents, "model-x")
	run.sees(".stale", "Not updating: no run")
	must(anew.Import(sampleMatch("y", 1)))
	scores.reportHas("2 of 2 trials scored")
	// Closing the old store must not have taken the new one's log.
	if _, err := os.Stat(store.Path(s.store.Dir()) + "-wal"); err != nil {
		t.Error(err)
	}
}

func TestAReviewShowsItsMistakesAndHowToSeeThem(t *testing.T) {
	b := sampleMatch("a", 6)
	b.Steps[4].Offer.Menu = menuOf(hold, attack, record.Action{ID: "build:Defense Post:$(7)", Label: "Build a post (for 50k gold)"})
	s := serve(t, b)
	data := ` --data ` + filepath.ToSlash(s.store.Dir())
	page := s.visit(t, "run/a/0?list=review")
	page.seesOnly(".entries pre", "ofb review a"+data)

	for at, scores := range map[int][2]float64{1: {30, 32}, 2: {31, 20}, 4: {20, 35}} {
		d := record.Reviewed{Decision: at, Expert: 1, Horizon: 12, Picks: []record.Valued{{Pick: []string{expand.ID, hold.ID}}, {Pick: []string{attack.ID, hold.ID}}}}
		if at == 4 {
			d.Picks[1].Pick[0] = b.Steps[4].Offer.Menu[2].ID
		}
		for range record.Continuations {
			d.Picks[0].Scores, d.Picks[1].Scores = append(d.Picks[0].Scores, scores[0]), append(d.Picks[1].Scores, scores[1])
		}
		d.Judge()
		check(s.store.PutReviewed("a", d))
	}
	page.seesOnly(".entries :is(dd, .said)", "5.67|3 of 6|4BetterBuild a post−15.0|1BetterAttack Rival−2.0")
	page.seesOnly("g.mistake text", "−15.0 Build a post|−2.0 Attack Rival")
	if dot, stem := page.spot(".sample:last-child", 0.5, 0.5), page.spot("g.mistake circle", 0.5, 0.5); stem.Y >= dot.Y || stem.X-dot.X > 1 || dot.X-stem.X > 1 {
		t.Errorf("the better pick is drawn at %v, and the pick at %v", stem, dot)
	}
	page.click(".entries .said")
	page.seesOnly(".judged pre", `ofb fork a --at 4 --pick 'build:Defense Post:$(7)' --pick hold:2 --agent expert`+data)
	page.press("Left", "Left")
	page.sees(".judged", "a score of 31.0. 1 other tried; none did better")

	page = saved(t, s, "a", "#/run/a/1")
	page.sees(".judged.mistake", "Better: Attack Rival")
	if got := page.eval(textOf, "body"); strings.Contains(got, "--data") {
		t.Errorf("the offline file names a data folder: %s", got)
	}
}
