package harness_test

import (
	"context"
	"fmt"
	"strconv"
	"time"

	"github.com/ofb-project/ofb/browser"
	"github.com/ofb-project/ofb/guard"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks"
)

// counter is the smallest task with a page: each step the agent names digits,
// which are appended to a number that lives in the page. Giving up appends 0.
type counter struct {
	steps     int
	exchanges int // per step; 0 means 1
	engine    string
	// start is the page's first number, and goal, if set, the one that counts as success.
	start, goal float64
	// sabotage returns script to run in place of a step's commit, or "".
	sabotage func(step int) string
}

const spin = `() => { for (;;); }`

func (c *counter) Setup() record.Setup { return record.Setup{Game: record.Practice, Engine: c.engine} }
func (*counter) Close() error          { return nil }

func (c *counter) Open(ctx context.Context, b *browser.Browser) (tasks.Session, error) {
	page, err := b.NewPage(ctx, browser.PageOptions{})
	if err != nil {
		return nil, err
	}
	return &counting{counter: c, page: page, value: c.start}, page.Call(ctx, `(n) => { window.n = n }`, c.start, nil)
}

type counting struct {
	*counter
	page  *browser.Page
	index int
	value float64
}

func (c *counting) Close() error { return c.page.Close() }

func (c *counting) Next(context.Context) ([]tasks.Turn, error) {
	return []tasks.Turn{{Offer: record.Offer{Tick: c.index}, Decide: c.decide}}, nil
}

func (c *counting) Result(context.Context) ([]record.Result, error) {
	return []record.Result{{Success: c.goal == 0 || c.value == c.goal, Summary: fmt.Sprintf("%.0f", c.value)}}, nil
}

func (c *counting) decide(_ context.Context, ask tasks.Ask) (plan record.Plan, err error) {
	for range max(c.exchanges, 1) {
		q := &tasks.Question{Prompt: record.Prompt{Messages: []record.Message{{Role: "user", Text: "Name a digit."}}}}
		if accepted, err := ask(q, func(reply record.Reply) error {
			if len(reply.Text) != 1 || reply.Text < "1" || reply.Text > "9" {
				return guard.Refuse(record.UnknownAction, "%q is no digit", reply.Text)
			}
			plan.Actions = append(plan.Actions, record.Action{ID: reply.Text})
			return nil
		}); !accepted {
			return record.Plan{Actions: []record.Action{{ID: "0"}}, Fallback: true}, err
		}
	}
	return plan, nil
}

func (c *counting) commit(ctx context.Context, plan record.Plan) error {
	if len(plan.Actions) == 0 {
		return tasks.NotReplayable("an empty plan")
	}
	if c.sabotage != nil {
		if script := c.sabotage(c.index); script != "" {
			if script == spin {
				var cancel context.CancelFunc
				ctx, cancel = context.WithTimeout(ctx, 100*time.Millisecond)
				defer cancel()
			}
			return c.page.Call(ctx, script, nil, nil)
		}
	}
	return c.page.Call(ctx, `(actions) => { for (const a of actions) n = n * 10 + Number(a.id) }`, plan.Actions, nil)
}

func (c *counting) Play(ctx context.Context, plans []record.Plan) ([]record.Outcome, error) {
	plan := plans[0]
	if err := c.commit(ctx, plan); err != nil {
		return nil, err
	}
	want := c.value
	for _, action := range plan.Actions {
		digit, _ := strconv.Atoi(action.ID)
		want = want*10 + float64(digit)
	}
	if err := c.page.Call(ctx, `() => n`, nil, &c.value); err != nil {
		return nil, err
	}
	outcome := record.Outcome{
		Next:   record.Continue,
		Checks: []record.Check{{Name: "digits", OK: c.value == want}},
		Hashes: []record.Hash{{Turn: c.index, Value: c.value}},
	}
	if c.index++; c.index == c.steps {
		outcome.Next = record.Done
	}
	return []record.Outcome{outcome}, nil
}
