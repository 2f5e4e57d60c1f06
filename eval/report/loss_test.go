package report

import (
	"testing"

	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/record/store"
)

func TestLossTakesEachMatchAsOneSampleAndPoolsOnlyLikeReviews(t *testing.T) {
	s, err := store.Open(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	var all runs
	for _, c := range []struct {
		model   string
		horizon int
		losses  []float64
		failed  bool
	}{
		{"a", 5, []float64{90}, false},
		{"a", 12, []float64{0, 0, 0, 12}, false},
		{"a", 12, []float64{4}, false},
		{"a", 12, []float64{0, 7}, false},
		{"a", 12, []float64{50}, true},
		{"a", 12, nil, false},
		{"b", 12, []float64{1}, false},
		{"c", 12, nil, false},
	} {
		all.add(c.model, "A", 2, func(r *record.Run) {
			if c.failed {
				crashed(r)
			}
		})
		run := all[len(all)-1].Run
		if _, err := s.Import(record.Bundle{Run: run}); err != nil {
			t.Fatal(err)
		}
		for i, loss := range c.losses {
			d := record.Reviewed{Decision: i, Expert: 1, Rules: "full-2", Horizon: c.horizon, Picks: []record.Valued{{}}, Judgement: record.Judgement{Loss: loss, Mistake: loss > 5}}
			if err := s.PutReviewed(run.ID, d); err != nil {
				t.Fatal(err)
			}
		}
	}
	r, err := Load(s, "")
	if err != nil {
		t.Fatal(err)
	}
	// The matches' means are 3, 4 and 3.5.
	wantText(t, r, "text", `Horizon a 90.00 1 1 1 \(100%\) 1 full-2 5 b 1.00 1 1 0 \(0%\) 1 full-2 12 a 3.50 \[2.26, 4.74\] 3 7 2 \(29%\) 1 full-2 12 The score`, `reviews of 1 run that no figure counts`)
	wantText(t, r, "json", `"reviews": \[ \{ "expert_version": 1, "rules": "full-2", "horizon": 12, "mean_loss": \{ "value": 3.5,`)
	if got := lines(t, written(t, r, "csv")); got[0]["mean_loss"] != "3.5" || got[0]["reviewed_decisions"] != "7" || got[0]["review_horizon"] != "12" || got[2]["mean_loss"] != "" {
		t.Errorf("got %v", got)
	}
}
