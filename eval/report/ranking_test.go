package report

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/ofb-project/ofb/record"
)

// scores adds a match on each seed from 0, which ends with that score.
func (all *runs) scores(agent string, scores []float64, changes ...func(*record.Run)) {
	for seed, score := range scores {
		all.add(agent, fmt.Sprint(seed), 2, append([]func(*record.Run){func(r *record.Run) {
			r.Result.Match.TerritoryPercent = 20 * score / (80 - score)
		}}, changes...)...)
	}
}

func near(got, want float64) bool { return math.Abs(got-want) < 1e-6 }

// The p-values are those of SciPy's ttest_rel and statsmodels' multipletests.
func TestARankingOpensTheReportAndIsCorrected(t *testing.T) {
	var all runs
	all.scores("low", []float64{20, 25, 22, 30, 18, 26})
	all.scores("top", []float64{50, 58, 49, 66, 47, 55})
	all.scores("near", []float64{45, 55, 50, 58, 45, 50})
	all.scores("twin", []float64{24, 23, 25, 28, 19, 25})
	r := all.report()
	k := r.Rankings[0]
	if len(r.Rankings) != 1 || !slices.Equal(k.Order, []string{"top", "near", "twin", "low"}) {
		t.Fatalf("got %+v", r.Rankings)
	}
	// Alone, this gap would count.
	if c := k.between("top", "near"); !near(*c.P, 0.0330484) || !near(*c.Corrected, 0.0660968) || c.Separated || *c.MoreSeeds != 4 {
		t.Errorf("got %+v with %v, %v and %v", c, *c.P, *c.Corrected, *c.MoreSeeds)
	}
	const summary = `top ranks first, but the data cannot separate it from near. They separate 4 of the 6 pairs. About 4 more seeds would settle top against near`
	wantText(t, r, "text", `scored RANKING `+summary, `1 top 54.2 \S+ \S+ 3–4 4 6 6/6 2 near`)
	for _, format := range []string{"markdown", "html", "latex", "json"} {
		wantText(t, r, format, summary)
	}
}

func TestEasySeedsLiftNobody(t *testing.T) {
	var all runs
	all.scores("brief", []float64{60, 61})
	all.scores("better", []float64{70, 72, 10, 12})
	all.add("apart", "elsewhere", 1)
	r := all.report()
	if len(r.Rankings) != 1 || !slices.Equal(r.Rankings[0].Order, []string{"better", "brief"}) {
		t.Errorf("got %+v", r.Rankings)
	}
	wantText(t, r, "text", `Not all played the same seeds`)
}

func TestCappedTrialsSeparateNothingThatTheyCouldReverse(t *testing.T) {
	var all runs
	all.scores("a", []float64{50, 51, 52, 53})
	all.scores("b", []float64{40, 42, 41, 44, 1, 1, 1, 1})
	if c := all.report().Rankings[0].Comparisons[0]; !c.Separated {
		t.Fatalf("got %+v", c)
	}
	all.add("a", "4", 1, atItsLimit)
	all.add("a", "0", 1, atItsLimit)
	if c := all.report().Rankings[0].Comparisons[0]; c.Separated {
		t.Errorf("got %+v", c)
	}
}

func withMemory(memory string) func(*record.Run) {
	return func(r *record.Run) { r.Spec.Memory, r.Spec.Model.Provider = memory, "by-"+r.Spec.Model.Name }
}

func study(bWithNotes ...float64) (all runs) {
	all.scores("greedy", []float64{5, 6, 7, 8})
	all.scores("a", []float64{20, 30, 25, 35}, withMemory(""))
	all.scores("a", []float64{22, 29, 27, 34}, withMemory("notes"))
	all.scores("b", []float64{41, 52, 44, 57}, withMemory(""))
	all.scores("b", bWithNotes, withMemory("notes"))
	return all
}

func TestTwoSettingsGetAnEffectEach(t *testing.T) {
	r := study(42, 50, 47, 58).report()
	d := r.Rankings[0].Design
	if len(d.Effects) != 2 || d.Interactions[0].Shown {
		t.Fatalf("got %+v", d)
	}
	// The seeds' gaps are 20.5, 21.5, 19.5 and 23 for the model, and 1.5, -1.5, 2.5 and 0 for memory.
	if e := d.Effects[0]; e.A != "b" || !near(e.Gap, 21.125) || !near(e.Interval.Low, 18.7492411) || !near(e.MeanB, 27.75) || !e.Separated {
		t.Errorf("got %+v in %v", e, e.Interval)
	}
	if e := d.Effects[1]; e.A != "notes" || e.B != "recent" || !near(e.Gap, 0.625) || e.Separated {
		t.Errorf("got %+v", e)
	}
	wantText(t, r, "text", `show that model changes the score. The data do not show that memory changes`, `along with it: provider`)
	wantText(t, study(62, 70, 67, 77).report(), "text", `The data show that the effect of memory depends on model`)

	incomplete := study()
	if d := incomplete.report().Rankings[0].Design; len(d.Effects) > 0 {
		t.Errorf("three of four combinations give %+v", d)
	}
}

// lines reads a CSV file.
func lines(t *testing.T, text string) (all []map[string]string) {
	t.Helper()
	records, err := csv.NewReader(strings.NewReader(text)).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	for _, values := range records[1:] {
		all = append(all, map[string]string{})
		for i, name := range records[0] {
			all[len(all)-1][name] = values[i]
		}
	}
	return all
}

func TestTheMatchCSVNamesWhatVaries(t *testing.T) {
	all := study(1, 2, 3, 4)
	all.add("greedy", "0", 1, func(r *record.Run) { r.Spec.Settings = json.RawMessage(`{"map":"m","minutes":9,"seed":"0"}`) })
	var b strings.Builder
	if err := all.report().MatchesCSV(&b); err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{",review_horizon,model,memory,provider,scenario.minutes\n", ",greedy,,,9\n", ",a,recent,by-a,2\n", ",b,notes,by-b,2\n"} {
		if !strings.Contains(b.String(), want) {
			t.Errorf("no line ends in %q:\n%s", want, &b)
		}
	}
}
