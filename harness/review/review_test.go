package review

import (
	"fmt"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/ofb-project/ofb/record"
)

func TestEachDistinctEntryIsTriedOnceBesideTheAdvice(t *testing.T) {
	entry := func(id, category string, troops int64) record.Entry {
		return record.Entry{ID: id, Category: category, Troops: troops, Slots: []int{1, 2}, Intent: []byte("{}")}
	}
	menu := []record.Entry{
		{ID: "hold:1", Category: "hold", Slots: []int{1}}, {ID: "hold:2", Category: "hold", Slots: []int{2}},
		entry("attack:p2:100", "attack", 40), entry("attack:p2:25", "attack", 10), entry("attack:p3:50", "attack", 20), entry("attack:p3:100", "attack", 40),
		entry("build:City", "build", 0), entry("ally:p2", "diplomacy", 0),
	}
	allows := func(a, b string) bool { return a != "ally:p2" && b != "ally:p2" || b == "hold:2" }
	var got []string
	for _, p := range picks(menu, []string{"attack:p2:25", "build:City"}, []string{"attack:p2:25", "hold:2"}, allows) {
		got = append(got, fmt.Sprint(p.Pick))
	}
	want := []string{"[attack:p2:25 build:City]", "[attack:p2:25 hold:2]", "[hold:1 hold:2]", "[attack:p2:100 hold:2]", "[ally:p2 hold:2]", "[attack:p3:100 hold:2]"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestAMistakeNeedsAGapBeyondTheSpreadOnEveryOtherContinuation(t *testing.T) {
	own := []float64{40, 42, 38, 41, 39, 40}
	for name, c := range map[string]struct {
		other          []float64
		loss           float64
		mistake, check bool
	}{
		"better throughout":      {[]float64{45, 47, 43, 46, 44, 45}, 5, true, false},
		"lucky where it was met": {[]float64{70, 41}, 0, false, false},
		"within the spread":      {[]float64{45, 62, 22, 55, 31, 45}, 3, false, false},
		"behind once":            {[]float64{45, 47, 43, 46, 44, 39}, 3.8, false, false},
		"not yet checked":        {[]float64{45, 47, 43}, 5, false, true},
		"worse":                  {[]float64{30}, 0, false, false},
	} {
		d := record.Reviewed{Picks: []record.Valued{{Scores: own}, {Scores: c.other}}}
		if d.Judge(); math.Abs(d.Loss-c.loss) > 1e-9 || d.Mistake != c.mistake || (unchecked(d) == 1) != c.check {
			t.Errorf("%s: %+v, and pick %d is to be checked", name, d.Judgement, unchecked(d))
		}
	}
}

func TestAnUnprovenPickDisplacesNoProvenOne(t *testing.T) {
	d := record.Reviewed{Picks: []record.Valued{{Scores: []float64{40, 40, 40, 40, 40, 40}}, {Scores: []float64{70, 60}}, {Scores: []float64{45, 45, 45, 45, 45, 45}}}}
	if d.Judge(); !d.Mistake || d.Loss != 5 || unchecked(d) != 1 {
		t.Errorf("%+v", d.Judgement)
	}
}

func numbers(n int) (all []int) {
	for i := range n {
		all = append(all, i)
	}
	return all
}

func TestShortOfTimeASweepSkipsEvenly(t *testing.T) {
	s := newSchedule(Reviewer{Jobs: 1, Limit: 100 * time.Hour}, numbers(96), nil)
	s.need = []time.Duration{4 * time.Hour}
	var taken []int
	for turn, ok := s.take(); ok; turn, ok = s.take() {
		taken, s.end = append(taken, turn.before.Decision), s.end.Add(-s.need[0])
	}
	if len(taken) < 20 || len(taken) > 24 || taken[0] > 4 || taken[len(taken)-1] < 92 {
		t.Errorf("with time for 24 of 96 it took %v", taken)
	}
}

func TestTimeAlreadySpentCounts(t *testing.T) {
	var known record.Review
	for d := range 10 {
		known = append(known, record.Reviewed{Decision: d, Picks: []record.Valued{{Scores: []float64{1}}, {}}, SpentS: 59, AllowedS: 60})
	}
	for name, c := range map[string]struct {
		r         Reviewer
		decisions int
		minutes   int
	}{
		"the same again":    {Reviewer{Limit: DefaultLimit}, 10, 0},
		"twice the time":    {Reviewer{Limit: 2 * DefaultLimit}, 10, 10},
		"ten times as many": {Reviewer{Limit: DefaultLimit}, 100, 9},
		"another expert":    {Reviewer{Limit: DefaultLimit, Method: record.Reviewed{Expert: 2}}, 10, 10},
	} {
		if left := newSchedule(c.r, numbers(c.decisions), known).progress().Left.Round(time.Minute); left != time.Duration(c.minutes)*time.Minute {
			t.Errorf("%s: %s are left", name, left)
		}
	}
}

func TestASampleIsSpread(t *testing.T) {
	if got := Sample(numbers(100), 4); !slices.Equal(got, []int{12, 37, 62, 87}) {
		t.Errorf("got %v", got)
	}
}
