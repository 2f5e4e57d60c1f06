package config

import "time"

// Bounds on an evaluation.
const (
	// EvalCostUSD is the default cap on all that one evaluation spends.
	EvalCostUSD = 10.0
	// MaxTrials is the most that one command may ask for.
	MaxTrials = 100_000
	// TrialTries is how often one command tries a trial that the infrastructure fails.
	// The wait after the nth is n times TrialPause.
	TrialTries = 3
	TrialPause = 2 * time.Second
	// FailedTrialsToHalt is how many trials in a row may fail before a condition is given no more.
	FailedTrialsToHalt = 3
	// EvalLogEvery is the time between lines of progress where there is no terminal.
	EvalLogEvery = 30 * time.Second
)

// What decides the default number of matches at once.
const (
	// MatchMemory is set aside for a match, and DrawnMatchMemory for one whose client draws.
	MatchMemory      = 600 << 20
	DrawnMatchMemory = 1500 << 20
	// WaitingMatchesPerCore share a core when their agents are models or other programs.
	WaitingMatchesPerCore = 8
	// MaxDefaultJobs keeps a large machine from running into a provider's rate limit.
	MaxDefaultJobs = 16
	// MaxJobs is the most that a user may ask for.
	MaxJobs = 256
)

// Decision is what one decision takes. Tokens are per call.
type Decision struct{ Calls, PromptTokens, CompletionTokens, DiskBytes int }

// Typical decisions, from which an evaluation estimates its cost and its size.
var (
	TypicalControlDecision = Decision{DiskBytes: 10_000}
	TypicalModelDecision   = Decision{Calls: 1, PromptTokens: 1300, CompletionTokens: 60, DiskBytes: 15_000}
	TypicalVisualDecision  = Decision{Calls: 4, PromptTokens: 2000, CompletionTokens: 60, DiskBytes: 500_000}
)

// Rules of thumb for the same estimate.
const (
	BytesPerToken = 4
	// ReasoningShare divides the output limit to give a reasoning model's likely thoughts.
	ReasoningShare = 8
	// EstimateMargin multiplies an estimate to give the limit that ofb suggests.
	EstimateMargin = 1.25
)

// Bounds on reports.
const (
	// ReportAllPairs is the number of conditions up to which each is compared with every other.
	ReportAllPairs = 8
	// CurveSteps is the number of steps in a curve of territory over time.
	CurveSteps = 120
)
