package harness_test

import (
	"context"
	"fmt"
	"strconv"
	"sync/atomic"
	"testing"
	"time"

	"github.com/ofb-project/ofb/browser"
	"github.com/ofb-project/ofb/browser/browsertest"
	"github.com/ofb-project/ofb/guard"
	"github.com/ofb-project/ofb/harness"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/record/store"
	"github.com/ofb-project/ofb/tasks"
	"github.com/ofb-project/ofb/verify"
)

// table is the smallest task with seats: each step every seat appends a digit to one number.
// A seat that fails appends 0, and one that has said 9 is out.
type table struct {
	seats, steps int
	step         int
	number       float64
	out          [record.MaxSeats]bool
}

func (table) Setup() record.Setup { return record.Setup{Game: record.Practice} }
func (table) Close() error        { return nil }

func (t table) Open(context.Context, *browser.Browser) (tasks.Session, error) { return &t, nil }

func (t *table) Next(context.Context) (turns []tasks.Turn, _ error) {
	for seat := range t.seats {
		turns = append(turns, tasks.Turn{Offer: record.Offer{Tick: t.step}, Decide: func(_ context.Context, ask tasks.Ask) (record.Plan, error) {
			if t.out[seat] {
				return record.Plan{}, nil
			}
			plan := record.Plan{Actions: []record.Action{{ID: "0"}}, Fallback: true}
			_, err := ask(&tasks.Question{}, func(reply record.Reply) error {
				if _, err := strconv.Atoi(reply.Text); err != nil {
					return guard.Refuse(record.UnknownAction, "no digit")
				}
				plan = record.Plan{Actions: []record.Action{{ID: reply.Text}}}
				return nil
			})
			return plan, err
		}})
	}
	return turns, nil
}

func (t *table) Play(_ context.Context, plans []record.Plan) (outcomes []record.Outcome, _ error) {
	for seat, plan := range plans {
		for _, action := range plan.Actions {
			digit, _ := strconv.Atoi(action.ID)
			t.number, t.out[seat] = 10*t.number+float64(digit), digit == 9
		}
	}
	next := record.Continue
	if t.step++; t.step == t.steps {
		next = record.Done
	}
	for range plans {
		outcomes = append(outcomes, record.Outcome{Next: next, Hashes: []record.Hash{{Turn: t.step, Value: t.number}}})
	}
	return outcomes, nil
}

func (t *table) Result(context.Context) (results []record.Result, _ error) {
	for range t.seats {
		results = append(results, record.Result{Success: true, Summary: fmt.Sprintf("%.0f", t.number)})
	}
	return results, nil
}

// seated is a job for a table, with a real store.
type seated struct {
	harness.Job
	t    *testing.T
	runs []record.Run
	// paid counts the answers that paying has given.
	paid atomic.Int32
}

func newSeated(t *testing.T, seats, steps int) *seated {
	t.Helper()
	db, err := store.Open(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = db.Close() })
	s := &seated{t: t, runs: make([]record.Run, seats), Job: harness.Job{
		Store: db, Task: table{seats: seats, steps: steps}, Backoff: &harness.Backoff{First: time.Microsecond},
		Browsers: &harness.Pool{Launch: func(context.Context) (*browser.Browser, error) { return browsertest.Browser(t), nil }},
		Rivals:   make([]tasks.Agent, seats-1),
	}}
	for seat := range seats {
		s.runs[seat].Spec.Agent = record.MCPAgent
		s.sit(seat, s.paying(nil))
	}
	return s
}

func (s *seated) sit(seat int, agent tasks.AgentFunc) {
	if seat == 0 {
		s.Agent = agent
	} else {
		s.Rivals[seat-1] = agent
	}
}

// paying is an agent that says the number of its seat, for $1, once think has returned.
func (s *seated) paying(think func(*tasks.Question)) tasks.AgentFunc {
	return func(ctx context.Context, q *tasks.Question) (record.Attempt, error) {
		cost := record.Usage{CostUSD: 1}
		if err := q.Reserve(cost); err != nil {
			return record.Attempt{}, err
		}
		if think != nil {
			think(q)
		}
		s.paid.Add(1)
		return record.Attempt{Called: true, Usage: cost, Reply: record.Reply{Text: strconv.Itoa(q.Seat + 1)}}, ctx.Err()
	}
}

func saying(text string) tasks.AgentFunc {
	return func(context.Context, *tasks.Question) (record.Attempt, error) {
		return record.Attempt{Reply: record.Reply{Text: text}}, nil
	}
}

func (s *seated) run() ([]record.Run, error) { return harness.RunSeats(s.t.Context(), s.Job, s.runs) }

func (s *seated) resume() ([]record.Run, error) {
	return harness.ResumeSeats(s.t.Context(), s.Job, "last", record.Specs(s.runs))
}

func (s *seated) stored() []record.Bundle {
	s.t.Helper()
	seats, err := s.Store.Bundles("last")
	if err != nil {
		s.t.Fatal(err)
	}
	return seats
}

// ends checks that every seat is stored with a status and, if it is not empty, that number, and that the record verifies.
func (s *seated) ends(status record.Status, number string) func([]record.Run, error) {
	return func(_ []record.Run, err error) {
		s.t.Helper()
		seats := s.stored()
		for _, b := range seats {
			if b.Run.Status != status || record.StatusAfter(err) != status || number != "" && b.Run.Result.Summary != number {
				s.t.Fatalf("run %s is %s with %+v after %v, want %s with %s", b.Run.ID, b.Run.Status, b.Run.Result, err, status, number)
			}
		}
		if difference := s.difference(seats); difference != "" {
			s.t.Error(difference)
		}
	}
}

// difference verifies seats, and takes each attempt as its agent's.
func (s *seated) difference(seats []record.Bundle) string {
	if err := verify.Record(seats...); err != nil {
		return err.Error()
	}
	sources := verify.Sources{Agent: func(*tasks.Question, record.Attempt) error { return nil }}
	var audits []*verify.Run
	for _, b := range seats {
		audits = append(audits, verify.NewRun(b, b.Run.Setup, sources))
	}
	session, _ := s.Task.Open(s.t.Context(), nil)
	if err := harness.Audit(s.t.Context(), session, audits, 0, len(seats[0].Steps), func(stored, fresh []record.Step) error {
		for i, audit := range audits {
			audit.Step(stored[i], fresh[i])
		}
		return nil
	}); err != nil {
		return err.Error()
	}
	for _, audit := range audits {
		if !audit.OK {
			return audit.FirstDifference
		}
	}
	return ""
}
