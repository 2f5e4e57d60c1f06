package stats

import (
	"cmp"
	"math"
	"slices"
	"sort"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

const (
	// Level is the chance of calling any difference of a family real where none is.
	Level = 0.05
	// MostSeeds is where MoreSeeds stops counting.
	MostSeeds = 1000
	// power is the chance of settling a comparison that MoreSeeds plans for.
	power = 0.8
)

// Test is a value with its standard error, which has Student's distribution.
type Test struct {
	Value float64
	// Error is 0 if the data do not give one. Freedom is infinite for a normal distribution.
	Error, Freedom float64
}

type distribution interface {
	Quantile(p float64) float64
	CDF(x float64) float64
}

func studentsT(freedom float64) distribution {
	if math.IsInf(freedom, 1) {
		return distuv.UnitNormal
	}
	return distuv.StudentsT{Sigma: 1, Nu: freedom}
}

func student(x []float64) Test {
	return Test{stat.Mean(x, nil), math.Sqrt(errorVariance(x)), float64(len(x) - 1)}
}

// errorVariance is that of the mean of x. Values that differ only by rounding give exactly 0.
func errorVariance(x []float64) float64 {
	const rounding = 1e-12
	if slices.Max(x)-slices.Min(x) <= rounding*max(1, math.Abs(x[0])) {
		return 0
	}
	return stat.Variance(x, nil) / float64(len(x))
}

// Contrast tests a weighted sum of the means of samples that have the same seeds in the same order.
// Several seeds get Student's test of each seed's sum, and a lone seed Welch's.
func Contrast(weights []float64, samples ...[]Seed) Test {
	sums := make([]float64, len(samples[0]))
	for i, sample := range samples {
		for n, s := range sample {
			sums[n] += weights[i] * s.mean()
		}
	}
	if len(sums) > 1 {
		return student(sums)
	}
	var variance, spread float64
	for i, sample := range samples {
		s := sample[0]
		if s.Exact {
			continue
		}
		if len(s.Values) < 2 {
			return Test{Value: sums[0]}
		}
		v := weights[i] * weights[i] * errorVariance(s.Values)
		variance, spread = variance+v, spread+v*v/float64(len(s.Values)-1)
	}
	return Test{sums[0], math.Sqrt(variance), variance * variance / spread}
}

// RateTest takes its error from the side of RateDifference's interval that faces 0, so that the two agree.
func RateTest(a, b []Seed) Test {
	e := RateDifference(a, b)
	bound := e.Interval.Low
	if e.Value < 0 {
		bound = e.Interval.High
	}
	return Test{e.Value, math.Abs(e.Value-bound) / z, math.Inf(1)}
}

// SignTest is of a value that had the same sign on each of some seeds. Its error is that which gives the exact p-value.
func SignTest(value float64, seeds int) Test {
	if seeds < 2 {
		return Test{Value: value}
	}
	return Test{value, math.Abs(value / distuv.UnitNormal.Quantile(math.Pow(0.5, float64(seeds)))), math.Inf(1)}
}

// Estimate has no interval without an error: one of no width would claim certainty.
func (t Test) Estimate() Estimate {
	if t.Error == 0 {
		return Estimate{Value: t.Value}
	}
	half := studentsT(t.Freedom).Quantile(tail) * t.Error
	return Estimate{t.Value, &Interval{t.Value - half, t.Value + half}}
}

// P is the two-sided p-value against a true value of 0. It is 1 without an error.
func (t Test) P() float64 {
	if t.Error == 0 {
		return 1
	}
	return 2 * studentsT(t.Freedom).CDF(-math.Abs(t.Value)/t.Error)
}

// MoreSeeds is how many further seeds would take P below level four times in five,
// were the true value and spread those that were measured on some seeds. It is at least 1.
func (t Test) MoreSeeds(seeds int, level float64) int {
	return 1 + sort.Search(MostSeeds-1, func(i int) bool {
		more := float64(i + 1)
		d := studentsT(t.Freedom + more)
		return (d.Quantile(1-level/2)+d.Quantile(power))*t.Error*math.Sqrt(float64(seeds)/(float64(seeds)+more)) <= math.Abs(t.Value)
	})
}

// Holm corrects a family of p-values for their number. It holds however they depend on each other.
func Holm(p []float64) []float64 {
	order, corrected, least := make([]int, len(p)), make([]float64, len(p)), 0.0
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Compare(p[a], p[b]) })
	for rank, i := range order {
		least = max(least, min(1, float64(len(p)-rank)*p[i]))
		corrected[i] = least
	}
	return corrected
}
