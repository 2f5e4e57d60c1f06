package stats

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

func one(values ...float64) []Seed { return []Seed{{Values: values}} }

func each(values ...float64) (seeds []Seed) {
	for _, v := range values {
		seeds = append(seeds, one(v)...)
	}
	return seeds
}

func wins(won, of int) []float64 {
	return append(slices.Repeat([]float64{1}, won), make([]float64, of-won)...)
}

// The expected values come from SciPy (ttest_1samp, ttest_rel, ttest_ind) and
// statsmodels (proportion_confint, confint_proportions_2indep). Bonett and
// Price's is their formula for the counts of a 2×2 table, evaluated in Python.
func TestEstimatesMatchIndependentValues(t *testing.T) {
	deepSeek := one(32.2, 40.1, 17.5, 42.7, 34.0)
	for _, c := range []struct {
		name             string
		got              Estimate
		value, low, high float64
	}{
		{"Wilson 10/10", Rate(one(wins(10, 10)...)), 1, 0.7224672001371106, 1},
		{"Wilson 2/5", Rate(one(wins(2, 5)...)), 0.4, 0.11762077423264788, 0.7692757187239871},
		{"Wilson 0/20 seeds", Rate(each(wins(0, 20)...)), 0, 0, 0.1611251580528194},
		{"Wilson 1/1", Rate(one(1)), 1, 0.2065493143772374, 1},
		{"Wilson over uneven seeds", Rate(slices.Concat(one(wins(9, 9)...), one(0), one(1, 0))), 0.5, 0.1253344719102632, 0.8746655280897369},
		{"Student over repeats", Mean(deepSeek), 33.3, 21.10353455685847, 45.496465443141524},
		{"Student over seeds", Mean(slices.Concat(one(10, 30), one(50), one(30, 35, 40))), 35, -2.262065676254956, 72.26206567625496},
		{"Newcombe", RateDifference(one(wins(10, 10)...), one(wins(2, 5)...)), 0.6, 0.13805951526321936, 0.8823792257673522},
		{
			"Bonett and Price", RateDifference(each(1, 1, 1, 1, 1, 1, 0, 1, 1, 0, 0, 0), each(0, 0, 0, 0, 0, 0, 1, 1, 1, 0, 0, 0)),
			5.0 / 12, -0.018882146721752868, 0.7331678610074672,
		},
		{"paired Student", MeanDifference(each(20, 50, 35, 80), each(10, 45, 40, 50)), 10, -13.42217061516191, 33.42217061516191},
		{"Welch", MeanDifference(deepSeek, one(73.6, 80.9, 56.7)), -37.1, -61.69899050430138, -12.50100949569861},
		{"against an exact result", MeanDifference(deepSeek, []Seed{{[]float64{10}, true}}), 23.3, 11.10353455685847, 35.496465443141524},
	} {
		if diff := cmp.Diff(Estimate{c.value, &Interval{c.low, c.high}}, c.got, cmpopts.EquateApprox(0, 1e-8)); diff != "" {
			t.Errorf("%s: %s", c.name, diff)
		}
	}
	sorted := []float64{1, 2, 3, 4, 5, 6, 7, 8, 9, 100, 200}
	if got := []float64{Percentile(sorted, 50), Percentile(sorted, 90), Percentile(sorted, 99)}; !slices.Equal(got, []float64{6, 100, 200}) {
		t.Errorf("percentiles are %v", got)
	}
}

func TestNoIntervalClaimsCertainty(t *testing.T) {
	for name, e := range map[string]Estimate{
		"one value":              Mean(one(5)),
		"equal values":           Mean(each(0.1, 0.1, 0.1)),
		"one sampled match each": MeanDifference(one(5), one(3, 4)),
		"two exact results":      MeanDifference([]Seed{{[]float64{1}, true}}, []Seed{{[]float64{2}, true}}),
	} {
		if e.Interval != nil {
			t.Errorf("%s: got %v", name, *e.Interval)
		}
	}
	if i := RateDifference(each(1, 1), each(0, 0)).Interval; i.Low > 0 {
		t.Errorf("two seeds rank two conditions: %v", *i)
	}
}

// Here the seed decides most of a result, which is where intervals that count repeats fail.
func TestIntervalsCoverTheTruthWhenRepeatsAreAlike(t *testing.T) {
	const rounds = 2000
	random := rand.New(rand.NewPCG(1, 2))
	draw := func(share float64) (seeds []Seed) {
		for range 12 {
			won := 0
			if random.Float64() < share {
				won = 5
			}
			seeds = append(seeds, one(wins(won, 5)...)...)
		}
		return seeds
	}
	var rate, difference int
	for range rounds {
		a, b := draw(0.6), draw(0.3)
		if i := Rate(a).Interval; i.Low <= 0.6 && 0.6 <= i.High {
			rate++
		}
		if i := RateDifference(a, b).Interval; i.Low <= 0.3 && 0.3 <= i.High {
			difference++
		}
	}
	if min(rate, difference) < 0.93*rounds {
		t.Errorf("of %d intervals, %d hold the rate and %d the difference", rounds, rate, difference)
	}
}
