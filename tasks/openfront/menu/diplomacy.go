package menu

import (
	"fmt"
	"math"

	"github.com/dustin/go-humanize"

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
		offer(!embargoed && (!all || p.Type != engine.BotType), "embargo:start", "Start an embargo against", opposes, embargo)
		embargo.Action = "stop"
		offer(all && embargoed, "embargo:stop", "Lift the embargo against", indifferent, embargo)
	}
}

// offerGifts lets the seats of a shared match give to their allies.
func (m *Menu) offerGifts() {
	for _, p := range m.rivals {
		if !m.scenario.Shared() || !p.TakesGifts {
			continue
		}
		give := func(what string, share int, amount int64, intent engine.Intent) *Entry {
			e := m.add("diplomacy", fmt.Sprintf("give-%s:%s:%d", what, m.ref(p), share), fmt.Sprintf("Give %s %s to %s", humanize.Comma(amount), what, p.Name), &intent)
			e.target, e.stance, e.spare = p.ID, cooperates, 1
			return e
		}
		// The game gives no more troops than the ally has room for.
		for _, a := range m.Policy.amounts(giftShares, engine.TroopScale, math.Floor(p.MaxTroops-p.Troops)) {
			e := give(engine.Troops, a.share, engine.Shown(a.troops), engine.Intent{Type: engine.IntentGiveTroops, Recipient: p.ID, Troops: a.troops})
			if e.troops, e.Troops = a.troops, engine.Shown(a.troops); a.capped {
				e.Note = fmt.Sprintf("they have room for %d", e.Troops)
			}
		}
		for _, share := range giftShares {
			if gold := m.state.Own.Gold * int64(share) / 100; gold > 0 {
				give(engine.Gold, share, gold, engine.Intent{Type: engine.IntentGiveGold, Recipient: p.ID, Gold: gold}).Gold = gold
			}
		}
	}
}

// giftShares are percentages of a slot's budget, or of the agent's gold.
var giftShares = []int{25, 100}
