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
	// Before is the state at the last decision, or nil.
	Before   *engine.State
	Messages []Message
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
		ScenarioID: m.scenario.Name, Decision: history.Decision, Tick: state.Tick, LandTiles: state.Land(m.rules.WithFallout),
		ElapsedSeconds: elapsed, TimeRemainingSeconds: engine.Round(max(0, float64(m.scenario.Minutes*60)-elapsed), 1),
		InstantVictoryTerritoryPercent: engine.ConquestPercent,
		TimerVictoryRule:               "At the timer, the living player with the most land wins.",
		Self:                           o.self(history.Before), Opponents: []Opponent{}, OpponentsLeftOut: m.leftOut,
		RecentDecisions: append([]Recent{}, history.Recent...),
	}
	o.rank(&seen)
	for _, p := range m.rivals {
		seen.Opponents = append(seen.Opponents, o.opponent(p, history.Requests[p.ID]))
	}
	if m.rules.Explain {
		seen.EmptyLand = &EmptyLand{m.emptyTiles(), m.answers.EmptyReachable}
		seen.Prices, seen.Withheld = state.Own.Prices, m.withheld
		seen.Rules, seen.FalloutTiles = m.rules.Version, state.FalloutTiles
		seen.Events, seen.Threats, seen.Messages = o.events(history.Before), o.threats(), history.Messages
		seen.Addressees = m.Addressees()
	}
	return seen
}

// Addressees lists whom the agent may send a message. It is the same for a whole match.
func (m *Menu) Addressees() []string {
	if !m.scenario.Talks() {
		return nil
	}
	all := []string{ToAll}
	for seat := range m.scenario.Seats {
		if seat != m.state.Seat {
			all = append(all, m.ref(&m.state.Players[seat]))
		}
	}
	return all
}

// Self is the ID under which the agent is known.
func (m *Menu) Self() string { return m.ref(m.state.Self()) }

func (o observer) troops(n float64) int64 { return int64(math.Floor(n / o.scale)) }

func (o observer) percent(tiles int) float64 { return o.state.Percent(tiles, o.rules.WithFallout) }

func (o observer) rank(seen *Observation) {
	ranking, own := o.state.Ranking(), seen.Self.TerritoryPercent
	leader := ranking[0]
	seen.TerritoryLeader = Leader{o.ref(leader), leader.Name, o.percent(leader.Tiles)}
	seen.CurrentRank = 1 + slices.Index(ranking, o.state.Self())
	seen.IsTerritoryLeader = seen.CurrentRank == 1
	seen.TerritoryDeficitPercent = engine.Round(seen.TerritoryLeader.TerritoryPercent-own, 3)
	if seen.IsTerritoryLeader && len(ranking) > 1 {
		seen.TerritoryLeadPercent = engine.Round(own-o.percent(ranking[1].Tiles), 3)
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
		ID: o.ref(p), Name: p.Name, Type: p.Type, Alive: p.Alive(), Gold: p.Gold, Units: o.units(p),
		Tiles: p.Tiles, TerritoryPercent: o.percent(p.Tiles),
		Troops: o.troops(p.Troops), MaxTroops: o.troops(p.MaxTroops),
		TroopCapacityPercent: engine.Round(p.Troops/p.MaxTroops*100, 2),
		TroopGrowthPerSecond: engine.Round(p.Growth*scenario.TicksPerSecond/o.scale, 1),
		IncomingAttacks:      []Incoming{}, OutgoingAttacks: []Outgoing{},
	}
	var in, out float64
	for _, a := range p.Incoming {
		if o.shown(p, a.From) {
			in += a.Troops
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

// shown reports whether an attack between p and another is listed. Of others' wars a player sees only the sum of troops sent.
func (o observer) shown(p *engine.Player, other string) bool {
	self := o.state.Self()
	return !o.rules.Explain || p == self || other == self.ID
}

// units leaves out what is in flight or unfinished, as the game's panel does.
func (o observer) units(p *engine.Player) map[string]int {
	if !o.rules.Explain {
		return p.Units
	}
	units := map[string]int{}
	for _, unit := range append([]string{engine.Warship}, engine.Structures...) {
		if levels := p.Units[unit] - p.Building[unit]; levels > 0 {
			units[unit] = levels
		}
	}
	return units
}

// relation is what the game shows: a nation's attitude to the agent. The published rules give the reverse.
func (o observer) relation(p *engine.Player) string {
	switch {
	case !o.rules.Explain:
		return relations[p.Relation]
	case p.Type != engine.NationType:
		return "neutral"
	}
	return relations[p.Attitude]
}

// among names the rivals shown that have one of these numbers.
func (o observer) among(numbers []int) (refs []string) {
	for _, p := range o.rivals {
		if slices.Contains(numbers, p.Number) {
			refs = append(refs, o.ref(p))
		}
	}
	return refs
}

// arrival is the seconds until a boat or a bomb is due, or 0 if the game does not say.
func (o observer) arrival(unit int) int {
	if due, ok := o.state.Due[unit]; ok {
		return max(1, seconds(due-o.state.Tick))
	}
	return 0
}

func (o observer) force(a engine.Attack) Force {
	return Force{a.ID, o.troops(a.Troops), a.Source != nil}
}

func (o observer) self(before *engine.State) Self {
	state, policy := o.state, o.Policy
	s := Self{
		Side: o.side(state.Self()), Allies: []string{}, Traitor: state.Self().Traitor, Immune: state.Immune,
		TroopPolicyMode: policy.Mode, ReserveFloorTroops: o.troops(policy.Floor), ReserveFloorPercent: engine.Round(100*policy.Reserve, 2),
		SpendableTroops: o.troops(policy.Spendable), PerActionTroopBudget: o.troops(policy.Budget),
	}
	s.Spawn.X, s.Spawn.Y = state.XY(state.Spawn)
	for _, alliance := range state.Own.Alliances {
		s.Allies = append(s.Allies, *o.refOrNil(alliance.With))
	}
	slices.Sort(s.Allies)
	for _, p := range state.Ranking() {
		if p != state.Self() && o.relation(p) == "hostile" {
			s.Diplomacy.HostileOpponentCount++
			s.Diplomacy.HostileSharedBorderCount += min(p.Contact, 1)
		}
	}
	if !o.rules.Explain {
		s.Diplomacy.EarlyAllianceWindowOpen = new(state.Tick < earlyAllianceTicks[o.scenario.Difficulty])
		return s
	}
	if s.GoldPerSecond = state.Wages * scenario.TicksPerSecond; before != nil {
		s.TradeGold, s.TilesChange = state.Earned-before.Earned, s.Tiles-before.Self().Tiles
	}
	for _, unit := range state.Own.Units {
		if unit.Type == engine.Transport {
			s.Boats = append(s.Boats, Boat{unit.ID, o.troops(unit.Troops), o.refOrNil(unit.TargetOwner), unit.Retreating, o.arrival(unit.ID)})
		}
	}
	return s
}

func (o observer) opponent(p *engine.Player, requests Requests) Opponent {
	own := &o.state.Own
	r := Opponent{
		Side: o.side(p), SharedBorder: p.Contact > 0, Allied: o.allied(p.ID), CanAttack: p.Attackable,
		TroopsRelativeToSelf: engine.Round(p.Troops/max(1, o.state.Self().Troops), 3), Relation: o.relation(p),
	}
	r.AllianceRequest.Available, r.AllianceRequest.History = p.CanRequest, requests
	if !o.rules.Explain {
		return r
	}
	r.Direction, r.BorderTiles = o.direction(p.Center), p.Contact
	r.TheirFortifiedPercent, r.YourFortifiedPercent = int(math.Round(100*p.Fortified)), int(math.Round(100*p.Guarded))
	r.Borders, r.Allies = o.among(o.answers.Borders[p.ID]), o.among(p.Allies)
	r.Traitor, r.Betrayals, r.EmbargoesYou = p.Traitor, p.Betrayals, p.Embargoes
	switch alliance := own.Alliance(p.ID); {
	case r.Allied:
		if r.AllianceEndsInSeconds = seconds(alliance.Ends - o.state.Tick); alliance.Asked {
			r.PendingExtension = "theirs"
		} else if alliance.Agreed {
			r.PendingExtension = "yours"
		}
	case o.isRequester(p):
		r.PendingRequest = "theirs"
	case own.Request(p.ID) != nil:
		r.PendingRequest = "yours"
	}
	return r
}
