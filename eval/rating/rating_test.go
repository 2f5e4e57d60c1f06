package rating

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
)

// played reads orders such as "0 12 3", in which 1 and 2 tie. Each has a seed of its own.
func played(orders ...string) (matches []Match) {
	for i, order := range orders {
		m := Match{Seed: fmt.Sprint(i)}
		for place := range strings.FieldsSeq(order) {
			var tied []int
			for _, digit := range place {
				tied = append(tied, int(digit-'0'))
			}
			m.Order = append(m.Order, tied)
		}
		matches = append(matches, m)
	}
	return matches
}

// The figures are those of choix 0.4.1: ilsr_rankings, given each order of a tie with equal weights, and
// for a player with two seats the top of log_likelihood_rankings. They are less the first's, times 400 ÷ ln 10.
func TestTheFitAgreesWithChoix(t *testing.T) {
	plain := []string{"0 1 2 3", "1 0 3 4", "0 2 4 1", "3 0 1 2", "2 1 4 3", "0 3 2 4", "4 0 1 3", "1 2 3 4", "0 1 4 2", "2 0 3 4", "1 4", "3 2 1"}
	for name, c := range map[string]struct {
		orders []string
		want   []float64
	}{
		"plain":     {plain, []float64{0, -208.33, -250.66, -323.74, -419.95}},
		"ties":      {slices.Concat(plain, []string{"0 12 3", "4 013", "23 14"}), []float64{0, -197.90, -193.19, -275.03, -342.10}},
		"two seats": {[]string{"0 1 0 2", "1 0 2 2", "0 0 1 2", "2 1 0 1", "0 2 1 1", "1 0 02"}, []float64{0, -82.70, -219.06}},
	} {
		matches := played(c.orders...)
		forwards := Fit(len(c.want), matches)
		slices.Reverse(matches)
		backwards := Fit(len(c.want), matches)
		for player, want := range c.want {
			got, again := forwards.Gap(player, 0), backwards.Gap(player, 0)
			if math.Abs(got.Value-want) > 0.01 || math.Abs(got.Value-again.Value)+math.Abs(got.Low-again.Low) > 0.001 {
				t.Errorf("%s: player %d has %+v, and in reverse order %+v; want %v", name, player, got, again, want)
			}
		}
	}
}

func TestRecordsCountEachPairOfSeats(t *testing.T) {
	r := Fit(3, played("0 1 0 2", "12 0"))
	if got, want := r.Records[1], []Record{{2, 1, 0}, {}, {1, 0, 1}}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestOneSidedResultsLeaveOneSideOpen(t *testing.T) {
	// 0 is unbeaten and 3 winless. 4 and 5 meet only each other, and 6 is unbeaten and never meets 0.
	r := Fit(7, played(slices.Repeat([]string{"0 1 2 3", "0 2 1 3", "4 5", "5 4", "6 1"}, 20)...))
	top, bottom, unmet := r.Gap(0, 1), r.Gap(3, 1), r.Gap(0, 6)
	if !top.NeverBehind || !math.IsInf(top.High, 1) || top.Low <= 0 || top.Value > 1000 || top.Test.P() > 0.05 {
		t.Errorf("the unbeaten player has %+v", top)
	}
	if !bottom.NeverAhead || !math.IsInf(bottom.Low, -1) || bottom.High >= 0 {
		t.Errorf("the winless player has %+v", bottom)
	}
	if !math.IsInf(unmet.Low, -1) || !math.IsInf(unmet.High, 1) || unmet.Test.P() < 1 || r.Gap(2, 1).Test.P() < 0.99 {
		t.Errorf("two unbeaten players have %+v, and two equals %+v", unmet, r.Gap(2, 1))
	}
	if !slices.Equal(r.Linked(4), []int{4, 5}) || !slices.Equal(r.Core(), []int{1, 2}) {
		t.Errorf("4 is linked to %v, and the core is %v", r.Linked(4), r.Core())
	}
}

func TestWinningEverySeedIsAsRareAsACoinSays(t *testing.T) {
	matches := played(slices.Repeat([]string{"0 1"}, 32)...)
	for i := range matches {
		matches[i].Seed = fmt.Sprint(i % 8)
	}
	if r := Fit(2, matches); math.Abs(r.Gap(0, 1).Test.P()-2.0/256) > 1e-9 || math.Abs(r.Gap(1, 0).Test.P()-2.0/256) > 1e-9 {
		t.Errorf("eight seeds of eight give %+v", r.Gap(0, 1))
	}
}

func TestFewSeedsGiveNoInterval(t *testing.T) {
	matches := played(slices.Repeat([]string{"0 1", "0 1", "1 0"}, 30)...)
	for i := range matches {
		matches[i].Seed = fmt.Sprint(i % (MinSeeds - 1))
	}
	if g := Fit(2, matches).Gap(0, 1); !g.FewSeeds || g.Test.P() < 1 {
		t.Errorf("90 matches on two seeds give %+v", g)
	}
	if g := Fit(4, played("0 1", "1 0", "0 1", "2 3", "3 2", "2 3", "12")).Gap(0, 3); !g.FewSeeds {
		t.Errorf("players that one seed links have %+v", g)
	}
}
