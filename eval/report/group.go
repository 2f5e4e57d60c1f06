package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/record/store"
	"github.com/ofb-project/ofb/record/trial"
	"github.com/ofb-project/ofb/verify"
)

// entry is one trial with its runs, earliest first. A run outside any evaluation is a trial of its own.
type entry struct {
	label, scenario, seed string
	// condition is who played, and settings are the scenario's. match is equal for trials that may be paired.
	condition, settings trial.Definition
	match               string
	// seat is a tournament trial's line-up and place in it.
	seat record.Planned
	runs []store.Summarized
}

func newEntry(label, scenario, seed string, d trial.Definition) *entry {
	return &entry{label: label, scenario: scenario, seed: seed, condition: d.Condition(), settings: d.Settings(), match: d.Settings().ID(seed, 0)}
}

// scored returns the run that counts, or nil.
func (e *entry) scored() *store.Summarized {
	if i := slices.IndexFunc(e.runs, func(r store.Summarized) bool { return trial.Counts(r.Run) }); i >= 0 {
		return &e.runs[i]
	}
	return nil
}

// pool is unknown until a run has opened its match, and its model has answered.
func (e *entry) pool() (Pool, bool) {
	runs := e.runs
	if r := e.scored(); r != nil {
		runs = []store.Summarized{*r}
	}
	for _, r := range runs {
		if s := r.Run.Setup; s.Game != "" && !trial.Failed(r.Run) {
			pool := Pool{Game: s.Game, Engine: s.Engine, Rules: s.Rules, Seats: orZero(r.Run.Seat).Of}
			if r.Run.Spec.Prompted() {
				pool.Prompt = s.PromptHash
			}
			if m := r.Run.Spec.Model; m != nil {
				if pool.Reasoning = m.Level(); pool.Reasoning == "" && !trial.Counts(r.Run) {
					continue
				}
			}
			return pool, true
		}
	}
	return Pool{}, false
}

// planned sorts runs into the plan's trials, and returns those that belong to
// none. A run that contradicts the plan has failed verification, whatever is stored.
func planned(plan record.Evaluation, runs []store.Summarized) (entries []*entry, outside []record.Run) {
	rules := verify.NewPlan(plan)
	byID := map[string]*entry{}
	for _, cell := range plan.Cells {
		for _, t := range cell.Trials {
			byID[t.ID] = newEntry(cell.Condition, cell.Scenario, t.Seed, cell.Definition)
			byID[t.ID].seat = record.Planned{Lineup: t.Lineup, Seat: t.Seat}
			entries = append(entries, byID[t.ID])
		}
	}
	for _, r := range runs {
		if rules.Check(r.Run) != nil {
			r.Run.Verified = new(false)
		}
		if t := r.Run.Trial; t != nil && byID[t.ID] != nil {
			byID[t.ID].runs = append(byID[t.ID].runs, r)
		} else {
			outside = append(outside, r.Run)
		}
	}
	return entries, outside
}

// unplanned makes trials of the runs that opened a match.
func unplanned(runs []store.Summarized) (entries []*entry) {
	byID := map[string]*entry{}
	for _, r := range runs {
		if r.Run.Setup.Seed == "" {
			continue
		}
		id := r.Run.ID
		if t := r.Run.Trial; t != nil {
			id = t.Eval + "/" + t.ID
		}
		if byID[id] == nil {
			byID[id] = newEntry(trial.Label(r.Run.Spec), r.Run.Setup.Scenario, r.Run.Setup.Seed, trial.Define(r.Run.Spec))
			entries = append(entries, byID[id])
		}
		byID[id].runs = append(byID[id].runs, r)
	}
	return entries
}

// dropPartMatches takes the results from the seats of a match of which any seat is missing, or does not count.
func dropPartMatches(entries []*entry) {
	var runs []record.Run
	for _, e := range entries {
		for _, r := range e.runs {
			runs = append(runs, r.Run)
		}
	}
	whole := trial.Whole(runs, trial.Counts)
	for _, e := range entries {
		for i := range e.runs {
			if run := &e.runs[i].Run; trial.Counts(*run) && !whole(*run) {
				run.Result, run.Reason = nil, seatMissing
			}
		}
	}
}

// group is the trials of one row.
type group struct {
	label, name string
	condition   trial.Definition
	pool        Pool
	entries     []*entry
}

// groups splits trials by condition and pool. A trial that never opened joins
// the pool of its condition's other trials, on its own scenario if there are any.
func groups(entries []*entry) []*group {
	conditions := make([]string, len(entries))
	likely := map[[2]string]Pool{}
	for i, e := range entries {
		conditions[i] = e.label + e.condition.Key()
		if pool, ok := e.pool(); ok {
			likely[[2]string{conditions[i], e.scenario}], likely[[2]string{conditions[i]}] = pool, pool
		}
	}
	type key struct {
		condition string
		pool      Pool
	}
	var all []*group
	byKey := map[key]*group{}
	for i, e := range entries {
		pool, _ := e.pool()
		k := key{conditions[i], cmp.Or(pool, likely[[2]string{conditions[i], e.scenario}], likely[[2]string{conditions[i]}])}
		if byKey[k] == nil {
			byKey[k] = &group{label: e.label, condition: e.condition, pool: k.pool}
			all = append(all, byKey[k])
		}
		byKey[k].entries = append(byKey[k].entries, e)
	}
	for _, g := range all {
		g.name = g.label + g.distinction(all)
	}
	return all
}

// distinction says how g differs from the groups that share its label. Practice is always said.
func (g *group) distinction(all []*group) string {
	var marks []string
	if g.pool.Game == record.Practice {
		marks = append(marks, record.Practice)
	}
	own, differing := g.terms(), map[string]bool{}
	for _, other := range all {
		if other.label == g.label && other.pool.Game == g.pool.Game {
			for _, name := range own.Differing(other.terms()) {
				differing[name] = true
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(differing)) {
		marks = append(marks, fmt.Sprintf("%s %s", name[strings.LastIndex(name, ".")+1:], cmp.Or(own[name], "unset")))
	}
	if len(marks) == 0 {
		return ""
	}
	return " (" + strings.Join(marks, ", ") + ")"
}

func (g *group) terms() trial.Definition {
	terms := trial.Definition{}
	maps.Copy(terms, g.condition)
	terms["engine"], terms["rules"], terms["prompt"] = trial.Short(g.pool.Engine), g.pool.Rules, trial.Short(g.pool.Prompt)
	terms["seats"] = strconv.Itoa(max(1, g.pool.Seats))
	terms["model.reasoning"] = cmp.Or(g.pool.Reasoning, terms["model.reasoning"])
	return terms
}
