package report

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/ofb-project/ofb/record"
)

func atItsLimit(run *record.Run) {
	run.Status, run.Reason = record.Stopped, "the cost limit of $1 is reached"
}

func selfReported(run *record.Run) {
	run.Spec.Agent, run.Spec.Model, run.Totals.Usage.SelfReported = "exec:voider", nil, true
}

func TestAProgramThatStoppedOnItsOwnFiguresGetsNone(t *testing.T) {
	var all runs
	for seed := range 4 {
		all.add("greedy", fmt.Sprint(seed), 2)
		all.add("", fmt.Sprint(seed), 1, selfReported)
	}
	if r := all.report(); r.Rows[1].Score == nil || len(r.Differences) != 1 {
		t.Fatalf("a program within its limits has %+v", r.Rows[1])
	}
	all.add("", "4", 5, selfReported, atItsLimit)
	r := all.report()
	if row := r.Rows[1]; row.Score != nil || len(row.Metrics)+len(row.Scenarios)+len(row.Territory)+len(r.Differences) > 0 || r.Rows[0].Score == nil {
		t.Errorf("got %+v and %+v", row, r.Differences)
	}
	for _, format := range Formats {
		if text := strings.Join(strings.Fields(strings.ReplaceAll(written(t, r, format), "-{}-", "--")), " "); !strings.Contains(text, "--max-cost 0 --max-tokens 0") {
			t.Errorf("the %s report does not say how to score it:\n%s", format, text)
		}
	}
}

func TestIntervalsAllowForAnyEndOfACappedMatch(t *testing.T) {
	var all runs
	for seed := range 20 {
		all.add("m", fmt.Sprint(seed), 1+seed%2) // 60 and 48
		all.add("greedy", fmt.Sprint(seed), 3)   // 40
	}
	if r := all.report(); r.Differences[0].Score.Interval.Low < 10 {
		t.Fatalf("got %+v", r.Differences[0].Score.Interval)
	}
	for seed := range 20 {
		all.add("m", fmt.Sprint(20+seed), 2, atItsLimit)
		all.add("greedy", fmt.Sprint(20+seed), 3)
	}
	r := all.report()
	if s := r.Rows[0].Score; s.Score.Value != 54 || s.Score.Interval.Low > 27 || s.Score.Interval.High < 77 || s.WinRate.Interval.Low > 0.25 || s.WinRate.Interval.High < 0.75 {
		t.Errorf("with half its matches capped, the score is in %v and the win rate in %v", s.Score.Interval, s.WinRate.Interval)
	}
	if d := r.Differences[0].Score; math.Abs(d.Value-14) > 1e-9 || d.Interval.Low > -13 || d.Interval.High < 37 {
		t.Errorf("the difference is %v in %v", d.Value, d.Interval)
	}
	wantNote(t, r, "m: 20 trials stopped at a match's own limit")
}
