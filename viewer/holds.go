package viewer

import (
	"slices"

	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks/openfront/action"
)

const (
	// fullCapacity is the share of the troop cap from which holding gains next to nothing.
	fullCapacity = 0.9
	// suspectHolds is how many holds at fullCapacity a run needs before they are flagged.
	suspectHolds = 5
)

// holds counts the decisions in which the agent did nothing with a full army.
type holds struct {
	// Percent is the share of the troop cap that counts as full.
	Percent float64 `json:"percent"`
	Total   int     `json:"total"`
	// Forced of them had nothing on the menu that would have helped.
	Forced int `json:"forced"`
}

// remedies are the picks that put a full army to use, the most direct first.
var remedies = []struct {
	offered       func(id string) bool
	title, detail string
}{
	{action.SendsTroops, "Chose to hold at full capacity", "Troops had all but stopped growing, and could have been sent."},
	{action.BreaksAlliance, "Held behind its own alliances", "No expansion, attack or boat was on offer, but it could have broken an alliance."},
	{action.SpendsGold, "Held with gold to spend", "No expansion, attack or boat was on offer, but it could have built or launched something."},
}

// holdFlag blames the menu only if it had no remedy. An agent with the mouse has none, and the whole game on offer.
func holdFlag(i int, menu []record.Entry) flag {
	for _, r := range remedies {
		if len(menu) == 0 || slices.ContainsFunc(menu, func(e record.Entry) bool { return r.offered(e.ID) }) {
			return flagAt(i, byModel, r.title, r.detail)
		}
	}
	return flagAt(i, byHarness, "Forced to hold by the menu", "Troops were at full capacity, with no way to send them, no alliance to break and nothing to buy.")
}

// holdFlags flags each stretch of holds at full capacity, or none if the run
// has too few to matter. It counts only those that the run's own agent made.
func holdFlags(b record.Bundle) ([]flag, holds) {
	var flags []flag
	count, all, own := holds{Percent: 100 * fullCapacity}, 0, b.Run.Inherited()
	for i, step := range b.Steps {
		if !heldWhileFull(step) || i == own && b.Run.Fork != nil && b.Run.Fork.Pick != nil {
			continue
		}
		next := holdFlag(i, step.Offer.Menu)
		if all++; i >= own {
			if count.Total++; next.Party == byHarness {
				count.Forced++
			}
		}
		if n := len(flags) - 1; n >= 0 && flags[n].To == i-1 && flags[n].Title == next.Title && i != own {
			flags[n].To = i
		} else {
			flags = append(flags, next)
		}
	}
	if all < suspectHolds {
		return nil, holds{Percent: count.Percent}
	}
	return flags, count
}

// heldWhileFull leaves out fallbacks, which have a cause and a flag of their own.
func heldWhileFull(step record.Step) bool {
	if step.Plan == nil || step.Plan.Fallback || step.Plan.Out || len(step.Offer.Board.Standings) == 0 {
		return false
	}
	own := step.Offer.Board.Standings[0]
	return own.MaxTroops > 0 && float64(own.Troops) >= fullCapacity*float64(own.MaxTroops) &&
		!slices.ContainsFunc(step.Plan.Actions, func(a record.Action) bool { return !action.IsHold(a.ID) })
}
