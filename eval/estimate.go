package eval

import (
	"math"
	"runtime"
	"strings"

	"github.com/KimMachineGun/automemlimit/memlimit"

	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/record/trial"
)

const (
	// matchMemory is set aside for a match, and drawnMatchMemory for one whose client draws.
	matchMemory      = 600 << 20
	drawnMatchMemory = 1500 << 20
	// waitingMatchesPerCore share a core when their agents are models or other programs.
	waitingMatchesPerCore = 8
	// maxDefaultJobs keeps a large machine from running into a provider's rate limit.
	maxDefaultJobs = 16
	// MaxJobs is the most that a user may ask for.
	MaxJobs = 256
	// Rules of thumb for the same estimate.
	bytesPerToken = 4
	// reasoningShare divides the output limit to give a reasoning model's likely thoughts.
	reasoningShare = 8
	// estimateMargin multiplies an estimate to give the limit that ofb suggests.
	estimateMargin = 1.25
)

// typicalDecision is what one decision takes. Tokens are per call.
type typicalDecision struct{ Calls, PromptTokens, CompletionTokens, DiskBytes int }

var (
	// Typical decisions, from which an evaluation estimates its cost and its size.
	typicalControlDecision = typicalDecision{DiskBytes: 10_000}
	typicalModelDecision   = typicalDecision{Calls: 1, PromptTokens: 1300, CompletionTokens: 60, DiskBytes: 15_000}
	typicalVisualDecision  = typicalDecision{Calls: 4, PromptTokens: 2000, CompletionTokens: 60, DiskBytes: 500_000}
)

// Estimate is what matches that go their full length will probably take.
type Estimate struct {
	Decisions int          `json:"decisions"`
	Usage     record.Usage `json:"usage"`
	DiskBytes int64        `json:"disk_bytes"`
	// lastCall is the worst case of one attempt, which must still fit when the last is made.
	lastCall record.Usage
}

// Add counts f into e.
func (e *Estimate) Add(f Estimate) {
	e.Decisions, e.DiskBytes = e.Decisions+f.Decisions, e.DiskBytes+f.DiskBytes
	e.Usage.Add(f.Usage)
}

// Pricing is what a model's client knows before it is called.
type Pricing interface {
	Model() record.Model
	Prices() *record.Prices
	WorstCase(record.Prompt) record.Usage
}

func visual(spec record.Spec) bool { return spec.Mode == "visual" }

// Likely estimates a match of so many decisions. model is nil for other agents.
func Likely(spec record.Spec, decisions int, model Pricing) Estimate {
	if n := spec.Limits.MaxDecisions; n > 0 {
		decisions = min(decisions, n)
	}
	typical := typicalControlDecision
	switch {
	case visual(spec):
		typical = typicalVisualDecision
	case model != nil:
		typical = typicalModelDecision
	}
	e := Estimate{Decisions: decisions, DiskBytes: int64(decisions * typical.DiskBytes)}
	if model == nil {
		e.Usage.CostUnknown = trial.Prompted(spec) // an outside agent may spend anything
		return e
	}

	if spec.Prompt != nil {
		typical.PromptTokens += len(*spec.Prompt) / bytesPerToken
	}
	if settled := model.Model().Settled; settled.Reasoning != record.NoReasoning || spec.Model.MaxOutputTokens == 0 {
		typical.CompletionTokens = max(typical.CompletionTokens, settled.MaxOutputTokens/reasoningShare)
	}
	calls := decisions * typical.Calls
	e.Usage = record.Usage{PromptTokens: calls * typical.PromptTokens, CompletionTokens: calls * typical.CompletionTokens, CostUnknown: true}
	if prices := model.Prices(); prices != nil {
		e.Usage.CostUSD, e.Usage.CostUnknown = prices.Cost(e.Usage), false
	}

	e.lastCall = model.WorstCase(record.Prompt{Instructions: strings.Repeat("x", typical.PromptTokens*bytesPerToken)})
	return e
}

// After returns the estimate for a run that has come so far, if its own pace is dearer.
func (e Estimate) After(so record.Totals) Estimate {
	times := float64(e.Decisions) / float64(max(so.Decisions, 1))
	e.Usage.CostUSD = max(e.Usage.CostUSD, so.Usage.CostUSD*max(times, 1)) + so.Usage.HeldUSD
	e.Usage.PromptTokens = max(e.Usage.PromptTokens, int(float64(so.Usage.PromptTokens)*max(times, 1))) + so.Usage.HeldTokens
	e.Usage.CompletionTokens = max(e.Usage.CompletionTokens, int(float64(so.Usage.CompletionTokens)*max(times, 1)))
	return e
}

func (e Estimate) need() (usd float64, tokens int) {
	need := e.Usage
	need.Add(e.lastCall)
	return need.CostUSD, need.PromptTokens + need.CompletionTokens
}

// Enough returns round limits that leave a match some room to spare.
func (e Estimate) Enough() (usd float64, tokens int) {
	usd, tokens = e.need()
	roundUp := func(x float64) float64 {
		step := math.Pow(10, math.Floor(math.Log10(max(x, 0.1)))-1)
		return math.Round(math.Ceil(x/step)*step*100) / 100
	}
	return roundUp(usd * estimateMargin), int(roundUp(float64(tokens) * estimateMargin))
}

// Fits says why a match would be stopped short under limits, which would spend money and score nothing, or returns nil.
func (e Estimate) Fits(limits record.Limits, costFlag string) error {
	usd, tokens := e.need()
	enoughUSD, enoughTokens := e.Enough()
	if limits.MaxCostUSD > 0 && usd > limits.MaxCostUSD {
		return record.Errorf(record.ErrInput, "a whole match of %d decisions needs about $%.2f, and its cap is $%g: pass %s %g",
			e.Decisions, usd, limits.MaxCostUSD, costFlag, enoughUSD)
	}
	if limits.MaxTokens > 0 && tokens > limits.MaxTokens {
		return record.Errorf(record.ErrInput, "a whole match of %d decisions needs about %d tokens, and its cap is %d: pass --max-tokens %d",
			e.Decisions, tokens, limits.MaxTokens, enoughTokens)
	}
	return nil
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
	jobs, each := cores, uint64(matchMemory)
	if draws {
		each = drawnMatchMemory
	} else if waits {
		jobs *= waitingMatchesPerCore
	}
	return max(1, min(jobs, maxDefaultJobs, int(memory/2/each), len(units))) // half of the memory is left to the user
}
