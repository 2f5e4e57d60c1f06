package probe

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/ofb-project/ofb/agents/model"
	"github.com/ofb-project/ofb/baselines/screen"
	"github.com/ofb-project/ofb/guard"
	"github.com/ofb-project/ofb/harness"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks"
)

// Survey plans a probe of each provider that spec's model lists, with commas or as "all", on so many
// decisions of spec's match. In visual mode the providers must also point at pictures.
func Survey(ctx context.Context, job harness.Job, keys *model.Keys, spec record.Spec, decisions int) (probes []*Probe, err error) {
	if decisions < 1 || decisions > maxDecisions {
		return nil, record.BadInput("--decisions must be between 1 and %d", maxDecisions)
	}
	var targets []screen.Target
	if spec.Mode == record.VisualMode {
		display, err := screen.NewDisplay(spec)
		if err == nil {
			targets, err = display.Targets()
		}
		if err != nil {
			return nil, err
		}
	}
	clients, err := clientsOf(ctx, job.Registry, keys, spec)
	if err != nil {
		return nil, err
	}
	prompts, err := promptsOf(ctx, job, spec, decisions)
	for i := 0; i < len(clients) && err == nil; i++ {
		var p *Probe
		p, err = New(clients[i], prompts)
		for _, t := range targets {
			p.trials = append(p.trials, trial{kind: target, prompt: t.Prompt, grid: t.Grid})
		}
		probes = append(probes, p)
	}
	return probes, err
}

func clientsOf(ctx context.Context, r harness.Registry, keys *model.Keys, spec record.Spec) (clients []*model.Client, err error) {
	providers := strings.FieldsFunc(spec.Model.Provider, func(r rune) bool { return r == ',' || r == ' ' })
	if spec.Model.Provider == "all" {
		task, _ := r.Task(spec) // NewAgent reports it
		client, err := keys.Open(*spec.Model, model.NeedsOf(task, spec.Memory))
		if err != nil {
			return nil, err
		}
		routes, err := client.Routes(ctx)
		if err != nil {
			return nil, err
		}
		providers = nil
		for _, route := range model.Fitting(routes) {
			providers = append(providers, route.Slug)
		}
	}
	if len(providers) == 0 {
		providers = []string{""} // for Check to refuse, with the choices
	}
	for _, provider := range slices.Compact(slices.Sorted(slices.Values(providers))) {
		spec.Model = new(*spec.Model)
		spec.Model.Provider = provider
		if err := r.CheckCap(spec, spec.Limits.MaxCostUSD); err != nil {
			return nil, err
		}
		agent, err := r.NewAgent(ctx, spec)
		if err != nil {
			return nil, err
		}
		clients = append(clients, agent.(*model.Client))
	}
	return clients, nil
}

// promptsOf lets greedy play the match, and returns the middle prompt of each of n equal stretches.
func promptsOf(ctx context.Context, job harness.Job, spec record.Spec, n int) ([]record.Prompt, error) {
	spec.Mode, spec.Agent, spec.Model = record.HarnessMode, "greedy", nil
	greedy, err := job.Registry.NewAgent(ctx, spec)
	if err != nil {
		return nil, err
	}
	var all []record.Prompt
	job.Agent = tasks.AgentFunc(func(ctx context.Context, q *tasks.Question) (record.Attempt, error) {
		all = append(all, q.Prompt)
		return greedy.Answer(ctx, q)
	})
	_, err = harness.Run(ctx, job, record.Run{Spec: spec})
	picked := make([]record.Prompt, min(n, len(all)))
	for i := range picked {
		picked[i] = all[(2*i+1)*len(all)/(2*len(picked))]
	}
	return picked, err
}

// RunAll runs all probes at once, so that they meet the same load. It returns the first error.
func RunAll(ctx context.Context, probes []*Probe, budget *guard.Budget) ([]Report, error) {
	reports, errs := make([]Report, len(probes)), make([]error, len(probes))
	var running sync.WaitGroup
	for i, each := range probes {
		running.Go(func() { reports[i], errs[i] = each.Run(ctx, budget) })
	}
	running.Wait()
	return reports, cmp.Or(errs...)
}
