package main

import (
	"context"
	"encoding/json"
	"fmt"
	"strconv"

	"github.com/ofb-project/ofb/browser"
	"github.com/ofb-project/ofb/guard"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks"
)

const maxGuesses = 7

// guess is the task of finding a number from 1 to 100 that a page hides. A scenario is that number.
var guess = tasks.Kind{
	Name: "guess",
	Scenario: func(name, _ string, _ record.Machine) (tasks.Scenario, error) {
		number, err := strconv.Atoi(name)
		return tasks.Scenario{Name: name, Settings: func(string) (json.RawMessage, error) { return json.Marshal(task{number}) }}, err
	},
	New: func(_ context.Context, spec record.Spec) (tasks.Task, error) {
		t := new(task)
		return t, json.Unmarshal(spec.Settings, t)
	},
}

type task struct {
	Number int `json:"number"`
}

func (*task) Setup() record.Setup { return record.Setup{Game: "guess", Rules: "guess-1"} }
func (*task) Close() error        { return nil }

func (t *task) Open(ctx context.Context, b *browser.Browser) (tasks.Session, error) {
	page, err := b.NewPage(ctx, browser.PageOptions{})
	if err != nil {
		return nil, err
	}
	return &session{task: t, page: page, bounds: bounds{1, 100}},
		page.Call(ctx, `(number) => { window.compare = (guess) => Math.sign(number - guess) }`, t.Number, nil)
}

// bounds are what the page has given away.
type bounds struct{ Low, High int }

type session struct {
	*task
	page    *browser.Page
	bounds  bounds
	guesses int
	found   bool
}

func (s *session) Close() error { return s.page.Close() }

func (s *session) Next(context.Context) ([]tasks.Turn, error) {
	observation, err := json.Marshal(s.bounds)
	q := &tasks.Question{Observation: observation, Prompt: record.Prompt{
		Instructions: "Find the number. Reply with your guess alone.",
		Messages:     []record.Message{{Role: "user", Text: fmt.Sprintf("It is from %d to %d.", s.bounds.Low, s.bounds.High)}},
	}}
	decide := func(_ context.Context, ask tasks.Ask) (record.Plan, error) {
		plan := record.Plan{Actions: []record.Action{{ID: "0"}}, Fallback: true}
		_, err := ask(q, func(reply record.Reply) error {
			if _, err := strconv.Atoi(reply.Text); err != nil {
				return guard.Refuse(record.InvalidShape, "Reply with a whole number.")
			}
			plan = record.Plan{Actions: []record.Action{{ID: reply.Text}}}
			return nil
		})
		return plan, err
	}
	return []tasks.Turn{{Offer: record.Offer{Observation: observation}, Decide: decide}}, err
}

func (s *session) Play(ctx context.Context, plans []record.Plan) ([]record.Outcome, error) {
	guess, err := strconv.Atoi(plans[0].Actions[0].ID)
	if err != nil {
		return nil, tasks.NotReplayable("the stored guess is no number")
	}
	var sign int
	err = s.page.Call(ctx, `(guess) => compare(guess)`, guess, &sign)
	if sign > 0 {
		s.bounds.Low = max(s.bounds.Low, guess+1)
	} else if sign < 0 {
		s.bounds.High = min(s.bounds.High, guess-1)
	}
	if s.guesses, s.found = s.guesses+1, sign == 0; s.found || s.guesses == maxGuesses {
		return []record.Outcome{{Next: record.Done}}, err
	}
	return []record.Outcome{{Next: record.Continue}}, err
}

func (s *session) Result(context.Context) ([]record.Result, error) {
	metrics := record.Metrics{"found_rate": 0, "guesses": float64(s.guesses)}
	if s.found {
		metrics["found_rate"] = 1
	}
	return []record.Result{{Success: true, Summary: fmt.Sprintf("%d guesses", s.guesses), Metrics: metrics}}, nil
}
