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
	// ShownStderr is how much of that is shown when it fails before its first answer.
	ShownStderr = 2000
	// MaxProgramFiles is the most files that its command may name, those in folders included.
	MaxProgramFiles = 100_000
	// MaxProgramSource is the largest of its files that is searched for imports.
	MaxProgramSource = 1 << 20

	// Horizon is the default number of decisions that `ofb fork --all` plays of each branch.
	Horizon = 5
	// MaxDefaultBranches caps how many it plays at once unless told otherwise.
	MaxDefaultBranches = 4
)
