package config

import "time"

// Bounds on the store.
const (
	// StoreBusy is how long a write waits for another process's write.
	StoreBusy = 30 * time.Second
	// ClaimWait is how long a process waits for a run's lock. Readers hold it
	// for an instant, to learn whether the run is alive.
	ClaimWait = time.Second
	// MaxStoredPart is the size, unpacked, past which a stored part is taken to be damaged.
	MaxStoredPart = 256 << 20
)
