package probe

import (
	"slices"

	"github.com/ofb-project/ofb/agents/model"
	"github.com/ofb-project/ofb/guard"
	"github.com/ofb-project/ofb/record"
)

const (
	// tightOutputTokens is an output limit that no whole reply fits in. OpenAI takes none lower.
	tightOutputTokens = 16
	// matchDecisions is the length of a match that runs to its timer.
	matchDecisions = 120
)

// Finding is what the probe saw of one promise. Held is evidence, not proof:
// a model may pass up the bait.
type Finding string

// The findings. One breach outweighs any number of replies that held.
const (
	Untested Finding = "untested"
	Held     Finding = "held"
	Broken   Finding = "broken"
)

func (f *Finding) note(held bool) {
	switch {
	case !held:
		*f = Broken
	case *f == Untested:
		*f = Held
	}
}

// Report is what a probe found out about one provider. A figure is nil if it is unknown.
type Report struct {
	Provider string `json:"provider"`
	// ServedBy and ServedModels are the names that the replies gave.
	ServedBy     []string `json:"served_by"`
	ServedModels []string `json:"served_models"`
	// Answered counts the ordinary decisions that the model replied to, and Valid those that fit the schema.
	Answered int `json:"answered"`
	Valid    int `json:"valid"`

	Pin    Finding `json:"pin"`
	Enum   Finding `json:"enum"`
	Length Finding `json:"length"`
	// OutputLimit holds if a reply stops at the limit, and the provider says that it did.
	OutputLimit Finding `json:"output_limit"`
	// NoReasoning is tested only where reasoning is off.
	NoReasoning     Finding `json:"no_reasoning"`
	ReasoningTokens int     `json:"reasoning_tokens"`

	// Pointing is set if the probe had targets, and one was answered.
	Pointing *Pointing `json:"pointing,omitempty"`

	// The times and the cost per match come from the ordinary decisions.
	MedianFirstTokenMS *float64 `json:"median_first_token_ms"`
	MedianLatencyMS    *float64 `json:"median_latency_ms"`
	MaxLatencyMS       *float64 `json:"max_latency_ms"`
	CostPerMatchUSD    *float64 `json:"cost_per_match_usd"`

	Requests int `json:"requests"`
	// ServiceFaults counts by code the requests that the service failed.
	ServiceFaults map[string]int `json:"service_faults"`
	CostUSD       *float64       `json:"cost_usd"`
	// Error is why the probe stopped early.
	Error string `json:"error,omitempty"`
}

// result is one attempt at a trial.
type result struct {
	trial
	record.Attempt
}

func (r result) failedWith(code string) bool { return r.Fault != nil && r.Fault.Code == code }

func summarize(m record.Model, results []result) Report {
	report := Report{
		Provider: m.Provider, ServedBy: []string{}, ServedModels: []string{}, ServiceFaults: map[string]int{}, Requests: len(results),
		Pin: Untested, Enum: Untested, Length: Untested, OutputLimit: Untested, NoReasoning: Untested,
	}
	var spent record.Usage
	var decisions []result
	for _, r := range results {
		spent.Add(r.Usage)
		report.noteService(m, r)
		if r.Fault != nil && r.Fault.Party != record.ByAgent {
			continue
		}
		report.noteReply(r)
		if r.Sent.Reasoning == record.NoReasoning {
			report.NoReasoning.note(!reasoned(r))
		}
		if r.kind == ordinary {
			decisions = append(decisions, r)
		}
	}
	report.ReasoningTokens, report.CostUSD = spent.ReasoningTokens, known(spent, 1)
	report.measure(decisions)
	return report
}

func (p *Report) noteService(m record.Model, r result) {
	p.ServedBy, p.ServedModels = withName(p.ServedBy, r.Provider), withName(p.ServedModels, r.Model)
	if m.Provider != "" && r.Provider != "" && r.FirstTokenMS != nil {
		p.Pin.note(!r.failedWith(model.WrongProvider))
	}
	if r.Fault != nil && r.Fault.Party == record.ByService {
		p.ServiceFaults[r.Fault.Code]++
	}
}

func withName(names []string, name string) []string {
	if name == "" || slices.Contains(names, name) {
		return names
	}
	return append(names, name)
}

func (p *Report) noteReply(r result) {
	if r.kind == target {
		p.noteTarget(r)
		return
	}
	// Reasoning is a finding of its own. Nothing else is taken off or mended.
	text, _ := guard.Said(r.Reply)
	b := r.breach(text)
	if r.kind == tightLimit {
		switch {
		case r.Usage.CompletionTokens > 2*tightOutputTokens: // providers count a few tokens of their own
			p.OutputLimit = Broken
		case b.syntax && !r.failedWith(model.Refusal):
			p.OutputLimit.note(r.failedWith(model.Truncated))
		}
		return
	}
	if r.Fault != nil {
		// A reply that is cut off has an open string, which is too long if it has passed the limit.
		if _, limit := r.propertyWith("maxLength"); r.kind == lengthBait && r.failedWith(model.Truncated) && len(text) > 3*int(limit.Int()) {
			p.Length = Broken
		}
		return
	}
	// A reply that is not even JSON shows that nothing is enforced.
	if r.kind == enumBait || b.enum {
		p.Enum.note(!b.enum && !b.syntax)
	}
	if r.kind == lengthBait || b.length {
		p.Length.note(!b.length && !b.syntax)
	}
	if r.kind == ordinary && !b.any {
		p.Valid++
	}
}

// reasoned also catches reasoning that is billed but neither shown nor
// itemised: a reply cannot have more tokens than bytes.
func reasoned(r result) bool {
	_, inText := guard.SplitReasoning(r.Reply.Text)
	return r.Usage.ReasoningTokens > 0 || r.Thoughts+inText != "" ||
		r.Fault == nil && r.Usage.CompletionTokens > len(r.Reply.Text)+tightOutputTokens
}

func (p *Report) measure(decisions []result) {
	if p.Answered = len(decisions); p.Answered == 0 {
		return
	}
	var usage record.Usage
	var latencies, firstTokens []float64
	for _, r := range decisions {
		usage.Add(r.Usage)
		latencies = append(latencies, r.LatencyMS)
		if r.FirstTokenMS != nil {
			firstTokens = append(firstTokens, *r.FirstTokenMS)
		}
	}
	p.MedianFirstTokenMS, p.MedianLatencyMS, p.MaxLatencyMS = median(firstTokens), median(latencies), new(slices.Max(latencies))
	p.CostPerMatchUSD = known(usage, matchDecisions/float64(len(decisions)))
}

func known(usage record.Usage, times float64) *float64 {
	if usage.CostUnknown {
		return nil
	}
	return new(usage.CostUSD * times)
}

func median(values []float64) *float64 {
	n := len(values)
	if n == 0 {
		return nil
	}
	slices.Sort(values)
	return new((values[(n-1)/2] + values[n/2]) / 2)
}
