package openfront_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks/openfront/gametest"
	"github.com/ofb-project/ofb/tasks/openfront/scenario"
	"github.com/ofb-project/ofb/tasks/openfront/track"
)

// Three of them are played again with gold to spare, since a MIRV costs more than these matches yield.
func TestEveryKindOfEntryStartsAcrossTheTwelve(t *testing.T) {
	gametest.Long(t)
	game := gametest.Real(t)
	used, started, causes := map[string]int{}, map[string]int{}, map[string]int{}
	picks, misses := 0, []float64(nil)
	all := scenario.Twelve()
	for i := 0; i < 12; i += 4 {
		rich := all[i]
		rich.Name, rich.StartingGold = rich.Name+"-rich", 500_000_000
		all = append(all, rich)
	}
	for _, s := range all {
		t.Run(s.Name, func(t *testing.T) {
			session := open(t, gametest.Spec(game, s))
			steps := play(t, session, seeker(s.Seed, used), honest(t))
			picks, misses = picks+countStarts(steps, started, causes), append(misses, voyageErrors(steps)...)
		})
		if s.Name == "twelve-12" {
			t.Logf("the twelve alone: %d picks; started %v; failed %v", picks, started, causes)
		}
	}
	slices.Sort(misses)
	t.Logf("%d voyages missed their time by a median of %.1f s; nine in ten by at most %.1f s", len(misses), misses[len(misses)/2], misses[len(misses)*9/10])
	failures := 0
	for cause, n := range causes {
		failures += n
		if strings.HasSuffix(cause, track.NoEffect) {
			t.Errorf("%d picks failed with no cause: %s", n, cause)
		}
	}
	t.Logf("%d of %d picks started: %v; the rest: %v", picks-failures, picks, started, causes)
	if 100*failures > picks {
		t.Errorf("%d of %d picks did not start, which is over 1%%", failures, picks)
	}
	for _, kind := range everyKind {
		if started[kind] == 0 {
			t.Errorf("no %s ever started", kind)
		}
	}
}

// countStarts sorts the picks other than holds by their first verdict, and returns their number.
func countStarts(steps []record.Step, started, causes map[string]int) (picks int) {
	for _, step := range steps {
		for slot, action := range step.Plan.Actions {
			if action.Intent == nil {
				continue
			}
			picks++
			if first := firstVerdict(step, slot); first.State == record.Unsuccessful {
				causes[kindOf(action.ID)+" "+first.Code]++
			} else {
				started[kindOf(action.ID)]++
			}
		}
	}
	return picks
}

// voyageErrors gives the seconds by which each boat that landed missed the time on its entry.
func voyageErrors(steps []record.Step) (misses []float64) {
	for _, step := range steps {
		for _, v := range step.Outcome.Verdicts {
			if offer := steps[v.Step].Offer; v.Code == "landed" {
				entry := offer.Menu[slices.IndexFunc(offer.Menu, func(e record.Entry) bool { return e.ID == v.Action })]
				misses = append(misses, math.Abs(float64(v.Tick-offer.Tick)/scenario.TicksPerSecond-float64(entry.Seconds)))
			}
		}
	}
	return misses
}

func firstVerdict(step record.Step, slot int) record.Verdict {
	for _, v := range step.Outcome.Verdicts {
		if v.Step == step.Index && v.Slot == slot {
			return v
		}
	}
	return record.Verdict{State: record.Unsuccessful, Code: "no verdict, so " + track.NoEffect}
}
