package record

// The dialects that a model's endpoint may speak.
const (
	OpenRouter = "openrouter"
	OpenAI     = "openai" // OpenAI itself and compatible servers
)

// Model is how a model is called. It holds no key.
type Model struct {
	Name            string   `json:"name"`
	Provider        string   `json:"provider,omitempty"`
	BaseURL         string   `json:"base_url"`
	API             string   `json:"api"` // OpenRouter or OpenAI
	Reasoning       string   `json:"reasoning"`
	MaxOutputTokens int      `json:"max_output_tokens"`
	Temperature     *float64 `json:"temperature,omitempty"`
	TimeoutS        float64  `json:"timeout_s"`
	// Prices are the user's, for a server that reports no cost.
	Prices *Prices `json:"prices,omitempty"`
}

// Prices are in US dollars per million tokens.
type Prices struct {
	Input  float64 `json:"input"`
	Output float64 `json:"output"`
	// Cached is the price of input read from the provider's cache; nil means Input.
	Cached *float64 `json:"cached,omitempty"`
}

// Cost prices the tokens of u. Each token is counted once.
func (p Prices) Cost(u Usage) float64 {
	cachedPrice := p.Input
	if p.Cached != nil {
		cachedPrice = *p.Cached
	}
	cached := min(u.CachedTokens, u.PromptTokens)
	return (float64(u.PromptTokens-cached)*p.Input + float64(cached)*cachedPrice + float64(u.CompletionTokens)*p.Output) / 1e6
}
