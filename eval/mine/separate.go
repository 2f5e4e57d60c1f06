package mine

import (
	"cmp"
	"context"
	"math/rand/v2"
	"slices"

	"github.com/ofb-project/ofb/baselines/expert"
	"github.com/ofb-project/ofb/harness"
	"github.com/ofb-project/ofb/harness/review"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks/openfront/action"
	"github.com/ofb-project/ofb/tasks/openfront/position"
)

const (
	// menuSize is the most entries that a position has. Each costs six continuations to value.
	menuSize = 8
	// leastLead is what the good pick needs over the bad one on the first continuation, to get any other.
	leastLead = 2.5
)

// shortMenu takes the hold, the expert's pick, and distinct entries at random with the categories in turn. They keep the menu's order.
// Embargoes are left out: nearly all end exactly as a hold does.
func shortMenu(ctx context.Context, p position.Position, entries []record.Entry) ([]record.Entry, error) {
	entries = slices.DeleteFunc(entries, func(e record.Entry) bool { return e.ID == action.Hold2 || action.Kind(e.ID) == "embargo" })
	advised, err := review.Advice(ctx, expert.New(0), position.Ask(p.Observation, entries))
	if err != nil {
		return nil, err
	}
	shuffled := slices.Clone(entries)
	rand.New(rand.NewPCG(uint64(len(p.Picks)), uint64(len(p.Observation)))).Shuffle(len(shuffled), func(i, j int) { shuffled[i], shuffled[j] = shuffled[j], shuffled[i] })
	place := func(e record.Entry) int {
		return slices.IndexFunc(entries, func(first record.Entry) bool { return first.Category == e.Category })
	}
	slices.SortStableFunc(shuffled, func(a, b record.Entry) int { return place(a) - place(b) })
	ids := slices.Compact([]string{action.Hold1, advised[0]})
	for _, e := range review.Distinct(shuffled) {
		if len(ids) < menuSize && !review.Alike(e.ID, advised[0]) {
			ids = append(ids, e.ID)
		}
	}
	return slices.DeleteFunc(entries, func(e record.Entry) bool { return !slices.Contains(ids, e.ID) }), nil
}

// advised is the place of the expert's pick in a position's menu.
func advised(ctx context.Context, p position.Position) int {
	pick, _ := review.Advice(ctx, expert.New(0), position.Ask(p.Observation, p.Menu)) // the observation has been read
	return max(0, slices.IndexFunc(p.Menu, func(e record.Entry) bool { return e.ID == pick[0] }))
}

// missed reports whether the expert's pick is nearer to a random one than to the best.
func missed(ctx context.Context, p position.Position) bool {
	return p.Metrics(advised(ctx, p))[record.Score] < 50
}

// separate fills in a position's scores, unless it finds that its picks do not stay apart. The first continuation names
// a good pick and a bad one. On all others the good one must then beat the bad one as a review's better pick beats a mistake.
// If the expert is to be right, the good pick is the expert's, and most decisions are given up after two plays.
func (v valuer) separate(ctx context.Context, at *harness.Position, p *position.Position, expertRight bool, wanted func(kind string) bool) (bool, error) {
	p.Scores = make([][]float64, len(p.Menu))
	playOn := func(continuations int, entries ...int) error {
		for _, entry := range entries {
			for len(p.Scores[entry]) < continuations {
				score, err := v.score(ctx, at, len(p.Picks), p.Menu[entry], len(p.Scores[entry]))
				if err != nil {
					return err
				}
				p.Scores[entry] = append(p.Scores[entry], score)
			}
		}
		return nil
	}
	own := advised(ctx, *p)
	if expertRight && own > 0 {
		if err := playOn(1, 0, own); err != nil || p.Scores[own][0]-p.Scores[0][0] < record.LeastMistake {
			return false, err
		}
	}
	var order []int
	for entry := range p.Menu {
		order = append(order, entry)
	}
	if err := playOn(1, order...); err != nil {
		return false, err
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(p.Scores[b][0], p.Scores[a][0]) })
	// The bad one is not the worst, so that a lone blunder makes no position.
	good, bad := order[0], order[max(1, len(order)-2)%len(order)]
	if expertRight {
		good = own
	}
	if slices.Index(order, good) > 1 || p.Scores[good][0]-p.Scores[bad][0] < leastLead || !wanted(position.KindOf(p.Menu[good].ID)) {
		return false, nil
	}
	for n := 2; n <= record.Continuations; n++ {
		if err := playOn(n, good, bad); err != nil || p.Scores[good][n-1] <= p.Scores[bad][n-1] {
			return false, err
		}
	}
	if !p.Beats(good, bad) {
		return false, nil
	}
	err := playOn(record.Continuations, order...)
	return err == nil && p.Check() == nil, err
}
