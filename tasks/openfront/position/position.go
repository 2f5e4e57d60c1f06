// Package position is the task of making one pick at a single decision of a match. A position holds
// its observation, its menu and what each entry led to, so it is played with no game and no browser.
package position

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat"

	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks/openfront/action"
	"github.com/ofb-project/ofb/tasks/openfront/menu"
	"github.com/ofb-project/ofb/tasks/openfront/scenario"
)

// Position is one decision, with all that it takes to ask it, to score it and to rebuild it.
type Position struct {
	// Game and Engine are those of the match's Setup.
	Game     string            `json:"game"`
	Engine   string            `json:"engine"`
	Scenario scenario.Scenario `json:"scenario"`
	// Picks has those of every earlier decision, and Hash is the engine's after them.
	Picks [][]string `json:"picks"`
	Hash  float64    `json:"hash"`

	Observation json.RawMessage `json:"observation"`
	// Menu is a part of the match's, without intents. It begins with the hold of the first slot.
	Menu []record.Entry `json:"menu"`
	// Scores has, for each entry, those of a review's continuations. The first only served to find the position.
	Scores [][]float64 `json:"scores"`
	// Expert, Rules and Horizon say how they were played, as in a record.Reviewed.
	Expert  int    `json:"expert_version"`
	Rules   string `json:"rules"`
	Horizon int    `json:"horizon"`
}

// Check refuses a position that could not be asked or scored.
func (p Position) Check() error {
	ids := map[string]bool{}
	for _, e := range p.Menu {
		ids[e.ID] = true
	}
	switch err := errors.Join(p.Scenario.Validate(), json.Unmarshal(p.Observation, new(menu.Observation))); {
	case err != nil:
		return err
	case p.Game == "" || p.Scenario.Shared() || p.Horizon < 1:
		return errors.New("it needs a game, a horizon and a match of one seat")
	case len(p.Picks) >= p.Scenario.Decisions() || slices.ContainsFunc(p.Picks, func(pick []string) bool { return len(pick) != 2 }):
		return errors.New("its picks must be pairs, and fewer than the match has decisions")
	case len(p.Menu) < 2 || p.Menu[0].ID != action.Hold1 || len(ids) != len(p.Menu) || ids[action.Hold2]:
		return errors.New("its menu must be " + action.Hold1 + " and other entries, each once")
	case len(p.Scores) != len(p.Menu) || slices.ContainsFunc(p.Scores, func(s []float64) bool {
		return len(s) != record.Continuations || slices.Min(s) < 0 || slices.Max(s) > 100
	}):
		return fmt.Errorf("each entry of its menu needs %d scores from 0 to 100", record.Continuations)
	case p.Stake() < record.LeastMistake:
		return errors.New("its best pick is hardly better than a random one")
	}
	return nil
}

// Match names the scenario and seed. Positions that share them are one sample.
func (p Position) Match() string {
	s := p.Scenario
	s.Name = ""
	return strings.ToLower(strings.ReplaceAll(s.Map, " ", "-")) + "-" + digest(s)[:4]
}

// Name is the Match, the decision, and a mark of how it was reached.
func (p Position) Name() string {
	return fmt.Sprintf("%s-%d-%.3s", p.Match(), len(p.Picks), digest(p.Picks))
}

// Key is equal for equal positions.
func (p Position) Key() string { return digest(p) }

func digest(v any) string {
	data, _ := json.Marshal(v) // what was decoded from JSON marshals
	return record.Digest(data)
}

// Values has each entry's mean score over the continuations that did not find the position.
func (p Position) Values() []float64 {
	values := make([]float64, len(p.Scores))
	for i, scores := range p.Scores {
		values[i] = stat.Mean(scores[1:], nil)
	}
	return values
}

// Best is the place in the Menu of the entry with the highest value.
func (p Position) Best() int {
	values := p.Values()
	return slices.Index(values, slices.Max(values))
}

// Stake is how much more the best entry gives than a random one.
func (p Position) Stake() float64 {
	values := p.Values()
	return slices.Max(values) - stat.Mean(values, nil)
}

// Metrics scores an entry: a random one gets 0 on average, and the best 100.
func (p Position) Metrics(entry int) record.Metrics {
	values := p.Values()
	lost := slices.Max(values) - values[entry]
	return record.Metrics{record.Score: round(100 * (1 - lost/p.Stake())), "points_lost": round(lost)}
}

// round hides the last bits, in which machines differ.
func round(x float64) float64 { return math.Round(1e6*x) / 1e6 }

// Beats reports whether a review would call one entry a mistake beside another.
func (p Position) Beats(good, bad int) bool {
	pair := record.Reviewed{Picks: []record.Valued{{Scores: p.Scores[bad]}, {Scores: p.Scores[good]}}}
	pair.Judge()
	return pair.Mistake
}
