package track

import (
	"slices"

	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks/openfront/engine"
)

// nearlyFull is the share of its capacity from which an ally may have no room for troops a tick later.
const nearlyFull = 0.95

// The answers to a request for an alliance, as the codes of its final verdict.
const (
	Accepted = "accepted"
	Rejected = "rejected"
)

func (a *action) beginRequest(s *scene) {
	other := a.intent.Recipient
	switch {
	case s.now.Request(other) != nil:
		a.start(s, (*action).followRequest, "", "awaiting an answer")
		a.followRequest(s) // an answer shows only once, and may have come already
	case s.now.Alliance(other) != nil && a.before.Alliance(other) == nil:
		a.complete(s, "allied at once")
	default:
		lapsed := slices.Contains(a.before.Requesters, other) && !slices.Contains(s.now.Requesters, other)
		a.failAfter(s, 1, cause{lapsed, "request_expired", "their request had expired"})
	}
}

func (a *action) followRequest(s *scene) {
	if request := s.now.Request(a.intent.Recipient); request != nil && request.Status != "pending" {
		a.Find(record.Completed, s.now.Tick, request.Status, "%s", request.Status)
	}
}

func (a *action) beginReject(s *scene) {
	if !slices.Contains(s.now.Requesters, a.intent.Requestor) {
		a.complete(s, "their request is gone")
		return
	}
	a.failAfter(s, 1)
}

func (a *action) beginBreak(s *scene) {
	if s.now.Alliance(a.intent.Recipient) == nil {
		a.complete(s, "the alliance is over")
		return
	}
	a.failAfter(s, 2)
}

func (a *action) beginExtend(s *scene) {
	switch was, now := a.before.Alliance(a.intent.Recipient), s.now.Alliance(a.intent.Recipient); {
	case was != nil && now != nil && now.Ends > was.Ends:
		a.complete(s, "extended")
	case now != nil && now.Agreed:
		a.complete(s, "offered; they have yet to agree")
	default:
		a.failAfter(s, 1,
			cause{now == nil, "alliance_ended", "the alliance had already ended"},
			// The engine dissolves an alliance only in the tick after the ally's end.
			cause{now != nil && was != nil && was.CanExtend && !now.CanExtend, "alliance_ended", "the ally had been eliminated"})
	}
}

func (a *action) beginEmbargo(s *scene) {
	embargo := s.now.Embargo(a.intent.TargetID.ID)
	switch starts := a.intent.Action == "start"; {
	case starts && embargo != nil && !embargo.Temporary:
		a.complete(s, "in force")
	case !starts && embargo == nil:
		a.complete(s, "lifted")
	case !starts && embargo.Since >= a.before.Tick && s.now.Tick-a.before.Tick >= 2:
		a.complete(s, "lifted, and set again by their attack")
	default:
		a.failAfter(s, 2)
	}
}

func (a *action) beginGift(s *scene) {
	to := a.intent.Recipient
	i := slices.IndexFunc(s.state.Events, func(e engine.Event) bool {
		return e.Kind == engine.Gift && e.From == s.state.Self().ID && e.To == to && e.Tick <= s.now.Tick
	})
	if i < 0 {
		gone := slices.ContainsFunc(s.state.Events, func(e engine.Event) bool { return e.Kind == engine.Eliminated && e.To == to })
		a.failAfter(s, 2, cause{s.now.Alliance(to) == nil || gone, "alliance_ended", "the alliance had already ended"},
			cause{a.intent.Type == engine.IntentGiveTroops && a.allyNearlyFull, "ally_full", "they had no room left"})
		return
	}
	if gift := s.state.Events[i]; gift.Unit == engine.Troops {
		s.report.Committed += gift.Amount
		a.complete(s, "gave %d troops", engine.Shown(gift.Amount))
	} else {
		a.complete(s, "gave %.0f gold", gift.Amount)
	}
}
