package stats

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

// The expected values come from SciPy (ttest_rel, ttest_ind) and statsmodels (multipletests).
func TestPValuesMatchIndependentValues(t *testing.T) {
	minus := []float64{1, -1}
	got := append([]float64{
		Contrast(minus, each(20, 50, 35, 80), each(10, 45, 40, 50)).P(),
		Contrast(minus, one(32.2, 40.1, 17.5, 42.7, 34.0), one(73.6, 80.9, 56.7)).P(),
		Contrast(minus, each(0.3, 0.4, 0.8), each(0.2, 0.3, 0.7)).P(),
	}, Holm([]float64{0.04, 0.01, 0.03, 0.6, 0.011})...)
	if diff := cmp.Diff([]float64{0.267367168207, 0.015202435656, 1, 0.09, 0.05, 0.09, 0.6, 0.05}, got, cmpopts.EquateApprox(0, 1e-9)); diff != "" {
		t.Error(diff)
	}
}

func TestARateIsSignificantWhereItsIntervalLeavesOutZero(t *testing.T) {
	for a := range 11 {
		for b := range 11 {
			for _, as := range []func(...float64) []Seed{one, each} {
				x, y := as(wins(a, 10)...), as(wins(b, 10)...)
				if i, p := RateDifference(x, y).Interval, RateTest(x, y).P(); (i.Low > 0 || i.High < 0) != (p < Level) {
					t.Errorf("%d against %d of 10: p is %v for %v", a, b, p, *i)
				}
			}
		}
	}
}

func TestMoreSeedsSettleAComparisonFourTimesInFive(t *testing.T) {
	const rounds, seeds, gap, level = 1000, 8, 0.6, 0.01
	random, settled := rand.New(rand.NewPCG(1, 2)), 0
	x := make([]float64, seeds+Test{gap, 1 / math.Sqrt(seeds), seeds - 1}.MoreSeeds(seeds, level))
	for range rounds {
		for i := range x {
			x[i] = gap + random.NormFloat64()
		}
		if student(x).P() < level {
			settled++
		}
	}
	if settled < 0.76*rounds || settled > 0.85*rounds {
		t.Errorf("%d seeds settle %d of %d", len(x), settled, rounds)
	}
	if got := (Test{0, 1, 7}).MoreSeeds(seeds, level); got != MostSeeds {
		t.Errorf("no gap takes %d seeds", got)
	}
}
