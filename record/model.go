package record

// The APIs that a model's endpoint may speak.
const (
	OpenRouter = "openrouter"
	OpenAI     = "openai" // chat completions, at OpenAI and on compatible servers
	Responses  = "responses"
	Anthropic  = "anthropic"
	Gemini     = "gemini"
)

// Model is how the user asked for a model to be called. What they left to ofb is empty. It holds no key.
type Model struct {
	Name            string   `json:"name"`
	Provider        string   `json:"provider,omitempty"`
	BaseURL         string   `json:"base_url"`
	API             string   `json:"api"`
	Reasoning       string   `json:"reasoning,omitempty"`
	MaxOutputTokens int      `json:"max_output_tokens,omitempty"`
	Temperature     *float64 `json:"temperature,omitempty"`
	TimeoutS        float64  `json:"timeout_s,omitempty"`
	// KeyEnv names the variable that holds the key.
	KeyEnv string `json:"key_env,omitempty"`
	// Prices replace the listed ones.
	Prices *Prices `json:"prices,omitempty"`
	// Settled is how the latest reply was asked for. Later requests start from it, and keep its level of reasoning.
	Settled *Settled `json:"settled,omitempty"`
}

// Level is the level of reasoning at which the model plays, or "" while that is open.
func (m Model) Level() string {
	if m.Reasoning == "" && m.Settled != nil {
		return m.Settled.Reasoning
	}
	return m.Reasoning
}

// Settled is what the user asked for, completed by what the service turned out to take.
type Settled struct {
	// Reasoning is a level, or ServerReasoning.
	Reasoning       string  `json:"reasoning"`
	MaxOutputTokens int     `json:"max_output_tokens"`
	TimeoutS        float64 `json:"timeout_s"`
	Quirks          Quirks  `json:"quirks,omitzero"`
	// Prices says where the prices came from, if there are any.
	Prices string `json:"prices,omitempty"`
}

// Two values of Settled.Reasoning.
const (
	NoReasoning = "none"
	// ServerReasoning leaves the level to a server that takes none of ofb's.
	ServerReasoning = "default"
)

// Quirks are the ways in which requests differ between servers that speak one API.
type Quirks struct {
	// CompletionTokens names the limit max_completion_tokens, and not max_tokens.
	CompletionTokens bool `json:"max_completion_tokens,omitempty"`
	// NoReasoningField leaves the level out, for a model that cannot reason.
	NoReasoningField bool `json:"no_reasoning_field,omitempty"`
	// ThinkingBudget gives the level as a number of tokens.
	ThinkingBudget bool `json:"thinking_budget,omitempty"`
	// ThinkingOff is the thinking.type that turns reasoning off, where the API's usual way does not.
	ThinkingOff     string `json:"thinking_off,omitempty"`
	NoStreamOptions bool   `json:"no_stream_options,omitempty"`
	// NoBounds moves the schema's lengths and ranges into its descriptions.
	NoBounds bool `json:"no_bounds,omitempty"`
	// Format is empty where the schema is sent, else AnyJSON or NoFormat.
	Format string `json:"format,omitempty"`
	// CacheOff turns off caching whose writes cost extra and would never be read.
	CacheOff bool `json:"cache_off,omitempty"`
	// CacheMarks says where a conversation is to be cached, for a server that must be told.
	CacheMarks bool `json:"cache_marks,omitempty"`
	// NoSystem puts the instructions at the start of the first message.
	NoSystem bool `json:"no_system,omitempty"`
	// NoEcho keeps earlier reasoning out of the conversation.
	NoEcho bool `json:"no_echo,omitempty"`
}

// What a server is asked for if it takes no schema.
const (
	AnyJSON  = "json_object"
	NoFormat = "none"
)

// Prices are in US dollars per million tokens.
type Prices struct {
	Input  float64 `json:"input"`
	Output float64 `json:"output"`
	// Cached is the price of input read from the provider's cache; nil means Input.
	Cached *float64 `json:"cached,omitempty"`
	// CacheWrite is the price of input written to it; nil means 1.25 times Input, as all charge who count writes.
	CacheWrite *float64 `json:"cache_write,omitempty"`
}

// Cost prices the tokens of u. Each token is counted once.
func (p Prices) Cost(u Usage) float64 {
	readPrice, writePrice := p.Input, 1.25*p.Input
	if p.Cached != nil {
		readPrice = *p.Cached
	}
	if p.CacheWrite != nil {
		writePrice = *p.CacheWrite
	}
	read := min(u.CachedTokens, u.PromptTokens)
	written := min(u.CacheWriteTokens, u.PromptTokens-read)
	return (float64(u.PromptTokens-read-written)*p.Input + float64(read)*readPrice + float64(written)*writePrice + float64(u.CompletionTokens)*p.Output) / 1e6
}
