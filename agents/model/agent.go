package model

import (
	"cmp"
	"context"
	"encoding/json"
	"sync"

	"github.com/ofb-project/ofb/harness"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks"
	"github.com/ofb-project/ofb/tasks/memory"
	"github.com/ofb-project/ofb/verify"
)

// Answer makes a Client an agent, which sees only the question's prompt.
func (c *Client) Answer(ctx context.Context, q *tasks.Question) (record.Attempt, error) {
	call, err := c.Prepare(q.Prompt, 0)
	if err == nil {
		err = q.Reserve(call.Worst)
	}
	if err != nil {
		return record.Attempt{}, err
	}
	return call.Send(ctx)
}

// NeedsOf is what a task asks of a model under a kind of memory.
func NeedsOf(task tasks.Kind, memoryKind string) Needs {
	return Needs{Schema: !task.Tools, Tools: task.Tools, Images: task.Images, History: memoryKind == memory.History}
}

// Kind registers models. Runs of one model share a checked Client, and what it learns.
// What a Spec leaves open comes from OFB_MODEL, OFB_BASE_URL and OFB_PROVIDER.
func Kind(keys *Keys) harness.AgentKind {
	var mu sync.Mutex
	checked := map[string]*Client{}
	return harness.AgentKind{
		Name: record.ModelAgent, Protocol: Protocol(), Prepare: keys.prepare, CheckCap: keys.checkCap,
		New: func(ctx context.Context, spec record.Spec, task tasks.Kind) (_ tasks.Agent, err error) {
			key, _ := json.Marshal([]any{spec.Model, NeedsOf(task, spec.Memory)}) // records always marshal
			mu.Lock()
			defer mu.Unlock()
			client := checked[string(key)]
			if client == nil {
				if client, err = keys.Open(*spec.Model, NeedsOf(task, spec.Memory)); err != nil {
					return nil, err
				}
				check := client.Check
				if keys.Remote {
					check = client.Pin
				}
				if err := check(ctx); err != nil {
					return nil, err
				}
			}
			checked[string(key)] = client
			return client, nil
		},
		Audit: func(spec record.Spec) verify.Auditor {
			return func(q *tasks.Question, a record.Attempt) error { return Audit(*spec.Model, q.Prompt, a) }
		},
	}
}

func (k *Keys) prepare(spec *record.Spec) error {
	m := *cmp.Or(spec.Model, new(record.Model))
	m.Name, m.BaseURL = cmp.Or(m.Name, k.Getenv("OFB_MODEL")), cmp.Or(m.BaseURL, k.Getenv("OFB_BASE_URL"))
	if API(m) == record.OpenRouter {
		m.Provider = cmp.Or(m.Provider, k.Getenv("OFB_PROVIDER"))
	}
	m, err := Clean(m)
	spec.Model = &m
	return err
}

// checkCap also gives the model's key its one server.
func (k *Keys) checkCap(spec record.Spec, usd float64) error {
	c, err := k.Open(*spec.Model, Needs{})
	if err != nil || usd == 0 || !c.Unbounded() {
		return err
	}
	return record.BadInput("the price of %s is not known, so no cap could hold: give it with --input-price and --output-price "+
		"when you start a run (0 if it is free), or pass --max-cost 0", c.model.Name)
}
