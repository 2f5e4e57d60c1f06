package report

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/ofb-project/ofb/eval/stats"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/record/store"
	"github.com/ofb-project/ofb/record/trial"
)

// runs makes stored runs, each later than the last.
type runs []store.Summarized

func (all *runs) add(agent, seed string, place int, changes ...func(*record.Run)) {
	n := len(*all)
	run := record.Run{
		ID: fmt.Sprintf("r%d", n), Started: time.Unix(int64(n), 0), Status: record.Finished,
		Spec:  record.Spec{Task: "game", Mode: "harness", Agent: record.Agent(agent), Settings: json.RawMessage(`{"map":"m","minutes":2,"seed":"` + seed + `"}`)},
		Setup: record.Setup{Game: "openfront", Scenario: "m", Seed: seed, Rules: "full-1", Engine: "e1", PromptHash: "p1", Players: []record.Player{{ID: "me"}, {ID: "rival"}}},
		Result: &record.Result{Match: &record.Match{
			Won: place == 1, WinType: "timer", Placement: place, Players: 5, TerritoryPercent: 60 / float64(place), Ticks: 1200, FinalHash: float64(place),
			Board: record.Board{Standings: []record.Standing{{ID: "me"}, {ID: "rival", TerritoryPercent: 20}}},
		}},
		Totals: record.Totals{Decisions: 2},
	}
	if agent != "greedy" {
		run.Spec.Agent, run.Spec.Model = "model", &record.Model{Name: agent}
		run.Totals.ModelCalls, run.Totals.Usage.CostUSD = 2, 0.25
	}
	for _, change := range changes {
		change(&run)
	}
	*all = append(*all, store.Summarized{Run: run, Summary: record.Summary{
		Actions: map[string]int{"attack": 1, "counter-boat": 1, "hold": 1, "recall": 1}, Ticks: []int{0, 600}, Territory: []float64{2, 10},
		LatenciesMS: []float64{100, 300},
	}})
}

func (all runs) report() Report { return Build(record.Evaluation{}, all) }

func crashed(run *record.Run) {
	run.Status, run.Reason, run.Result = record.Failed, "browser crashed", nil
}

func written(t *testing.T, r Report, format string) string {
	t.Helper()
	var b strings.Builder
	if err := r.Write(&b, format); err != nil {
		t.Fatal(err)
	}
	return b.String()
}

func wantNote(t *testing.T, r Report, part string) {
	t.Helper()
	if !strings.Contains(strings.Join(r.Notes, "\n"), part) {
		t.Errorf("no note says %q: %q", part, r.Notes)
	}
}

func TestRepeatsOfSeedsDoNotNarrowTheInterval(t *testing.T) {
	var once, often runs
	for i, place := range []int{1, 1, 3} {
		once.add("m", fmt.Sprint(i), place)
		for range 1 + 5*i {
			often.add("m", fmt.Sprint(i), place)
		}
	}
	a, b := once.report().Rows[0], often.report().Rows[0]
	if diff := cmp.Diff(a.Score, b.Score); diff != "" {
		t.Error(diff)
	}
	if b.Seeds != 3 || b.Tally.Wins != 7 || b.Tally.Matches != 18 || math.Abs(b.Score.Points.Value-250.0/3) > 1e-9 || b.Score.SingleSeed {
		t.Errorf("got %+v with %+v", b.Tally, b.Score)
	}
}

func TestOnlyADeterministicAgentsRepeatsCountOnce(t *testing.T) {
	var all runs
	for range 4 {
		all.add("greedy", "A", 1)
		all.add("sampler", "A", 1)
		all.add("cold", "A", 1, func(r *record.Run) { r.Spec.Model.Temperature = new(0.0) })
	}
	r := all.report()
	for i, want := range []int{1, 4, 1} {
		if row := r.Rows[i]; row.Tally.Matches != want || row.Scored != 4 || !row.Score.SingleSeed {
			t.Errorf("%s counts %d of %d scored, want %d of 4", row.Condition, row.Tally.Matches, row.Scored, want)
		}
	}
	if spent := *r.Rows[2].Spent.CostUSD; spent != 1 {
		t.Errorf("the repeats that were left out cost money too: spent %v", spent)
	}
	wantNote(t, r, "Single seed")
	wantNote(t, r, "greedy, cold: The agent is deterministic")
}

func TestRunsThatDifferAreNeverPooled(t *testing.T) {
	var all runs
	all.add("m", "A", 1)
	all.add("m", "A", 1, func(r *record.Run) { r.Setup.Game = record.Practice })
	all.add("m", "A", 1, func(r *record.Run) { r.Setup.Engine = "e2" })
	all.add("m", "A", 1, func(r *record.Run) { r.Setup.Rules = "published-1" })
	all.add("m", "A", 1, func(r *record.Run) { r.Setup.PromptHash = "p2" })
	all.add("m", "A", 1, func(r *record.Run) { r.Spec.Model.Reasoning = "high" })
	all.add("m", "A", 2, func(r *record.Run) { r.Spec.Driver, r.Spec.Where, r.Version = "cdp", "/elsewhere", "v9" })
	all.add("m", "A", 1, func(r *record.Run) { r.Fork = &record.Fork{Parent: "r0"} })
	r := all.report()
	names := map[string]bool{}
	for _, row := range r.Rows {
		names[row.Condition] = true
	}
	if len(r.Rows) != 6 || len(names) != 6 || !names["m (practice)"] || !slices.Equal(r.Rows[0].counted(), []string{"r0", "r6"}) {
		t.Errorf("rows are %v, and the first counts %v", names, r.Rows[0].counted())
	}
	if len(r.Differences) != 3 {
		t.Errorf("%d differences, want those among the 3 rows of one game, engine and rule set", len(r.Differences))
	}
	wantNote(t, r, "1 fork")
	wantNote(t, r, "Practice results")
}

func TestDifferencesUseOnlySharedSeeds(t *testing.T) {
	var all runs
	all.add("a", "A", 1)
	all.add("a", "B", 2)
	all.add("a", "C", 5)
	all.add("b", "B", 5)
	all.add("b", "A", 2)
	all.add("b", "C", 1, func(r *record.Run) { r.Spec.Settings = json.RawMessage(`{"map":"another","seed":"C"}`) })
	d := all.report().Differences[0]
	if d.Seeds != 2 || d.WinRate.Value != 0.5 || d.Points.Value != 50 || !slices.Equal(d.Runs, []string{"r0", "r1", "r4", "r3"}) {
		t.Errorf("got %+v", d)
	}
}

func TestTheScoreLeadsEveryFormat(t *testing.T) {
	var all runs
	all.add("a", "A", 1) // 60% of the land against 20% scores 60
	all.add("a", "B", 2) // 48
	all.add("b", "A", 3) // 40
	all.add("b", "B", 3)
	r := all.report()
	for format, want := range map[string]string{
		"text": `Condition +Score.*\na +54.0 \[0.0, 100.0\](?s:.*)a +b +2 +\+14.0 `, "markdown": `\| a \| 54.0 `, "html": `>a</td><td>54.0 (?s:.*)<h2>Score</h2>`,
		"csv": `prompt_hash,score,score_low,score_high,.*\na,.*,p1,54,0,100,`, "json": `"score": \{\s+"score": \{\s+"value": 54,`,
	} {
		if out := written(t, r, format); !regexp.MustCompile(want).MatchString(out) {
			t.Errorf("the %s report lacks %s:\n%s", format, want, out)
		}
	}
}

func TestAMeanScoreNeedsThatOfEveryMatch(t *testing.T) {
	var all runs
	all.add("a", "A", 1, func(r *record.Run) { r.Result.Match.WinType = "conquest" })
	all.add("a", "B", 2, func(r *record.Run) { r.Result.Match.Board = record.Board{} })
	all.add("b", "B", 2)
	r := all.report()
	if row := r.Rows[0]; row.Score.Score != nil || row.Scenarios[0].Score != nil || r.Differences[0].Score != nil || *row.Matches[0].Result.Score != 80 {
		t.Errorf("got %+v and %+v", row.Score, r.Differences)
	}
	wantNote(t, r, "a: No score")
}

func TestIntervalsStayWithinWhatAFigureCanBe(t *testing.T) {
	var matches, others runs
	for i, place := range []int{1, 5} {
		matches.add("m", fmt.Sprint(i), place)
		others.add("m", fmt.Sprint(i), 1, func(r *record.Run) {
			r.Result = &record.Result{Metrics: record.Metrics{"calls": float64(3 * i), "score": 200.5 * float64(i)}}
		})
	}
	if got := *matches.report().Rows[0].Score.Placement.Interval; got != (stats.Interval{Low: 1, High: 5}) {
		t.Errorf("the place among 5 lies in %v", got)
	}
	m := others.report().Rows[0].Metrics
	if calls, own := m["calls"].Interval, m["score"].Interval; calls.Low != 0 || calls.High < 3 || own.Low >= 0 || own.High <= 200 {
		t.Errorf("a count lies in %v, and a task's own unbounded score in %v", calls, own)
	}
}

// planFor plans two repeats of the seeds A and B for the model "m", and returns what files a run under one.
func planFor() (record.Evaluation, func(seed string, repeat int) func(*record.Run)) {
	var like runs
	like.add("m", "A", 1)
	d := trial.Define(like[0].Run.Spec)
	d.AddSetup(like[0].Run.Spec, like[0].Run.Setup)
	cell := record.Cell{Condition: "mine", Scenario: "m", Definition: d}
	for i, seed := range []string{"A", "A", "B", "B"} {
		cell.Trials = append(cell.Trials, record.Planned{ID: d.ID(seed, 1+i%2), Seed: seed, Repeat: 1 + i%2})
	}
	return record.Evaluation{Name: "e", Cells: []record.Cell{cell}}, func(seed string, repeat int) func(*record.Run) {
		return func(r *record.Run) { r.Trial = &record.Trial{Eval: "e", ID: d.ID(seed, repeat), Repeat: repeat} }
	}
}

func TestNoRunIsShownAsBetterProvedThanItIs(t *testing.T) {
	plan, in := planFor()
	var all runs
	all.add("m", "A", 2, in("A", 1), func(r *record.Run) { r.Verified, r.Unchecked = new(true), []string{"menus"} })
	all.add("m", "A", 1, in("A", 2), func(r *record.Run) { r.Verified = new(false) })
	all.add("other", "B", 1, in("B", 1), func(r *record.Run) { r.Verified = new(true) })
	all.add("m", "A", 1, in("B", 2))
	r := Build(plan, all)
	if row := r.Rows[0]; len(r.Rows) != 1 || row.Scored != 1 || row.Tally.Wins != 0 || row.Rejected != 3 || row.Partly != 1 || row.Model.Name != "m" {
		t.Errorf("got %+v", r.Rows)
	}
	var matches strings.Builder
	if err := r.MatchesCSV(&matches); err != nil || !strings.Contains(matches.String(), ",partly verified,0,") || strings.Count(matches.String(), ",failed verification,0,") != 3 {
		t.Errorf("%v: %s", err, &matches)
	}
	for _, format := range Formats {
		if text := strings.ReplaceAll(written(t, r, format), "_", " "); !strings.Contains(text, "partly verified") || !strings.Contains(text, "failed verification") {
			t.Errorf("the %s report shows no doubt:\n%s", format, text)
		}
	}
}

func TestMissingTrialsAreBoundedAndNeverLosses(t *testing.T) {
	plan, in := planFor()
	var all runs
	all.add("m", "A", 1, in("A", 1), crashed)
	all.add("m", "A", 1, in("A", 1))
	all.add("m", "A", 2, in("A", 2))
	all.add("m", "A", 1, in("A", 2))
	all.add("m", "B", 1, in("B", 1), crashed, func(r *record.Run) { r.Setup, r.Totals = record.Setup{}, record.Totals{} })
	all.add("an older model", "B", 1, in("of an older definition", 1))
	r := Build(plan, all)
	row := r.Rows[0]
	if len(r.Rows) != 1 || row.Scored != 2 || row.Planned != 4 || row.Score.WinRate.Value != 0.5 || row.Setbacks != 2 ||
		*row.Bounds != (stats.Interval{Low: 0.25, High: 0.75}) {
		t.Errorf("got %+v", r.Rows)
	}
	wantNote(t, r, "between 25% and 75%")
	wantNote(t, r, "score would lie between 27.0 and 77.0")
	wantNote(t, r, "played twice")
	wantNote(t, r, "1 run played under a definition")

	slices.Reverse(all)
	if diff := cmp.Diff(r, Build(plan, all)); diff != "" {
		t.Errorf("the order of the store changes the report: %s", diff)
	}
}

func TestTerritoryFollowsEachMatchToItsEnd(t *testing.T) {
	var all runs
	all.add("short", "A", 1, func(r *record.Run) { r.Result.Match.Ticks = 700 })
	all.add("dead", "A", 5, func(r *record.Run) { r.Result.Match.Eliminated, r.Result.Match.TerritoryPercent = true, 0 })
	for i, want := range [][]float64{{6, 35, 60}, {6, 0, 0}} {
		curve := all.report().Rows[i].Territory
		if got := []float64{curve[30].Percent, curve[65].Percent, curve[90].Percent}; !slices.Equal(got, want) {
			t.Errorf("row %d at ticks 300, 650 and 900: %v, want %v", i, got, want)
		}
	}
}

func TestUnknownCostIsNeverZero(t *testing.T) {
	var all runs
	all.add("m", "A", 1)
	all.add("m", "A", 2, func(r *record.Run) { r.Totals.Usage.CostUnknown = true })
	r := all.report()
	if text := written(t, r, "text"); strings.Contains(text, "$") || !strings.Contains(text, "unknown") || r.Total.CostUSD != nil {
		t.Errorf("a cost is given:\n%s", text)
	}
}

func TestNamesStayTextInEveryFormat(t *testing.T) {
	const name = "=1+1 | <script>x</script> [a](b)\n\x1b[2J"
	var all runs
	all.add(name, "A", 1)
	all.add("lost", "A", 1, crashed)
	all.add("rival", "A", 2)
	r := all.report()
	for format, banned := range map[string][]string{
		"text": {"\x1b"}, "markdown": {"<script", "1 | &lt;", "](b)", "\x1b"}, "html": {"<script", "ZgotmplZ", "NaN"}, "csv": {"\n=", ",=", "\x1b"},
		"latex": {"<script", "1 | ", "\x1b"},
	} {
		out := written(t, r, format)
		for _, s := range banned {
			if strings.Contains(out, s) {
				t.Errorf("%s holds %q", format, s)
			}
		}
	}
	var back Report
	if err := json.Unmarshal([]byte(written(t, r, "json")), &back); err != nil || back.Rows[0].Condition != name {
		t.Errorf("JSON: %v", err)
	}
	lines, err := csv.NewReader(strings.NewReader(written(t, r, "csv"))).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	field := func(line int, name string) string { return lines[line][slices.Index(lines[0], name)] }
	if field(1, "win_rate") != "1" || field(1, "combat_slots") != "2" || field(1, "other_slots") != "1" || field(2, "win_rate") != "" {
		t.Errorf("CSV: %q", lines)
	}
}

func TestFiguresLeadToTheRunsBehindThem(t *testing.T) {
	var all runs
	all.add("m", "A", 2)
	all.add("m", "A", 1)
	all.add("m", "A", 3, func(r *record.Run) { r.Totals.Fallbacks = 7 })
	var b strings.Builder
	if err := all.report().Article(&b, func(ids []string) string { return "/runs/" + strings.Join(ids, "-") }); err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{`<a href="/runs/r1">1/3</a>`, `<a href="/runs/r2">7</a>`, `<a href="/runs/r0-r1-r2">33%</a>`} {
		if !strings.Contains(b.String(), want) {
			t.Errorf("the page lacks %s", want)
		}
	}
}

func BenchmarkReportOfAThousandStoredMatches(b *testing.B) {
	s, err := store.Open(b.TempDir())
	if err != nil {
		b.Fatal(err)
	}
	defer s.Close()
	var all runs
	steps := make([]record.Step, 120)
	for i := range steps {
		steps[i] = record.Step{
			Index: i, Offer: record.Offer{Tick: 3 + 100*i, Board: record.Board{Standings: []record.Standing{{TerritoryPercent: float64(i) / 7}}}},
			Attempts: []record.Attempt{{Called: true, LatencyMS: 1000 + float64(i)/7}}, Plan: &record.Plan{Actions: []record.Action{{ID: "hold:1"}}},
		}
	}
	for i := range 1000 {
		all.add(fmt.Sprint("model", i%5), fmt.Sprint(i/20), 1+i%3)
		if _, err := s.Import(record.Bundle{Run: all[i].Run, Steps: steps}); err != nil {
			b.Fatal(err)
		}
	}
	for b.Loop() {
		r, err := Load(s, "")
		if err == nil {
			err = r.Write(io.Discard, "html")
		}
		if err != nil {
			b.Fatal(err)
		}
	}
}
