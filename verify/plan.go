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
	p := &Plan{name: e.Name, trials: map[string]planned{}, played: map[playing]string{}}
	for i := range e.Cells {
		for _, t := range e.Cells[i].Trials {
			p.trials[t.ID] = planned{t, &e.Cells[i]}
			p.Err = cmp.Or(p.Err, p.trials[t.ID].named())
		}
	}
	return p
}

func (t planned) named() error {
	if trial.Definition(t.cell.Definition).ID(t.Seed, t.Repeat) != t.ID {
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
	switch own := definitionOf(run); {
	case !ok && p.trials[own.ID(own[seedTerm], run.Trial.Repeat)].cell != nil:
		return fmt.Errorf("it played a trial of the plan, and is filed under %.40q", run.Trial.ID)
	case !ok:
		return nil
	case run.Origin == record.FromPublished:
		return errors.New("a run of the published harness is no trial of a plan")
	}
	return cmp.Or(t.named(), t.fits(run), p.once(run))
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
	switch {
	case own[seedTerm] != t.Seed:
		return differs("the seed", own[seedTerm], t.Seed)
	case run.Trial.Repeat != t.Repeat:
		return differs("the repeat", run.Trial.Repeat, t.Repeat)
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
