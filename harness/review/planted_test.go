package review_test

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"flag"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/ofb-project/ofb/baselines/expert"
	"github.com/ofb-project/ofb/harness"
	"github.com/ofb-project/ofb/harness/review"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks"
	"github.com/ofb-project/ofb/tasks/openfront"
	"github.com/ofb-project/ofb/tasks/openfront/gametest"
	"github.com/ofb-project/ofb/tasks/openfront/menu"
	"github.com/ofb-project/ofb/tasks/openfront/scenario"
)

const horizon = 18

var (
	seed        = flag.String("seed", "PLANTED1", "the game ID of the match with planted picks")
	plantedOnly = flag.Duration("planted-only", 0, "review only the planted decisions, for this long")
)

// blunder turns on the strongest rival within reach: with all that it can send, or by betraying it.
func blunder(q *tasks.Question) []string {
	var seen menu.Observation
	_ = json.Unmarshal(q.Observation, &seen)
	slices.SortStableFunc(seen.Opponents, func(a, b menu.Opponent) int { return cmp.Compare(b.Troops, a.Troops) })
	for _, rival := range seen.Opponents {
		for _, e := range q.Menu {
			switch {
			case e.Target != rival.ID:
			case strings.HasSuffix(e.ID, ":100") && q.Allows(e.ID, e.ID):
				return []string{e.ID, e.ID}
			case strings.HasPrefix(e.ID, "alliance:break") && rival.SharedBorder:
				return []string{e.ID, "hold:2"}
			}
		}
	}
	return nil
}

// expertsMatch plays one, but for the planted picks.
func expertsMatch(t *testing.T, job harness.Job, spec record.Spec, planted map[int][]string) (match record.Bundle) {
	job.Agent = tasks.AgentFunc(func(ctx context.Context, q *tasks.Question) (record.Attempt, error) {
		if pick := planted[q.Step]; pick != nil {
			return tasks.Pick{Action1: pick[0], Action2: pick[1]}.Attempt(), nil
		}
		return expert.New(0).Answer(ctx, q)
	})
	job.Hooks.AfterVerify = func(_ context.Context, _ tasks.Session, _ record.Run, step record.Step) error {
		match.Steps = append(match.Steps, step)
		return nil
	}
	var err error
	if match.Run, err = harness.Run(t.Context(), job, record.Run{Spec: spec}); err != nil {
		t.Fatal(err)
	}
	return match
}

// plant adds the first blunder from a decision on that is known to be bad: it costs
// from 3 to 20 points in each of two continuations that no review uses.
func plant(t *testing.T, job harness.Job, spec record.Spec, planted map[int][]string, from int) (at int) {
	steps := job.Parent[0].Steps
	spec.Limits.MaxDecisions = horizon
	err := job.Positions(t.Context(), 1, []record.Spec{spec}, func(ctx context.Context, p *harness.Position) (err error) {
		score := func(pick []string, variation uint64) float64 {
			runs, err := p.Fork(ctx, []record.Run{{Spec: spec, Fork: &record.Fork{At: at, Pick: pick}}}, func(job *harness.Job) { job.Agent = expert.New(variation) })
			if err != nil && !errors.Is(err, harness.ErrDecisions) {
				t.Error(err)
				return 0
			}
			return *runs[0].Score()
		}
		for at = from; at < len(steps) && err == nil; at++ {
			err = p.At(ctx, at, func() error {
				turns, err := p.Turns(ctx)
				if err != nil {
					return err
				}
				q, err := turns[0].Question(ctx)
				pick := blunder(q)
				for variation := uint64(100); variation < 102 && pick != nil; variation++ {
					if cost := score(steps[at].Plan.IDs(), variation) - score(pick, variation); cost < 3 || cost > 20 {
						pick = nil
					}
				}
				if pick != nil {
					planted[at] = pick
				}
				return err
			})
			if planted[at] != nil {
				return err
			}
		}
		return cmp.Or(err, errors.New("no blunder is left to plant"))
	})
	if err != nil {
		t.Fatalf("after %v: %v", planted, err)
	}
	return at
}

func TestPlantedPicksAreFound(t *testing.T) {
	gametest.Long(t)
	s := scenario.Defaults()
	s.Map, s.Size, s.Seed, s.Nations, s.Minutes = "Italia", "Compact", *seed, 8, 17
	spec := gametest.Spec(gametest.Real(t), s)
	job := harness.Job{Registry: harness.Registry{Tasks: []tasks.Kind{openfront.Kind}}, Browsers: new(harness.Pool)}
	defer job.Browsers.Close()
	planted := map[int][]string{}
	match := expertsMatch(t, job, spec, planted)
	for from := 5; len(planted) < 5; match = expertsMatch(t, job, spec, planted) {
		job.Parent = []record.Bundle{match}
		from = plant(t, job, spec, planted, from) + 4
	}
	var all []int
	for _, step := range match.Steps {
		if *plantedOnly == 0 || planted[step.Index] != nil {
			all = append(all, step.Index)
		}
	}

	job.Parent = []record.Bundle{match}
	r := review.Reviewer{
		Job: job, Specs: []record.Spec{spec}, Player: expert.New, Method: record.Reviewed{Horizon: horizon}, Jobs: runtime.GOMAXPROCS(0),
		Limit: cmp.Or(*plantedOnly, review.DefaultLimit), Keep: func(record.Reviewed, review.Progress) error { return nil },
	}
	began := time.Now()
	found, err := r.Run(t.Context(), all, nil)
	if err != nil {
		t.Fatal(err)
	}
	var hits, others record.Review
	for _, d := range found.Review {
		if planted[d.Decision] == nil {
			others = append(others, d)
			continue
		}
		hits = append(hits, d)
		t.Logf("planted at %d: %v loses %.1f with a spread of %.1f to %v; mistake %t", d.Decision, d.Picks[0].Pick, d.Loss, d.Spread, d.Best, d.Mistake)
	}
	t.Logf("%s; %d of %d decisions reviewed in %s over %d ticks", match.Run.Reason, len(found.Review), len(all), time.Since(began).Round(time.Second), found.Ticks)
	t.Logf("found %d of 5; of the %d others, %d are called mistakes, and their mean loss is %.2f", len(hits.Mistakes()), len(others), len(others.Mistakes()), others.MeanLoss())
	if len(hits.Mistakes()) < 4 || 5*len(others.Mistakes()) > len(others) {
		t.Fail()
	}
}
