// Package stats estimates rates, means and differences from matches that come
// in groups, one for each seed. Repeats of a seed resemble each other, so with
// several seeds the unit of every interval is the seed.
package stats

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// tail is the quantile of a two-sided 95% interval.
const tail = 0.975

var z = distuv.UnitNormal.Quantile(tail)

// Estimate is a value and, where the data allow one, its 95% interval.
type Estimate struct {
	Value    float64   `json:"value"`
	Interval *Interval `json:"interval"`
}

// Interval is a closed range.
type Interval struct {
	Low  float64 `json:"low"`
	High float64 `json:"high"`
}

// Within cuts the interval to the values that the quantity can take.
func (e Estimate) Within(low, high float64) Estimate {
	if e.Interval != nil {
		e.Interval = &Interval{max(low, e.Interval.Low), min(high, e.Interval.High)}
	}
	return e
}

// Seed holds the results of one seed's repeats. It is never empty.
type Seed struct {
	Values []float64
	// Exact marks the one result of a deterministic agent, which has no sampling error.
	Exact bool
}

func (s Seed) mean() float64 { return stat.Mean(s.Values, nil) }

// units returns the independent observations: each seed's mean, or the repeats of a lone seed.
func units(seeds []Seed) []float64 {
	if len(seeds) == 1 {
		return seeds[0].Values
	}
	means := make([]float64, len(seeds))
	for i, s := range seeds {
		means[i] = s.mean()
	}
	return means
}

// Clustered makes one seed of those that share a name. The mean stays that over all, and its error
// becomes the cluster-robust one: each cluster stands at the mean plus its share of the deviations.
func Clustered(seeds []Seed, names []string) (clusters []Seed) {
	var mean float64
	for _, s := range seeds {
		mean += s.mean() / float64(len(seeds))
	}
	place := map[string]int{}
	for _, name := range names {
		if _, known := place[name]; !known {
			place[name], clusters = len(clusters), append(clusters, Seed{Values: []float64{mean}})
		}
	}
	for i, s := range seeds {
		clusters[place[names[i]]].Values[0] += (s.mean() - mean) * float64(len(clusters)) / float64(len(seeds))
	}
	return clusters
}

// Rate estimates a share from values of 0 and 1, with Wilson's interval. Over
// several seeds n is their number: a seed's own rate varies no more than one
// toss of a coin does, so the interval holds however alike its repeats are.
func Rate(seeds []Seed) Estimate {
	x := units(seeds)
	p, n := stat.Mean(x, nil), float64(len(x))
	centre := (p + z*z/(2*n)) / (1 + z*z/n)
	half := z * math.Sqrt(p*(1-p)/n+z*z/(4*n*n)) / (1 + z*z/n)
	// Rounding must not leave a rate of 0 or 1 outside its own interval.
	return Estimate{p, &Interval{min(p, centre-half), max(p, centre+half)}}.Within(0, 1)
}

// Mean estimates a mean, with Student's interval.
func Mean(seeds []Seed) Estimate { return student(units(seeds)).Estimate() }

// RateDifference estimates a's rate minus b's, where a[i] and b[i] are the
// same seed. Several seeds get Bonett and Price's interval for pairs, and a
// lone seed Newcombe's for two samples.
func RateDifference(a, b []Seed) Estimate {
	if len(a) == 1 {
		p, q := Rate(a), Rate(b)
		d := p.Value - q.Value
		return Estimate{d, &Interval{
			d - math.Hypot(p.Value-p.Interval.Low, q.Interval.High-q.Value),
			d + math.Hypot(p.Interval.High-p.Value, q.Value-q.Interval.Low),
		}}
	}
	d := differences(a, b)
	padded := append(slices.Clone(d), -1, 1)
	centre, variance := stat.PopMeanVariance(padded, nil)
	half := z * math.Sqrt(variance/float64(len(padded)))
	return Estimate{stat.Mean(d, nil), &Interval{centre - half, centre + half}}.Within(-1, 1)
}

// MeanDifference estimates a's mean minus b's, where a[i] and b[i] are the
// same seed. Several seeds get Student's interval for pairs, and a lone seed Welch's.
func MeanDifference(a, b []Seed) Estimate { return Contrast([]float64{1, -1}, a, b).Estimate() }

func differences(a, b []Seed) []float64 {
	d := make([]float64, len(a))
	for i := range a {
		d[i] = a[i].mean() - b[i].mean()
	}
	return d
}

// Percentile returns the nearest-rank percentile of sorted values, which is always one of them.
func Percentile(sorted []float64, percent float64) float64 {
	return stat.Quantile(percent/100, stat.Empirical, sorted, nil)
}
