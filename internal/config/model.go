package config

import "time"

// Deadlines of the model's endpoint. Game time stands still, so they only catch a call that hangs.
const (
	// An attempt has BaseTimeout, or LocalTimeout on the user's own server, and TokenTime for each token of its output limit.
	BaseTimeout  = 2 * time.Minute
	LocalTimeout = 10 * time.Minute
	TokenTime    = 50 * time.Millisecond
	// MaxGrownTimeout is how far a default deadline doubles when it is missed.
	MaxGrownTimeout = 30 * time.Minute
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
	// FairOutputTokens is the least room in which a reply that the server cut short counts against the model.
	FairOutputTokens = 4096
	// SmallestContext is less than any server holds, so a reply that ends before it was not cut for want of room.
	SmallestContext = 2000
	// MaxResponseBytes is how much of a response is read.
	MaxResponseBytes = 64 << 20
	// StoredResponseBytes is how much of a response is kept: its start and its end.
	StoredResponseBytes = 256 << 10
	// MaxReplyBytes is the longest reply that is passed to the guard. Reasoning may be part of it.
	MaxReplyBytes = 1 << 20
	// StoredThoughtBytes is how much reasoning is kept for reading.
	StoredThoughtBytes = 64 << 10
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
