package mine

import (
	"context"
	"encoding/json"
	"reflect"
	"slices"
	"sync/atomic"

	"github.com/ofb-project/ofb/harness"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks"
	"github.com/ofb-project/ofb/tasks/openfront/action"
	"github.com/ofb-project/ofb/tasks/openfront/position"
)

// Rebuild plays a position's match up to it, and every continuation of every entry. It returns a record.ErrRejected
// for the first difference, and a tasks.ErrNotReplayable if this ofb or this game is not the one that valued it.
func (m Miner) Rebuild(ctx context.Context, p position.Position) error {
	decision := len(p.Picks)
	differs := func(format string, args ...any) error { return record.Errorf(record.ErrRejected, format, args...) }
	v, err := replay(ctx, m.Job, m.machine(p.Game), p.Scenario, append(slices.Clip(p.Picks), []string{action.Hold1, action.Hold2}))
	if v.setup.Game != "" && (v.setup.Engine != p.Engine || v.method.Expert != p.Expert || v.method.Rules != p.Rules) {
		return tasks.NotReplayable("it was valued on another engine, or under other rules or another expert")
	}
	if err != nil {
		return err
	}
	observation, entries := v.offer(decision)
	var was, now any
	_, _ = json.Unmarshal(p.Observation, &was), json.Unmarshal(observation, &now) // both have been read
	switch {
	case v.setup.Game != p.Game || v.method.Horizon != p.Horizon:
		return differs("its game or its horizon is not that of its match")
	case v.hashes[decision] != p.Hash:
		return differs("its picks lead to the hash %.0f, not %.0f", v.hashes[decision], p.Hash)
	case !reflect.DeepEqual(was, now):
		return differs("its observation is not the game's")
	}
	for _, e := range p.Menu {
		if !slices.ContainsFunc(entries, func(offered record.Entry) bool { return reflect.DeepEqual(offered, e) }) {
			return differs("the entry %.80q is not the game's", e.ID)
		}
	}
	var taken atomic.Int64
	return v.job.Positions(ctx, m.Jobs, v.Specs, func(ctx context.Context, at *harness.Position) error {
		for entry := int(taken.Add(1)) - 1; entry < len(p.Menu); entry = int(taken.Add(1)) - 1 {
			scores := make([]float64, record.Continuations)
			err := at.At(ctx, decision, func() (err error) {
				for i := 0; i < len(scores) && err == nil; i++ {
					scores[i], err = v.score(ctx, at, decision, p.Menu[entry], i)
				}
				return err
			})
			if err != nil {
				return err
			}
			if !slices.Equal(scores, p.Scores[entry]) {
				return differs("%s leads to the scores %v, not %v", p.Menu[entry].ID, scores, p.Scores[entry])
			}
		}
		return nil
	})
}
