package config

import "time"

// Bounds on visual mode.
const (
	// CommandsPerDecision and IntentsPerDecision each end a decision when reached.
	CommandsPerDecision = 8
	IntentsPerDecision  = 2
	// NotesKept is how many of its own notes the agent is shown, and NoteLength how much of each.
	NotesKept  = 3
	NoteLength = 160
	// MaxScroll is the most notches that one command turns the wheel.
	MaxScroll = 10
	// MinImageWidth is the narrowest that a screenshot may be scaled to.
	MinImageWidth = 160
	// KeyHold is how long a key is down, on the page's clock.
	KeyHold = 120 * time.Millisecond
)
