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
	// Grid is the greatest x and y for a model that does not point in pixels.
	Grid = 1000
	// KeyHold is how long a key is down, on the page's clock.
	KeyHold = 120 * time.Millisecond
)

// Pacing of a match in a window.
const (
	// Speed is the default, in game seconds to a second. MinSpeed and MaxSpeed bound it.
	Speed    = 5.0
	MinSpeed = 0.1
	MaxSpeed = 1000.0
	// PlayCall is the longest that one call to the page spends showing ticks.
	PlayCall = 5 * time.Second
	// OverlayVerdicts is the most verdicts that the overlay lists.
	OverlayVerdicts = 5
)
