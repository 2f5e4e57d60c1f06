package config

// MaxTokens is the default token ceiling of one run. It bounds a run whose
// cost is unknown, and is far above what a full match with screenshots needs.
const MaxTokens = 20_000_000
