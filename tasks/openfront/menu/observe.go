package menu

import (
	"math"
	"slices"

	"github.com/ofb-project/ofb/tasks/openfront/engine"
	"github.com/ofb-project/ofb/tasks/openfront/scenario"
)

// History is what an observation needs from earlier decisions.
type History struct {
	Decision int
	Recent   []Recent
	// Requests are by the engine's ID of their recipient.
	Requests map[string]Requests
}

// earlyAllianceTicks is how long nations accept alliances more readily, by difficulty.
var earlyAllianceTicks = map[string]int{"Easy": 3100, "Medium": 1900, "Hard": 1900, "Impossible": 700}

var relations = [...]string{"hostile", "distrustful", "neutral", "friendly"}

// observer writes an observation with troops divided by scale.
type observer struct {
	*Menu
	scale float64
}

// Observe describes the decision. Troops are divided by scale: engine.TroopScale
// gives them as the game's UI does, and 1 as the published runs do.
func (m *Menu) Observe(history History, scale float64) Observation {
	o, state := observer{m, scale}, m.state
	elapsed := float64(state.Tick-1) / scenario.TicksPerSecond
	seen := Observation{
		ScenarioID: m.scenario.Name, Decision: history.Decision, Tick: state.Tick, LandTiles: state.LandTiles,
		ElapsedSeconds: elapsed, TimeRemainingSeconds: engine.Round(max(0, float64(m.scenario.Minutes*60)-elapsed), 1),
		InstantVictoryTerritoryPercent: engine.ConquestPercent,
		TimerVictoryRule:               "At the timer, the living player with the most land wins.",
		Self:                           o.self(), Opponents: []Opponent{}, OpponentsLeftOut: m.leftOut,
		RecentDecisions: append([]Recent{}, history.Recent...),
	}
	o.rank(&seen)
	for _, p := range m.rivals {
		seen.Opponents = append(seen.Opponents, o.opponent(p, history.Requests[p.ID]))
	}
	if m.rules.Explain {
		seen.EmptyLand = &EmptyLand{m.emptyTiles(), m.answers.EmptyReachable}
		seen.Prices, seen.Withheld = state.Own.Prices, m.withheld
	}
	return seen
}

func (o observer) troops(n float64) int64 { return int64(math.Floor(n / o.scale)) }

func (o observer) rank(seen *Observation) {
	ranking, own := o.state.Ranking(), seen.Self.TerritoryPercent
	leader := ranking[0]
	seen.TerritoryLeader = Leader{o.ref(leader), leader.Name, o.state.Percent(leader.Tiles)}
	seen.CurrentRank = 1 + slices.Index(ranking, o.state.Self())
	seen.IsTerritoryLeader = seen.CurrentRank == 1
	seen.TerritoryDeficitPercent = engine.Round(seen.TerritoryLeader.TerritoryPercent-own, 3)
	if seen.IsTerritoryLeader && len(ranking) > 1 {
		seen.TerritoryLeadPercent = engine.Round(own-o.state.Percent(ranking[1].Tiles), 3)
	}
}

// refOrNil names the player with the engine's id, or nobody.
func (o observer) refOrNil(id string) *string {
	if p := o.state.Player(id); p != nil {
		return new(o.ref(p))
	}
	return nil
}

func (o observer) side(p *engine.Player) Side {
	s := Side{
		ID: o.ref(p), Name: p.Name, Type: p.Type, Alive: p.Alive(), Gold: p.Gold, Units: p.Units,
		Tiles: p.Tiles, TerritoryPercent: o.state.Percent(p.Tiles),
		Troops: o.troops(p.Troops), MaxTroops: o.troops(p.MaxTroops),
		TroopCapacityPercent: engine.Round(p.Troops/p.MaxTroops*100, 2),
		TroopGrowthPerSecond: engine.Round(p.Growth*scenario.TicksPerSecond/o.scale, 1),
		IncomingAttacks:      []Incoming{}, OutgoingAttacks: []Outgoing{},
	}
	var in, out float64
	for _, a := range p.Incoming {
		in += a.Troops
		if o.shown(p, a.From) {
			s.IncomingAttacks = append(s.IncomingAttacks, Incoming{o.force(a), *o.refOrNil(a.From)})
		}
	}
	for _, a := range p.Outgoing {
		out += a.Troops
		if o.shown(p, a.Target) {
			s.OutgoingAttacks = append(s.OutgoingAttacks, Outgoing{o.force(a), o.refOrNil(a.Target)})
		}
	}
	s.TotalIncomingTroops, s.TotalOutgoingTroops = o.troops(in), o.troops(out)
	return s
}

// shown reports whether an attack between p and another is listed. A rival's
// wars with players that were left out count only in its totals.
func (o observer) shown(p *engine.Player, other string) bool {
	self := o.state.Self()
	return o.leftOut == 0 || p == self || other == "" || other == self.ID ||
		slices.ContainsFunc(o.rivals, func(r *engine.Player) bool { return r.ID == other })
}

func (o observer) force(a engine.Attack) Force {
	return Force{a.ID, o.troops(a.Troops), a.Source != nil}
}

func (o observer) self() Self {
	state, policy := o.state, o.Policy
	s := Self{
		Side: o.side(state.Self()), Allies: []string{}, Traitor: state.Traitor, Immune: state.Immune,
		TroopPolicyMode: policy.Mode, ReserveFloorTroops: o.troops(policy.Floor), ReserveFloorPercent: engine.Round(100*policy.Reserve, 2),
		SpendableTroops: o.troops(policy.Spendable), PerActionTroopBudget: o.troops(policy.Budget),
	}
	s.Spawn.X, s.Spawn.Y = state.XY(state.Spawn)
	for _, alliance := range state.Own.Alliances {
		s.Allies = append(s.Allies, *o.refOrNil(alliance.With))
	}
	slices.Sort(s.Allies)
	s.Diplomacy.EarlyAllianceWindowOpen = state.Tick < earlyAllianceTicks[o.scenario.Difficulty]
	for _, p := range state.Players[1:] {
		if p.Alive() && relations[p.Relation] == "hostile" {
			s.Diplomacy.HostileOpponentCount++
			s.Diplomacy.HostileSharedBorderCount += min(p.Contact, 1)
		}
	}
	for _, unit := range state.Own.Units {
		if o.rules.Explain && unit.Type == engine.Transport {
			s.Boats = append(s.Boats, Boat{unit.ID, o.troops(unit.Troops), o.refOrNil(unit.TargetOwner), unit.Retreating})
		}
	}
	return s
}

func (o observer) opponent(p *engine.Player, requests Requests) Opponent {
	own := &o.state.Own
	r := Opponent{
		Side: o.side(p), SharedBorder: p.Contact > 0, Allied: o.allied(p.ID), CanAttack: p.Attackable,
		TroopsRelativeToSelf: engine.Round(p.Troops/max(1, o.state.Self().Troops), 3), Relation: relations[p.Relation],
	}
	r.AllianceRequest.Available, r.AllianceRequest.History = p.CanRequest, requests
	if !o.rules.Explain {
		return r
	}
	r.Direction, r.BorderTiles = o.direction(p.Center), p.Contact
	switch {
	case r.Allied:
		r.AllianceEndsInSeconds = (own.Alliance(p.ID).Ends - o.state.Tick + scenario.TicksPerSecond - 1) / scenario.TicksPerSecond
	case o.isRequester(p):
		r.PendingRequest = "theirs"
	case own.Request(p.ID) != nil:
		r.PendingRequest = "yours"
	}
	return r
}
