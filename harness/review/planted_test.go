package review_test

import (
	"cmp"
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/ofb-project/ofb/baselines/expert"
	"github.com/ofb-project/ofb/browser"
	"github.com/ofb-project/ofb/harness"
	"github.com/ofb-project/ofb/harness/review"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks"
	"github.com/ofb-project/ofb/tasks/openfront"
	"github.com/ofb-project/ofb/tasks/openfront/archive"
	"github.com/ofb-project/ofb/tasks/openfront/gametest"
	"github.com/ofb-project/ofb/tasks/openfront/menu"
	"github.com/ofb-project/ofb/tasks/openfront/scenario"
)

const horizon = 12

var (
	seed  = flag.Int("seed", 2, "the first seed on which to plant picks; the next is tried if five do not fit")
	limit = flag.Duration("limit", review.DefaultLimit, "the time for its review")
)

// blunders call off an attack, or else do nothing; and turn on the strongest rival within reach, with all that can be sent or by betrayal.
func blunders(q *tasks.Question) [][]string {
	picks := [][]string{{"hold:1", "hold:2"}}
	if i := slices.IndexFunc(q.Menu, func(e record.Entry) bool { return e.Category == "retreat" }); i >= 0 {
		picks[0][0] = q.Menu[i].ID
	}
	var seen menu.Observation
	_ = json.Unmarshal(q.Observation, &seen)
	slices.SortStableFunc(seen.Opponents, func(a, b menu.Opponent) int { return cmp.Compare(b.Troops, a.Troops) })
	for _, rival := range seen.Opponents {
		for _, e := range q.Menu {
			switch {
			case e.Target != rival.ID:
			case strings.HasSuffix(e.ID, ":100") && q.Allows(e.ID, e.ID):
				picks = append(picks, []string{e.ID, e.ID})
			case strings.HasPrefix(e.ID, "alliance:break") && rival.SharedBorder:
				picks = append(picks, []string{e.ID, "hold:2"})
			}
		}
	}
	return picks[:min(len(picks), 3)]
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

// badPick returns a blunder that is known to be bad: it costs from 3 to 25 points in each of four continuations that no review uses.
func badPick(ctx context.Context, p *harness.Position, spec record.Spec, step record.Step) ([]string, error) {
	turns, err := p.Turns(ctx)
	if err != nil {
		return nil, err
	}
	q, err := turns[0].Question(ctx)
	score := func(pick []string, variation int) float64 {
		run, playErr := review.Playout{Specs: []record.Spec{spec}, Player: expert.New}.Play(ctx, p, step.Index, pick, uint64(100+variation), horizon)
		err = cmp.Or(err, playErr)
		return *cmp.Or(run.Score(), new(0.0))
	}
	var own []float64
	for _, bad := range blunders(q) {
		for variation := 0; err == nil; variation++ {
			if variation == 4 {
				return bad, nil
			} else if variation == len(own) {
				own = append(own, score(step.Plan.IDs(), variation))
			}
			if cost := own[variation] - score(bad, variation); cost < 3 || cost > 25 {
				break
			}
		}
	}
	return nil, err
}

// firstBadPick looks for one from a decision on.
func firstBadPick(t *testing.T, job harness.Job, spec record.Spec, from int) (at int, pick []string) {
	err := job.Positions(t.Context(), 1, []record.Spec{spec}, func(ctx context.Context, p *harness.Position) error {
		for _, step := range job.Parent[0].Steps[min(from, len(job.Parent[0].Steps)):] {
			err := p.At(ctx, step.Index, func() (err error) {
				pick, err = badPick(ctx, p, spec, step)
				return err
			})
			if at = step.Index; err != nil || pick != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		t.Fatalf("from decision %d: %v", from, err)
	}
	return at, pick
}

func bareTick(t *testing.T, job harness.Job, spec record.Spec, match record.Bundle) (took time.Duration) {
	game, err := archive.GameOf(match)
	task, taskErr := openfront.New(t.Context(), spec)
	if err := cmp.Or(err, taskErr); err != nil {
		t.Fatal(err)
	}
	defer task.Close()
	if err := job.Browsers.Use(t.Context(), func(b *browser.Browser) (err error) {
		took, err = task.Race(t.Context(), b, game.Turns, game.Info.NumTurns)
		return err
	}); err != nil {
		t.Fatal(err)
	}
	return took / time.Duration(game.Info.NumTurns)
}

// plant returns expert's match with as many bad picks as fit, up to five.
func plant(t *testing.T, job harness.Job, spec record.Spec) (match record.Bundle, planted map[int][]string) {
	planted = map[int][]string{}
	for from := 1; ; {
		if match = expertsMatch(t, job, spec, planted); len(planted) == 5 {
			return match, planted
		}
		job.Parent = []record.Bundle{match}
		at, pick := firstBadPick(t, job, spec, from)
		if pick == nil {
			return match, planted
		}
		planted[at], from = pick, at+1
		t.Logf("planted %v at %d", pick, at)
	}
}

func TestPlantedPicksAreFound(t *testing.T) {
	gametest.Long(t)
	job := harness.Job{Registry: harness.Registry{Tasks: []tasks.Kind{openfront.Kind}}, Browsers: new(harness.Pool)}
	defer job.Browsers.Close()
	var spec record.Spec
	var match record.Bundle
	var planted map[int][]string
	for n := *seed; len(planted) < 5; n++ {
		s := scenario.Defaults()
		s.Map, s.Size, s.Seed, s.Nations, s.Minutes, s.Room = "Bosphorus Straits", "Compact", fmt.Sprintf("PLANTED%d", n), 6, 10, 1
		spec = gametest.Spec(gametest.Real(t), s)
		match, planted = plant(t, job, spec)
		t.Logf("%s has %d decisions, and room for %v", s.Seed, len(match.Steps), planted)
	}
	var all []int
	for _, step := range match.Steps {
		all = append(all, step.Index)
	}

	job.Parent = []record.Bundle{match}
	r := review.Reviewer{
		Job: job, Playout: review.Playout{Specs: []record.Spec{spec}, Player: expert.New}, Method: record.Reviewed{Horizon: horizon}, Jobs: runtime.GOMAXPROCS(0),
		Limit: *limit, Keep: func(record.Reviewed, review.Progress) error { return nil },
	}
	began := time.Now()
	found, err := r.Run(t.Context(), all, nil)
	if err != nil {
		t.Fatal(err)
	}
	took := time.Since(began)
	var hits, others record.Review
	for _, d := range found.Review {
		if planted[d.Decision] == nil {
			if others = append(others, d); d.Mistake {
				t.Logf("expert at %d: %v loses %.1f with a spread of %.1f to %v", d.Decision, d.Picks[0].Pick, d.Loss, d.Spread, d.Best)
			}
			continue
		}
		hits = append(hits, d)
		t.Logf("planted at %d: %v loses %.1f with a spread of %.1f to %v; mistake %t", d.Decision, d.Picks[0].Pick, d.Loss, d.Spread, d.Best, d.Mistake)
	}
	t.Logf("%s; %d of %d decisions reviewed in %s over %d ticks", match.Run.Reason, len(found.Review), len(all), took.Round(time.Second), found.Ticks)
	t.Logf("on each core it took %.2f times as long as the bare engine does for so many ticks of the match", took.Seconds()*float64(r.Jobs)/float64(found.Ticks)/bareTick(t, job, spec, match).Seconds())
	t.Logf("found %d of 5; of the %d others, %d are called mistakes, and their mean loss is %.2f", len(hits.Mistakes()), len(others), len(others.Mistakes()), others.MeanLoss())
	unfounded := unfounded(t, job, r.Playout, others.Mistakes())
	t.Logf("in %d of those, the better pick is not ahead on five other continuations", unfounded)
	if len(hits.Mistakes()) < 4 || 10*len(others.Mistakes()) > len(others) || 20*unfounded > len(others) {
		t.Fail()
	}
}

// unfounded counts the mistakes whose better pick has no mean lead on continuations that the review did not use. Expert does err.
func unfounded(t *testing.T, job harness.Job, playout review.Playout, mistakes record.Review) (n int) {
	slices.SortFunc(mistakes, func(a, b record.Reviewed) int { return a.Decision - b.Decision })
	err := job.Positions(t.Context(), 1, playout.Specs, func(ctx context.Context, p *harness.Position) (err error) {
		for _, d := range mistakes {
			lead := 0.0
			err = cmp.Or(err, p.At(ctx, d.Decision, func() error {
				for variation := uint64(200); variation < 205; variation++ {
					better, betterErr := playout.Play(ctx, p, d.Decision, d.Best, variation, horizon)
					own, err := playout.Play(ctx, p, d.Decision, d.Picks[0].Pick, variation, horizon)
					if err := cmp.Or(betterErr, err); err != nil {
						return err
					}
					lead += (*better.Score() - *own.Score()) / 5
				}
				return nil
			}))
			if t.Logf("at %d the lead is %.1f", d.Decision, lead); lead <= 0 {
				n++
			}
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return n
}
