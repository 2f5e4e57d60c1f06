package config

import "time"

// Bounds on agents that live outside ofb, and on forks.
const (
	// ProgramTimeout is the default time for one answer of an exec: agent, its start included.
	ProgramTimeout = time.Minute
	// ProgramExit is how long it may take to exit once its input has closed.
	ProgramExit = time.Second
	// MaxProgramLine is the longest line that it may print.
	MaxProgramLine = 64 << 10
	// MaxProgramStderr is how much of its stderr is kept with each attempt, from the end.
	MaxProgramStderr = 16 << 10
	// MaxProgramFile is the size past which a file in its command is known by its size alone.
	MaxProgramFile = 256 << 20

	// Horizon is the default number of decisions that `ofb fork --all` plays of each branch.
	Horizon = 5
	// MaxDefaultBranches caps how many it plays at once unless told otherwise.
	MaxDefaultBranches = 4
)
