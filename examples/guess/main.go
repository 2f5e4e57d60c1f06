// Command guess uses ofb as a library: it defines a task and two agents, evaluates them and prints the report.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"log"
	"os"
	"strconv"

	"github.com/ofb-project/ofb/eval"
	"github.com/ofb-project/ofb/eval/report"
	"github.com/ofb-project/ofb/eval/suite"
	"github.com/ofb-project/ofb/harness"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/record/store"
	"github.com/ofb-project/ofb/tasks"
)

// agent registers one whose guess follows from the bounds.
func agent(name record.Agent, choose func(bounds) int) harness.AgentKind {
	answer := tasks.AgentFunc(func(_ context.Context, q *tasks.Question) (record.Attempt, error) {
		var b bounds
		err := json.Unmarshal(q.Observation, &b)
		return record.Attempt{Reply: record.Reply{Text: strconv.Itoa(choose(b))}}, err
	})
	return harness.AgentKind{
		Name: name, Scripted: true,
		New: func(context.Context, record.Spec, tasks.Kind) (tasks.Agent, error) { return answer, nil },
	}
}

var registry = harness.Registry{
	Tasks: []tasks.Kind{guess},
	Agents: []harness.AgentKind{
		agent("halve", func(b bounds) int { return (b.Low + b.High) / 2 }),
		agent("count", func(b bounds) int { return b.Low }),
	},
}

// evaluate plays what the store in dir still lacks.
func evaluate(ctx context.Context, dir string, out io.Writer) error {
	db, err := store.Open(dir)
	if err != nil {
		return err
	}
	defer db.Close()
	browsers := new(harness.Pool)
	defer browsers.Close()

	runner := eval.Runner{Job: harness.Job{Registry: registry, Store: db, Browsers: browsers}}
	plan, err := runner.Plan(ctx, suite.Suite{
		Name: "guess", Scenarios: []string{"3", "25", "50", "88"},
		Conditions: []suite.Condition{{Agent: "halve"}, {Agent: "count"}},
	}, suite.Condition{})
	if err != nil {
		return err
	}
	playErr := runner.Run(ctx, plan)
	scores, err := report.Load(db, "guess")
	if err != nil {
		return errors.Join(playErr, err)
	}
	return errors.Join(playErr, scores.Write(out, "text"))
}

func main() {
	if err := evaluate(context.Background(), "ofb-data", os.Stdout); err != nil {
		log.Fatal(err)
	}
}
