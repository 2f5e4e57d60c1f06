package queue

import (
	"cmp"
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/ofb-project/ofb/eval"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/verify"
)

// coordinator is one call of Evaluate.
type coordinator struct {
	eval.Runner
	q    *Queue
	name string
	ids  pgx.NamedArgs
	plan *verify.Plan
	// inQueue has the WallS of each first seat's run, as the queue had it when it was gathered.
	inQueue map[string]float64

	progress *eval.Progress
	spent    record.Usage
	// open has the matches that have not ended, by trial, and lanes counts them.
	open  map[string]*eval.Match
	lanes map[string]*openLane
	// playing is as progress was last told.
	playing map[string]matchRow
	// said has each reason for a wait that has been given, and moved is when a match was last under way.
	said  map[string]bool
	moved time.Time
	cause error
}

type openLane struct {
	conditions string
	matches    int
}

type matchRow struct {
	Trial, Worker, Note string
	Decisions           int
	Ended               bool
}

func newCoordinator(q *Queue, r eval.Runner, plan eval.Plan) *coordinator {
	return &coordinator{
		Runner: r, q: q, name: plan.Evaluation.Name, plan: verify.NewPlan(plan.Evaluation),
		inQueue: map[string]float64{}, lanes: map[string]*openLane{}, said: map[string]bool{},
	}
}

// Evaluate is eval.Runner.Run, with workers to play the trials. They stop when it returns, and play on if its process is killed.
func (q *Queue) Evaluate(ctx context.Context, r eval.Runner, plan eval.Plan) error {
	if r.Queued = true; r.Store == nil {
		return record.BadInput("an evaluation keeps its trials in a store: set Store")
	}
	c := newCoordinator(q, r, plan)
	release, err := r.Store.ClaimEvaluation(c.name)
	if err != nil {
		return err
	}
	defer release()
	s, err := c.begin(ctx, plan)
	if err != nil {
		return err
	}
	err = c.submit(ctx, s.Pending)
	if err == nil {
		err = c.watch(ctx)
	}
	if err = cmp.Or(err, c.end(ctx)); err != nil && ctx.Err() == nil {
		return err
	}
	return s.End(ctx, c.cause)
}

// begin gathers what workers have played since the last command, and has the rest approved.
func (c *coordinator) begin(ctx context.Context, plan eval.Plan) (*eval.Session, error) {
	standing, err := eval.ReadStanding(c.Store, c.name)
	if err == nil {
		err = c.enter(ctx)
	}
	if err != nil {
		return nil, err
	}
	c.open = map[string]*eval.Match{}
	for _, seats := range eval.Matches(standing.Pending(plan.Units)) {
		c.open[seats[0].Trial.ID] = &eval.Match{Seats: seats}
	}
	if err := c.gatherBegun(ctx, c.open); err != nil {
		return nil, err
	}
	s, err := c.Begin(ctx, plan)
	if err != nil {
		return nil, err
	}
	clear(c.open)
	for _, m := range s.Pending {
		queue := laneOf(m)
		c.open[m.ID()], c.lanes[queue] = m, cmp.Or(c.lanes[queue], &openLane{conditions: m.Conditions()})
		c.lanes[queue].matches++
	}
	c.progress, s.Progress.Spent = s.Progress, func() record.Usage { return c.spent }
	return s, c.Store.SetQueued(c.name, true)
}

// end stops the workers, and stores the matches that they leave unfinished.
func (c *coordinator) end(ctx context.Context) error {
	if err := c.leave(ctx); err != nil {
		c.q.notify("Workers may play on, since this command could not take its matches back.")
		return err
	}
	if err := c.gatherBegun(ctx, c.open); err != nil {
		return err
	}
	return c.Store.SetQueued(c.name, false)
}
