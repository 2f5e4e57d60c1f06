package main

import (
	"context"
	"encoding/json"
	"sync"

	"github.com/ofb-project/ofb/agents/model"
	"github.com/ofb-project/ofb/eval"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks/openfront/scenario"
)

// models holds one command's keys and clients.
type models struct {
	keys    model.Keys
	mu      sync.Mutex
	checked map[string]*model.Client
}

func needsOf(spec record.Spec) model.Needs {
	tools := spec.Task == taskHackerNews
	return model.Needs{Schema: !tools, Tools: tools, Images: spec.Mode == modeVisual}
}

// newClient returns spec's model with its key. It contacts no one.
func (a *app) newClient(spec record.Spec) (*model.Client, error) {
	return a.models.keys.Open(*spec.Model, needsOf(spec))
}

// checkedClient is newClient, after the checks that cost nothing. Runs of one model share it, and what it learns.
func (a *app) checkedClient(ctx context.Context, spec record.Spec) (*model.Client, error) {
	key, _ := json.Marshal([]any{spec.Model, needsOf(spec)}) // records always marshal
	a.models.mu.Lock()
	defer a.models.mu.Unlock()
	if client := a.models.checked[string(key)]; client != nil {
		return client, nil
	}
	client, err := a.newClient(spec)
	if err == nil {
		err = client.Check(ctx)
	}
	if err == nil {
		a.models.checked[string(key)] = client
	}
	return client, err
}

// needsPrice keeps a hosted model whose price is unknown from being called under a cap that could not bind.
func needsPrice(client *model.Client, capUSD float64) error {
	if client == nil || capUSD == 0 || !client.Unbounded() {
		return nil
	}
	return record.Errorf(record.ErrInput, "the price of %s is not known, so no cap could hold: give it with --input-price and --output-price "+
		"when you start a run (0 if it is free), or pass --max-cost 0", client.Model().Name)
}

// checkPrice is needsPrice for one run.
func (a *app) checkPrice(spec record.Spec) error {
	if spec.Model == nil {
		return nil
	}
	client, err := a.newClient(spec)
	if err != nil {
		return err
	}
	return needsPrice(client, spec.Limits.MaxCostUSD)
}

// likely estimates what a run's model takes in all, from its prices and from how far the run has come.
func (a *app) likely(ctx context.Context, run record.Run) (e eval.Estimate) {
	spec, so := run.Spec, run.Totals
	var pricing eval.Pricing
	if spec.Model != nil {
		client, err := a.checkedClient(ctx, spec)
		if err != nil {
			return e // playing reports it
		}
		pricing = client
	}
	decisions := requestCalls
	if match, err := scenario.Of(spec); err == nil {
		decisions = match.Decisions() - run.Inherited()
	}
	so.Decisions -= run.Inherited()
	return eval.Likely(spec, decisions, pricing).After(so)
}

// requestCalls is about how many model calls an upvote takes.
const requestCalls = 6
