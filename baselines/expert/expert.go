// Package expert is the strongest scripted control: a fixed list of rules that reads only the observation and the menu.
package expert

import (
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks"
	"github.com/ofb-project/ofb/tasks/openfront/action"
	"github.com/ofb-project/ofb/tasks/openfront/menu"
)

// Version rises whenever the expert would pick differently.
const Version = 1

// sway is the most by which a variation moves a threshold or an amount.
const sway = 0.15

// New returns the expert, which keeps no state. Any variation but 0 sways its thresholds
// and amounts a little, by draws that depend only on the variation, the seat and the step.
func New(variation uint64) tasks.Agent {
	return tasks.AgentFunc(func(_ context.Context, q *tasks.Question) (record.Attempt, error) {
		t := turn{q: q, thrift: 1, nerve: 1, force: 1}
		if err := json.Unmarshal(q.Observation, &t.Observation); err != nil {
			return record.Attempt{}, fmt.Errorf("read observation: %w", err)
		}
		if variation != 0 {
			draw := rand.New(rand.NewPCG(variation, uint64(q.Seat)<<32+uint64(q.Step)))
			for _, factor := range []*float64{&t.thrift, &t.nerve, &t.force} {
				*factor += sway * (2*draw.Float64() - 1)
			}
		}
		t.home, t.pair = float64(t.Self.Troops), [2]string{action.Hold1, action.Hold2}
		t.play()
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
	q *tasks.Question
	// thrift scales the troops kept at home, nerve the odds asked of an attack, and force the troops sent.
	thrift, nerve, force float64
	// pair is always one that the guard allows. It has a reason for each slot that is filled.
	pair    [2]string
	reasons []string
	// home is the troops that the pair leaves.
	home float64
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
func (t *turn) send(reason string, troops float64, entries []record.Entry) (sent bool) {
	for len(entries) > 0 {
		miss := func(e record.Entry) float64 { return max(float64(e.Troops)-troops, troops-float64(e.Troops)) }
		best := least(entries, miss)
		// A second slot is not worth a small remainder.
		if miss(best) >= troops || sent && troops < 0.3*float64(t.Self.PerActionTroopBudget) || !t.take(reason, best) {
			break
		}
		troops, sent = troops-float64(best.Troops), true
	}
	return sent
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
