package verify

import (
	"cmp"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"

	"github.com/ofb-project/ofb/guard"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/record/trial"
)

// Run is the audit of a run against its replay, in all that is the same for
// every task. Give it each step as it is replayed, and then call Finish.
type Run struct {
	Report
	// Stored has passed Record. Replayed is the run as the task plays it now.
	Stored, Replayed record.Bundle
	// Hashes are the replay's, by turn.
	Hashes map[int]float64

	sources Sources
	// otherRules is what the run was played under, and this ofb does not have.
	otherRules string
}

// Sources are what a record is checked against, beside its replay.
type Sources struct {
	// Agent checks the attempts of the run's agent.
	Agent Auditor
	// Parent has the steps of a fork's parent, if they are at hand.
	Parent []record.Step
}

// NewRun begins the audit of a run whose replay has the given setup.
func NewRun(b record.Bundle, setup record.Setup, sources Sources) *Run {
	a := &Run{Report: NewReport(b.Run.ID), Stored: b, Replayed: record.Bundle{Run: b.Run}, Hashes: map[int]float64{}, sources: sources}
	a.Replayed.Run.Setup = setup
	was := b.Run.Setup
	a.otherRules = otherRules(was, setup)
	a.Same("setup: game", was.Game, setup.Game)
	a.Same("setup: scenario", was.Scenario, setup.Scenario)
	a.Same("setup: seed", was.Seed, setup.Seed)
	a.Same("setup: the map", fmt.Sprint(was.MapName, " ", was.Width, was.Height), fmt.Sprint(setup.MapName, " ", setup.Width, setup.Height))
	if was.Release != "" && was.Engine == setup.Engine {
		a.Same("setup: release", was.Release, setup.Release)
	}
	a.Same("setup: spawn", was.Spawn, setup.Spawn)
	a.Same("setup: the roster", fmt.Sprint(was.Players), fmt.Sprint(setup.Players))
	switch {
	case a.OtherRules():
		a.Skip("menus, prompts, replies and verdicts, since this ofb does not have %s", a.otherRules)
	case a.Foreign():
		a.Skip("prompts and replies, which the published harness did not keep")
	case a.otherReader():
		a.Skip("prompts and replies, since this ofb does not have the reader %d", was.Reader)
	case a.otherInstructions():
		a.Skip("requests and responses, since this ofb words the instructions otherwise")
	}
	if !a.Foreign() && (was.Engine != setup.Engine || was.Map != setup.Map) {
		a.Skip("the fingerprints of the engine and the map, which are not those of this copy of the game")
	}
	return a
}

// Foreign reports whether another harness played the run.
func (a *Run) Foreign() bool { return a.Stored.Run.Origin == record.FromPublished }

// OtherRules reports whether the run was played under a version of the rules or a protocol
// that this ofb no longer has, or never had. Its intents, hashes and result can still be checked.
func (a *Run) OtherRules() bool { return a.otherRules != "" }

func otherRules(was, now record.Setup) string {
	if was.Rules != now.Rules {
		return fmt.Sprintf("the rules %.40q", was.Rules)
	}
	then, here := trial.Definition{}, trial.Definition{}
	then.AddSetup(record.Spec{}, record.Setup{Protocol: was.Protocol})
	here.AddSetup(record.Spec{}, record.Setup{Protocol: now.Protocol})
	if terms := then.Differing(here); len(terms) > 0 {
		return fmt.Sprintf("%.40q at %s", terms[0], then.Value(terms[0]))
	}
	return ""
}

func (a *Run) otherReader() bool {
	return a.Stored.Run.Setup.Reader < 0 || a.Stored.Run.Setup.Reader > guard.ReaderVersion
}

func (a *Run) otherInstructions() bool {
	return a.Stored.Run.Spec.Prompted() && a.Stored.Run.Setup.PromptHash != a.Replayed.Run.Setup.PromptHash
}

// Step compares one stored step with its replay.
func (a *Run) Step(stored, fresh record.Step) {
	a.Replayed.Steps = append(a.Replayed.Steps, fresh)
	name := fmt.Sprintf("decision %d", stored.Index)
	a.Same(name+": the tick", stored.Offer.Tick, fresh.Offer.Tick)
	if stored.Index < a.Stored.Run.Inherited() {
		a.inherited(stored)
	}
	if rules := stored.Plan.Rules; rules != "" {
		a.Same(name+": being inherited", true, stored.Index < a.Stored.Run.Inherited())
		a.Skip("that the picks which it took from its parent were on their menus, since this ofb does not have the rules %.40q", rules)
	} else if a.OtherRules() && len(stored.Offer.Menu) > 0 {
		a.picked(stored)
	}
	for _, check := range fresh.Outcome.Checks {
		if !check.OK {
			a.Differ("%s fails the check %q: %s", name, check.Name, check.Detail)
		}
	}
	for _, hash := range fresh.Outcome.Hashes {
		a.Hashes[hash.Turn] = hash.Value
	}
	for _, hash := range stored.Outcome.Hashes {
		a.Hash(hash, a.Hashes)
	}
	if a.Foreign() {
		return
	}
	a.Same(name+": the last tick", stored.Outcome.Tick, fresh.Outcome.Tick)
	a.Same(name+": what follows", stored.Outcome.Next, fresh.Outcome.Next)
	if !a.OtherRules() && !slices.EqualFunc(stored.Outcome.Verdicts, fresh.Outcome.Verdicts, sameVerdict) {
		a.Differ("%s: the verdicts are recorded as %v, and the engine shows %v", name, stored.Outcome.Verdicts, fresh.Outcome.Verdicts)
	}
}

func (a *Run) inherited(stored record.Step) {
	parent := a.sources.Parent
	switch {
	case parent == nil:
		a.Skip("the decisions that it took from its parent, which is not in this store")
	case stored.Index >= len(parent) || parent[stored.Index].Plan == nil:
		a.Differ("decision %d is recorded as the parent's, which never made it", stored.Index)
	default:
		a.samePlan(stored.Index, *stored.Plan, *parent[stored.Index].Plan, "its parent has")
	}
}

// picked holds a plan to the menu that is stored with it, where the task can no longer make that menu.
func (a *Run) picked(stored record.Step) {
	for _, action := range stored.Plan.Actions {
		if !slices.ContainsFunc(stored.Offer.Menu, func(e record.Entry) bool { return e.ID == action.ID && sameJSON(e.Intent, action.Intent) }) {
			a.Differ("decision %d: %s and its intent are not on the recorded menu", stored.Index, action.ID)
		}
	}
}

// samePlan leaves out labels, which are prose.
func (a *Run) samePlan(index int, recorded, found record.Plan, source string) {
	differ := func(differs bool, part string, was, now any) {
		if differs {
			wasText, _ := json.Marshal(was) // records always marshal
			nowText, _ := json.Marshal(now)
			a.Differ("decision %d: the plan's %s %.300s, and %s %.300s", index, part, wasText, source, nowText)
		}
	}
	differ(!slices.EqualFunc(recorded.Inputs, found.Inputs, sameJSON), "inputs are", recorded.Inputs, found.Inputs)
	differ(!slices.EqualFunc(recorded.Actions, found.Actions, sameAction), "actions are", recorded.Actions, found.Actions)
	differ(recorded.Fallback != found.Fallback, "fallback is", recorded.Fallback, found.Fallback)
	differ(recorded.Out != found.Out, "being out of the match is", recorded.Out, found.Out)
	differ(!reflect.DeepEqual(recorded.OverBudget, found.OverBudget), "refusal by its budget is", recorded.OverBudget, found.OverBudget)
	differ(recorded.Claim != found.Claim, "claim is", recorded.Claim, found.Claim)
	differ(!reflect.DeepEqual(recorded.Notes, found.Notes), "notes are", recorded.Notes, found.Notes)
	differ(!reflect.DeepEqual(recorded.Talk, found.Talk), "message is", recorded.Talk, found.Talk)
	differ(!slices.Equal(recorded.Repairs, found.Repairs), "repairs are", recorded.Repairs, found.Repairs)
}

func sameAction(a, b record.Action) bool { return a.ID == b.ID && sameIntent(a, b) }

func sameIntent(a, b record.Action) bool { return sameJSON(a.Intent, b.Intent) }

func sameJSON(a, b json.RawMessage) bool {
	var x, y any
	_, _ = json.Unmarshal(a, &x), json.Unmarshal(b, &y) // what is absent is null
	return reflect.DeepEqual(x, y)
}

func sameVerdict(a, b record.Verdict) bool {
	a.Evidence = b.Evidence // prose
	return a == b
}

// Finish takes the replay's result, once every step is replayed, and compares
// each action's last verdicts. Another harness draws its own line between completed
// and destroyed, so of its outcomes only this counts: whether the action happened at all.
func (a *Run) Finish(result record.Result) {
	a.Replayed.Run.Result = &result
	if recorded := a.Stored.Run.Result; a.Stored.Run.Status == record.Finished && recorded != nil {
		a.Same("result: the metrics", fmt.Sprint(recorded.Metrics), fmt.Sprint(result.Metrics))
		a.Same("result: being a match", recorded.Match != nil, result.Match != nil)
	}
	if a.OtherRules() {
		return
	}
	found := lastVerdicts(a.Replayed.Steps)
	for _, recorded := range lastVerdicts(a.Stored.Verified()) {
		i := slices.IndexFunc(found, func(v record.Verdict) bool { return v.Step == recorded.Step && v.Slot == recorded.Slot })
		if i < 0 || found[i].State == recorded.State || a.Foreign() && found[i].State != record.Unsuccessful && recorded.State != record.Unsuccessful {
			continue
		}
		a.Contradicted = append(a.Contradicted, record.Contradiction{
			Decision: recorded.Step, Slot: recorded.Slot + 1, Action: recorded.Action,
			Recorded: recorded.State, Found: found[i].State, Evidence: found[i].Evidence,
		})
	}
}

func lastVerdicts(steps []record.Step) []record.Verdict {
	var all []record.Verdict
	for _, step := range slices.Backward(steps) {
		for _, v := range slices.Backward(step.Outcome.Verdicts) {
			all = append(all, v)
		}
	}
	slices.SortStableFunc(all, func(a, b record.Verdict) int { return cmp.Or(a.Step-b.Step, a.Slot-b.Slot) })
	return slices.CompactFunc(all, func(a, b record.Verdict) bool { return a.Step == b.Step && a.Slot == b.Slot })
}
