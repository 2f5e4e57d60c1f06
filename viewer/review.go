package viewer

import (
	"slices"

	"github.com/ofb-project/ofb/record"
)

// review is what `ofb review` has found of a run so far.
type review struct {
	Expert   int     `json:"expert"`
	Horizon  int     `json:"horizon"`
	MeanLoss float64 `json:"mean_loss"`
	// Decisions are those that it covers, in order.
	Decisions []judged `json:"decisions"`
}

type judged struct {
	At int `json:"at"`
	// Tried counts the other picks.
	Tried int `json:"tried"`
	record.Judgement
	// Better words Best as the menu does.
	Better []string `json:"better"`
	// Flags are those of the `ofb fork` that plays it.
	Flags []string `json:"flags"`
}

// newReview is nil for a run that has none.
func newReview(stored record.Review, b record.Bundle) *review {
	stored = slices.DeleteFunc(stored, func(d record.Reviewed) bool { return d.Decision >= len(b.Steps) })
	if len(stored) == 0 {
		return nil
	}
	r := &review{Expert: stored[0].Expert, Horizon: stored[0].Horizon, MeanLoss: stored.MeanLoss()}
	for _, d := range stored {
		j := judged{At: d.Decision, Tried: d.Tried(), Judgement: d.Judgement, Flags: d.ForkArgs(b.Run)[2:]}
		menu := b.Steps[d.Decision].Offer.Menu
		for _, label := range d.Best {
			if i := slices.IndexFunc(menu, func(e record.Entry) bool { return e.ID == label }); i >= 0 {
				label = menu[i].Label
			}
			j.Better = append(j.Better, label)
		}
		r.Decisions = append(r.Decisions, j)
	}
	return r
}
