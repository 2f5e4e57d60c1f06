package report

import (
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/record/store"
	"github.com/ofb-project/ofb/record/trial"
	"github.com/ofb-project/ofb/tasks/openfront/action"
)

// used counts the slots that went to one of action.Uses.
func (t Tally) used(use string) (n int) {
	for kind, count := range t.Actions {
		if action.Use(kind) == use {
			n += count
		}
	}
	return n
}

func tallyOf(r store.Summarized) Tally {
	agent, service := r.Summary.Faults[record.ByAgent], r.Summary.Faults[record.ByService]
	usage := r.Run.Totals.Usage
	t := Tally{
		Matches: 1, Decisions: r.Run.Totals.Decisions, Fallbacks: r.Run.Totals.Fallbacks, OverBudget: min(1, r.Run.Totals.OverBudget),
		Actions: map[string]int{}, Retries: r.Summary.Retries, FailedActions: r.Summary.FailedActions,
		Repaired: r.Summary.Repaired, Repairs: r.Summary.Repairs,
		Conflicts: agent[record.Conflict], RateLimits: service[record.RateLimited],
		SchemaBreaches: agent[record.InvalidJSON] + agent[record.InvalidShape] + agent[record.Ambiguous] + agent[record.UnknownAction],
		Spend: Spend{
			ModelCalls: r.Run.Totals.ModelCalls, PromptTokens: usage.PromptTokens,
			CompletionTokens: usage.CompletionTokens, SelfReported: usage.SelfReported,
		},
	}
	if !usage.CostUnknown {
		t.CostUSD = &usage.CostUSD
	}
	if !usage.CostUnknown || usage.HeldUSD > 0 {
		t.AtMostUSD = new(usage.CostUSD + usage.HeldUSD)
	}
	for _, n := range service {
		t.ProviderErrors += n
	}
	for id, n := range r.Summary.Actions {
		t.Slots += n
		t.Actions[action.Kind(id)] += n
	}
	t.CombatSlots = t.used(action.Combat)
	if trial.Counts(r.Run) {
		t.Alliances = orZero(orZero(r.Run.Result.Match).Alliances)
	}
	if trial.Counts(r.Run) && orZero(r.Run.Result.Match).Won {
		t.Wins = 1
		switch r.Run.Result.Match.WinType {
		case "conquest":
			t.ConquestWins = 1
		case "timer":
			t.TimerWins = 1
		}
	}
	return t
}

func newTally() Tally {
	return Tally{Actions: map[string]int{}, Repairs: map[record.Repair]int{}, Spend: newSpend()}
}

func newSpend() Spend { return Spend{CostUSD: new(0.0), AtMostUSD: new(0.0)} }

func (t *Tally) add(u Tally) {
	t.Matches += u.Matches
	t.Wins += u.Wins
	t.ConquestWins += u.ConquestWins
	t.TimerWins += u.TimerWins
	t.Decisions += u.Decisions
	t.Slots += u.Slots
	t.CombatSlots += u.CombatSlots
	t.Retries += u.Retries
	t.Conflicts += u.Conflicts
	t.SchemaBreaches += u.SchemaBreaches
	t.ProviderErrors += u.ProviderErrors
	t.RateLimits += u.RateLimits
	t.Fallbacks += u.Fallbacks
	t.FailedActions += u.FailedActions
	t.OverBudget += u.OverBudget
	t.Alliances.Made += u.Alliances.Made
	t.Alliances.Kept += u.Alliances.Kept
	t.Alliances.Broken += u.Alliances.Broken
	t.Repaired += u.Repaired
	for kind, n := range u.Repairs {
		t.Repairs[kind] += n
	}
	for kind, n := range u.Actions {
		t.Actions[kind] += n
	}
	t.Spend.add(u.Spend)
}

func (s *Spend) add(u Spend) {
	s.ModelCalls += u.ModelCalls
	s.PromptTokens += u.PromptTokens
	s.CompletionTokens += u.CompletionTokens
	s.SelfReported = s.SelfReported || u.SelfReported
	s.CostUSD, s.AtMostUSD = sum(s.CostUSD, u.CostUSD), sum(s.AtMostUSD, u.AtMostUSD)
}

func sum(a, b *float64) *float64 {
	if a == nil || b == nil {
		return nil
	}
	return new(*a + *b)
}
