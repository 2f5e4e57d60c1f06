// Package audit compares what a file or the store says of a match with what
// the engine does when the match is played again.
package audit

import (
	"fmt"

	"github.com/ofb-project/ofb/internal/record"
)

// Report is the finding of `ofb verify`.
type Report struct {
	RunID               string `json:"run_id,omitempty"`
	OK                  bool   `json:"ok"`
	HashesChecked       int    `json:"hashes_checked"`
	HashesMatched       int    `json:"hashes_matched"`
	MenusChecked        int    `json:"menus_checked"`
	MenusMatched        int    `json:"menus_matched"`
	ObservationsMatched int    `json:"observations_matched"`
	// Contradicted lists recorded outcomes that the engine disproves. Another harness's do not decide OK.
	Contradicted    []record.Contradiction `json:"contradicted"`
	FirstDifference string                 `json:"first_difference,omitempty"`

	// hashes says, for each turn with a recorded hash, whether all records of it were right.
	hashes map[int]bool
}

func newReport(runID string) Report {
	return Report{RunID: runID, OK: true, Contradicted: []record.Contradiction{}, hashes: map[int]bool{}}
}

// Differ fails the report, and keeps the first reason.
func (r *Report) Differ(format string, args ...any) {
	if r.OK {
		r.OK, r.FirstDifference = false, fmt.Sprintf(format, args...)
	}
}

// compareHash checks a recorded hash against those that the engine gave, by turn.
func (r *Report) compareHash(recorded record.Hash, found map[int]float64) {
	got, ok := found[recorded.Turn]
	if !ok {
		r.Differ("turn %d: a hash is recorded, and the replay gave none", recorded.Turn)
	} else if got != recorded.Value {
		r.Differ("turn %d: the hash is recorded as %.0f, and the engine gives %.0f", recorded.Turn, recorded.Value, got)
	}
	right, seen := r.hashes[recorded.Turn]
	if !seen {
		r.HashesChecked++
		r.HashesMatched++
		right = true
	}
	r.hashes[recorded.Turn] = right && ok && got == recorded.Value
	if right && !r.hashes[recorded.Turn] {
		r.HashesMatched--
	}
}
