// Package rating rates players from the finishing orders of shared matches: one Plackett–Luce
// fit to all of them, on Elo's scale, with intervals from leaving out whole seeds.
package rating

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/ofb-project/ofb/eval/stats"
)

const (
	// Base is the rating of the anchor.
	Base = 1000
	// MinSeeds is the fewest that two players must each have played for their gap to have an interval.
	MinSeeds = 3
	// scale makes 400 points mean odds of ten to one on finishing ahead.
	scale = 400 / math.Ln10
	// maxFolds bounds the number of fits. Further seeds are left out together with an earlier one.
	maxFolds = 50
)

// Match is one finishing order.
type Match struct {
	// Seed is equal for matches whose results may resemble each other.
	Seed string
	// Order lists the places from the first, each with the players whose seats share it. Players count from 0.
	Order [][]int
}

// pairs visits each two seats of different players, the one that finished ahead first.
func (m Match) pairs(visit func(a, b int, drawn bool)) {
	for place, tied := range m.Order {
		for i, a := range tied {
			for n, b := range slices.Concat(tied[i+1:], slices.Concat(m.Order[place+1:]...)) {
				if a != b {
					visit(a, b, n < len(tied)-i-1)
				}
			}
		}
	}
}

// Record counts how one player's seats finished against another's.
type Record struct{ Ahead, Behind, Drawn int }

// Ratings is the fit to a tournament.
type Ratings struct {
	// Records has each player's against each other.
	Records [][]Record

	all *fit
	// without has a fit without each fold of seeds, and folds those in which each player met another.
	without []*fit
	folds   []map[int]bool
	// met has the folds in which each two players met, under both their orders.
	met map[[2]int]map[int]bool
}

// Fit rates the players numbered below players. The order of the matches does not matter.
func Fit(players int, matches []Match) *Ratings {
	r := &Ratings{all: fitOf(players, matches), met: map[[2]int]map[int]bool{}}
	for range players {
		r.Records, r.folds = append(r.Records, make([]Record, players)), append(r.folds, map[int]bool{})
	}
	fold := map[string]int{}
	for _, m := range matches {
		fold[m.Seed] = 0
	}
	for i, seed := range slices.Sorted(maps.Keys(fold)) {
		fold[seed] = i % maxFolds
	}
	for _, m := range matches {
		m.pairs(func(a, b int, drawn bool) {
			r.folds[a][fold[m.Seed]], r.folds[b][fold[m.Seed]] = true, true
			if r.met[[2]int{a, b}] == nil {
				both := map[int]bool{}
				r.met[[2]int{a, b}], r.met[[2]int{b, a}] = both, both
			}
			r.met[[2]int{a, b}][fold[m.Seed]] = true
			if drawn {
				r.Records[a][b].Drawn++
				r.Records[b][a].Drawn++
			} else {
				r.Records[a][b].Ahead++
				r.Records[b][a].Behind++
			}
		})
	}
	for out := range min(len(fold), maxFolds) {
		r.without = append(r.without, fitOf(players, slices.DeleteFunc(slices.Clone(matches), func(m Match) bool { return fold[m.Seed] == out })))
	}
	return r
}

// Linked lists the players that a chain of matches joins to one, itself included.
func (r *Ratings) Linked(player int) []int { return r.all.linked.class(player) }

// Core is the largest set of players among which every gap has two bounds.
func (r *Ratings) Core() (core []int) {
	for player := range r.Records {
		class := r.all.above.class(player)
		if len(class) > len(core) || len(class) == len(core) && len(r.Linked(player)) > len(r.Linked(core[0])) {
			core = class
		}
	}
	return core
}

// Gap is a difference in rating, with its 95% interval.
type Gap struct {
	// Low and High are infinite where the results set no bound.
	Value, Low, High float64
	// Seeds is the fewest that any of the players has played.
	Seeds int
	// NeverBehind says that no chain of results puts the player behind or level with the others, and NeverAhead the reverse.
	// Value then counts one draw that was not played.
	NeverBehind, NeverAhead bool
	// FewSeeds says that there is no interval, since the gap rests on too few seeds.
	FewSeeds bool
	// Test is against a gap of 0. It has no error where the side that faces 0 has no bound.
	Test stats.Test
}

// Gap is how far a player stands above the mean of others, which are one player or the Core. It must be Linked to them.
//
// Its interval is the jackknife's, with Student's t over the seeds. Few seeds may agree by chance, so the variance
// that independent matches would have counts as one seed more. Where all results are one-sided no seed differs, and it is the least.
func (r *Ratings) Gap(player int, others ...int) Gap {
	weights, seeds := make([]float64, len(r.Records)), len(r.folds[player])
	weights[player] = scale
	for _, other := range others {
		weights[other] -= scale / float64(len(others))
		seeds = min(seeds, len(r.folds[other]))
	}
	g := Gap{
		Value: floats.Dot(weights, r.all.strength), Low: math.Inf(-1), High: math.Inf(1), Seeds: seeds, FewSeeds: seeds < MinSeeds,
		NeverBehind: !r.all.above[others[0]][player], NeverAhead: !r.all.above[player][others[0]],
	}
	var values []float64
	for _, f := range r.without {
		values = append(values, floats.Dot(weights, f.strength))
		g.FewSeeds = g.FewSeeds || slices.ContainsFunc(others, func(other int) bool { return !f.linked[player][other] })
	}
	if g.FewSeeds {
		return g
	}
	contrast := mat.NewVecDense(len(weights), weights)
	n, independent := float64(seeds), mat.Dot(contrast, r.all.solve(contrast))
	variance := ((n-1)*float64(len(values)-1)*stat.PopVariance(values, nil) + independent) / n
	if g.NeverAhead || g.NeverBehind {
		variance = max(variance, independent)
	}
	test := stats.Test{Value: g.Value, Error: math.Sqrt(variance), Freedom: n - 1}
	interval := cmp.Or(test.Estimate().Interval, &stats.Interval{Low: g.Value, High: g.Value})
	if !g.NeverAhead {
		g.Low = interval.Low
	}
	if !g.NeverBehind {
		g.High = interval.High
	}
	if g.Value >= 0 && !g.NeverAhead || g.Value <= 0 && !g.NeverBehind {
		g.Test = test
	}
	// The error of a one-sided gap does not shrink with the seeds, but their signs tell.
	if sign := stats.SignTest(g.Value, len(r.met[[2]int{player, others[0]}])); len(others) == 1 && g.NeverAhead != g.NeverBehind && g.Test.Error > 0 && sign.P() < test.P() {
		g.Test = sign
	}
	return g
}
