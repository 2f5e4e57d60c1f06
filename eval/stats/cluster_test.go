package stats

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"
)

func TestClusteredIntervalsCoverTheTruth(t *testing.T) {
	const tries = 2000
	draw, covered, naive := rand.New(rand.NewPCG(1, 2)), 0, 0
	for range tries {
		var seeds []Seed
		var names []string
		for match := range 40 {
			shared := 2 * draw.NormFloat64()
			for range 1 + draw.IntN(4) {
				seeds, names = append(seeds, Seed{Values: []float64{50 + shared + draw.NormFloat64()}}), append(names, fmt.Sprint(match))
			}
		}
		plain, robust := Mean(seeds), Mean(Clustered(seeds, names))
		if math.Abs(plain.Value-robust.Value) > 1e-9 {
			t.Fatalf("clusters moved the mean from %v to %v", plain.Value, robust.Value)
		}
		if robust.Interval.Low < 50 && robust.Interval.High > 50 {
			covered++
		}
		if plain.Interval.Low < 50 && plain.Interval.High > 50 {
			naive++
		}
	}
	if covered < tries*93/100 || covered > tries*97/100 || naive > tries*85/100 {
		t.Errorf("of %d intervals %d cover the truth, and %d without clusters", tries, covered, naive)
	}
}

func TestOneClusterHasNoInterval(t *testing.T) {
	if e := Mean(Clustered(each(1, 5, 9), []string{"a", "a", "a"})); e.Interval != nil || math.Abs(e.Value-5) > 1e-9 {
		t.Errorf("got %+v", e)
	}
}
