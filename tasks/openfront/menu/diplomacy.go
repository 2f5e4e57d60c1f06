package menu

import (
	"github.com/ofb-project/ofb/tasks/openfront/engine"
)

func (m *Menu) offerDiplomacy() {
	all := m.rules.AllOrders
	for _, p := range m.rivals {
		offer := func(when bool, kind, label string, s stance, intent engine.Intent) {
			if when {
				e := m.add("diplomacy", kind+":"+m.ref(p), label+" "+p.Name, &intent)
				e.target, e.stance = p.ID, s
			}
		}
		asked, embargoed := all && m.isRequester(p), m.state.Own.Embargo(p.ID) != nil
		// The game has no intent to accept: asking in return does it.
		request := engine.Intent{Type: engine.IntentRequest, Recipient: p.ID}
		offer(p.CanRequest && !asked, "alliance:request", "Request an alliance with", cooperates, request)
		offer(p.CanRequest && asked, "alliance:accept", "Accept an alliance with", cooperates, request)
		offer(asked, "alliance:reject", "Reject an alliance with", opposes, engine.Intent{Type: engine.IntentReject, Requestor: p.ID})
		offer(m.allied(p.ID), "alliance:break", "Break the alliance with", opposes, engine.Intent{Type: engine.IntentBreak, Recipient: p.ID})
		offer(m.renewable(p), "alliance:extend", "Extend the alliance with", cooperates, engine.Intent{Type: engine.IntentExtend, Recipient: p.ID})
		embargo := engine.Intent{Type: engine.IntentEmbargo, TargetID: engine.Target(p.ID), Action: "start"}
		// Bots do not trade.
		offer(!embargoed && (!all || p.Type != "BOT"), "embargo:start", "Start an embargo against", opposes, embargo)
		embargo.Action = "stop"
		offer(all && embargoed, "embargo:stop", "Lift the embargo against", indifferent, embargo)
	}
}
