package record

// Model is how a model is called. It holds no key.
type Model struct {
	Name            string   `json:"name"`
	Provider        string   `json:"provider,omitempty"`
	BaseURL         string   `json:"base_url"`
	API             string   `json:"api"` // "openrouter" or "openai"
	Reasoning       string   `json:"reasoning"`
	MaxOutputTokens int      `json:"max_output_tokens"`
	Temperature     *float64 `json:"temperature,omitempty"`
	TimeoutS        float64  `json:"timeout_s"`
}
