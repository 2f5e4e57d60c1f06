package report

import (
	"cmp"
	"slices"

	"github.com/ofb-project/ofb/eval/stats"
	"github.com/ofb-project/ofb/record"
)

// ratingMetric is what a tournament is ranked by.
const ratingMetric = "rating"

// Ranking orders conditions that can be compared, and says which of them the data separate.
type Ranking struct {
	Metric string `json:"metric"`
	// Order names the conditions, the highest first.
	Order   []string `json:"conditions"`
	Summary string   `json:"summary"`
	// Comparisons has every two that share a seed, the higher in Order as A. They are corrected as one family.
	Comparisons []Comparison `json:"comparisons"`
	Design
}

// Comparison is A minus B in a ranking's metric.
type Comparison struct {
	A     string  `json:"a"`
	B     string  `json:"b"`
	Gap   float64 `json:"gap"`
	Seeds int     `json:"seeds"`
	// P is against a gap of 0, and Corrected allows for the rest of the family. They are nil if the data give no test.
	P         *float64 `json:"p"`
	Corrected *float64 `json:"p_corrected"`
	Separated bool     `json:"separated"`
	// MoreSeeds would settle an open comparison four times in five, were the gap as measured. stats.MostSeeds means that or more.
	MoreSeeds *int `json:"more_seeds"`
}

// family gathers the comparisons that are corrected together.
type family struct {
	comparisons []Comparison
	tests       []stats.Test
}

func (f *family) add(a, b string, gap float64, seeds int, test stats.Test) {
	f.comparisons, f.tests = append(f.comparisons, Comparison{A: a, B: b, Gap: gap, Seeds: seeds}), append(f.tests, test)
}

func (f *family) judge() []Comparison {
	var p []float64
	for _, test := range f.tests {
		p = append(p, test.P())
	}
	corrected, open := stats.Holm(p), 0
	for _, value := range corrected {
		if value >= stats.Level {
			open++
		}
	}
	for i, test := range f.tests {
		if c := &f.comparisons[i]; test.Error > 0 {
			c.P, c.Corrected, c.Separated = &p[i], &corrected[i], corrected[i] < stats.Level
			if !c.Separated && c.Seeds > 1 { // one seed says nothing of how seeds differ
				c.MoreSeeds = new(test.MoreSeeds(c.Seeds, stats.Level/float64(open)))
			}
		}
	}
	return f.comparisons
}

func newRanking(metric string, order []string, f family) Ranking {
	k := Ranking{Metric: metric, Order: order, Comparisons: f.judge()}
	k.Summary = k.summary()
	return k
}

// between finds the comparison of two conditions, in either order. It is empty if they share no seed.
func (k Ranking) between(a, b string) Comparison {
	for _, c := range k.Comparisons {
		if c.A == a && c.B == b || c.A == b && c.B == a {
			return c
		}
	}
	return Comparison{}
}

// entrant is a row with its results.
type entrant struct {
	Row
	results results
}

// comparable reports whether two rows played the same game on some seed. Seats met different rivals, so their ratings compare them.
func (a entrant) comparable(b entrant) bool {
	return a.Seats == 0 && a.arena() == b.arena() && len(common(a.results.sample, b.results.sample)[0]) > 0
}

// rank orders each set of rows that comparisons link.
func (r *Report) rank(left []entrant) {
	for left = slices.Clone(left); len(left) > 0; {
		linked := []entrant{left[0]}
		left = left[1:]
		for i := 0; i < len(linked); i++ {
			left = slices.DeleteFunc(left, func(e entrant) bool {
				joins := linked[i].comparable(e)
				if joins {
					linked = append(linked, e)
				}
				return joins
			})
		}
		if metric := leadMetric(linked); len(linked) > 1 && metric != "" {
			k := rankingOf(metric, linked)
			k.Design = designOf(metric, linked)
			r.Rankings = append(r.Rankings, k)
		}
	}
}

// leadMetric is the score if all rows have one, and else their first rate, if any.
func leadMetric(rows []entrant) string {
	for _, name := range []string{record.Score, rows[0].rate()} {
		if !slices.ContainsFunc(rows, func(e entrant) bool { return e.Metrics.find(name) == nil }) {
			return name
		}
	}
	return ""
}

// rankingOf orders rows by their mean paired gap to the others, so that easy seeds lift nobody. If all played the same seeds, that is the order of their means.
func rankingOf(metric string, rows []entrant) Ranking {
	pairs, lead := map[[2]string]contrast{}, map[string]float64{}
	for _, a := range rows {
		met := 0.0
		for _, b := range rows {
			if a.Condition != b.Condition && a.comparable(b) {
				c := contrastOf(metric, []float64{1, -1}, a.results, b.results)
				pairs[[2]string{a.Condition, b.Condition}], lead[a.Condition], met = c, lead[a.Condition]+c.Value, met+1
			}
		}
		lead[a.Condition] /= met + 1
	}
	var order []string
	for _, e := range rows {
		order = append(order, e.Condition)
	}
	slices.SortStableFunc(order, func(a, b string) int { return cmp.Compare(lead[b], lead[a]) })
	var f family
	for i, a := range order {
		for _, b := range order[i+1:] {
			if c, met := pairs[[2]string{a, b}]; met {
				f.add(a, b, c.Value, c.seeds, c.test)
			}
		}
	}
	return newRanking(metric, order, f)
}
