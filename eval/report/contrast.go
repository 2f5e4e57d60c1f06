package report

import (
	"slices"

	"github.com/ofb-project/ofb/eval/stats"
	"github.com/ofb-project/ofb/record"
)

// contrast is a weighted sum of some rows' means, over the seeds that all have.
type contrast struct {
	stats.Estimate
	test  stats.Test
	seeds int
}

// contrastOf needs a seed that all rows have. It allows for any result of their capped trials.
func contrastOf(name string, weights []float64, rows ...results) contrast {
	var own, least, most []sample
	for i, r := range rows {
		low, high := r.least, r.most
		if weights[i] < 0 {
			low, high = high, low
		}
		own, least, most = append(own, r.sample), append(least, low), append(most, high)
	}
	c := weigh(name, weights, own)
	if !slices.ContainsFunc(rows, func(r results) bool { return r.capped }) {
		return c
	}
	if all := slices.Concat(slices.Concat(least, most)...); !slices.Contains(all.metrics(), name) {
		return contrast{Estimate: stats.Estimate{Value: c.Value}, seeds: c.seeds}
	}
	low, high := weigh(name, weights, least), weigh(name, weights, most)
	c.Estimate = widened(c.Estimate, &low.Estimate, &high.Estimate)
	for _, extreme := range []contrast{low, high} {
		if extreme.Value*c.Value <= 0 {
			c.test = stats.Test{}
		} else if extreme.test.P() > c.test.P() {
			c.test = extreme.test
		}
	}
	return c
}

func weigh(name string, weights []float64, samples []sample) contrast {
	var values [][]stats.Seed
	for _, s := range common(samples...) {
		values = append(values, s.of(metric(name)))
	}
	if record.IsRate(name) && slices.Equal(weights, []float64{1, -1}) {
		return contrast{stats.RateDifference(values[0], values[1]), stats.RateTest(values[0], values[1]), len(values[0])}
	}
	test := stats.Contrast(weights, values...)
	return contrast{test.Estimate(), test, len(values[0])}
}
