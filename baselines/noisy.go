package baselines

import (
	"context"
	"fmt"
	"strconv"

	"github.com/ofb-project/ofb/baselines/expert"
	"github.com/ofb-project/ofb/harness"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks"
)

// noisyKind is expert with a known share of random picks: agents whose true order is known, to test a benchmark with.
var noisyKind = FromMenus(harness.AgentKind{
	Name: "noisy:PERCENT", Scripted: true, Protocol: record.Protocol{"expert": expert.Version, "noisy": 1},
	New: func(_ context.Context, spec record.Spec, _ tasks.Kind) (tasks.Agent, error) {
		percent, err := strconv.Atoi(spec.Agent.Arg())
		if err != nil || percent < 0 || percent > 100 {
			return nil, record.BadInput("noisy takes the percentage of its picks that are random, such as noisy:10, not %.40q", spec.Agent.Arg())
		}
		return Noisy(percent, seedOf(spec)), nil
	},
})

// Noisy returns expert, with a random pair at some of its decisions. Agents of different percentages share no draws.
func Noisy(percent int, seed string) tasks.Agent {
	seed = fmt.Sprint(seed, "/", percent)
	when, erring, best := draws(seed+"/when"), random(seed), expert.New(0)
	return tasks.AgentFunc(func(ctx context.Context, q *tasks.Question) (record.Attempt, error) {
		if when(q).IntN(100) < percent {
			return erring.Answer(ctx, q)
		}
		return best.Answer(ctx, q)
	})
}
