package rating

import (
	"cmp"
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"
)

// world draws tournaments in which all meet on each seed, in every rotation.
type world struct {
	name     string
	strength []float64
	// suits is how much a seed favours one player, spawns how much one of its spawns, and luck scales the rest.
	suits, spawns, luck float64
}

func (w world) draw(random *rand.Rand, seeds int) (matches []Match) {
	n := len(w.strength)
	for seed := range seeds {
		suited, spawn := make([]float64, n), make([]float64, n)
		for i := range n {
			suited[i], spawn[i] = w.suits*random.NormFloat64(), w.spawns*random.NormFloat64()
		}
		for turn := range n {
			m, form := Match{Seed: fmt.Sprint(seed)}, make([]float64, n)
			for i := range n {
				form[i] = w.strength[i] + suited[i] + spawn[(i+turn)%n] - w.luck*math.Log(random.ExpFloat64())
				m.Order = append(m.Order, []int{i})
			}
			slices.SortFunc(m.Order, func(a, b []int) int { return cmp.Compare(form[b[0]], form[a[0]]) })
			matches = append(matches, m)
		}
	}
	return matches
}

var worlds = []world{
	{"equals", []float64{0, 0, 0, 0}, 0, 0, 1},
	{"spread", []float64{0, 0.5, -0.5, -1.5}, 0, 0, 1},
	{"seeds suit players", []float64{0, 0.5, -0.5, -1.5}, 1, 0.5, 1},
	{"seeds decide", []float64{0, 0.5, -0.5, -1}, 1, 0.3, 0.2},
	{"spawns decide", []float64{0, 0.5, -0.5, -1}, 0.3, 2, 0.5},
	{"often unbeaten", []float64{0, 4, -1, -5}, 0.5, 0.5, 1},
	{"two seats", []float64{0, 1}, 1, 0.5, 1},
}

// method gives each player's gap to the first.
type method func(players int, matches []Match) []Gap

func jackknife(players int, matches []Match) (gaps []Gap) {
	r := Fit(players, matches)
	for player := range players {
		gaps = append(gaps, r.Gap(player, 0))
	}
	return gaps
}

// bootstrap takes percentiles of the fits to seeds drawn with replacement. One-sided results leave a side open, as in Gap.
func bootstrap(players int, matches []Match) (gaps []Gap) {
	const resamples = 200
	random, values := rand.New(rand.NewPCG(3, 4)), make([][]float64, players)
	for range resamples {
		var drawn []Match
		for range len(matches) / players {
			first := players * random.IntN(len(matches)/players)
			drawn = append(drawn, matches[first:first+players]...)
		}
		strength := fitOf(players, drawn).strength
		for player := range players {
			values[player] = append(values[player], scale*(strength[player]-strength[0]))
		}
	}
	gaps = jackknife(players, matches)
	for player, g := range gaps {
		slices.Sort(values[player])
		if !g.NeverAhead {
			gaps[player].Low = stat.Quantile(0.025, stat.Empirical, values[player], nil)
		}
		if !g.NeverBehind {
			gaps[player].High = stat.Quantile(0.975, stat.Empirical, values[player], nil)
		}
	}
	return gaps
}

// truth is the fit to 5,000 seeds, since a world with seeds that matter follows no Plackett–Luce model.
func (w world) truth() []float64 {
	return fitOf(len(w.strength), w.draw(rand.New(rand.NewPCG(5, 6)), 5000)).strength
}

// coverage is the percentage of intervals that hold the truth. Every method gets the same tournaments.
func (w world) coverage(m method, truth []float64, seeds, tournaments int) (percent float64) {
	random, n := rand.New(rand.NewPCG(1, 2)), len(w.strength)
	for range tournaments {
		for player, g := range m(n, w.draw(random, seeds)) {
			if want := scale * (truth[player] - truth[0]); player > 0 && g.Low <= want && want <= g.High {
				percent += 100 / float64(tournaments*(n-1))
			}
		}
	}
	return percent
}

func TestIntervalsCoverTheTruth(t *testing.T) {
	for _, w := range []world{worlds[1], worlds[3], worlds[5]} {
		if covered := w.coverage(jackknife, w.truth(), 8, 100); covered < 90 || w.name == "spread" && covered > 99 {
			t.Errorf("%s: intervals cover %.1f%%", w.name, covered)
		}
	}
}

var tournaments = flag.Int("tournaments", 0, "how many of each kind and size to simulate, to compare with a bootstrap")

func TestTheJackknifeCoversBetterThanABootstrap(t *testing.T) {
	if *tournaments == 0 {
		t.Skip("it takes minutes: pass -tournaments 200")
	}
	for _, seeds := range []int{4, 8, 16} {
		var ours, theirs float64
		for _, w := range worlds {
			truth := w.truth()
			a, b := w.coverage(jackknife, truth, seeds, *tournaments), w.coverage(bootstrap, truth, seeds, *tournaments)
			t.Logf("%d seeds, %s: jackknife %.1f%%, bootstrap %.1f%%", seeds, w.name, a, b)
			ours, theirs = ours+a/float64(len(worlds)), theirs+b/float64(len(worlds))
		}
		t.Logf("%d seeds, mean: jackknife %.1f%%, bootstrap %.1f%%", seeds, ours, theirs)
		if math.Abs(ours-95) > math.Abs(theirs-95) {
			t.Errorf("with %d seeds the bootstrap is nearer 95%%", seeds)
		}
	}
}
