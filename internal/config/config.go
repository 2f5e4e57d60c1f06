// Package config holds every timeout and cap, in a file per area.
package config

// Bounds on the loop.
const (
	// Retries is how often an agent may correct its own fault in one exchange.
	Retries = 1
	// FailedStepsToForfeit is how many steps in a row an agent may fail before
	// the rest of the run is played without it.
	FailedStepsToForfeit = 5
	// MaxCostUSD is the default spending cap of one run.
	MaxCostUSD = 1.0
)
