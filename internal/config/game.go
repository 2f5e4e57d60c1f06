package config

import "time"

// Bounds on the game and its records.
const (
	// GameFetch is how long the game's server may take over one file. A
	// development server compiles each on first use.
	GameFetch = time.Minute
	// GameFileBytes is the largest script or map that ofb reads from it.
	GameFileBytes = 64 << 20
	// PlayTicks is the most turns sent to the engine in one call.
	PlayTicks = 1200
	// StrategyLength is the most characters that an agent may say of a decision.
	StrategyLength = 160
	// RecentDecisions is how many earlier decisions an observation recalls.
	RecentDecisions = 3
	// Frames is about the most map frames that are kept of a match.
	Frames = 120
	// Standings is how many players a chart follows at a time.
	Standings = 12

	// ImportBytes is the largest run or game record, once unzipped.
	ImportBytes = 1 << 30
	// ImportRatio is how many times larger than a gzip file its contents may be, past the first ImportFreeBytes.
	ImportRatio     = 100
	ImportFreeBytes = 32 << 20
	// ImportTurns is the longest game record; the engine ends any match by 170 minutes.
	ImportTurns = 200_000
)
