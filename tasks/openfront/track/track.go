// Package track follows each action through the engine's journal and says what
// became of it. It trusts nothing but the game's state: an intent that arrived
// and changed nothing, for no reason that the state shows, is an anomaly.
package track

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks/openfront/engine"
	"github.com/ofb-project/ofb/verify"
)

// NoEffect is the code of a failure that nothing in the game explains.
const NoEffect = "no_effect"

// Tracker follows one match's actions. The zero Tracker is ready to use.
type Tracker struct {
	// CountOnce credits each tile to one action. Without it, each claims all that was taken from its target meanwhile.
	CountOnce bool

	// counted is how many of the tiles taken from each target have been credited, or were no attack's.
	counted map[string]int
	ledger  verify.Ledger
	open    []*action
	// last is the latest moment seen.
	last engine.Moment
}

// action is a case, with what is needed to follow it to its end.
type action struct {
	*verify.Case
	intent engine.Intent
	// before is the state in which it was ordered.
	before *engine.Moment
	// next looks at each moment until the case is closed.
	next func(*action, *scene)

	// target is whom it attacks, and gained what had been taken from them when the attack began.
	target string
	gained int
	// attack and unit are the engine's objects that carry it out.
	attack         string
	unit           int
	retreated      bool
	allyNearlyFull bool
}

// beginnings says how each type of intent first shows.
var beginnings = map[string]func(*action, *scene){
	engine.IntentAttack: (*action).beginAttack, engine.IntentRetreat: (*action).beginRetreat,
	engine.IntentBoat: (*action).beginBoat, engine.IntentRecall: (*action).beginRecall,
	engine.IntentBuild: (*action).beginBuild, engine.IntentUpgrade: (*action).beginUpgrade, engine.IntentMove: (*action).beginMove,
	engine.IntentRequest: (*action).beginRequest, engine.IntentReject: (*action).beginReject,
	engine.IntentBreak: (*action).beginBreak, engine.IntentExtend: (*action).beginExtend, engine.IntentEmbargo: (*action).beginEmbargo,
	engine.IntentGiveTroops: (*action).beginGift, engine.IntentGiveGold: (*action).beginGift,
}

// Submit opens a case for each action of a step, ordered in the given state.
func (t *Tracker) Submit(step int, actions []record.Action, state *engine.State) []*verify.Case {
	t.last = state.Own
	cases := make([]*verify.Case, len(actions))
	for slot, planned := range actions {
		a := &action{Case: t.ledger.Open(step, slot, planned.ID), before: &state.Own}
		cases[slot] = a.Case
		if len(planned.Intent) == 0 {
			a.Find(record.Completed, state.Tick, "", "held")
			continue
		}
		if json.Unmarshal(planned.Intent, &a.intent) == nil {
			a.next = beginnings[a.intent.Type]
		}
		if a.next == nil {
			a.Find(record.Started, state.Tick, "not_followed", "ofb does not follow this type of intent")
			continue
		}
		if ally := state.Player(a.intent.Recipient); ally != nil {
			a.allyNearlyFull = ally.Troops >= nearlyFull*ally.MaxTroops
		}
		t.open = append(t.open, a)
	}
	return cases
}

// Save returns a function that puts the Tracker back as it is, any number of times. The cases are the caller's to save.
func (t *Tracker) Save() (restore func()) {
	saved, actions := *t, make([]action, len(t.open))
	saved.counted, saved.open = maps.Clone(t.counted), slices.Clone(t.open)
	for i, a := range t.open {
		actions[i] = *a
	}
	return func() {
		*t = saved
		t.counted, t.open = maps.Clone(saved.counted), slices.Clone(saved.open)
		for i, a := range t.open {
			*a = actions[i]
		}
	}
}

// Report is what a stretch of play showed.
type Report struct {
	Verdicts []record.Verdict
	// Committed is the troops that the engine took for new attacks, boats and gifts.
	Committed float64
	// Ignored lists the approved actions that changed nothing without a cause,
	// and Unordered the changes that no approved action asked for.
	Ignored, Unordered []string
}

// Follow reads the journal of the state that play has reached.
func (t *Tracker) Follow(state *engine.State) Report {
	var report Report
	if t.CountOnce && t.counted == nil {
		t.counted = map[string]int{}
	}
	for i := range state.Journal.Moments {
		now := &state.Journal.Moments[i]
		s := &scene{state: state, was: &t.last, now: now, open: t.open, counted: t.counted, report: &report, sent: now.Sent - t.last.Sent}
		for _, a := range t.open {
			a.next(a, s)
		}
		s.findUnordered()
		t.open = slices.DeleteFunc(t.open, func(a *action) bool { return a.Closed() })
		t.last = *now
	}
	for _, a := range t.open {
		if a.Latest().State == record.Pending && state.Winner != "" {
			a.Find(record.Unsuccessful, state.Tick, "match_ended", "the match ended first")
		}
	}
	report.Verdicts = t.ledger.Take()
	for _, v := range report.Verdicts {
		if v.Code == NoEffect {
			report.Ignored = append(report.Ignored, fmt.Sprintf("%s: %s", v.Action, v.Evidence))
		}
	}
	return report
}

// scene is one moment beside the one before it.
type scene struct {
	state    *engine.State
	was, now *engine.Moment
	open     []*action
	report   *Report
	// counted is the Tracker's, or nil. credited lists the targets whose tiles were credited at this moment.
	counted  map[string]int
	credited []string
	// sent is the troops that went into attacks between the two and that no action has yet accounted for.
	sent float64
	// landed is the most that boats can have added to it.
	landed float64
	// claimed and invasions list the new units and naval attacks that have found their action.
	claimed   []int
	invasions []string
}

// roundingSlack covers the engine's rounding of its running total of troops.
const roundingSlack = 4

func (s *scene) unordered(format string, args ...any) {
	s.report.Unordered = append(s.report.Unordered, fmt.Sprintf("tick %d: ", s.now.Tick)+fmt.Sprintf(format, args...))
}

// findUnordered looks for deeds of the agent's that belong to none of its actions.
func (s *scene) findUnordered() {
	if s.sent > s.landed+roundingSlack {
		s.unordered("%d more troops attacked than were ordered", engine.Shown(s.sent-s.landed))
	}
	for _, unit := range s.now.Units {
		if unit.New && !slices.ContainsFunc(s.open, func(a *action) bool { return a.unit == unit.ID }) {
			s.unordered("a %s appeared", unit.Type)
		}
	}
	ordered := func(intent, player string) bool {
		return slices.ContainsFunc(s.open, func(a *action) bool {
			return a.intent.Type == intent && (a.intent.Recipient == player || a.intent.TargetID.ID == player)
		})
	}
	for _, request := range s.now.Requests {
		if s.was.Request(request.To) == nil && !ordered(engine.IntentRequest, request.To) {
			s.unordered("%s was asked for an alliance", s.state.Name(request.To))
		}
	}
	for _, embargo := range s.now.Embargoes {
		if !embargo.Temporary && embargo.Since >= s.was.Tick && !ordered(engine.IntentEmbargo, embargo.Target) {
			s.unordered("%s was put under embargo", s.state.Name(embargo.Target))
		}
	}
}

// claim gives an action the first new unit that matches and is nobody else's.
func (s *scene) claim(a *action, match func(engine.Unit) bool) *engine.Unit {
	for i, unit := range s.now.Units {
		if unit.New && !slices.Contains(s.claimed, unit.ID) && match(unit) && !s.owedToAnother(a, unit) {
			s.claimed, a.unit = append(s.claimed, unit.ID), unit.ID
			return &s.now.Units[i]
		}
	}
	return nil
}

// owedToAnother settles two like orders that made one unit: it is the one's that named the nearer tile.
func (s *scene) owedToAnother(a *action, unit engine.Unit) bool {
	if slices.ContainsFunc(s.now.Units, func(u engine.Unit) bool { return u.New && u.Type == unit.Type && u.ID != unit.ID }) {
		return false
	}
	place := unit.Target
	if slices.Contains(engine.Structures, unit.Type) {
		place = unit.Tile
	}
	return slices.ContainsFunc(s.open, func(b *action) bool {
		return b.Latest().State == record.Pending && b.intent.Type == a.intent.Type && b.intent.Unit == a.intent.Unit &&
			b.tile() != nil && s.state.Distance(place, *b.tile()) < s.state.Distance(place, *a.tile())
	})
}

// tile is where a boat or a unit was ordered.
func (a *action) tile() *int { return cmp.Or(a.intent.Dst, a.intent.Tile) }

func (a *action) start(s *scene, next func(*action, *scene), code, evidence string, args ...any) {
	a.next = next
	a.Find(record.Started, s.now.Tick, code, evidence, args...)
}

func (a *action) complete(s *scene, evidence string, args ...any) {
	a.Find(record.Completed, s.now.Tick, "", evidence, args...)
}

func (a *action) destroy(s *scene, evidence string, args ...any) {
	a.Find(record.Destroyed, s.now.Tick, "", evidence, args...)
}

// cause is a reason, found in the game's state, why an action did not begin.
type cause struct {
	holds          bool
	code, evidence string
}

// failAfter fails an action that has not shown within the ticks that the engine takes, with the first cause that holds.
func (a *action) failAfter(s *scene, ticks int, causes ...cause) {
	if s.now.Tick-a.before.Tick < ticks {
		return
	}
	causes = slices.Concat([]cause{{!s.now.Alive, "player_eliminated", "you were eliminated"}}, causes,
		[]cause{{true, NoEffect, "the game's state shows neither the action nor a reason against it"}})
	found := causes[slices.IndexFunc(causes, func(c cause) bool { return c.holds })]
	a.Find(record.Unsuccessful, s.now.Tick, found.code, "%s", found.evidence)
}
