// Package record holds the types that ofb stores, exports and passes between
// its layers. Their JSON form is the export format.
package record

import (
	"encoding/json"
	"strings"
	"time"
)

// Status says how far a run got.
type Status string

// Only a Finished run is scored.
const (
	Running     Status = "running"
	Finished    Status = "finished"    // played to its end, won or lost
	Stopped     Status = "stopped"     // ended by a limit
	Failed      Status = "failed"      // ended by a fault or by the verifier
	Interrupted Status = "interrupted" // ended by a signal or a crash
)

// Run is one match or one request, without its steps.
type Run struct {
	ID      string    `json:"id"`
	Version string    `json:"ofb_version"`
	Started time.Time `json:"started"`
	WallS   float64   `json:"wall_s"`
	Status  Status    `json:"status"`
	Reason  string    `json:"reason"`
	Spec    Spec      `json:"spec"`
	Setup   Setup     `json:"setup"`
	Result  *Result   `json:"result"` // nil until the run has ended
	Totals  Totals    `json:"totals"`
	Fork    *Fork     `json:"fork,omitempty"`
	Trial   *Trial    `json:"trial,omitempty"`
	Seat    *Seat     `json:"seat,omitempty"` // nil for a solo run
	// Origin is empty for a run played into this store, else FromExport or FromPublished.
	Origin string `json:"origin,omitempty"`
	// Verified is the outcome of the latest `ofb verify`, nil before the first.
	Verified *bool `json:"verified,omitempty"`
	// Unchecked lists the links that it could not check. A run that passed with any is partly verified.
	Unchecked []string `json:"unchecked,omitempty"`
	// Contradicted lists the recorded outcomes that it disproved.
	Contradicted []Contradiction `json:"contradicted,omitempty"`
}

// Verification words what `ofb verify` has found. It is empty for a run that was played here and never verified.
type Verification string

// What may be known of a run.
const (
	Unverified     Verification = "unverified"
	FullyVerified  Verification = "verified"
	PartlyVerified Verification = "partly verified"
	NotVerified    Verification = "failed verification"
)

// Verification is the one word on the run, wherever it is shown.
func (r Run) Verification() Verification {
	switch {
	case r.Verified == nil && r.Origin == "":
		return ""
	case r.Verified == nil:
		return Unverified
	case !*r.Verified:
		return NotVerified
	case len(r.Unchecked) > 0:
		return PartlyVerified
	}
	return FullyVerified
}

// Origins of imported runs.
const (
	FromExport    = "export"
	FromPublished = "published" // recorded by the published harness
)

// Setup is what the task found when it opened: the facts that decide whether
// two runs can be compared.
type Setup struct {
	Game       string `json:"game"`             // "openfront", Practice, or "site"
	Notice     string `json:"notice,omitempty"` // shown with every practice run
	Scenario   string `json:"scenario,omitempty"`
	Seed       string `json:"seed,omitempty"`
	Rules      string `json:"rules,omitempty"`
	Engine     string `json:"engine,omitempty"` // fingerprint
	Map        string `json:"map,omitempty"`    // fingerprint
	PromptHash string `json:"prompt_hash,omitempty"`
	// Release is the tag of OpenFront that the engine is most like. It is empty for v0.32.9.
	Release string `json:"release,omitempty"`
	// Reader is the version of the reader of replies under which the run began. Version 1 stored none.
	Reader int `json:"reader,omitempty"`
	// Protocol is the one under which it began. Runs of reader 1 stored none.
	Protocol Protocol `json:"protocol,omitempty"`
	// MapName is spelled as the game has it.
	MapName string `json:"map_name,omitempty"`
	// Width and Height are the map's, in tiles.
	Width  int `json:"width,omitempty"`
	Height int `json:"height,omitempty"`
	// Spawn is the tile where the first seat began.
	Spawn int `json:"spawn,omitempty"`
	// Players are in engine order, which begins with the seats in theirs.
	Players []Player `json:"players,omitempty"`
}

// Practice is the Game of a run on ofb's own arena or site.
const Practice = "practice"

// Player names one side of a match.
type Player struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	Type string `json:"type"`
	// Spawn is set for each seat after the first, whose own is the Setup's.
	Spawn int `json:"spawn,omitempty"`
}

// Result is where a run stood when it ended, read from the engine or the site.
type Result struct {
	// Success is the verifier's word: a match reached its end, or a request was carried out.
	Success bool   `json:"success"`
	Summary string `json:"summary"`
	// Metrics are the task's own scores, by name. A trial needs some. A match has Match instead.
	Metrics Metrics `json:"metrics,omitempty"`
	Match   *Match  `json:"match,omitempty"`
	// Detail belongs to the task.
	Detail json.RawMessage `json:"detail,omitempty"`
}

// Metrics score a run. Reports estimate the mean of each.
type Metrics map[string]float64

// IsRate reports whether a metric is a share from 0 to 1, by the ending "_rate".
func IsRate(metric string) bool { return strings.HasSuffix(metric, "_rate") }

// Scores returns the result's metrics, or nil if it has none.
func (r *Result) Scores() Metrics {
	switch {
	case r == nil:
		return nil
	case r.Match != nil:
		return r.Match.Metrics()
	}
	return r.Metrics
}

// Fork names the run and the decision that a run branched from.
type Fork struct {
	Parent string `json:"parent"`
	At     int    `json:"at"`
	// Pick, if set, is played at decision At in place of the agent's: an ID for each slot.
	Pick []string `json:"pick,omitempty"`
}

// Inherited is how many of the run's decisions are its parent's.
func (r Run) Inherited() int {
	if r.Fork == nil {
		return 0
	}
	return r.Fork.At
}

// Trial places a run in an evaluation.
type Trial struct {
	Eval      string `json:"eval"`
	ID        string `json:"id"`
	Condition string `json:"condition"`
	Repeat    int    `json:"repeat"`
	// Lineup is that of a seat's planned trial.
	Lineup string `json:"lineup,omitempty"`
	// Shard is the share of the evaluation, such as "2/3", that paid for the run.
	Shard string `json:"shard,omitempty"`
	// Setbacks are the faults after which this run was resumed.
	Setbacks []string `json:"setbacks,omitempty"`
	// Closed marks a run that the evaluation will not resume: it reached a limit of its own, or cannot be replayed.
	Closed bool `json:"closed,omitempty"`
}

// Bundle is a run with everything stored for it.
type Bundle struct {
	Run   Run    `json:"run"`
	Steps []Step `json:"steps"`
}

// Verified returns the steps up to the first that has no outcome.
func (b Bundle) Verified() []Step {
	for i, step := range b.Steps {
		if step.Plan == nil || step.Outcome == nil {
			return b.Steps[:i]
		}
	}
	return b.Steps
}
