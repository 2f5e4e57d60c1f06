package record

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"slices"
	"time"
)

// Prompt is everything that a model is sent for one exchange.
type Prompt struct {
	// Instructions are the same for a whole run, so that providers can cache them.
	Instructions string    `json:"instructions"`
	Messages     []Message `json:"messages"`
	// Schema, if set, is the strict JSON Schema of the reply's text.
	Schema json.RawMessage `json:"schema,omitempty"`
	Tools  []Tool          `json:"tools,omitempty"`
}

// LastCached is the index of the last message that is to be cached, or -1. In a conversation that is the open turn's.
func (p Prompt) LastCached() int {
	for i, m := range slices.Backward(p.Messages) {
		if m.Cache {
			return i
		}
	}
	return -1
}

// Message is one turn of a conversation.
type Message struct {
	Role   string     `json:"role"` // "user", "assistant" or "tool"
	Text   string     `json:"text"`
	Image  *Image     `json:"image,omitempty"`
	Calls  []ToolCall `json:"calls,omitempty"`
	CallID string     `json:"call_id,omitempty"` // the call that a tool message answers
	// Refused is the guard's code if that call was not carried out. Text then says why.
	Refused string `json:"refused,omitempty"`
	// Echo is that of the Reply which an assistant's message repeats.
	Echo json.RawMessage `json:"echo,omitempty"`
	// Cache says that later prompts begin as this one does, up to the end of Text.
	Cache bool `json:"-"`
}

// Image is a PNG. It is stored once, under its hash.
type Image struct {
	Hash string `json:"hash"`
	PNG  []byte `json:"-"`
}

// NewImage names png by its hash.
func NewImage(png []byte) *Image { return &Image{Hash: Digest(png), PNG: png} }

// Digest is the SHA-256 of data, in hex.
func Digest(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}

// Tool is a function that the model may call.
type Tool struct {
	Name        string          `json:"name"`
	Description string          `json:"description"`
	Parameters  json.RawMessage `json:"parameters"`
}

// ToolCall is the model's request to use a Tool.
type ToolCall struct {
	ID        string `json:"id"`
	Name      string `json:"name"`
	Arguments string `json:"arguments"`
}

// Reply is what an agent said. Models and scripted agents reply alike, so one guard checks both.
type Reply struct {
	Text  string     `json:"text"`
	Calls []ToolCall `json:"calls,omitempty"`
	// Thoughts is set only if the reply has neither text nor calls: some servers file the answer as reasoning.
	Thoughts string `json:"thoughts,omitempty"`
	// Echo is what the API wants back unchanged when the conversation goes on:
	// reasoning and its signatures, in that API's own form.
	Echo json.RawMessage `json:"echo,omitempty"`
	// Repairs were needed to take Text out of a program's line or an MCP call.
	Repairs Repairs `json:"repairs,omitempty"`
}

// Attempt is one try at getting a reply from the agent.
type Attempt struct {
	// Exchange counts the questions of a step from 0. Retries share it.
	Exchange int `json:"exchange"`
	// Request and Response are the bodies as sent and received, with each
	// image's data replaced by its hash. Scripted agents have neither.
	Request  string `json:"request,omitempty"`
	Response string `json:"response,omitempty"`
	// Sent says how Request was put to a model.
	Sent *Settled `json:"sent,omitempty"`
	// Stderr is the end of what an exec: agent wrote there since its last attempt.
	Stderr string `json:"stderr,omitempty"`
	// Image is the screenshot that the agent was shown.
	Image *Image `json:"image,omitempty"`
	Reply Reply  `json:"reply"`
	// Fault is nil if the reply was accepted.
	Fault *Fault `json:"fault,omitempty"`
	// Called is set when a model's endpoint was contacted.
	Called bool `json:"called,omitempty"`
	// Provider and Model say who served the attempt, in the server's own words.
	Provider string `json:"provider,omitempty"`
	Model    string `json:"model,omitempty"`
	// Thoughts is the reasoning that the server showed. It is no part of the reply.
	Thoughts     string   `json:"thoughts,omitempty"`
	LatencyMS    float64  `json:"latency_ms"`
	FirstTokenMS *float64 `json:"first_token_ms,omitempty"`
	Usage        Usage    `json:"usage"`
}

// Answered reports whether the attempt is the agent's own doing, good or bad.
func (a Attempt) Answered() bool { return a.Fault == nil || a.Fault.Party == ByAgent }

// Party says whose fault an attempt was, and so what follows it.
type Party string

// The parties to a fault.
const (
	ByAgent   Party = "agent"   // fed back to the agent, which gets one retry
	ByService Party = "service" // waited out; never costs the agent a turn
	BySetup   Party = "setup"   // a bad key, no credit, an unfit pin: stops the run, unscored
	ByNobody  Party = "nobody"  // a call that was interrupted, or is still under way
)

// Fault is why an attempt gave no accepted reply.
type Fault struct {
	Party   Party  `json:"party"`
	Code    string `json:"code"`
	Message string `json:"message"`
	// RetryAfter is the wait that the service asked for.
	RetryAfter time.Duration `json:"-"`
	// Adapted is set if the next request differs so as to avoid the fault, and need not wait.
	Adapted bool `json:"-"`
}

// Fault codes that reports count. Others exist.
const (
	InvalidJSON   = "invalid_json"
	InvalidShape  = "invalid_shape"
	UnknownAction = "unknown_action_id"
	Conflict      = "conflicting_action_ids"
	RateLimited   = "rate_limited"
)

// Usage is what attempts consumed. Cached, cache-write and reasoning tokens
// are part of the prompt and completion counts.
type Usage struct {
	PromptTokens     int `json:"prompt_tokens"`
	CompletionTokens int `json:"completion_tokens"`
	CachedTokens     int `json:"cached_tokens,omitempty"`
	CacheWriteTokens int `json:"cache_write_tokens,omitempty"`
	ReasoningTokens  int `json:"reasoning_tokens,omitempty"`
	// CostUSD is the known cost. If CostUnknown is set it is only a lower
	// bound, and must not be shown as the cost.
	CostUSD     float64 `json:"cost_usd"`
	CostUnknown bool    `json:"cost_unknown,omitempty"`
	// HeldUSD and HeldTokens are how much more the calls of unknown cost may have used. Limits count them as spent.
	HeldUSD    float64 `json:"held_usd,omitempty"`
	HeldTokens int     `json:"held_tokens,omitempty"`
	// SelfReported marks figures that an outside agent gave.
	SelfReported bool `json:"self_reported,omitempty"`
}

// Add counts v into u.
func (u *Usage) Add(v Usage) {
	u.PromptTokens += v.PromptTokens
	u.CompletionTokens += v.CompletionTokens
	u.CachedTokens += v.CachedTokens
	u.CacheWriteTokens += v.CacheWriteTokens
	u.ReasoningTokens += v.ReasoningTokens
	u.CostUSD += v.CostUSD
	u.HeldUSD += v.HeldUSD
	u.HeldTokens += v.HeldTokens
	u.CostUnknown = u.CostUnknown || v.CostUnknown
	u.SelfReported = u.SelfReported || v.SelfReported
}

// Totals sum a run's steps.
type Totals struct {
	Decisions  int   `json:"decisions"`
	Fallbacks  int   `json:"fallbacks"`
	ModelCalls int   `json:"model_calls"`
	Usage      Usage `json:"usage"`
	// OverBudget counts the fallbacks of a seat that had spent its own budget.
	OverBudget int `json:"over_budget,omitempty"`
}
