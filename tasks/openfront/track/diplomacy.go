package track

import (
	"slices"

	"github.com/ofb-project/ofb/record"
)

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
