// Package mine finds the decisions of played matches at which the pick matters, and values
// them as positions. With the game it also rebuilds a position, to verify it.
package mine

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/ofb-project/ofb/harness"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks/openfront"
	"github.com/ofb-project/ofb/tasks/openfront/position"
	"github.com/ofb-project/ofb/tasks/openfront/scenario"
)

const (
	// triesPerPhase is how many decisions are tried in each third of a match, which gives one position at most.
	triesPerPhase = 4
	// kindShare is the most of a set that one kind of best move may take, so that no habit scores well.
	kindShare = 0.3
	// missedShare is the most of a set that the expert may get wrong. It makes its own pick a decision late if it must, so
	// left alone a set is all picks that it would never make. Some of those win by luck that no observation shows.
	missedShare = 0.4
)

// Miner needs its Job's Registry and Browsers.
type Miner struct {
	Job harness.Job
	// Machine names the real game. A practice match needs none.
	Machine record.Machine
	Jobs    int
}

func (m Miner) machine(game string) record.Machine {
	if m.Machine.View = false; game == record.Practice {
		m.Machine.Where = ""
	}
	return m.Machine
}

// Minable says why no position can come from a run, or returns nil.
func Minable(run record.Run) error {
	if run.Spec.Task != openfront.Name || run.Spec.Mode != record.HarnessMode || run.Seat != nil {
		return record.BadInput("positions come from matches that one agent played from menus, and run %s is none", run.ID)
	}
	return nil
}

// Order is what to mine.
type Order struct {
	// Set is added to until it has Count positions.
	Set   position.Set
	Count int
	// Runs are Minable. Read returns one with its steps.
	Runs []string
	Read func(id string) (record.Bundle, error)
	// Keep is called after each decision that was tried, one call at a time, and after each run.
	Keep func(set position.Set, tried int) error
}

// mining is an Order under way.
type mining struct {
	Miner
	mu sync.Mutex
	Order
	// tried counts the decisions, in all under "" and by family.
	tried map[string]int
}

// Mine goes through the runs that the set has not had. A run that does not replay is passed over, with a notice.
func (m Miner) Mine(ctx context.Context, order Order) (position.Set, error) {
	g := &mining{Miner: m, Order: order, tried: map[string]int{}}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(m.Jobs)
	for _, id := range order.Runs {
		group.Go(func() error {
			if slices.Contains(order.Set.Mined, id) || g.full() || ctx.Err() != nil {
				return ctx.Err()
			}
			err := g.run(ctx, id)
			if errors.Is(err, record.ErrRejected) {
				m.Job.Hooks.Notify(fmt.Sprintf("run %s is passed over: %v", id, err))
			} else if err != nil || g.full() {
				return err
			}
			return g.keep(func() { g.Set.Mined = append(g.Set.Mined, id) })
		})
	}
	err := group.Wait()
	return g.Set, err
}

func (g *mining) keep(change func()) error {
	g.mu.Lock()
	defer g.mu.Unlock()
	change()
	return g.Keep(g.Set, g.tried[""])
}

// count counts the positions kept so far that are of some sort.
func (g *mining) count(is func(position.Position) bool) (n int) {
	g.mu.Lock()
	defer g.mu.Unlock()
	for _, p := range g.Set.Positions {
		if is(p) {
			n++
		}
	}
	return n
}

func (g *mining) full() bool { return g.count(func(position.Position) bool { return true }) >= g.Count }

func (g *mining) wants(kind string) bool {
	return float64(g.count(func(p position.Position) bool { return p.Kind() == kind })) < kindShare*float64(g.Count)
}

// run mines one match.
func (g *mining) run(ctx context.Context, id string) error {
	b, err := g.Read(id)
	if err != nil {
		return err
	}
	s, err := scenario.Of(b.Run.Spec)
	steps := b.Verified()
	if err != nil || len(steps) == 0 {
		return err
	}
	var picks [][]string
	for _, step := range steps {
		picks = append(picks, step.Plan.IDs())
	}
	s.Player = scenario.Defaults().Player
	v, err := replay(ctx, g.Job, g.machine(b.Run.Setup.Game), s, picks)
	if err != nil {
		return err
	}
	return v.job.Positions(ctx, 1, v.Specs, func(ctx context.Context, at *harness.Position) error {
		const parts = 3 * triesPerPhase
		for part := range parts {
			// The first decision is left out, where every match asks the same.
			decision := g.neediest(v, max(1, (part*s.Decisions()+parts-1)/parts), min(len(steps), ((part+1)*s.Decisions()+parts-1)/parts))
			if decision == 0 || g.full() {
				continue
			}
			p := position.Position{
				Game: v.setup.Game, Engine: v.setup.Engine, Scenario: s, Picks: picks[:decision], Hash: v.hashes[decision],
				Expert: v.method.Expert, Rules: v.method.Rules, Horizon: v.method.Horizon,
			}
			if g.count(func(kept position.Position) bool { return kept.Match() == p.Match() && kept.Phase() == p.Phase() }) > 0 {
				continue
			}
			if err := g.try(ctx, v, at, p); err != nil {
				return fmt.Errorf("run %s, decision %d: %w", id, decision, err)
			}
		}
		return nil
	})
}

// neediest returns the decision of a range whose families have been tried least, the nearest to its middle on a tie, or 0.
func (g *mining) neediest(v valuer, from, to int) (best int) {
	g.mu.Lock()
	defer g.mu.Unlock()
	most := -1.0
	for decision := from; decision < to; decision++ {
		need := -1e-6 * float64(max(2*decision-from-to, from+to-2*decision))
		for _, family := range position.Families(v.offer(decision)) {
			need += 1 / float64((1+g.tried[family])*(1+g.tried[family]))
		}
		if need > most && !v.lost(decision) {
			best, most = decision, need
		}
	}
	return best
}

// try values a decision, and keeps it if its picks stay apart.
func (g *mining) try(ctx context.Context, v valuer, at *harness.Position, p position.Position) (err error) {
	var entries []record.Entry
	p.Observation, entries = v.offer(len(p.Picks))
	if p.Menu, err = shortMenu(ctx, p, entries); err != nil {
		return err
	}
	var apart bool
	expertRight := float64(g.count(func(kept position.Position) bool { return missed(ctx, kept) })) >= missedShare*float64(g.Count)
	if err := at.At(ctx, len(p.Picks), func() (err error) {
		apart, err = v.separate(ctx, at, &p, expertRight, g.wants)
		return err
	}); err != nil {
		return err
	}
	apart = apart && g.wants(p.Kind()) && (!expertRight || !missed(ctx, p))
	return g.keep(func() {
		for _, family := range append(position.Families(p.Observation, p.Menu), "") {
			g.tried[family]++
		}
		if apart && len(g.Set.Positions) < g.Count && !slices.ContainsFunc(g.Set.Positions, func(kept position.Position) bool { return kept.Name() == p.Name() }) {
			g.Set.Positions = append(g.Set.Positions, p)
		}
	})
}
