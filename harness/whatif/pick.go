package whatif

import (
	"cmp"
	"context"
	"slices"

	"github.com/ofb-project/ofb/harness"
	"github.com/ofb-project/ofb/record"
)

// Hold is what a user may call the hold of either slot.
const Hold = "hold"

// Pair completes the IDs that a user named to a pick of both slots, with a hold in the empty one.
func Pair(menu []record.Entry, ids ...string) ([]string, error) {
	var entries []record.Entry
	ids = slices.Clone(ids)
	for i, id := range ids {
		if id == Hold {
			id = cmp.Or(hold(menu, min(i+1, 2)), id)
			ids[i] = id
		}
		at := slices.IndexFunc(menu, func(e record.Entry) bool { return e.ID == id })
		if at < 0 {
			return nil, record.BadInput("%q is not on that decision's menu, which has %q", id, idsOf(menu))
		}
		entries = append(entries, menu[at])
	}
	switch {
	case len(entries) == 2:
		return ids, nil
	case len(entries) != 1:
		return nil, record.BadInput("a decision has two slots, not %d", len(ids))
	case slices.Contains(entries[0].Slots, 1):
		return []string{entries[0].ID, hold(menu, 2)}, nil
	}
	return []string{hold(menu, 1), entries[0].ID}, nil
}

// hold finds the entry that does nothing in a slot.
func hold(menu []record.Entry, slot int) string {
	for _, e := range menu {
		if e.Category == Hold && slices.Contains(e.Slots, slot) {
			return e.ID
		}
	}
	return ""
}

func idsOf(menu []record.Entry) []string {
	ids := make([]string, len(menu))
	for i, e := range menu {
		ids[i] = e.ID
	}
	return ids
}

// Menu returns one seat's menu at a decision of job's Parent, as a fork with these specs would have it.
func Menu(ctx context.Context, job harness.Job, specs []record.Spec, seat, decision int) (menu []record.Entry, err error) {
	err = job.Positions(ctx, 1, specs, func(ctx context.Context, p *harness.Position) error {
		return p.At(ctx, decision, func() error {
			menu, err = menuOf(ctx, p, seat)
			return err
		})
	})
	return menu, err
}

func menuOf(ctx context.Context, p *harness.Position, seat int) ([]record.Entry, error) {
	turns, err := p.Turns(ctx)
	if err != nil {
		return nil, err
	}
	return turns[seat].Offer.Menu, nil
}

// Meet has each rival of a seat, in a fork of parent, repeat the pick that it made at the same time.
func Meet(runs []record.Run, parent []record.Bundle, seat int) {
	for i, run := range runs {
		if steps, at := parent[i].Steps, run.Fork.At; i != seat && at < len(steps) && steps[at].Plan != nil && !steps[at].Plan.Out {
			runs[i].Fork = &record.Fork{Parent: run.Fork.Parent, At: at, Pick: steps[at].Plan.IDs()}
		}
	}
}
