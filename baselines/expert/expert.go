// Package expert is the strongest scripted control: a fixed list of rules that reads only the observation and the menu.
package expert

import (
	"context"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks"
	"github.com/ofb-project/ofb/tasks/openfront/action"
	"github.com/ofb-project/ofb/tasks/openfront/engine"
	"github.com/ofb-project/ofb/tasks/openfront/menu"
)

// Version rises whenever the expert would pick differently.
const Version = 1

const (
	// sway is the most by which a variation moves a threshold, an amount or a price.
	sway = 0.3
	// whims is the share of a variation's decisions that go to a whim. Amounts come in a few steps, so sway
	// alone often changes no pick, and variations would then agree on what is only the luck of one line.
	whims = 0.2
)

// New returns the expert, which keeps no state. Any variation but 0 sways its thresholds and amounts at
// each decision and its view of each opponent for the whole match, and has whims, by draws that are the same in every run.
func New(variation uint64) tasks.Agent {
	return tasks.AgentFunc(func(_ context.Context, q *tasks.Question) (record.Attempt, error) {
		t := turn{q: q, variation: variation}
		if err := json.Unmarshal(q.Observation, &t.Observation); err != nil {
			return record.Attempt{}, fmt.Errorf("read observation: %w", err)
		}
		t.rescale()
		t.thrift, t.caution, t.force = t.draw("thrift", q.Step), t.draw("caution", q.Step), t.draw("force", q.Step)
		t.home, t.pair = float64(t.Self.Troops), [2]string{action.Hold1, action.Hold2}
		if t.draw("whim", q.Step) < 1-sway+2*sway*whims {
			t.whim()
		} else {
			t.play()
		}
		strategy := "Save troops."
		if t.reasons != nil {
			strategy = strings.Join(slices.Compact(t.reasons), " ")
		}
		return tasks.Pick{Strategy: strategy, Action1: t.pair[0], Action2: t.pair[1]}.Attempt(), nil
	})
}

// turn is one decision in the making.
type turn struct {
	menu.Observation
	q         *tasks.Question
	variation uint64
	// thrift scales the troops kept at home, caution the odds asked of an attack, and force the troops sent.
	thrift, caution, force float64
	// pair is always one that the guard allows. It has a reason for each slot that is filled.
	pair    [2]string
	reasons []string
	// home is the troops that the pair leaves.
	home float64
	// rivals are the opponents that are no bots and worth a war, the cheapest first. prey is the first that is no ally, or nobody.
	rivals []menu.Opponent
	prey   menu.Opponent
}

// draw returns a factor near 1 that depends only on the variation, the seat and its arguments.
func (t *turn) draw(name string, step int) float64 {
	if t.variation == 0 {
		return 1
	}
	seed := uint64(crc32.ChecksumIEEE([]byte(name)))<<32 + uint64(t.q.Seat)<<24 + uint64(step)
	return 1 + sway*(2*rand.New(rand.NewPCG(t.variation, seed)).Float64()-1)
}

// whim makes one small move that starts no war, or holds.
func (t *turn) whim() {
	small := slices.DeleteFunc(slices.Clone(t.q.Menu), func(e record.Entry) bool {
		settles := action.Kind(e.ID) == "expand" && strings.HasSuffix(e.ID, ":25")
		return !settles && e.ID != action.Hold1 && !strings.HasPrefix(e.ID, "alliance:request:")
	})
	t.take("A whim.", least(small, func(e record.Entry) float64 { return t.draw(e.ID, t.q.Step) }))
}

// rescale brings the troops of an imported run's observation, which are in the engine's units, to those of
// the menu. It can tell by the capacity, of which the game gives a tenth for the same land and Cities.
func (t *turn) rescale() {
	self := &t.Self
	shown := 10_000 + 200*math.Pow(float64(self.Tiles), 0.6) + 25_000*float64(self.Units[engine.City])
	if t.Rules != "" || float64(self.MaxTroops) < 2*shown {
		return
	}
	self.ReserveFloorTroops /= engine.TroopScale
	self.PerActionTroopBudget /= engine.TroopScale
	sides := []*menu.Side{&self.Side}
	for i := range t.Opponents {
		sides = append(sides, &t.Opponents[i].Side)
	}
	for _, side := range sides {
		side.Troops /= engine.TroopScale
		side.MaxTroops /= engine.TroopScale
	}
	for i := range self.IncomingAttacks {
		self.IncomingAttacks[i].Troops /= engine.TroopScale
	}
	for i := range self.OutgoingAttacks {
		self.OutgoingAttacks[i].Troops /= engine.TroopScale
	}
}

// offers lists the entries about target whose IDs start with one of the prefixes.
func (t *turn) offers(target string, prefixes ...string) (found []record.Entry) {
	for _, prefix := range prefixes {
		for _, e := range t.q.Menu {
			if e.Target == target && strings.HasPrefix(e.ID, prefix) {
				found = append(found, e)
			}
		}
	}
	return found
}

// take puts the first entry that the guard allows into a free slot.
func (t *turn) take(reason string, entries ...record.Entry) bool {
	if len(t.reasons) == len(t.pair) {
		return false
	}
	for _, e := range entries {
		pairs := [][2]string{{e.ID, action.Hold2}}
		if t.reasons != nil {
			pairs = [][2]string{{t.pair[0], e.ID}, {e.ID, t.pair[0]}}
		}
		for _, pair := range pairs {
			if t.q.Allows(pair[0], pair[1]) {
				t.pair, t.reasons, t.home = pair, append(t.reasons, reason), t.home-float64(e.Troops)
				return true
			}
		}
	}
	return false
}

// send fills slots with the entries that come nearest to a number of troops.
func (t *turn) send(reason string, troops float64, entries []record.Entry) {
	for len(entries) > 0 && troops > 0 {
		e := nearest(entries, troops)
		if !t.take(reason, e) {
			return
		}
		// A second slot is not worth a small remainder.
		if troops -= float64(e.Troops); troops < 0.3*float64(t.Self.PerActionTroopBudget) {
			return
		}
	}
}

// nearest returns the entry that sends closest to a number of troops.
func nearest(entries []record.Entry, troops float64) record.Entry {
	return least(entries, func(e record.Entry) float64 { return math.Abs(float64(e.Troops) - troops) })
}

// least returns the first item with the lowest measure.
func least[T any](items []T, measure func(T) float64) T {
	best := items[0]
	for _, item := range items[1:] {
		if measure(item) < measure(best) {
			best = item
		}
	}
	return best
}
