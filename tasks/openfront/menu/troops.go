package menu

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/ofb-project/ofb/tasks/openfront/engine"
	"github.com/ofb-project/ofb/tasks/openfront/scenario"
)

// move is a way to send troops. It becomes an entry for each amount.
type move struct {
	category, id, label, note string
	target                    *engine.Player // nil for empty land
	landing                   *engine.Landing
	least, ceiling            float64
	// shares, if set, are all that it is offered with.
	shares []int
}

func (m *Menu) offerTroops() {
	if m.Policy.Budget < 1 {
		m.withhold("expand, attack, boat", "no troops above the reserve", nil)
		return
	}
	if why := m.portBound(); why != "" {
		m.withhold("boat", why, nil)
	}
	emergency := m.defendsOnly()
	if emergency {
		m.withhold("expand, attack, boat", "emergency: incoming troops are "+percent(m.rules.TokenAttack)+" of yours or more", nil)
	} else {
		m.offerExpansion()
	}
	for _, p := range m.rivals {
		switch {
		case !p.Attackable:
		case m.countered(p):
			m.offerCounter(p)
		case !emergency:
			m.offerOffence(p)
		}
	}
}

func (m *Menu) offerExpansion() {
	if m.state.Border.Empty > 0 {
		m.offer(move{category: "expand", id: "expand:neutral", label: "Expand into empty land", ceiling: math.Inf(1)})
	}
	most := 0
	for _, target := range []string{engine.NearestEmpty, engine.LargestEmpty} {
		for _, landing := range m.answers.Landings[target] {
			if landing.Tiles > most {
				most = landing.Tiles
				m.offer(move{
					category: "boat", id: "boat:" + target, landing: &landing, ceiling: math.Inf(1),
					label: fmt.Sprintf("Land on %s tiles of empty land", humanize.Comma(int64(landing.Tiles))), note: m.voyage(landing),
				})
			}
		}
	}
}

// voyage says how long a boat takes, and what its landing leads to.
func (m *Menu) voyage(landing engine.Landing) string {
	if !m.rules.Explain {
		return ""
	}
	note := fmt.Sprintf("%d s at sea", seconds(landing.Ticks))
	if landing.Tiles > 0 {
		note += fmt.Sprintf(", %d tiles", landing.Tiles)
	}
	if landing.Outlying {
		note += ", to an outpost"
	}
	var structures, owners []string
	for _, unit := range slices.Sorted(maps.Keys(landing.Structures)) {
		structures = append(structures, fmt.Sprintf("%d %s", landing.Structures[unit], unit))
	}
	if structures != nil {
		note += ", lands by " + strings.Join(structures, " and ")
	}
	for _, id := range landing.Warships {
		owners = append(owners, m.ref(m.state.Player(id)))
	}
	if owners != nil {
		note += ", passes Warships of " + strings.Join(owners, " ")
	}
	return note
}

// seconds rounds ticks up.
func seconds(ticks int) int {
	return (max(0, ticks) + scenario.TicksPerSecond - 1) / scenario.TicksPerSecond
}

// countered reports whether the entries against a rival are counters, which no gate withholds.
func (m *Menu) countered(p *engine.Player) bool { return p.Attackable && m.attacking(p) }

func (m *Menu) offerCounter(p *engine.Player) {
	counter := move{target: p, ceiling: math.Inf(1)}
	if m.rules.CapCounters {
		threat, _ := m.threat()
		counter.ceiling = math.Floor(min(m.incoming(p), threat/2))
	}
	m.offerRoutes(counter, "counter", "counter-boat", "Counter", "Counter")
}

func (m *Menu) offerOffence(p *engine.Player) {
	const kind = "attack, boat"
	if why := m.gate(p); why != "" {
		m.withhold(kind, why, p)
		return
	}
	share := m.scenario.Troops.MinForce
	offence := move{target: p, least: math.Ceil(share * p.Troops), ceiling: math.Inf(1)}
	if offence.least > m.Policy.Budget {
		m.withhold(kind, "slot budget under "+percent(share)+" of the target's troops", p)
		return
	}
	m.offerRoutes(offence, "attack", "boat", "Attack", "Invade")
}

// offerRoutes offers a move against a rival by land and by sea, as far as each is open.
func (m *Menu) offerRoutes(base move, landKind, seaKind, landVerb, seaVerb string) {
	p := base.target
	if p.Contact > 0 {
		byLand := base
		byLand.category, byLand.id, byLand.label = "attack", landKind+":"+m.ref(p), landVerb+" "+p.Name+" by land"
		m.offer(byLand)
	}
	landings := m.answers.Landings[p.ID]
	for i, landing := range landings {
		bySea := base
		bySea.category, bySea.id, bySea.label = "boat", seaKind+":"+m.ref(p), seaVerb+" "+p.Name+" by sea"
		bySea.landing, bySea.note = &landing, m.voyage(landing)
		switch {
		case i == 1 && landings[0].Outlying && !landing.Outlying:
			bySea.id, bySea.label, bySea.shares = bySea.id+"-mainland", bySea.label+" on its main land", []int{100}
		case i > 0:
			bySea.id, bySea.label, bySea.shares = bySea.id+"-structures", bySea.label+" near its structures", []int{100}
		}
		m.offer(bySea)
	}
}

func (m *Menu) offer(mv move) {
	target, shares := "", m.rules.LandShares
	if mv.target != nil {
		target = mv.target.ID
	}
	intent := engine.Intent{Type: engine.IntentAttack, TargetID: engine.Target(target)}
	if mv.landing != nil {
		intent, shares = engine.Intent{Type: engine.IntentBoat, Dst: &mv.landing.Tile}, m.rules.BoatShares
	}
	if mv.shares != nil {
		shares = mv.shares
	}
	for _, a := range m.Policy.amounts(shares, mv.least, mv.ceiling) {
		intent.Troops = a.troops
		size, note := fmt.Sprintf("%d%% of the slot's budget", a.share), mv.note
		if a.capped {
			size, note = "the most for this counter", fmt.Sprintf("capped at %d troops", engine.Shown(a.troops))
		}
		label := fmt.Sprintf("%s with %s troops (%s; %s reserve)", mv.label, humanize.Comma(engine.Shown(a.troops)), size, percent(m.Policy.Reserve))
		e := m.add(mv.category, mv.id+":"+strconv.Itoa(a.share), label, &intent)
		e.Note, e.target, e.troops, e.landing = note, target, a.troops, mv.landing
		e.Troops, e.spare = engine.Shown(a.troops), m.spare(mv, a.share)
		if mv.landing != nil {
			e.Seconds = seconds(mv.landing.Ticks)
		}
		e.Repeatable = mv.landing == nil || !m.rules.CheckPairs
		if mv.target != nil {
			e.stance = opposes
		}
	}
}

// spare ranks a move's entry: its whole budget is no variant.
func (m *Menu) spare(mv move, share int) int {
	switch {
	case !m.rules.AllOrders || share == 100 && mv.shares == nil:
		return 0
	case mv.landing == nil && share == 25:
		return 1
	}
	return 2
}

func (m *Menu) offerWithdrawals() {
	for _, attack := range m.state.Own.Attacks {
		if attack.Retreating && m.rules.AllOrders {
			continue
		}
		label := fmt.Sprintf("Call back %s troops from the attack on %s", humanize.Comma(engine.Shown(attack.Troops)), m.state.Name(attack.Target))
		m.add("retreat", "retreat:"+attack.ID, label, &engine.Intent{Type: engine.IntentRetreat, AttackID: attack.ID}).target = attack.Target
	}
	for _, ship := range m.state.Own.Units {
		if m.rules.AllOrders && ship.Type == engine.Transport && !ship.Retreating {
			label := fmt.Sprintf("Recall the boat taking %s troops to %s", humanize.Comma(engine.Shown(ship.Troops)), m.state.Name(ship.TargetOwner))
			m.add("retreat", "recall:"+strconv.Itoa(ship.ID), label, &engine.Intent{Type: engine.IntentRecall, Ship: ship.ID})
		}
	}
}
