package config

import "time"

// Bounds on the command line.
const (
	// ExitAfterSignal is how long a command may take to wind down after Ctrl-C.
	// A run that is cut short by it still reads as interrupted, and resumes.
	ExitAfterSignal = 2800 * time.Millisecond
	// MaxTextFile is the size limit of a .env or prompt file.
	MaxTextFile = 1 << 20
	// DecisionsPerLogLine spaces progress lines where there is no terminal to redraw.
	DecisionsPerLogLine = 10
)
