package viewer

import (
	"errors"

	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/record/store"
)

// maker is the run in which a fork's inherited decision was made.
type maker struct {
	Run    string `json:"run"`
	Agent  string `json:"agent,omitempty"`
	Origin string `json:"origin,omitempty"`
	// Missing is set if the store lacks it, so that only the fork's replay of the decision is known.
	Missing bool `json:"missing,omitempty"`
}

// inherit puts what was asked and answered into a fork's inherited steps, which a replay
// rebuilt without attempts. It returns their makers, by the decision's number.
func inherit(b record.Bundle, read reader) (map[int]*maker, error) {
	makers, seen := map[int]*maker{}, map[string]bool{}
	for run, steps := b.Run, before(b.Steps, b.Run.Inherited()); len(steps) > 0; steps = before(steps, run.Inherited()) {
		id := run.Fork.Parent
		parent, err := read(id, steps[0].Index, len(steps))
		if err != nil && !errors.Is(err, store.ErrNotFound) && !errors.Is(err, record.ErrInput) {
			return nil, err
		}
		m := &maker{Run: id, Agent: agentOf(parent.Run), Origin: parent.Run.Origin}
		// An imported fork may name any parent, even itself.
		if err != nil || parent.Run.ID != id || len(parent.Steps) < len(steps) || seen[id] {
			m, parent.Run = &maker{Run: id, Missing: true}, record.Run{}
		}
		for i := range steps {
			if makers[steps[i].Index] = m; !m.Missing {
				step, made := &steps[i], parent.Steps[i]
				step.Offer.Observation, step.Offer.Menu, step.Attempts, step.Plan = made.Offer.Observation, made.Offer.Menu, made.Attempts, made.Plan
			}
		}
		run, seen[id] = parent.Run, true
	}
	return makers, nil
}

// before returns the steps that precede a decision.
func before(steps []record.Step, decision int) []record.Step {
	if len(steps) == 0 {
		return nil
	}
	return steps[:max(0, min(len(steps), decision-steps[0].Index))]
}

// dropInherited leaves a fork only the fallbacks and failed actions of its own decisions.
func dropInherited(st *store.Store, one *store.Summarized) error {
	if one.Run.Fork == nil || one.Run.Totals.Fallbacks+one.Summary.FailedActions == 0 {
		return nil
	}
	b, err := st.Played(one.Run.ID)
	inherited := before(b.Steps, one.Run.Inherited())
	one.Run.Totals.Fallbacks -= record.Total(inherited).Fallbacks
	for _, d := range newDecisions(b)[:len(inherited)] {
		for _, a := range d.Actions {
			if a.last().State == record.Unsuccessful {
				one.Summary.FailedActions--
			}
		}
	}
	return err
}
