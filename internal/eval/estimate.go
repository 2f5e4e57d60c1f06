package eval

import (
	"runtime"

	"github.com/KimMachineGun/automemlimit/memlimit"

	"github.com/ofb-project/ofb/internal/config"
	"github.com/ofb-project/ofb/internal/eval/trial"
	"github.com/ofb-project/ofb/internal/record"
)

// Estimate is what matches that go their full length will probably take.
type Estimate struct {
	Decisions int          `json:"decisions"`
	Usage     record.Usage `json:"usage"`
	DiskBytes int64        `json:"disk_bytes"`
}

// Add counts f into e.
func (e *Estimate) Add(f Estimate) {
	e.Decisions, e.DiskBytes = e.Decisions+f.Decisions, e.DiskBytes+f.DiskBytes
	e.Usage.Add(f.Usage)
}

// Pricing is what a model's client knows before it is called.
type Pricing interface {
	Prices() *record.Prices
	WorstCase(record.Prompt) record.Usage
}

func visual(spec record.Spec) bool { return spec.Mode == "visual" }

// Likely estimates a match of so many decisions, and refuses limits under
// which it would be stopped short: that would spend money and score nothing.
// model is nil for other agents.
func Likely(spec record.Spec, decisions int, model Pricing) (Estimate, error) {
	if n := spec.Limits.MaxDecisions; n > 0 {
		decisions = min(decisions, n)
	}
	typical := config.TypicalControlDecision
	switch {
	case visual(spec):
		typical = config.TypicalVisualDecision
	case model != nil:
		typical = config.TypicalModelDecision
	}
	e := Estimate{Decisions: decisions, DiskBytes: int64(decisions * typical.DiskBytes)}
	if model == nil {
		e.Usage.CostUnknown = trial.Prompted(spec) // an outside agent may spend anything
		return e, nil
	}

	if spec.Prompt != nil {
		typical.PromptTokens += len(*spec.Prompt) / config.BytesPerToken
	}
	if spec.Model.Reasoning != config.Efforts[0].Name {
		typical.CompletionTokens += spec.Model.MaxOutputTokens / config.ReasoningShare
	}
	calls := decisions * typical.Calls
	e.Usage = record.Usage{PromptTokens: calls * typical.PromptTokens, CompletionTokens: calls * typical.CompletionTokens, CostUnknown: true}
	if prices := model.Prices(); prices != nil {
		e.Usage.CostUSD, e.Usage.CostUnknown = prices.Cost(e.Usage), false
	}

	// The last attempt starts only if its worst case still fits.
	need := model.WorstCase(record.Prompt{Instructions: string(make([]byte, typical.PromptTokens*config.BytesPerToken))})
	need.Add(e.Usage)
	if limit := spec.Limits.MaxCostUSD; limit > 0 && need.CostUSD > limit {
		return e, record.Errorf(record.ErrInput, "a whole match of %d decisions needs about $%.3f, and its cap is $%g: raise --max-match-cost",
			decisions, need.CostUSD, limit)
	}
	if limit, tokens := spec.Limits.MaxTokens, need.PromptTokens+need.CompletionTokens; limit > 0 && tokens > limit {
		return e, record.Errorf(record.ErrInput, "a whole match of %d decisions needs about %d tokens, and its cap is %d: raise --max-tokens",
			decisions, tokens, limit)
	}
	return e, nil
}

// DefaultJobs is how many of units this machine should play at once.
func DefaultJobs(units []Unit) int {
	memory, err := memlimit.FromSystem()
	if limit, limitErr := memlimit.FromCgroup(); limitErr == nil && (err != nil || limit < memory) {
		memory = limit
	}
	return jobsFor(units, runtime.GOMAXPROCS(0), memory)
}

// jobsFor gives a core to each match that computes, and shares one among matches that wait for their agent.
func jobsFor(units []Unit, cores int, memory uint64) int {
	waits, draws := false, false
	for _, u := range units {
		waits = waits || trial.Prompted(u.Seed.Spec)
		draws = draws || u.Seed.Spec.View || visual(u.Seed.Spec)
	}
	jobs, each := cores, uint64(config.MatchMemory)
	if draws {
		each = config.DrawnMatchMemory
	} else if waits {
		jobs *= config.WaitingMatchesPerCore
	}
	return max(1, min(jobs, config.MaxDefaultJobs, int(memory/2/each), len(units))) // half of the memory is left to the user
}
