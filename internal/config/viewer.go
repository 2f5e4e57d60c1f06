package config

import "time"

// Settings of `ofb view`.
const (
	// ViewerPort is tried first, so that links to decisions outlive a restart.
	ViewerPort = 7310
	// ViewerHeaderTimeout bounds the wait for a request's headers.
	ViewerHeaderTimeout = 10 * time.Second

	// FullCapacity is the share of the troop cap from which holding gains next to nothing.
	FullCapacity = 0.9
	// SuspectHolds is how many holds at FullCapacity a run needs before they are flagged.
	SuspectHolds = 5
	// SuspectFailures is how often in a row one action must fail before the agent is blamed.
	SuspectFailures = 3
)
