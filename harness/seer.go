package harness

import (
	"context"

	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks"
)

// Seer is an agent that tries out the future of its own match before it answers. It plays alone.
type Seer interface {
	tasks.Agent
	// Foresee takes the place of Answer. p is a second copy of the match, at the question's decision, and spec is for its forks.
	Foresee(ctx context.Context, p *Position, spec record.Spec, q *tasks.Question) (record.Attempt, error)
}

// playForeseeing plays a match beside the copy that its Seer needs, which nobody sees and nothing stores.
func (m *match) playForeseeing(ctx context.Context, seer Seer) error {
	run := m.ws[0].Run
	if len(m.ws) > 1 {
		return record.BadInput("%s sees the future, so it takes no seat in a shared match", run.Spec.Agent)
	}
	spec := run.Spec
	spec.View, spec.Limits = false, record.Limits{}
	job := Job{Registry: m.Registry, Browsers: m.Browsers, Parent: m.ws.Bundles(), Hooks: Hooks{Notify: m.notify}}
	if pool := m.Browsers; pool != nil && pool.Options.Headed {
		job.Browsers = &Pool{Options: pool.Options}
		job.Browsers.Options.Headed, job.Browsers.Options.WindowClosed = false, nil
		defer job.Browsers.Close()
	}
	return job.Positions(ctx, 1, []record.Spec{spec}, func(ctx context.Context, p *Position) error {
		m.players[0].agent = tasks.AgentFunc(func(ctx context.Context, q *tasks.Question) (attempt record.Attempt, err error) {
			p.job.Parent = m.ws.Bundles()
			err = p.At(ctx, q.Step, func() (err error) {
				attempt, err = seer.Foresee(ctx, p, spec, q)
				return err
			})
			return attempt, err
		})
		return m.playThroughCrashes(ctx)
	})
}
