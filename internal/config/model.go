package config

import "time"

// OpenRouterURL is the default endpoint.
const OpenRouterURL = "https://openrouter.ai/api/v1"

// Effort is the default room for one attempt at a level of reasoning.
type Effort struct {
	Name            string
	MaxOutputTokens int
	Timeout         time.Duration
}

// Efforts lists the levels of reasoning, the default first.
var Efforts = []Effort{
	{"none", 512, 10 * time.Second},
	{"minimal", 4096, 2 * time.Minute},
	{"low", 4096, 2 * time.Minute},
	{"medium", 8192, 4 * time.Minute},
	{"high", 16384, 8 * time.Minute},
	{"xhigh", 32768, 15 * time.Minute},
	{"max", 32768, 15 * time.Minute},
}

// Timeouts of the model's endpoint.
const (
	// ImageTimeout and LocalModelTimeout are floors under an attempt's default timeout.
	ImageTimeout      = time.Minute
	LocalModelTimeout = 5 * time.Minute
	// MaxAttemptTimeout is the most that a user may ask for.
	MaxAttemptTimeout = 24 * time.Hour
	// ListingTimeout covers one request for a listing, which is tried ListingTries times.
	ListingTimeout = 20 * time.Second
	ListingTries   = 3
	ListingPause   = time.Second
)

// Caps on what a model may send.
const (
	// MaxOutputTokens is the most that a user may ask for.
	MaxOutputTokens = 1_000_000
	// MaxResponseBytes is how much of a response is read.
	MaxResponseBytes = 24 << 20
	// StoredResponseBytes is how much of a response is kept: its start and its end.
	StoredResponseBytes = 256 << 10
	// MaxReplyBytes is the longest reply that is passed to the guard.
	MaxReplyBytes = 64 << 10
	// FaultyReplyBytes is how much of a faulty reply is shown to the model again.
	FaultyReplyBytes = 2 << 10
	// FaultMessageBytes is how much of a server's error message is quoted.
	FaultMessageBytes = 500
)

// The worst case of an attempt takes each byte of text as a token, and adds these.
const (
	// TemplateTokens covers what a server wraps around the messages.
	TemplateTokens = 512
	// ImageTokens is set aside for each image.
	ImageTokens = 8192
	// AssumedInputPrice and AssumedOutputPrice, in dollars per million tokens,
	// stand in when an OpenRouter gateway lists no prices.
	AssumedInputPrice  = 5.0
	AssumedOutputPrice = 30.0
)
