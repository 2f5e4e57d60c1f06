package store

import (
	"database/sql"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/ofb-project/ofb/internal/jsonlimit"
	"github.com/ofb-project/ofb/record"
)

// Commit is what one transaction adds to a match, in a form that can be kept elsewhere. Its runs are Portable.
type Commit struct {
	Runs  []record.Run `json:"runs,omitempty"`
	Parts []Part       `json:"parts,omitempty"`
}

// Part is an offer, an attempt, a plan or an outcome, with its run's totals after it.
type Part struct {
	Run  string `json:"run"`
	Step int    `json:"step"`
	Kind string `json:"kind"`
	progress
	Body json.RawMessage `json:"body"`
	PNG  []byte          `json:"png,omitempty"`
}

// Opens reports whether the part begins a step.
func (p Part) Opens() bool { return p.Kind == offerPart }

// Reserves reports whether the part comes before a call, and holds the most that this may cost.
func (p Part) Reserves() bool { return p.Kind == pendingPart }

// Closes reports whether the part ends a step.
func (p Part) Closes() bool { return p.Kind == outcomePart }

// Pack returns what Unfold reads.
func (c Commit) Pack() ([]byte, error) { return pack(c) }

func (c *Commit) add(run string, step int, now progress, value any) error {
	kind, image := kindOf(value)
	body, err := json.Marshal(value)
	part := Part{Run: run, Step: step, Kind: kind, progress: now, Body: body}
	if image != nil {
		part.PNG = image.PNG
	}
	c.Parts = append(c.Parts, part)
	return err
}

// mirror shows a commit to the Store's Mirror, and builds it only if there is one.
func (s *Store) mirror(runs []record.Run, parts func(*Commit) error) error {
	if s == nil || s.Mirror == nil {
		return nil
	}
	var c Commit
	for _, run := range runs {
		c.Runs = append(c.Runs, run.Portable())
	}
	if parts != nil {
		if err := parts(&c); err != nil {
			return err
		}
	}
	return s.Mirror(c)
}

// Snapshot returns all of the match that ref is in, as one commit.
func (s *Store) Snapshot(ref string) (c Commit, err error) {
	export, err := s.Export(ref)
	if err != nil {
		return c, err
	}
	for _, b := range export.Seats() {
		c.Runs = append(c.Runs, b.Run)
		for _, step := range b.Steps {
			for _, part := range partsOf(step) {
				if err := c.add(b.Run.ID, step.Index, progress{b.Run.Totals, b.Run.WallS}, part); err != nil {
					return c, err
				}
			}
		}
	}
	return c, nil
}

// Unfold returns the seats of each match that packed commits add up to, the earliest first. It holds
// them to the limits on imports. A run that they leave running is interrupted.
func Unfold(packed [][]byte) (matches [][]record.Bundle, err error) {
	var meter jsonlimit.Meter
	var seats []record.Bundle
	for _, data := range packed {
		var c Commit
		meter.Allowance += jsonlimit.AllowanceFactor * int64(len(data))
		text, err := inflate(data)
		if err == nil {
			_, err = meter.Write(text)
		}
		if err == nil {
			err = json.Unmarshal(text, &c)
		}
		if err == nil {
			seats, err = c.apply(seats)
		}
		if err != nil {
			return nil, err
		}
	}
	for i, b := range seats {
		if b.Run.Status == record.Running {
			b.Run.Status, b.Run.Reason, b.Run.Totals = record.Interrupted, diedReason, record.Total(b.Steps)
		}
		if err := checkImport(b); err != nil {
			return nil, err
		}
		if i == 0 || b.Run.Place().Index == 0 {
			matches = append(matches, nil)
		}
		matches[len(matches)-1] = append(matches[len(matches)-1], b)
	}
	return matches, nil
}

func (c Commit) apply(seats []record.Bundle) ([]record.Bundle, error) {
	find := func(id string) int {
		return slices.IndexFunc(seats, func(b record.Bundle) bool { return b.Run.ID == id })
	}
	for _, run := range c.Runs {
		if i := find(run.ID); i >= 0 {
			seats[i].Run = run
		} else {
			seats = append(seats, record.Bundle{Run: run})
		}
	}
	for _, p := range c.Parts {
		i := find(p.Run)
		if i < 0 {
			return nil, fmt.Errorf("a part belongs to the unknown run %.80q", p.Run)
		}
		b := &seats[i]
		if b.Run.WallS = max(b.Run.WallS, p.WallS); p.Opens() || len(b.Steps) == 0 {
			b.Steps = append(b.Steps, record.Step{Index: p.Step})
		}
		step := &b.Steps[len(b.Steps)-1]
		if err := addPart(step, p.Kind, p.Body); err != nil {
			return nil, err
		}
		if n := len(step.Attempts); p.PNG != nil && n > 0 && step.Attempts[n-1].Image != nil {
			step.Attempts[n-1].Image.PNG = p.PNG
		}
	}
	return seats, nil
}

// Put stores the seats of a trial's match that was played elsewhere on this store's behalf. Unlike an import, it may be resumed
// here, so the caller vouches for each Spec. A stored copy stays if it is finished or closed, or has been played for longer.
func (s *Store) Put(seats ...record.Bundle) error {
	runs := make([]record.Run, len(seats))
	for i, b := range seats {
		runs[i] = b.Run
	}
	return s.write(func(tx *sql.Tx) error {
		old, err := oldSeats(tx, runs)
		if err != nil {
			return err
		}
		if len(old) > 0 {
			switch was, now := old[0], runs[0]; {
			case was.Trial == nil || was.Trial.Eval != now.Trial.Eval || was.Trial.ID != now.Trial.ID:
				return record.BadInput("the ID %s is that of a run of another match", was.ID)
			case was.Status == record.Finished, was.Trial.Closed, was.WallS > now.WallS && now.Status != record.Finished:
				return nil
			}
		}
		return replace(tx, old, runs, seats)
	})
}
