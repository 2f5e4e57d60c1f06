package track

import (
	"slices"

	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks/openfront/engine"
)

// newAttack finds an attack on a target that began at this moment, from a landing site or, if that is nil, over land.
func (s *scene) newAttack(target string, site *int) *engine.Attack {
	for i, attack := range s.now.Attacks {
		sameWay := site == nil && attack.Source == nil || site != nil && attack.Source != nil && *site == *attack.Source
		if attack.Target == target && sameWay && s.was.Attack(attack.ID) == nil && !slices.Contains(s.invasions, attack.ID) {
			return &s.now.Attacks[i]
		}
	}
	return nil
}

// short reports whether fewer troops left than were ordered, though more were at home.
func (a *action) short(s *scene, left float64) bool {
	return left < a.intent.Troops-roundingSlack && s.now.Troops >= 1
}

func (a *action) beginAttack(s *scene) {
	a.target = a.intent.TargetID.ID
	a.gained = s.was.Gained[a.target]
	attack, left := s.newAttack(a.target, nil), min(s.sent, a.intent.Troops)
	// The engine sets opposing attacks against each other, and the smaller never shows.
	// A landing in the same tick may then cancel what was left of theirs.
	met := slices.Contains(s.now.Attackers, a.target) || slices.Contains(s.was.Attackers, a.target)
	if a.short(s, left) || attack == nil && !met {
		a.failAfter(s, 1, cause{s.now.Alliance(a.target) != nil, "target_allied", "the target had become an ally"})
		return
	}
	s.sent -= left
	s.report.Committed += left
	if attack == nil {
		a.complete(s, "cancelled %d attacking troops", engine.Shown(left))
		return
	}
	a.attack = attack.ID
	a.beginCount(s, a.gained)
	a.start(s, (*action).followAttack, "", "attack %s", attack.ID)
}

func (a *action) followAttack(s *scene) {
	if attack := s.now.Attack(a.attack); attack != nil {
		a.retreated = attack.Retreating
		return
	}
	// A new attack over land absorbs all others on its target.
	heir := s.newAttack(a.target, nil)
	if s.counted != nil {
		a.credit(s, heir)
		return
	}
	if heir != nil {
		a.attack = heir.ID
		a.start(s, (*action).followAttack, "merged", "merged into attack %s", heir.ID)
		return
	}
	switch taken := s.now.Gained[a.target] - a.gained; {
	case a.retreated:
		a.complete(s, "retreated after taking %d tiles", taken)
	case taken > 0:
		a.complete(s, "took %d tiles", taken)
	default:
		a.destroy(s, "ended with no land taken")
	}
}

// beginCount leaves out of the count what was taken from the target while no attack on it was under way.
func (a *action) beginCount(s *scene, earlier int) {
	if s.counted != nil && !slices.ContainsFunc(s.was.Attacks, func(other engine.Attack) bool { return other.Target == a.target }) {
		s.counted[a.target] = max(earlier, s.counted[a.target])
	}
}

// credit ends an attack with the tiles that no other has been given. The engine does not say which of
// two attacks on one target took a tile, so they go to the last to end.
func (a *action) credit(s *scene, heir *engine.Attack) {
	ending := "ended"
	if heir != nil {
		ending = "merged into attack " + heir.ID
	} else if a.retreated {
		ending = "retreated"
	}
	goesOn := slices.ContainsFunc(s.now.Attacks, func(other engine.Attack) bool { return other.Target == a.target && s.was.Attack(other.ID) != nil })
	switch taken := s.now.Gained[a.target] - s.counted[a.target]; {
	case taken > 0 && goesOn || slices.Contains(s.credited, a.target):
		a.complete(s, "%s; another attack counts its tiles", ending)
	case taken > 0:
		s.counted[a.target], s.credited = s.now.Gained[a.target], append(s.credited, a.target)
		a.complete(s, "took %d tiles and %s", taken, ending)
	case ending != "ended":
		a.complete(s, "took no land and %s", ending)
	default:
		a.destroy(s, "ended with no land taken")
	}
}

func (a *action) beginRetreat(s *scene) {
	a.attack = a.intent.AttackID
	attack := s.now.Attack(a.attack)
	if attack != nil && attack.Retreating {
		a.start(s, (*action).followRetreat, "", "retreating")
		return
	}
	a.failAfter(s, 2, cause{attack == nil, "attack_ended", "the attack had already ended or merged"})
}

func (a *action) followRetreat(s *scene) {
	if s.now.Attack(a.attack) == nil {
		a.complete(s, "the attack is over")
	}
}

func (a *action) beginBoat(s *scene) {
	if a.intent.Dst == nil {
		a.failAfter(s, 1)
		return
	}
	dst := *a.intent.Dst
	ship := s.claim(a, func(u engine.Unit) bool {
		// The engine moves the landing to the nearest shore within this distance.
		const shoreSearch = 50
		return u.Type == engine.Transport && s.state.Distance(u.Target, dst) <= shoreSearch &&
			u.Troops <= a.intent.Troops+roundingSlack && !a.short(s, u.Troops)
	})
	if ship != nil {
		a.target = ship.TargetOwner
		s.report.Committed += ship.Troops
		a.start(s, (*action).followBoat, "", "boat %d sailed", ship.ID)
		return
	}
	unmet := s.now.Refusal(engine.Transport, dst)
	refused := unmet != nil && !unmet.Legal
	a.failAfter(s, 1,
		cause{s.now.Ships >= engine.MaxShips, "ship_limit", "never sailed: 3 boats were afloat"},
		cause{refused && unmet.Owner == s.state.Self().ID, "target_lost", "never sailed: the shore had become yours"},
		cause{refused && s.now.Alliance(unmet.Owner) != nil, "target_allied", "never sailed: the target had become an ally"},
		cause{refused, "no_route", "never sailed: no route was left"})
}

func (a *action) followBoat(s *scene) {
	ship := s.now.Unit(a.unit)
	if ship == nil || ship.Fate == "" {
		return
	}
	s.landed += ship.Troops
	invasion := s.newAttack(a.target, &ship.Target)
	switch {
	case ship.Fate != engine.Ended || !s.now.Alive:
		a.destroy(s, "boat %d was lost at sea", ship.ID)
	case ship.Retreating:
		a.complete(s, "boat %d came home", ship.ID)
	case invasion != nil:
		a.attack, a.gained, s.invasions = invasion.ID, s.now.Gained[a.target], append(s.invasions, invasion.ID)
		a.beginCount(s, a.gained-1) // the beach is its first tile
		a.start(s, (*action).followAttack, "landed", "landed, attack %s", invasion.ID)
	case ship.TargetOwner == s.state.Self().ID:
		a.complete(s, "no invasion: the shore was already yours, or an attack met the landing")
	default:
		a.Find(record.Unsuccessful, s.now.Tick, "no_route", "boat %d turned back without landing", ship.ID)
	}
}

func (a *action) beginRecall(s *scene) {
	a.unit = a.intent.Ship
	ship := s.now.Unit(a.unit)
	if ship != nil && ship.Retreating {
		a.start(s, (*action).followRecall, "", "boat %d turned back", ship.ID)
		a.followRecall(s)
		return
	}
	a.failAfter(s, 2, cause{ship == nil || ship.Fate != "", "ship_gone", "the boat had already landed or sunk"})
}

func (a *action) followRecall(s *scene) {
	switch ship := s.now.Unit(a.unit); {
	case ship == nil || ship.Fate == "":
	case ship.Fate == engine.Ended && s.now.Alive:
		a.complete(s, "boat %d came home", ship.ID)
	default:
		a.destroy(s, "boat %d was lost at sea", ship.ID)
	}
}
