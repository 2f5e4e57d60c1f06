package menu

import (
	"maps"
	"slices"

	"github.com/ofb-project/ofb/tasks/openfront/engine"
)

// summed are the kinds of event of which like ones are given as one.
var summed = []string{engine.UnitCaptured, engine.UnitDestroyed, engine.NukeLaunched, engine.NukeHit, engine.NukeStopped}

// events lists what the agent has been told or has seen since a state, in order, and then the land that it lost.
func (o observer) events(before *engine.State) (events []Event) {
	if before == nil {
		return nil
	}
	for _, happened := range o.state.Events {
		e, known := o.event(happened, before)
		like := slices.IndexFunc(events, func(other Event) bool { other.Amount = e.Amount; return other == e })
		switch {
		case !known:
		case like >= 0 && slices.Contains(summed, e.Kind):
			events[like].Amount += e.Amount
		default:
			events = append(events, e)
		}
	}
	for _, id := range slices.Sorted(maps.Keys(o.state.Lost)) {
		if tiles := o.state.Lost[id] - before.Lost[id]; tiles > 0 {
			events = append(events, Event{Kind: LandLost, By: o.name(id), To: o.ref(o.state.Self()), Amount: int64(tiles)})
		}
	}
	return events
}

// event gives one of the engine's as the agent knows it, if it does.
func (o observer) event(happened engine.Event, before *engine.State) (e Event, known bool) {
	e = Event{Kind: happened.Kind, By: o.name(happened.From), To: o.name(happened.To), Unit: happened.Unit, Amount: int64(happened.Amount)}
	self := o.state.Self().ID
	by, to := happened.From == self, happened.To == self
	switch e.Kind {
	case engine.Betrayal:
		if e.Amount = 0; !by && !to {
			shown := slices.ContainsFunc(o.rivals, func(p *engine.Player) bool { return p.ID == happened.From })
			return Event{Kind: Traitor, By: e.By}, shown && happened.Amount > 0
		}
	case engine.Eliminated:
		// Anyone can see that a player is gone. Bots go by the dozen, so only neighbours count.
		if !by {
			was := before.Player(happened.To)
			return Event{Kind: e.Kind, To: e.To}, was != nil && (was.Type != engine.BotType || was.Contact > 0)
		}
	case engine.UnitDestroyed:
		return e, to || by && e.Unit != engine.Transport // a boat that was bound for the agent has its own event
	case engine.AllianceRequest:
		return e, to && !slices.Contains(o.state.Own.Requesters, happened.From) && !o.allied(happened.From) // an open one is with its rival
	case engine.NukeLaunched, engine.NukeHit, engine.NukeStopped:
		e.Amount = 1
		return e, to
	case engine.BoatLaunched, engine.BoatLanded, engine.BoatSunk, engine.BoatTurnedBack:
		e.Amount = o.troops(happened.Amount)
		return e, to
	case engine.Gift:
		if e.Unit == engine.Troops {
			e.Amount = o.troops(happened.Amount)
		}
		return e, to
	}
	return e, by || to
}

func (o observer) threats() (threats []Threat) {
	for _, t := range o.state.Threats {
		threats = append(threats, Threat{t.Type, o.name(t.From), o.troops(t.Troops), o.arrival(t.ID)})
	}
	return threats
}

// name is the ID under which the agent knows the player with the engine's id, or empty for nobody.
func (o observer) name(id string) string {
	if ref := o.refOrNil(id); ref != nil {
		return *ref
	}
	return ""
}
