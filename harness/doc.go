// Package harness is the one loop that plays every task:
//
//	offer → ask the agent → guard → store the plan → act → verify → store the outcome
//
// It names no game or site. A new run, a resumed one, a fork and a restart after a crash all
// take the same path: replay what is stored, then play on. [Run] and [Resume] play to the end,
// and [Reset] lets the caller step. [RunSeats] and [ResumeSeats] play a match that several agents share,
// with a run for each seat. A solo run is such a match with one seat.
//
// # A task
//
// A task is a [tasks.Kind] in a [Registry]. Its Scenario turns a name from a suite into
// settings, a JSON object, and its New makes a [tasks.Task] of them. The Task's Setup needs a
// Game, any word for the world that it plays in; only runs with equal Setups are compared. Open
// returns a [tasks.Session], on which the loop calls, until an outcome says [record.Done]:
//
//  1. Next, which reads the page and returns a [tasks.Turn] for each seat. A solo run has one.
//  2. The turn's Decide, which puts each [tasks.Question] to ask, together with a function that
//     takes a reply or returns [guard.Refuse]. It returns a [record.Plan] with its moves as
//     the IDs of Actions: safe ones, and Fallback set, if no reply was accepted. Retries, budgets and storing are the loop's.
//  3. Play, which carries out the plans, and reports what the page then shows; of each seat's outcome
//     only Next is needed. A stored run is
//     replayed through Play alone, so it must work from the plan, and not from what Decide saw.
//
// Result then scores each seat with [record.Metrics], which reports average. Without Success, [Run]
// ends in [record.ErrRejected], but a trial is scored by its metrics all the same.
//
// # An agent
//
// An agent is an [AgentKind] in the Registry, whose New returns a [tasks.Agent]. It reads the
// question's Observation, or its Prompt as a model does, and returns a [record.Attempt] with its Reply.
// Package agents/model registers language models, which play any task whose questions have a Prompt.
//
// # An evaluation
//
//	db, err := store.Open(dir) // record/store
//	registry := harness.Registry{Tasks: []tasks.Kind{myTask}, Agents: []harness.AgentKind{myAgent}}
//	runner := eval.Runner{Job: harness.Job{Registry: registry, Store: db}}
//	plan, err := runner.Plan(ctx, suite.Suite{ // eval/suite
//		Name: "mine", Scenarios: []string{"easy", "hard"}, Conditions: []suite.Condition{{Agent: "my-agent"}},
//	}, suite.Condition{})
//	err = runner.Run(ctx, plan)
//	scores, err := report.Load(db, "mine") // eval/report
//	err = scores.Write(os.Stdout, "text")
//
// Run plays only the trials that the store lacks. It cannot see your code: when an agent changes, raise
// a version in its Protocol, and when a task does, in that of its Setup.
//
// The module in examples/guess has all three.
package harness
