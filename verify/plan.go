package verify

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/record/trial"
)

// Plan holds runs to the trials of an evaluation. It needs no game.
type Plan struct {
	// Err says how the plan contradicts itself, or is nil.
	Err error

	name   string
	trials map[string]planned
	// played has the ID of the first run seen with each start and length.
	played map[playing]string
	// matches has, for each shared match, the one that its first seat seen is filed under.
	matches map[string]record.Planned
}

type planned struct {
	record.Planned
	cell *record.Cell
}

type playing struct {
	started int64
	wallS   float64
	seat    int
}

// NewPlan checks that each trial's ID follows from its definition.
func NewPlan(e record.Evaluation) *Plan {
	p := &Plan{name: e.Name, trials: map[string]planned{}, played: map[playing]string{}, matches: map[string]record.Planned{}}
	for i := range e.Cells {
		for _, t := range e.Cells[i].Trials {
			p.trials[t.ID] = planned{t, &e.Cells[i]}
			p.Err = cmp.Or(p.Err, p.trials[t.ID].named())
		}
	}
	if len(trial.Incomplete(e)) > 0 {
		p.Err = cmp.Or(p.Err, errors.New("plan: a shared match lacks the trial of a seat"))
	}
	return p
}

func (t planned) named() error {
	d, entrants := trial.Definition(t.cell.Definition), trial.Entrants(t.Lineup)
	if (t.Lineup != "" || t.Seat != 0) && (t.Seat < 0 || t.Seat >= len(entrants) || entrants[t.Seat] != d.Entrant()) {
		return fmt.Errorf("plan: trial %.40s of %.80s on %.80s is not in the seat that its line-up gives it", t.ID, t.cell.Condition, t.cell.Scenario)
	}
	if d.IDOf(t.Planned) != t.ID {
		return fmt.Errorf("plan: trial %.40s of %.80s on %.80s is not the one that its definition, seed and repeat name", t.ID, t.cell.Condition, t.cell.Scenario)
	}
	return nil
}

// Check says how a run contradicts the plan, or returns nil. A run whose
// trial the plan has since replaced contradicts nothing, and counts for nothing.
func (p *Plan) Check(run record.Run) error {
	if run.Trial == nil || run.Trial.Eval != p.name || p.name == "" {
		return fmt.Errorf("it is no trial of the evaluation %q", p.name)
	}
	if len(p.trials) == 0 {
		return nil
	}
	t, ok := p.trials[run.Trial.ID]
	own := definitionOf(run)
	filed := record.Planned{Seed: own[seedTerm], Repeat: run.Trial.Repeat, Lineup: run.Trial.Lineup, Seat: run.Place().Index}
	switch {
	case !ok && p.trials[own.IDOf(filed)].cell != nil:
		return fmt.Errorf("it played a trial of the plan, and is filed under %.40q", run.Trial.ID)
	case !ok:
		return p.together(run, filed)
	case run.Origin == record.FromPublished:
		return errors.New("a run of the published harness is no trial of a plan")
	}
	return cmp.Or(t.named(), t.fits(run), p.once(run), p.together(run, filed))
}

// together holds the seats of one match to one line-up. Each is held to its own place in it, so the line-up is the one that played.
func (p *Plan) together(run record.Run, filed record.Planned) error {
	if run.Seat == nil {
		return nil
	}
	first := cmp.Or(p.matches[run.Seat.Match], filed.Match())
	if p.matches[run.Seat.Match] = first; first != filed.Match() {
		return fmt.Errorf("the seats of match %.40s are filed under different line-ups, seeds or repeats", run.Seat.Match)
	}
	return nil
}

const seedTerm = "scenario.seed"

// definitionOf is what a run says of itself, in the terms of a plan.
func definitionOf(run record.Run) trial.Definition {
	d := trial.Define(run.Spec)
	d.AddSetup(run.Spec, run.Setup)
	return d
}

// open reports whether a run may differ from its trial in a term.
func open(term string, run record.Run) bool {
	return strings.HasPrefix(term, "limits.") || term == "agent.timeout_s" || // `ofb resume` may change these
		term == "agent.file" || // only the plan has it
		strings.HasPrefix(term, "game") && run.Setup.Game == "" && run.Totals.Decisions == 0 // it never opened
}

func (t planned) fits(run record.Run) error {
	own, asked := definitionOf(run), trial.Definition(t.cell.Definition)
	differs := func(term string, played, planned any) error {
		return fmt.Errorf("it was played with %s %.80q, and its trial has %.80q", term, fmt.Sprint(played), fmt.Sprint(planned))
	}
	for _, term := range own.Differing(asked) {
		if term != seedTerm && !open(term, run) {
			return differs(term, own[term], asked[term])
		}
	}
	switch seats := max(1, len(trial.Entrants(t.Lineup))); {
	case own[seedTerm] != t.Seed:
		return differs("the seed", own[seedTerm], t.Seed)
	case run.Trial.Repeat != t.Repeat:
		return differs("the repeat", run.Trial.Repeat, t.Repeat)
	case run.Trial.Lineup != t.Lineup:
		return differs("the line-up", run.Trial.Lineup, t.Lineup)
	case run.Place().Of != seats:
		return differs("the number of seats", run.Place().Of, seats)
	case run.Place().Index != t.Seat:
		return differs("the seat", run.Place().Index, t.Seat)
	}
	return nil
}

// once finds a run that stands for a second repeat of its seed.
func (p *Plan) once(run record.Run) error {
	key := playing{run.Started.UnixNano(), run.WallS, run.Place().Index}
	if first := cmp.Or(p.played[key], run.ID); first != run.ID && run.WallS > 0 {
		return fmt.Errorf("it is a copy of run %s", first)
	}
	p.played[key] = run.ID
	return nil
}
