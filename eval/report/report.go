// Package report scores stored runs and writes the result as text, Markdown,
// CSV, JSON, HTML or LaTeX. It reads each run's summary and never its steps.
package report

import (
	"github.com/ofb-project/ofb/eval/stats"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/record/trial"
)

// Report is an evaluation's results, or those of every stored match.
type Report struct {
	// Evaluation is empty in a report of every stored match.
	Evaluation  string       `json:"evaluation"`
	Rankings    []Ranking    `json:"rankings"`
	Rows        []Row        `json:"conditions"`
	Differences []Difference `json:"differences"`
	Tournament
	// Total sums the rows' counts. Rates are never pooled across rows.
	Total Tally `json:"total"`
	// Notes are what a reader must know before quoting a figure.
	Notes []string `json:"notes"`
}

// Row is one condition on one game, engine, rule set and prompt.
type Row struct {
	// Condition is unique within the report.
	Condition string `json:"condition"`
	Pool
	Task  string        `json:"task"`
	Agent string        `json:"agent"`
	Mode  string        `json:"mode"`
	Model *record.Model `json:"model"`
	// Settings has all that defines the condition, by the names of a match CSV's columns.
	Settings trial.Definition `json:"settings"`

	Planned int `json:"trials_planned"`
	Scored  int `json:"trials_scored"`
	// Seeds is the number of scored pairs of scenario and seed. The positions of one match count as one.
	Seeds int `json:"seeds"`
	// Capped counts the trials that a match's own limit stopped. The intervals allow for any result of theirs.
	Capped int `json:"trials_capped"`
	// Withheld, unless empty, says why the row has no estimates and is compared with no other.
	Withheld string `json:"withheld,omitempty"`
	// Metrics estimates each of the task's. Score has those of a match, and is nil until one has been scored.
	Metrics Estimates `json:"metrics"`
	Score   *Score    `json:"score"`
	// Bounds are the first rate if every missing trial were 0, and 1, and ScoreBounds a match's score likewise. Nil if none is missing.
	Bounds      *stats.Interval `json:"win_rate_bounds"`
	ScoreBounds *stats.Interval `json:"score_bounds"`
	// Tally sums the matches that count.
	Tally   Tally    `json:"tally"`
	Latency *Latency `json:"latency_ms"`
	// Spent covers every run, scored or not.
	Spent Spend `json:"spent"`
	// Setbacks counts the times that a fault of the infrastructure ended a run.
	Setbacks int `json:"infrastructure_failures"`
	// Imported counts the scored runs from elsewhere, and Unverified those of them that `ofb verify` has not passed.
	Imported   int `json:"imported"`
	Unverified int `json:"unverified"`
	// Partly counts the scored runs that it passed with a link unchecked.
	Partly int `json:"partly_verified"`
	// Rejected counts the runs that failed verification. They are in no figure but Spent.
	Rejected int `json:"failed_verification"`

	// Reviews has the loss per decision under each basis, that of the most matches first.
	Reviews []Loss `json:"reviews,omitempty"`
	// Territory is over all matches, and Curves keeps those of different lengths apart.
	Territory []Point    `json:"territory_over_time"`
	Curves    []Curve    `json:"territory_by_length,omitempty"`
	Scenarios []Scenario `json:"scenarios"`
	// Kinds and Phases part a row of positions by the kind of the best move, and by the third of the match.
	Kinds  []Scenario `json:"kinds,omitempty"`
	Phases []Scenario `json:"phases,omitempty"`
	// Matches lists every run of the row's trials, scored or not.
	Matches []Match `json:"matches"`

	// IsMatch is set for the matches of a game, which have tables of their own.
	IsMatch bool `json:"-"`
}

// Estimates has one for each metric, by name.
type Estimates map[string]stats.Estimate

func (e Estimates) find(name string) *stats.Estimate {
	if estimate, known := e[name]; known {
		return &estimate
	}
	return nil
}

// Pool is what runs must share for their results to be combined.
type Pool struct {
	Game   string `json:"game"`
	Engine string `json:"engine"`
	Rules  string `json:"rules"`
	Prompt string `json:"prompt_hash"`
	// Reasoning is a model's level, whoever chose it.
	Reasoning string `json:"reasoning,omitempty"`
	// Seats is the number of agents that share each match, or 0.
	Seats int `json:"seats,omitempty"`
}

// Score estimates how well a condition plays. Each seed weighs the same.
type Score struct {
	// Score follows record.ScoreRule. It is nil unless every match that counts has one.
	Score     *stats.Estimate `json:"score"`
	WinRate   stats.Estimate  `json:"win_rate"`
	Placement stats.Estimate  `json:"placement"`
	// Points are 100 for first place and 0 for last.
	Points        stats.Estimate `json:"match_points"`
	Territory     stats.Estimate `json:"territory_percent"`
	MeanTerritory stats.Estimate `json:"mean_territory_percent"`
	// SingleSeed says that the intervals cover repeats of one seed, and no other match.
	SingleSeed bool `json:"single_seed"`
}

// Tally counts what happened in one or more matches.
type Tally struct {
	Matches      int `json:"matches"`
	Wins         int `json:"wins"`
	ConquestWins int `json:"conquest_wins"`
	TimerWins    int `json:"timer_wins"`
	Decisions    int `json:"decisions"`
	// Slots counts actions, holds included. Actions splits them by kind.
	Slots       int            `json:"slots"`
	CombatSlots int            `json:"combat_slots"`
	Actions     map[string]int `json:"actions"`
	Retries     int            `json:"retries"`
	Conflicts   int            `json:"conflicts"`
	// SchemaBreaches are replies that were refused for having no reading or two, or for naming no entry of the menu.
	SchemaBreaches int `json:"schema_breaches"`
	// Repaired counts the decisions that were played with a repair, and Repairs those with each kind.
	Repaired int                   `json:"repaired"`
	Repairs  map[record.Repair]int `json:"repairs,omitempty"`
	// ProviderErrors include RateLimits.
	ProviderErrors int `json:"provider_errors"`
	RateLimits     int `json:"rate_limits"`
	Fallbacks      int `json:"fallbacks"`
	FailedActions  int `json:"failed_actions"`
	// Alliances are counted in shared matches, and so are the seats that spent their budget and held from then on.
	OverBudget int              `json:"seats_over_budget"`
	Alliances  record.Alliances `json:"alliances"`
	Spend
}

// Spend is what calls to a model consumed.
type Spend struct {
	ModelCalls       int `json:"model_calls"`
	PromptTokens     int `json:"prompt_tokens"`
	CompletionTokens int `json:"completion_tokens"`
	// CostUSD is nil if any part of it is unknown.
	CostUSD *float64 `json:"cost_usd"`
	// AtMostUSD adds the worst case of calls that were cut off. It is nil if a call had no price.
	AtMostUSD    *float64 `json:"cost_at_most_usd"`
	SelfReported bool     `json:"self_reported,omitempty"`
}

// Latency gives percentiles of the attempts that were answered.
type Latency struct {
	P50 float64 `json:"p50"`
	P90 float64 `json:"p90"`
	P99 float64 `json:"p99"`
}

// Point is the mean territory at one moment. A match that has ended keeps its final share.
type Point struct {
	Tick    int     `json:"tick"`
	Percent float64 `json:"percent"`
}

// Scenario is a row's result on one scenario.
type Scenario struct {
	Name      string    `json:"name"`
	Score     *float64  `json:"score"`
	Wins      int       `json:"wins"`
	Points    float64   `json:"match_points"`
	Territory float64   `json:"territory_percent"`
	Metrics   Estimates `json:"metrics"`
	Runs      []string  `json:"runs"`
}

// Match is one run.
type Match struct {
	Run      string        `json:"run_id"`
	Scenario string        `json:"scenario"`
	Seed     string        `json:"seed"`
	Status   record.Status `json:"status"`
	Seat     *record.Seat  `json:"seat,omitempty"`
	// Verification is empty for a run that was played here and never verified.
	Verification record.Verification `json:"verification,omitempty"`
	// Excluded says why the run is in no figure. It is empty if the run counts.
	Excluded string `json:"excluded,omitempty"`
	Setbacks int    `json:"infrastructure_failures"`
	// Metrics, and the Result of a match, are nil unless the run was played to its end, and has not failed verification.
	Metrics record.Metrics `json:"metrics"`
	Result  *Result        `json:"result"`
	Tally   Tally          `json:"tally"`
	Review  *Loss          `json:"review,omitempty"`

	// Settings are its scenario's.
	Settings trial.Definition `json:"-"`
}

// Result is how a match ended for the agent.
type Result struct {
	Score         *float64 `json:"score"`
	Won           bool     `json:"won"`
	Placement     int      `json:"placement"`
	Players       int      `json:"players"`
	Points        float64  `json:"match_points"`
	Territory     float64  `json:"territory_percent"`
	MeanTerritory float64  `json:"mean_territory_percent"`
	Ticks         int      `json:"ticks"`
	FinalHash     float64  `json:"final_hash"`
}

// Difference is A minus B, over the seeds that both have played.
type Difference struct {
	A         string          `json:"a"`
	B         string          `json:"b"`
	Seeds     int             `json:"seeds"`
	Score     *stats.Estimate `json:"score"`
	WinRate   stats.Estimate  `json:"win_rate"`
	Points    stats.Estimate  `json:"match_points"`
	Territory stats.Estimate  `json:"territory_percent"`
	Metrics   Estimates       `json:"metrics"`
	Runs      []string        `json:"runs"`

	IsMatch bool `json:"-"`
}
