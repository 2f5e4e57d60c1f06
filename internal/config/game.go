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
	// ImportDecodedBytes is about the most memory that one run or plan may take, beside ImportAllowance times its file's size.
	ImportDecodedBytes = 384 << 20
	ImportAllowance    = 3
	// ImportListLength, ImportTextBytes and ImportDepth bound any list, any text and their nesting.
	ImportListLength = 200_000
	ImportTextBytes  = 32 << 20
	ImportDepth      = 100
	// ImportBytesPerItem is the least that items take on average, past the first ImportListLength.
	ImportBytesPerItem = 16
	// ImportSteps and ImportCells bound a run and a plan. The longest match has 7,200 decisions.
	ImportSteps = 10_000
	ImportCells = 10_000
	// ImportAttempts is the most that a step may have on average, once a run has its square.
	ImportAttempts = 32
	// ImportTurns is the longest game record; the engine ends any match by 170 minutes.
	ImportTurns = 200_000
)
