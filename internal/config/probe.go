package config

import "time"

// Bounds on `ofb probe`.
const (
	// ProbeDecisions is how many ordinary decisions a provider gets by default, and MaxProbeDecisions at most.
	ProbeDecisions    = 8
	MaxProbeDecisions = 120
	// ProbeBaits is how often a model is asked to break each rule of the schema.
	ProbeBaits = 2
	// ProbeOutputTokens is an output limit that no whole reply fits in. OpenAI takes none lower.
	ProbeOutputTokens = 16
	// ProbeTries is how often one request is sent while the service fails, ProbePause
	// apart. A request is dropped if the service asks for more than MaxProbePause.
	ProbeTries    = 3
	ProbePause    = time.Second
	MaxProbePause = 30 * time.Second
	// MatchDecisions is the length of a match that runs to its timer.
	MatchDecisions = 120
)
