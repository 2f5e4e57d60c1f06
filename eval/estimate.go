package eval

import (
	"math"
	"strings"

	"github.com/ofb-project/ofb/agents/model"
	"github.com/ofb-project/ofb/harness"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks"
	"github.com/ofb-project/ofb/tasks/memory"
)

// Rules of thumb for an estimate.
const (
	bytesPerToken = 4
	// reasoningShare divides the output limit to give a reasoning model's likely thoughts.
	reasoningShare = 8
	// historyPacking is how many characters of a conversation the store keeps in a byte.
	historyPacking = 6
	// estimateMargin multiplies an estimate to give the limit that ofb suggests.
	estimateMargin = 1.25
)

// typicalDecision is what one decision takes. Tokens are per call, and so is TurnLength: the characters that it adds to a conversation.
type typicalDecision struct{ Calls, PromptTokens, CompletionTokens, TurnLength, DiskBytes int }

var (
	typicalControlDecision = typicalDecision{DiskBytes: 10_000}
	typicalModelDecision   = typicalDecision{Calls: 1, PromptTokens: 1300, CompletionTokens: 60, TurnLength: 1600, DiskBytes: 15_000}
	typicalVisualDecision  = typicalDecision{Calls: 4, PromptTokens: 2000, CompletionTokens: 60, TurnLength: 200, DiskBytes: 500_000}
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

// Likely estimates what a run takes in all, from its agent's prices and from how far it has come.
func Likely(r harness.Registry, run record.Run, agent tasks.Agent) Estimate {
	task, _ := r.Task(run.Spec) // playing reports it
	decisions, so := 0, run.Totals
	if task.Decisions != nil {
		decisions = task.Decisions(run.Spec) - run.Inherited()
	}
	so.Decisions -= run.Inherited()
	client, _ := agent.(*model.Client)
	return likely(run.Spec, decisions, task.Images, client).after(so)
}

func likely(spec record.Spec, decisions int, images bool, model *model.Client) Estimate {
	if n := spec.Limits.MaxDecisions; n > 0 {
		decisions = min(decisions, n)
	}
	typical := typicalControlDecision
	switch {
	case images:
		typical = typicalVisualDecision
	case model != nil:
		typical = typicalModelDecision
	}
	e := Estimate{Decisions: decisions, DiskBytes: int64(decisions * typical.DiskBytes)}
	if model == nil {
		e.Usage.CostUnknown = spec.Prompted() // an outside agent may spend anything
		return e
	}

	if spec.Prompt != nil {
		typical.PromptTokens += len(*spec.Prompt) / bytesPerToken
	}
	if settled := model.Model().Settled; settled.Reasoning != record.NoReasoning || spec.Model.MaxOutputTokens == 0 {
		typical.CompletionTokens = max(typical.CompletionTokens, settled.MaxOutputTokens/reasoningShare)
	}
	if spec.Memory == memory.Notes {
		notes := memory.NotesLength / bytesPerToken
		typical.PromptTokens, typical.CompletionTokens = typical.PromptTokens+notes, typical.CompletionTokens+notes
	}
	calls, longest := decisions*typical.Calls, typical.PromptTokens*bytesPerToken
	e.Usage = record.Usage{PromptTokens: calls * typical.PromptTokens, CompletionTokens: calls * typical.CompletionTokens, CostUnknown: true}
	if spec.Memory == memory.History {
		longest += e.addHistory(calls, typical.TurnLength)
	}
	if prices := model.Prices(); prices != nil {
		e.Usage.CostUSD, e.Usage.CostUnknown = prices.Cost(e.Usage), false
	}

	e.lastCall = model.WorstCase(record.Prompt{Instructions: strings.Repeat("x", longest)})
	return e
}

// addHistory counts the earlier turns that each call repeats, and returns their greatest length.
// They are read from the provider's cache, but for the newest and for all that a cut leaves.
func (e *Estimate) addHistory(calls, turn int) (longest int) {
	length, sent, written := 0, 0, 0
	for range calls - 1 {
		if length, written = length+turn, written+turn; length > memory.HistoryLength {
			length, written = memory.HistoryLength/2, written+memory.HistoryLength/2-turn
		}
		sent, longest = sent+length, max(longest, length)
	}
	const perToken = memory.HistoryLength / memory.HistoryTokens
	e.Usage.PromptTokens += sent / perToken
	e.Usage.CachedTokens, e.Usage.CacheWriteTokens = (sent-written)/perToken, written/perToken
	e.DiskBytes += int64(sent / historyPacking)
	return longest
}

// after returns the estimate for a run that has come so far, if its own pace costs more.
func (e Estimate) after(so record.Totals) Estimate {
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

// Starts reports whether even one call fits under limits.
func (e Estimate) Starts(limits record.Limits) bool {
	return Estimate{lastCall: e.lastCall}.Fits(limits, "") == nil
}

// Fits says why a match would be stopped short under limits, which would spend money and score nothing, or returns nil.
func (e Estimate) Fits(limits record.Limits, costFlag string) error {
	usd, tokens := e.need()
	enoughUSD, enoughTokens := e.Enough()
	if limits.MaxCostUSD > 0 && usd > limits.MaxCostUSD {
		return record.BadInput("%d decisions cost about $%.2f, a call starts only with $%.2f to spare, and the cap is $%g: pass %s %g",
			e.Decisions, e.Usage.CostUSD, e.lastCall.CostUSD, limits.MaxCostUSD, costFlag, enoughUSD)
	}
	if limits.MaxTokens > 0 && tokens > limits.MaxTokens {
		return record.BadInput("%d decisions need about %d tokens, and the cap is %d: pass --max-tokens %d",
			e.Decisions, tokens, limits.MaxTokens, enoughTokens)
	}
	return nil
}
