package record

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

type side struct {
	kind string
	land float64
}

// ended is a match of 20 minutes, cut at tick 6000, in which the agent has own and the others are listed from the largest.
func ended(own float64, others ...side) Run {
	run := Run{Spec: Spec{Settings: json.RawMessage(`{"minutes":20}`)}, Result: &Result{Match: &Match{TerritoryPercent: own, Ticks: 6000}}}
	for i, s := range append([]side{{"HUMAN", own}}, others...) {
		run.Setup.Players = append(run.Setup.Players, Player{ID: fmt.Sprint(i), Type: s.kind})
		if board := &run.Result.Match.Board; i < BoardSize {
			board.Standings = append(board.Standings, Standing{ID: fmt.Sprint(i), TerritoryPercent: s.land})
		}
	}
	return run
}

func won(run Run, how string, ticks int) Run {
	run.Result.Match.Won, run.Result.Match.WinType, run.Result.Match.Ticks = true, how, ticks
	return run
}

func TestScoreFollowsItsRule(t *testing.T) {
	eliminated, conquered := ended(0, side{"NATION", 90}), ended(10, side{"NATION", 90})
	eliminated.Result.Match.Eliminated, eliminated.Result.Match.Board = true, Board{}
	conquered.Result.Match.WinType = "conquest"
	for name, c := range map[string]struct {
		run  Run
		want float64
	}{
		"a conquest at half time":        {won(ended(81), "conquest", 6000), 90},
		"a conquest as the timer ends":   {won(ended(81), "conquest", 12011), 80},
		"a win on the timer":             {won(ended(60, side{"NATION", 20}), "timer", 12011), 60},
		"a match cut at a horizon":       {ended(10, side{"NATION", 30}, side{"NATION", 20}), 20},
		"a rival's conquest":             {conquered, 8},
		"elimination, with no board":     {eliminated, 0},
		"another seat is a rival":        {ended(10, side{"HUMAN", 10}), 40},
		"a bot is none":                  {ended(10, side{"BOT", 70}, side{"NATION", 10}), 40},
		"a small rival counts as 5%":     {ended(5, side{"NATION", 1}), 40},
		"outliving 112 bots on its spot": {ended(0.1, slices.Repeat([]side{{"BOT", 0.5}}, 112)...), 80 * 0.1 / 5.1},
		"a rival behind 11 small bots":   {ended(5, append(slices.Repeat([]side{{"BOT", 4}}, 11), side{"NATION", 3})...), 40},
		"11 large bots, and no rival":    {ended(5, slices.Repeat([]side{{"BOT", 8}}, 11)...), 40},
	} {
		if got := c.run.Score(); got == nil || math.Abs(*got-c.want) > 1e-9 || c.run.Metrics()[Score] != *got {
			t.Errorf("%s: got %v, want %v", name, c.run.Metrics(), c.want)
		}
	}
}

func TestScoreIsAbsentWhereTheRecordCannotGiveIt(t *testing.T) {
	unseen, untimed := ended(40, side{"NATION", 50}), won(ended(81), "conquest", 6000)
	unseen.Result.Match.Board, untimed.Spec.Settings = Board{}, nil
	for name, run := range map[string]Run{
		"no result": {}, "no match": {Result: &Result{}}, "no board": unseen, "no minutes": untimed,
		"a rival behind 11 large bots": ended(5, append(slices.Repeat([]side{{"BOT", 8}}, 11), side{"NATION", 7})...),
	} {
		if _, has := run.Metrics()[Score]; has || run.Score() != nil {
			t.Errorf("%s has a score: %v", name, run.Metrics())
		}
	}
}

func TestScoreOrdersMatches(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		own, tick := rapid.Float64Range(1, 99).Draw(t, "own"), rapid.IntRange(1, 12000).Draw(t, "tick")
		rival := side{"NATION", rapid.Float64Range(0, 100-own).Draw(t, "rival")}
		order := []float64{
			0, *ended(own/2, rival).Score(), // a rout, and a nearer miss
			*won(ended(own, rival), "timer", 12011).Score(),
			*won(ended(81), "conquest", tick).Score(), *won(ended(81), "conquest", tick-1).Score(),
		}
		if !slices.IsSorted(order) || len(slices.Compact(slices.Clone(order))) != len(order) || order[4] > 100 {
			t.Errorf("the scores %v do not rise to at most 100", order)
		}
		if with, without := *ended(own, side{"BOT", 100 - own - rival.land}, rival).Score(), *ended(own, rival).Score(); with != without {
			t.Errorf("a bot changes %v to %v", without, with)
		}
	})
}
