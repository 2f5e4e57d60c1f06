// Package baselines holds what a model in the harness is compared with: the
// scripted controls here, and the screenshot-only player below.
package baselines

import (
	"context"
	"hash/fnv"
	"math/rand/v2"

	"github.com/ofb-project/ofb/guard"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks"
	"github.com/ofb-project/ofb/tasks/openfront/action"
)

// script is an agent that is a function of the question alone, so a resumed run plays on alike.
type script func(*tasks.Question) (tasks.Pick, error)

func (s script) Answer(_ context.Context, q *tasks.Question) (record.Attempt, error) {
	pick, err := s(q)
	return pick.Attempt(), err
}

// Control returns greedy, hold, or random as seeded by seed.
func Control(name, seed string) (tasks.Agent, bool) {
	agent, ok := map[string]script{"greedy": greedy, "hold": hold, "random": random(seed)}[name]
	return agent, ok
}

func hold(*tasks.Question) (tasks.Pick, error) {
	return tasks.Pick{Strategy: "Hold.", Action1: action.Hold1, Action2: action.Hold2}, nil
}

// draws returns the random numbers for each question under a seed. Each seat has its own.
func draws(seed string) func(*tasks.Question) *rand.Rand {
	hash := fnv.New64a()
	_, _ = hash.Write([]byte(seed))
	return func(q *tasks.Question) *rand.Rand {
		return rand.New(rand.NewPCG(hash.Sum64(), uint64(q.Seat)<<32+uint64(q.Step)))
	}
}

// random picks uniformly among the legal pairs.
func random(seed string) script {
	drawFor := draws(seed)
	return func(q *tasks.Question) (tasks.Pick, error) {
		draw := drawFor(q)
		firsts, seconds := guard.InSlot(q.Menu, 1), guard.InSlot(q.Menu, 2)
		for {
			first, second := firsts[draw.IntN(len(firsts))], seconds[draw.IntN(len(seconds))]
			if q.Allows(first, second) {
				return tasks.Pick{Strategy: "A legal pair at random.", Action1: first, Action2: second}, nil
			}
		}
	}
}

// Replay picks what a stored run picked at each decision, and holds once that run has no more.
func Replay(steps []record.Step) tasks.Agent {
	return script(func(q *tasks.Question) (tasks.Pick, error) {
		if q.Step >= len(steps) || steps[q.Step].Plan == nil {
			return hold(q)
		}
		plan := steps[q.Step].Plan
		if len(plan.Actions) != 2 || !q.Allows(plan.Actions[0].ID, plan.Actions[1].ID) {
			return tasks.Pick{}, record.Errorf(record.ErrRejected, "the replayed run's pick is not a legal pair here; `ofb verify` names the first difference")
		}
		return tasks.Pick{Strategy: plan.Claim, Action1: plan.Actions[0].ID, Action2: plan.Actions[1].ID}, nil
	})
}
