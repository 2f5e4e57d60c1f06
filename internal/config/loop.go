package config

import "time"

// Bounds on waiting out a service, and on recovering from a crash.
const (
	// ServiceTries is how many attempts in a row a service may fail before the run does.
	ServiceTries = 10
	// The wait after a fault of the service doubles from FirstBackoff to MaxBackoff.
	FirstBackoff = time.Second
	MaxBackoff   = time.Minute
	// MaxRetryAfter is the longest wait that a service may ask for. Past it the run fails at once.
	MaxRetryAfter = 10 * time.Minute
	// Restarts is how often one process restarts a run's crashed browser.
	Restarts = 3
	// ResultAfterInterrupt is how long an interrupted run may take to read where it stands.
	ResultAfterInterrupt = 500 * time.Millisecond
	// A retry repeats at most this many characters of the refused reply and of the fault.
	MaxEchoedReply = 2000
	MaxEchoedFault = 1000
)
